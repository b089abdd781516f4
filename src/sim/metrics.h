/* The figures of a run, or of any part of its tasks. */
#pragma once

#include <stdbool.h>

#include "base/histogram.h"
#include "base/text.h"
#include "sim/outcome.h"

typedef enum {
    METRIC_TASKS,
    METRIC_COMPLETED,
    METRIC_DROPPED,
    METRIC_DROP_RATE,
    METRIC_MEAN_RESPONSE,
    METRIC_P50_RESPONSE,
    METRIC_P95_RESPONSE,
    METRIC_P99_RESPONSE,
    METRIC_P999_RESPONSE,
    METRIC_MAX_RESPONSE,
    METRIC_PENALIZED_RESPONSE,
    METRIC_MEAN_SLOWDOWN,
    METRIC_WORK_RATE,
    METRIC_UTILIZATION,
    METRIC_UTILIZATION_SD,
    METRIC_LINK_UTILIZATION,
    METRIC_MAKESPAN,
    METRIC_ENERGY,
    METRIC_DEVICE_ENERGY,
    METRIC_COST,
    METRIC_COUNT
} Metric;

typedef enum { SHOW_COUNT, SHOW_NUMBER, SHOW_SHARE, SHOW_SECONDS, SHOW_JOULES } MetricUnit;

/* How a metric of a run relates to its tasks. */
typedef enum {
    OVER_TASKS_MEAN,     /* a mean of one value per task */
    OVER_TASKS_SUM,      /* a sum of one value per task */
    OVER_TASKS_QUANTILE, /* a quantile of response, the maximum included */
    OVER_RUN,            /* a property of the machines over the whole run */
} MetricScope;

typedef struct {
    const char *name;
    const char *summary;
    MetricUnit unit;
    MetricScope scope;
    bool higher_is_better;
} MetricInfo;

extern const MetricInfo METRICS[METRIC_COUNT];

typedef struct {
    double value[METRIC_COUNT]; /* NAN where there is nothing to measure */
    bool unstable;              /* a generated run whose backlog was still growing at its end */
} Metrics;

/* Sums over ended tasks. Starts as {0}; about 90 kB. */
typedef struct {
    int64_t tasks, dropped;
    int64_t sized; /* tasks with a response and some work, which have a slowdown */
    double response, penalty, response_per_work, work_rate, cost, energy, device_energy;
    Histogram responses;
} Tally;

void tally_add(Tally *tally, const Outcome *outcome);

/* Fills every metric; those of scope OVER_RUN are NAN. `mean_speed` is the model's. The energy
 * is the tasks' own, without what the nodes draw when idle. */
void tally_metrics(const Tally *tally, double mean_speed, Metrics *metrics);

/* One task's value for a metric that is a mean or a sum over tasks; 0 where it has none. */
double metric_of_task(Metric metric, const Outcome *outcome, double mean_speed);
