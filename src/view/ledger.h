/* What has been heard of one station: the tasks booked on it, and the work that they leave. */
#pragma once

#include "base/list.h"
#include "base/pool.h"
#include "base/sum_tree.h"
#include "view/estimator.h"
#include "view/view.h"

typedef enum { STAGE_UNHEARD, STAGE_INCOMING, STAGE_QUEUED, STAGE_RUNNING } Stage;

/* What gets one share of a shared station: a task, or all the tasks of one sender. */
typedef struct {
    SumNode node; /* in the ledger's tree while running, keyed by the clock at which it empties */
    ListLink of_device;
    int station;
    int count;      /* bookings */
    int cores;      /* of the one running, or 0 */
    double end;     /* of the one running, on the ledger's clock */
    double waiting; /* seconds of service of the others */
} Flow;

struct Booking {
    ListLink link; /* in the ledger's `waiting` or `running` */
    Booking *next; /* along the route */
    int station, sender, source, cores;
    Stage stage;
    double seconds;  /* of service, as believed */
    double charge;   /* core-seconds that it adds to the wait of those behind it */
    double earliest; /* it cannot start before this time */
    double due;      /* the time at which it is dropped */
    double begin;    /* on the ledger's clock */
    double memory;
    Flow *flow;
    /* These two are left off where they have no use. */
    ListLink unreported; /* in its source's list, until it is in a report */
    SumNode order;       /* under sjf and edf, while it waits */
};

typedef struct Cores Cores;

/* The ledger's clock counts seconds of service: it runs at `factor`, and on a shared station at
 * the rate of one flow. A forecast reads one cache line of a queue's, and two of a shared one's. */
typedef struct {
    Service service;
    double factor;
    double clock, clock_time, rate;
    double incoming, queued; /* charges */
    int64_t busy_cores;      /* of the running tasks; on a shared station, the sharers */

    SumNode *tree;       /* the running flows, or under sjf and edf the waiting tasks */
    Sums flows;          /* the total of the running ones */
    double first_empty;  /* the least key among them, or INFINITY */
    double pending_work; /* of the flows with nothing running */
    int pending_flows;
    bool down;
    int64_t extra_cores; /* that the tasks held take, beyond one each */
    double memory;

    List waiting, running;
    double width; /* its capacity over one core's speed */
    double last_start;
    Cores *cores; /* of a queue, once a forecast has found it full */
    int waiting_count;
} Ledger;

/* The ledgers of every station. */
typedef struct {
    const Model *model;
    Ledger *of;         /* [stations] */
    int *held;          /* [stations] tasks, those on their way included */
    double *busy_until; /* [stations] on the clock; of the task last started */
    bool timed;         /* otherwise they only count tasks */
    bool failed;
    double now;
    double heard;             /* the time that the latest report describes */
    const Residual *residual; /* NULL if sizes are exact */
    Pool flows;
    PairMap flow_of;       /* (station, sender) to Flow */
    List *flows_of_device; /* [devices] their flows at nodes; NULL unless an index needs them */
    uint64_t serial;
} Ledgers;

/* A device knows its own lanes without any report. */
static inline bool station_is_own(const Model *model, int station) {
    return station >= model->stations.uplinks ||
           (station >= model->stations.lanes && station < model->stations.links);
}

static inline int64_t cores_held(const Ledgers *ledgers, int station) {
    return ledgers->held[station] + ledgers->of[station].extra_cores;
}

static inline double ledger_clock(const Ledger *ledger, double time) {
    return ledger->clock + (time - ledger->clock_time) * ledger->rate;
}

void ledger_post(Ledgers *ledgers, Booking *booking);
void ledger_join(Ledgers *ledgers, Booking *booking);
void ledger_start(Ledgers *ledgers, Booking *booking, double time, double begin);
void ledger_remove(Ledgers *ledgers, Booking *booking, double time);
void ledger_set_factor(Ledgers *ledgers, int station, double time, double factor);
