#include "study/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { THE_OBJECTIVE = -1 };

/* Makes a block stand for the whole run. A maximum grows with the tasks seen, so it cannot. */
static void scale_block(Metrics *block, const Metrics *run) {
    double tasks = block->value[METRIC_TASKS];
    for (int m = 0; m < METRIC_COUNT; m++)
        if (METRICS[m].scope == OVER_TASKS_SUM)
            block->value[m] = block->value[m] / tasks * run->value[METRIC_TASKS];
    block->value[METRIC_MAX_RESPONSE] = NAN;
}

static double figure_of(const Comparison *comparison, const Metrics *metrics, int figure) {
    return figure == THE_OBJECTIVE ? objective_value(&comparison->objective, metrics)
                                   : metrics->value[figure];
}

/* `values` has room for one figure of each run, or of each block. */
static Observations observe(const Comparison *comparison, const Scores *scores, int trainings,
                            int figure, double *values) {
    int runs = trainings * comparison->seeds;
    for (int i = 0; i < runs; i++)
        values[i] = figure_of(comparison, &scores->runs[i], figure);
    Observations observed = {mean_of_numbers(values, runs), values, trainings,
                             scores->blocks ? TRACE_BLOCKS : comparison->seeds,
                             scores->blocks != NULL};
    for (int i = 0; scores->blocks && i < trainings * TRACE_BLOCKS; i++)
        values[i] = figure_of(comparison, &scores->blocks[i], figure);
    return observed;
}

/* No metric is negative, and no share is above 1. */
static Estimate within_range(Estimate estimate, Metric metric) {
    if (estimate.low < 0)
        estimate.low = 0;
    if (METRICS[metric].unit == SHOW_SHARE && estimate.high > 1)
        estimate.high = greater(estimate.mean, 1);
    return estimate;
}

static void average_deciles(const Deciles *deciles, int runs, double *values, Deciles *mean) {
    for (int d = 0; d < DECILES; d++) {
        for (int i = 0; i < runs; i++)
            values[i] = deciles ? deciles[i].work[d] : NAN;
        mean->work[d] = mean_of_numbers(values, runs);
        for (int i = 0; i < runs; i++)
            values[i] = deciles ? deciles[i].response[d] : NAN;
        mean->response[d] = mean_of_numbers(values, runs);
    }
}

static void summarise(Comparison *comparison, Contender *contender, const Scores *scores,
                      double *values, Result *result) {
    int trainings = contender->count, runs = trainings * comparison->seeds;
    *result = (Result){
        .name = arena_copy_text(&comparison->arena, contender->name, strlen(contender->name)),
        .kind = contender->policies[0]->kind,
        .trainings = trainings,
        .change = {NAN, NAN, NAN},
        .profile = scores->profile,
        .curve = contender->curve,
        .train_seconds =
            contender->agent ? mean_of_numbers(contender->train_seconds, trainings) : NAN,
        .run_seconds = mean_of_numbers(scores->cpu_seconds, runs),
    };
    contender->curve = (Curve){0};
    for (int i = 0; i < runs; i++)
        result->unstable |= scores->runs[i].unstable;
    for (int i = 0; scores->blocks && i < trainings * TRACE_BLOCKS; i++)
        scale_block(&scores->blocks[i], &scores->runs[i / TRACE_BLOCKS]);
    for (int m = 0; m < METRIC_COUNT; m++) {
        Observations observed = observe(comparison, scores, trainings, m, values);
        result->metric[m] = within_range(estimate_mean(&observed), m);
    }
    Observations observed = observe(comparison, scores, trainings, THE_OBJECTIVE, values);
    int metric = comparison->objective.metric;
    result->objective = estimate_mean(&observed);
    if (metric >= 0)
        result->objective = within_range(result->objective, metric);
    average_deciles(scores->deciles, runs, values, &result->by_size);
}

static int better_first(const void *first, const void *second, void *objective) {
    const Result *a = first, *b = second;
    Metrics of_a = {.unstable = a->unstable}, of_b = {.unstable = b->unstable};
    for (int m = 0; m < METRIC_COUNT; m++) {
        of_a.value[m] = a->metric[m].mean;
        of_b.value[m] = b->metric[m].mean;
    }
    int order = objective_compare(objective, &of_a, &of_b);
    /* Of those that tie, as when none drops a task, a user would take the stable and quick one. */
    double mean_a = of_a.value[METRIC_MEAN_RESPONSE], mean_b = of_b.value[METRIC_MEAN_RESPONSE];
    order = order ? order : a->unstable - b->unstable;
    order = order ? order : (mean_a > mean_b) - (mean_a < mean_b);
    return order ? order : a->entrant - b->entrant;
}

static int find_reference(const Comparison *comparison, int baseline) {
    for (int i = 0; i < comparison->count && !comparison->single_run; i++) {
        const Result *result = &comparison->results[i];
        if (baseline >= 0 ? result->entrant == baseline : result->kind == POLICY_RULE)
            return i;
    }
    return -1;
}

static void measure_changes(Comparison *comparison, const Scores *scores, double *values,
                            double *reference_values) {
    const Result *reference = &comparison->results[comparison->reference];
    Observations base = observe(comparison, &scores[reference->entrant], reference->trainings,
                                THE_OBJECTIVE, reference_values);
    for (int i = 0; i < comparison->count; i++) {
        Result *result = &comparison->results[i];
        Observations own =
            observe(comparison, &scores[result->entrant], result->trainings, THE_OBJECTIVE, values);
        result->change = result == reference ? (Estimate){0} : estimate_change(&own, &base);
    }
}

Status rank_scores(Comparison *comparison, Lineup *lineup, const Scores *scores, Error *error) {
    int samples = comparison->seeds > TRACE_BLOCKS ? comparison->seeds : TRACE_BLOCKS, most = 1;
    for (int i = 0; i < lineup->count; i++)
        if (lineup->contenders[i].count * samples > most)
            most = lineup->contenders[i].count * samples;
    double *values = ARENA_NEW(&lineup->arena, double, 2 * most);
    comparison->results = ARENA_NEW(&comparison->arena, Result, lineup->count);
    if (!values || !comparison->results)
        return error_memory(error);
    for (int i = 0; i < lineup->count; i++) {
        summarise(comparison, &lineup->contenders[i], &scores[i], values, &comparison->results[i]);
        comparison->results[comparison->count++].entrant = i;
    }
    qsort_r(comparison->results, (size_t)comparison->count, sizeof(Result), better_first,
            &comparison->objective);
    comparison->by_baseline = lineup->baseline >= 0;
    comparison->reference = find_reference(comparison, lineup->baseline);
    if (comparison->reference >= 0)
        measure_changes(comparison, scores, values, values + most);
    return comparison->arena.failed ? error_memory(error) : STATUS_OK;
}
