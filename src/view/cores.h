/* When the cores of a full queue will free. */
#pragma once

#include "view/wait.h"

/* Ends on the ledger's clock, one for each core, latest first. */
typedef struct {
    double *of;
    size_t capacity;
    int count;
} Ends;

struct Cores {
    Ends running;
    double total;    /* of those */
    bool is_current; /* `running` follows each start and end */
    /* The cores that free first, once the waiting tasks have had theirs. */
    Ends plan;
    int plan_cores;   /* how many it covers, idle ones included */
    int widest_claim; /* that it can answer; 0 once it is out of date */
    double heard;     /* when it was made */
};

void cores_free(Cores *cores);

/* Each start and each end of a running task, and any other change of the bookings or the clock. */
void cores_take(Ledgers *ledgers, const Ledger *ledger, const Booking *booking);
void cores_release(const Ledger *ledger, const Booking *booking);

static inline void cores_replan(Cores *cores) {
    cores->widest_claim = 0;
}

static inline void cores_forget(Cores *cores) {
    cores->is_current = false;
    cores_replan(cores);
}

/* When the claim could have its cores, on the ledger's clock. */
double cores_free_at(Ledgers *ledgers, int station, const Claim *claim, double heard);

/* `work`, and the core-seconds that the running tasks have left. */
double cores_work_left(Ledgers *ledgers, int station, double heard, double work);
