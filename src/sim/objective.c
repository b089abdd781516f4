#include "sim/objective.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static Status find_metric(const Setting *where, const char *name, int *metric, Error *error) {
    if ((*metric = names_find(NAMES_OF(METRICS), name)) >= 0)
        return STATUS_OK;
    Status status =
        setting_error(error, where, "the objective names an unknown metric, '%s'", name);
    names_suggest(NAMES_OF(METRICS), name, error);
    return status;
}

static Status read_weights(const Setting *setting, Objective *objective, Error *error) {
    for (int i = 0; i < setting->count; i++) {
        const Setting *item = setting->items[i];
        int metric;
        TRY(find_metric(item, item->key, &metric, error));
        Field field = {.key = item->key, .type = FIELD_NUMBER};
        TRY(setting_read_field(item, &field, &objective->weight[metric], error));
    }
    return STATUS_OK;
}

static double sign_of(int metric) {
    return METRICS[metric].higher_is_better ? -1 : 1;
}

static void name_sum(Objective *objective) {
    for (int i = 0; i < METRIC_COUNT; i++) {
        double weight = objective->weight[i];
        size_t length = strlen(objective->name);
        char factor[32] = "";
        if (weight != 1)
            snprintf(factor, sizeof factor, "%g ", weight);
        const char *sign = sign_of(i) < 0 ? (length ? " - " : "-") : (length ? " + " : "");
        if (weight > 0 && snprintf(objective->name + length, sizeof objective->name - length,
                                   "%s%s%s", sign, factor, METRICS[i].name) < 0)
            return;
    }
}

/* The response figures count a drop only through its deadline. */
static bool counts_drops(const double *weight, const Workload *workload) {
    double always = weight[METRIC_DROP_RATE] + weight[METRIC_DROPPED] + weight[METRIC_COMPLETED] +
                    weight[METRIC_WORK_RATE];
    double by_deadline = weight[METRIC_PENALIZED_RESPONSE] + weight[METRIC_MEAN_RESPONSE] +
                         weight[METRIC_MEAN_SLOWDOWN];
    return always > 0 || (by_deadline > 0 && workload->all_have_deadlines);
}

Status objective_read(const Scenario *scenario, Objective *objective, Error *error) {
    const Setting *setting = scenario->objective;
    *objective = (Objective){.metric = METRIC_MEAN_RESPONSE};
    if (setting && setting->kind == SETTING_LIST)
        return setting_error(error, setting,
                             "the objective must be a metric or a map of weights, such as "
                             "{mean_response: 1, drop_rate: 10}");
    if (setting && setting->kind == SETTING_SCALAR)
        TRY(find_metric(setting, setting->text, &objective->metric, error));
    if (setting && setting->kind == SETTING_MAP) {
        TRY(read_weights(setting, objective, error));
        int count = 0;
        for (int i = 0; i < METRIC_COUNT; i++)
            if (objective->weight[i] > 0)
                objective->metric = count++ || objective->weight[i] != 1 ? -1 : i;
        if (!count)
            return setting_error(error, setting, "the objective needs a weight above 0");
    }
    if (objective->metric >= 0) {
        objective->weight[objective->metric] = 1;
        objective->higher_is_better = METRICS[objective->metric].higher_is_better;
        snprintf(objective->name, sizeof objective->name, "%s", METRICS[objective->metric].name);
    } else {
        name_sum(objective);
    }
    objective->counts_drops = counts_drops(objective->weight, &scenario->model.workload);
    return STATUS_OK;
}

static double signed_sum(const Objective *objective, const Metrics *metrics) {
    double sum = 0;
    for (int i = 0; i < METRIC_COUNT; i++)
        if (objective->weight[i] > 0)
            sum += sign_of(i) * objective->weight[i] * metrics->value[i];
    return sum;
}

double objective_value(const Objective *objective, const Metrics *metrics) {
    return objective->metric >= 0 ? metrics->value[objective->metric]
                                  : signed_sum(objective, metrics);
}

double objective_loss(const Objective *objective, const Metrics *metrics) {
    double loss = signed_sum(objective, metrics);
    return isnan(loss) ? INFINITY : loss;
}

int objective_compare(const Objective *objective, const Metrics *a, const Metrics *b) {
    double first = a->value[METRIC_DROPPED], second = b->value[METRIC_DROPPED];
    if (objective->counts_drops || first == second) {
        first = objective_loss(objective, a);
        second = objective_loss(objective, b);
    }
    return (first > second) - (first < second);
}

int objective_metric_without_share(const Objective *objective) {
    for (int i = 0; i < METRIC_COUNT; i++)
        if (objective->weight[i] > 0 && METRICS[i].scope >= OVER_TASKS_QUANTILE)
            return i;
    return -1;
}

double objective_task_loss(const Objective *objective, const Outcome *outcome, double mean_speed,
                           double tasks) {
    double loss = 0;
    int only = objective->metric, end = only < 0 ? METRIC_COUNT : only + 1;
    for (int i = only < 0 ? 0 : only; i < end; i++)
        if (objective->weight[i] > 0)
            loss += sign_of(i) * objective->weight[i] * metric_of_task(i, outcome, mean_speed) *
                    (METRICS[i].scope == OVER_TASKS_SUM ? tasks : 1);
    return loss;
}
