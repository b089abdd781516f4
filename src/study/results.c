#include "study/results.h"

#include <math.h>

#include "base/json_output.h"

static const char *const TIMINGS[] = {"train_seconds", "run_cpu_seconds", "tasks_per_second"};

json_t *with_estimate(json_t *object, const char *key, Estimate estimate) {
    json_t *interval = isfinite(estimate.low) && isfinite(estimate.high)
                           ? json_pack("[ff]", estimate.low, estimate.high)
                           : json_null();
    return json_with_key(json_with_key(object, key, json_figure(estimate.mean)), "ci95", interval);
}

Estimate estimate_from_json(const json_t *figure) {
    const json_t *mean = json_object_get(figure, "mean");
    const json_t *interval = json_object_get(figure, "ci95");
    return (Estimate){json_figure_value(mean ? mean : json_object_get(figure, "change")),
                      json_figure_value(json_array_get(interval, 0)),
                      json_figure_value(json_array_get(interval, 1))};
}

static json_t *timing_json(const Result *result) {
    const double values[] = {result->train_seconds, result->run_seconds,
                             result->metric[METRIC_TASKS].mean / result->run_seconds};
    json_t *timing = json_object();
    for (int i = 0; i < COUNT_OF(TIMINGS); i++)
        timing = json_with_key(timing, TIMINGS[i], json_figure(values[i]));
    return timing;
}

static json_t *change_json(const Comparison *comparison, const Result *result) {
    if (comparison->reference < 0)
        return json_null();
    const char *rule = comparison->results[comparison->reference].name;
    return with_estimate(json_pack("{so}", "rule", json_text(rule)), "change", result->change);
}

static json_t *result_json(const Comparison *comparison, const Result *result, bool timing) {
    json_t *metrics = json_object();
    for (int m = 0; m < METRIC_COUNT; m++)
        metrics = json_with_key(metrics, METRICS[m].name,
                                with_estimate(json_object(), "mean", result->metric[m]));
    json_t *json = json_pack("{so ss sb si so so so}", "policy", json_text(result->name), "kind",
                             policy_kind_name(result->kind), "unstable", result->unstable,
                             "trainings", result->trainings, "objective",
                             with_estimate(json_object(), "mean", result->objective), "metrics",
                             metrics, "vs_best_rule", change_json(comparison, result));
    if (comparison->details)
        json = json_with_key(json, "by_size_decile",
                             json_pack("{so so}", "mean_work",
                                       json_figures(result->by_size.work, DECILES), "mean_response",
                                       json_figures(result->by_size.response, DECILES)));
    return timing ? json_with_key(json, "timing", timing_json(result)) : json;
}

static json_t *observe_json(const Observe *observe) {
    static const char *const WORK[] = {"exact", "noisy", "estimated"};
    return json_pack("{ss sf sf sf sb ss}", "work", WORK[observe->work], "work_error",
                     observe->work_error, "refresh", observe->refresh, "delay", observe->delay,
                     "own_dispatches", observe->own_dispatches, "scope",
                     observe->device_scope ? "device" : "global");
}

static json_t *trace_json(const Comparison *comparison) {
    const Workload *workload = &comparison->scenario->model.workload;
    if (!workload->trace)
        return json_null();
    return json_pack("{sI sI sI so}", "records", (json_int_t)workload->trace->count, "first_scored",
                     (json_int_t)comparison->first_record, "scored",
                     (json_int_t)comparison->record_count, "scale",
                     json_figure(workload->trace_scale));
}

json_t *comparison_json(const Comparison *comparison, bool timing) {
    const Scenario *scenario = comparison->scenario;
    json_t *seeds = json_array(), *results = json_array();
    for (int i = 0; i < comparison->seeds; i++)
        seeds = json_with_item(seeds, json_integer((json_int_t)comparison->seed + i));
    for (int i = 0; i < comparison->count; i++)
        results = json_with_item(results, result_json(comparison, &comparison->results[i], timing));
    return json_pack("{ss so so ss so so so so so}", "version", SKEDGE_VERSION, "scenario",
                     setting_to_json(scenario->root), "seeds", seeds, "objective",
                     comparison->objective.name, "observe", observe_json(&scenario->model.observe),
                     "load", json_figure(comparison->load), "trace", trace_json(comparison),
                     "bound", json_figure(comparison->bound), "results", results);
}

static void estimate_header(Csv *csv, const char *name) {
    static const char *const ENDINGS[] = {"", "_low", "_high"};
    for (int i = 0; i < COUNT_OF(ENDINGS); i++) {
        csv_text(csv, name);
        fputs(ENDINGS[i], csv->stream);
    }
}

void results_csv_header(Csv *csv, bool timing) {
    csv_text(csv, "policy");
    csv_text(csv, "kind");
    csv_text(csv, "unstable");
    estimate_header(csv, "objective");
    csv_text(csv, "vs_rule");
    estimate_header(csv, "change");
    for (int m = 0; m < METRIC_COUNT; m++)
        estimate_header(csv, METRICS[m].name);
    for (int i = 0; timing && i < COUNT_OF(TIMINGS); i++)
        csv_text(csv, TIMINGS[i]);
    csv_end_row(csv);
}

static void estimate_fields(Csv *csv, const json_t *figure) {
    Estimate estimate = estimate_from_json(figure);
    csv_number(csv, as_in_json(estimate.mean));
    csv_number(csv, as_in_json(estimate.low));
    csv_number(csv, as_in_json(estimate.high));
}

void results_csv_row(Csv *csv, const json_t *result, bool timing) {
    const json_t *change = json_object_get(result, "vs_best_rule");
    csv_text(csv, json_string_value(json_object_get(result, "policy")));
    csv_text(csv, json_string_value(json_object_get(result, "kind")));
    csv_text(csv, json_is_true(json_object_get(result, "unstable")) ? "true" : "false");
    estimate_fields(csv, json_object_get(result, "objective"));
    csv_text(csv, json_string_value(json_object_get(change, "rule")));
    estimate_fields(csv, change);
    for (int m = 0; m < METRIC_COUNT; m++)
        estimate_fields(csv, json_object_get(json_object_get(result, "metrics"), METRICS[m].name));
    for (int i = 0; timing && i < COUNT_OF(TIMINGS); i++)
        csv_number(
            csv, json_figure_value(json_object_get(json_object_get(result, "timing"), TIMINGS[i])));
    csv_end_row(csv);
}

Status results_csv_rows(Csv *csv, const char *label, const Comparison *comparison, bool timing,
                        Error *error) {
    for (int i = 0; i < comparison->count; i++) {
        json_t *result = result_json(comparison, &comparison->results[i], timing);
        if (!result)
            return error_memory(error);
        if (label)
            csv_text(csv, label);
        results_csv_row(csv, result, timing);
        json_decref(result);
    }
    return STATUS_OK;
}

void curve_csv(const Curve *curve, FILE *stream) {
    Csv csv = {.stream = stream};
    for (int column = 0; column < curve->column_count; column++)
        csv_text(&csv, curve->columns[column]);
    csv_end_row(&csv);
    for (size_t row = 0; row < curve->row_count; row++) {
        for (int column = 0; column < curve->column_count; column++)
            csv_number(&csv, curve->values[row * (size_t)curve->column_count + (size_t)column]);
        csv_end_row(&csv);
    }
}
