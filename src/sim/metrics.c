#include "sim/metrics.h"

#include "sim/tally.h"

const MetricInfo METRICS[METRIC_COUNT] = {
    [METRIC_TASKS] = {"tasks", "tasks that arrived", SHOW_COUNT, OVER_TASKS_SUM, false},
    [METRIC_COMPLETED] = {"completed", "tasks that completed", SHOW_COUNT, OVER_TASKS_SUM, true},
    [METRIC_DROPPED] = {"dropped", "tasks that were dropped", SHOW_COUNT, OVER_TASKS_SUM, false},
    [METRIC_DROP_RATE] = {"drop_rate", "dropped over tasks", SHOW_SHARE, OVER_TASKS_MEAN, false},
    [METRIC_MEAN_RESPONSE] = {"mean_response",
                              "arrival to end; a dropped task counts until its deadline",
                              SHOW_SECONDS, OVER_TASKS_MEAN, false},
    [METRIC_P50_RESPONSE] = {"p50_response", "the median response", SHOW_SECONDS,
                             OVER_TASKS_QUANTILE, false},
    [METRIC_P95_RESPONSE] = {"p95_response", "the 95th percentile of response", SHOW_SECONDS,
                             OVER_TASKS_QUANTILE, false},
    [METRIC_P99_RESPONSE] = {"p99_response", "the 99th percentile of response", SHOW_SECONDS,
                             OVER_TASKS_QUANTILE, false},
    [METRIC_P999_RESPONSE] = {"p999_response", "the 99.9th percentile of response", SHOW_SECONDS,
                              OVER_TASKS_QUANTILE, false},
    [METRIC_MAX_RESPONSE] = {"max_response", "the longest response", SHOW_SECONDS,
                             OVER_TASKS_QUANTILE, false},
    [METRIC_PENALIZED_RESPONSE] = {"penalized_response",
                                   "mean response, with a drop counted as twice its deadline",
                                   SHOW_SECONDS, OVER_TASKS_MEAN, false},
    [METRIC_MEAN_SLOWDOWN] = {"mean_slowdown", "response over the run time on a core of mean speed",
                              SHOW_NUMBER, OVER_TASKS_MEAN, false},
    [METRIC_WORK_RATE] = {"work_rate", "mean of work over response, 0 for a drop; higher is better",
                          SHOW_NUMBER, OVER_TASKS_MEAN, true},
    [METRIC_UTILIZATION] = {"utilization", "mean busy share of the nodes", SHOW_SHARE, OVER_RUN,
                            false},
    [METRIC_UTILIZATION_SD] = {"utilization_sd", "spread of the busy share between nodes",
                               SHOW_SHARE, OVER_RUN, false},
    [METRIC_LINK_UTILIZATION] = {"link_utilization", "mean busy share of the backbone links",
                                 SHOW_SHARE, OVER_RUN, false},
    [METRIC_MAKESPAN] = {"makespan", "first arrival to last end", SHOW_SECONDS, OVER_RUN, false},
    [METRIC_ENERGY] = {"energy", "joules in all, on nodes and devices", SHOW_JOULES, OVER_TASKS_SUM,
                       false},
    [METRIC_DEVICE_ENERGY] = {"device_energy", "joules on the device, per task", SHOW_JOULES,
                              OVER_TASKS_MEAN, false},
    [METRIC_COST] = {"cost", "money in all", SHOW_NUMBER, OVER_TASKS_SUM, false},
};

const char *ending_name(Ending ending) {
    static const char *const NAMES[] = {"completed", "deadline", "fits-nowhere", "outage"};
    return NAMES[ending];
}

void tally_add(Tally *tally, const Outcome *outcome) {
    tally_add_task(tally, ended_of(outcome), outcome->ending == ENDING_COMPLETED);
    tally_add_expense(tally, outcome->expense);
}

static double mean(double sum, int64_t count) {
    return count ? sum / (double)count : NAN;
}

void tally_metrics(const Tally *tally, double mean_speed, Metrics *metrics) {
    const Histogram *responses = &tally->responses;
    double *value = metrics->value;
    metrics->unstable = false;
    for (int i = 0; i < METRIC_COUNT; i++)
        value[i] = NAN;
    value[METRIC_TASKS] = (double)tally->tasks;
    value[METRIC_COMPLETED] = (double)(tally->tasks - tally->dropped);
    value[METRIC_DROPPED] = (double)tally->dropped;
    value[METRIC_DROP_RATE] = mean((double)tally->dropped, tally->tasks);
    value[METRIC_MEAN_RESPONSE] = mean(tally->response, responses->total);
    value[METRIC_P50_RESPONSE] = histogram_quantile(responses, 0.5);
    value[METRIC_P95_RESPONSE] = histogram_quantile(responses, 0.95);
    value[METRIC_P99_RESPONSE] = histogram_quantile(responses, 0.99);
    value[METRIC_P999_RESPONSE] = histogram_quantile(responses, 0.999);
    value[METRIC_MAX_RESPONSE] = histogram_quantile(responses, 1);
    value[METRIC_PENALIZED_RESPONSE] = mean(tally->response + tally->penalty, responses->total);
    value[METRIC_MEAN_SLOWDOWN] = mean(tally->response_per_work * mean_speed, tally->sized);
    value[METRIC_WORK_RATE] = mean(tally->work_rate, tally->tasks);
    value[METRIC_ENERGY] = tally->energy;
    value[METRIC_DEVICE_ENERGY] = mean(tally->device_energy, tally->tasks);
    value[METRIC_COST] = tally->cost;
}

double metric_of_task(Metric metric, const Outcome *outcome, double mean_speed) {
    bool dropped = outcome->ending != ENDING_COMPLETED, timed = !isnan(outcome->response);
    switch (metric) {
    case METRIC_TASKS:
        return 1;
    case METRIC_COMPLETED:
        return !dropped;
    case METRIC_DROPPED:
    case METRIC_DROP_RATE:
        return dropped;
    case METRIC_MEAN_RESPONSE:
        return timed ? outcome->response : 0;
    case METRIC_PENALIZED_RESPONSE:
        return timed ? outcome->response * (1 + dropped) : 0;
    case METRIC_MEAN_SLOWDOWN:
        return timed && outcome->task.work > 0 ? response_per_work(ended_of(outcome)) * mean_speed
                                               : 0;
    case METRIC_WORK_RATE:
        return dropped ? 0 : work_rate(ended_of(outcome));
    case METRIC_ENERGY:
        return outcome->expense.energy;
    case METRIC_DEVICE_ENERGY:
        return outcome->expense.device_energy;
    case METRIC_COST:
        return outcome->expense.cost;
    default:
        return 0;
    }
}
