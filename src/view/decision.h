/* The decision: one task, its candidates, and what is known about each. It is all that a policy
 * sees, in the simulator and in front of live traffic alike. */
#pragma once

#include <stdbool.h>

#include "base/random.h"
#include "model/expense.h"
#include "model/model.h"
#include "model/task.h"

/* The bookkeeping that a policy asks for. What it does not ask for costs nothing, and reads as an
 * empty cluster. */
typedef enum {
    NEED_HELD = 1,  /* tasks held by each candidate */
    NEED_TIMES = 2, /* forecasts, backlogs and estimated work; brings NEED_HELD */
    NEED_USE = 4,   /* use and load history; brings NEED_HELD */
    NEED_ALL = 7,
} Need;

/* Answers other than a candidate's index. A held task is offered again when a core frees. */
enum {
    ANSWER_HOLD = -1,
    ANSWER_HOLD_REST = -2, /* hold it, and offer no other held task until a core frees again */
    ANSWER_FAIL = -3,      /* the policy broke down, and the run stops */
};

typedef struct View View;

/* Valid until it is answered. Candidates 0 to node_count - 1 are the nodes; if `count` is one more,
 * the last is the device itself. At least one is allowed. */
typedef struct {
    const Model *model; /* for the cluster and the workload's means; its trace is the future */
    const Task *task;   /* `work` is what is believed, under Observe.work */
    double now;         /* seconds */
    int source;         /* the task's device */
    int home;           /* that device's home node at this time, or NO_NODE */
    int count;
    bool all_allowed;
    bool may_hold; /* false when nothing is left to happen that would offer the task again */
    /* The tasks that arrived at this instant and are not yet answered, `task` first unless it is a
     * held one. They will be offered in this order. */
    const Task *batch;
    int batch_count;
    View *view;
} Decision;

/* What would happen to the task on one candidate if nothing else arrived. Seconds from now. */
typedef struct {
    double wait;     /* until it could start; on a node that shares its cores, backlog / capacity */
    double run;      /* its run time with a core to itself */
    double transfer; /* until its data would be at the candidate, queues on the path included */
    double finish;   /* until it would end, with the result back; its deadline plays no part */
} Forecast;

/* One candidate at a time. */
bool decision_allows(const Decision *decision, int candidate);
double decision_speed(const Decision *decision, int candidate); /* per core */
int decision_cores(const Decision *decision, int candidate);
int decision_held(const Decision *decision, int candidate);       /* those on their way included */
int decision_free_cores(const Decision *decision, int candidate); /* negative with a queue */
int decision_sharers(const Decision *decision, int candidate);    /* at least its cores */
Forecast decision_forecast(const Decision *decision, int candidate);
double decision_backlog(const Decision *decision, int candidate);  /* seconds to drain it all */
double decision_incoming(const Decision *decision, int candidate); /* the part still on its way */
double decision_running_for(const Decision *decision, int candidate); /* since the last start */
Expense decision_expense(const Decision *decision, int candidate); /* were it to run to its end */

/* Every candidate at once; each array is [count], and filled on first use. Where a candidate is
 * not allowed, its times are INFINITY. */
typedef struct {
    double *wait, *run, *transfer, *finish;
} Forecasts;
const Forecasts *decision_forecasts(const Decision *decision);
const bool *decision_allowed(const Decision *decision);
const int *decision_held_by_nodes(const Decision *decision); /* [node_count] */

/* Seconds until the task's own lane could start to compute, and to send. */
double decision_compute_wait(const Decision *decision);
double decision_send_wait(const Decision *decision);

/* Turns the decision to batch[index], as that task's device sees it, to plan the tasks of an
 * instant together. Answers always go to the task first offered, whichever one the decision shows.
 */
void decision_consider(const Decision *decision, int index);

typedef enum {
    RANK_HELD,          /* tasks held */
    RANK_WEIGHTED_HELD, /* (tasks held + 1) / capacity */
    RANK_BUSY,          /* 0 with enough free cores for the task, else 1 */
    RANK_FREE_SPEED, /* those with enough free cores, fastest first; then the rest, as RANK_HELD */
    RANK_WAIT,
    RANK_FINISH,
} Ranking;

/* The allowed candidate that ranks least, ties broken at random. On a large cluster it keeps an
 * index for the ranking asked for, and takes logarithmic time. */
int decision_least(const Decision *decision, Ranking ranking, Random *random);

/* For large clusters: cuts the nodes, in order of speed, into at most `most` bands, and gives from
 * each the allowed node that frees first; the device itself comes on top of those. With `most`
 * nodes or fewer, gives every allowed candidate. Returns how many it wrote, at most `most` + 1. */
int decision_shortlist(const Decision *decision, int most, int *candidates);

enum { HISTORY_TICKS = 10 };

/* The state of the whole system, as last broadcast. It is sampled once per tick: a slot, or the
 * mean run time. Use is the busy share in [0, 1], averaged over about the last five ticks. */
typedef struct {
    int64_t tick;      /* the rest is the same for all decisions with the same tick */
    float *node_use;   /* [nodes] */
    float *device_use; /* [devices] of its lanes' compute queues */
    float *access_use; /* [devices] of its lanes' access links */
    float *link_use;   /* [links] */
    float *load;       /* [HISTORY_TICKS][nodes] oldest first: active senders, or else tasks held */
} Usage;
const Usage *decision_usage(const Decision *decision);
