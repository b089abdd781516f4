/* What a policy is judged by: one metric, or a weighted sum of them. */
#pragma once

#include "input/scenario.h"
#include "sim/metrics.h"

typedef struct {
    double weight[METRIC_COUNT]; /* none is negative */
    int metric;                  /* the Metric, if it is just one; else -1 */
    bool higher_is_better;       /* only ever for a single metric */
    bool counts_drops;           /* false if fewer drops must rank first */
    char name[512];              /* "mean_response", or "mean_response + 10 drop_rate" */
} Objective;

/* The default is mean_response. */
Status objective_read(const Scenario *scenario, Objective *objective, Error *error);

/* The figure to show: the metric itself, or the weighted sum, in which a metric whose higher
 * values are better is subtracted. */
double objective_value(const Objective *objective, const Metrics *metrics);

/* The same, signed so that less is better. INFINITY if it cannot be measured. */
double objective_loss(const Objective *objective, const Metrics *metrics);

/* Negative if `a` ranks before `b`. Unless the objective counts drops, fewer drops rank first. */
int objective_compare(const Objective *objective, const Metrics *a, const Metrics *b);

/* The first weighted metric that is no mean or sum over tasks, such as a quantile; else -1. */
int objective_metric_without_share(const Objective *objective);

/* One task's part of the loss, such that its mean over a run of `tasks` tasks is objective_loss.
 * It holds no charge for a drop that the objective does not count: a learner must add one. */
double objective_task_loss(const Objective *objective, const Outcome *outcome, double mean_speed,
                           double tasks);
