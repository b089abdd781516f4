/* One mutable run over a model. It is pulled: ask for the next decision, answer it, repeat.
 *
 *     while ((decision = sim_next(sim)))
 *         sim_answer(sim, choose(decision));
 *     status = sim_finish(sim, &metrics, error);
 */
#pragma once

#include "base/control.h"
#include "model/model.h"
#include "sim/metrics.h"
#include "view/decision.h"

/* The order in which held tasks, and the arrivals of one instant, are offered. */
typedef enum { OFFER_OLDEST_FIRST, OFFER_SHORTEST_FIRST } OfferOrder;

/* Which tasks a run is given. All zero: the whole workload, under seed 0. */
typedef struct {
    uint64_t seed;
    int64_t first;     /* of a trace: the first record */
    int64_t count;     /* of a trace: how many records; 0 for all the rest */
    double length;     /* of a generated workload: a factor on `tasks` and `duration`; 0 for 1 */
    double work_scale; /* a factor on every task's work, to vary the load; 0 for 1 */
} Episode;

typedef struct {
    Episode episode;
    unsigned needs; /* Need flags */
    OfferOrder order;
    /* Told of each task as it ends, from inside sim_next; may be NULL. */
    void (*on_end)(void *context, const Outcome *outcome);
    void *context;
    /* Set by a caller that holds no task, and does not mind hearing of a task's end early, as soon
     * as it is certain. That is several times faster on fifo nodes with one core. */
    bool ends_early;
    bool replays_holds;     /* a task is offered only after the trace's held_for */
    const Control *control; /* for stopping; may be NULL */
} RunOptions;

typedef struct Sim Sim;

/* The model must outlive the run. */
Status sim_create(const Model *model, const RunOptions *options, Sim **result, Error *error);
void sim_free(Sim *sim);

/* Advances to the next task to place; gives the same decision again until it is answered. NULL
 * once every task has ended, or the run has failed. */
const Decision *sim_next(Sim *sim);

/* Answers with a candidate, or a hold. An answer that is not allowed fails the run. */
void sim_answer(Sim *sim, int answer);

/* Gives the run's failure, or else the metrics of the tasks that have ended so far. */
Status sim_finish(const Sim *sim, Metrics *metrics, Error *error);

double sim_now(const Sim *sim);
const Tally *sim_tally(const Sim *sim);

/* The integral over time of the tasks in the system: the response time that has accrued so far. */
double sim_task_seconds(const Sim *sim);

/* The busy share of a node, or of a backbone link, from the first arrival to the last end. */
double sim_node_utilization(const Sim *sim, int node);
double sim_link_utilization(const Sim *sim, int link);
