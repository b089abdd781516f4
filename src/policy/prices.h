/* An objective, as it bears on the placing of one task. */
#pragma once

#include "sim/objective.h"
#include "view/decision.h"

/* What the objective charges a task, in its own unit. None is negative. */
typedef struct {
    double second;      /* of response; above 0 */
    double slowdown;    /* for each unit of it */
    double work_rate;   /* a credit, for each unit of it */
    double drop;        /* for missing the deadline */
    double lost_second; /* of the deadline that it missed, on top of `second` */
    double joule, device_joule, money;
    double tail; /* the quantile that it names, under earliest-finish, in mean run times; or 0 */
} Prices;

/* For runs of `tasks` tasks, which earliest-finish ends with `greedy` metrics. */
Prices prices_of(const Objective *objective, double tasks, double mean_run_time,
                 const Metrics *greedy);

static inline bool prices_count_expenses(const Prices *prices, const Model *model) {
    return model->has_expenses && prices->joule + prices->device_joule + prices->money > 0;
}

/* Both are in seconds of response: the task's energy and money on a candidate, and its whole
 * predicted share of the objective if it ends there `finish` seconds from now. */
double priced_expense(const Prices *prices, const Decision *decision, int candidate);
double priced_loss(const Prices *prices, const Decision *decision, int candidate, double finish);
