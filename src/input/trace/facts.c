/* The figures of a trace that `inspect` shows. */
#include "input/trace/file.h"

#include <math.h>
#include <stdlib.h>

#include "base/histogram.h"

enum { PEAK_WINDOWS = 100 };

typedef struct {
    json_t *object;
    bool failed;
} Facts;

static void put(Facts *facts, const char *key, json_t *value) {
    facts->failed |= json_object_set_new(facts->object, key, value) != 0;
}

static void put_count(Facts *facts, const char *key, int64_t count) {
    put(facts, key, json_integer(count));
}

/* To six decimals, unless that would leave little of it. */
static void put_real(Facts *facts, const char *key, double value) {
    if (value >= 1e-4 && value < 1e9)
        value = rint(value * 1e6) / 1e6;
    put(facts, key, isfinite(value) ? json_real(value) : json_null());
}

static void put_mean(Facts *facts, const TraceFile *file, const char *key, Role role) {
    if (file->count[role] > 0)
        put_real(facts, key, file->sum[role] / (double)file->count[role]);
}

static void put_means(Facts *facts, const TraceFile *file) {
    bool per_bit = file->roles & HAS(WORK_PER_BIT);
    if (file->size_is_duration) {
        put_mean(facts, file, "mean_duration_s", ROLE_DURATION);
        put_count(facts, "zero_duration_rows", file->zero_duration_rows);
    }
    put_mean(facts, file, "mean_input_tokens", ROLE_INPUT_TOKENS);
    put_mean(facts, file, "mean_output_tokens", ROLE_OUTPUT_TOKENS);
    put_mean(facts, file, per_bit ? "mean_task_size" : "mean_data_bits", ROLE_DATA);
    put_mean(facts, file, per_bit ? "mean_cycles" : "mean_work", ROLE_WORK);
    put_mean(facts, file, "mean_deadline_s", ROLE_DEADLINE);
    if (strcmp(file->kind, "sacct") == 0)
        put_count(facts, "step_rows", file->step_rows);
    if (file->http_rows > 0) {
        put_count(facts, "http_rows", file->http_rows);
        put_real(facts, "mean_total_time_s", file->total_time / (double)file->trace.count);
    }
}

static void put_arrivals(Facts *facts, const Trace *trace, double span) {
    double gaps = (double)(trace->count - 1), mean_gap = span / gaps, squares = 0;
    int64_t in_window[PEAK_WINDOWS] = {1}, peak = 1;
    for (int64_t i = 1; span > 0 && i < trace->count; i++) {
        double deviation = trace->arrival[i] - trace->arrival[i - 1] - mean_gap;
        squares += deviation * deviation;
        double share = (trace->arrival[i] - trace->arrival[0]) / span;
        int64_t *count = &in_window[(int)lesser(share * PEAK_WINDOWS, PEAK_WINDOWS - 1)];
        peak = ++*count > peak ? *count : peak;
    }
    put_real(facts, "rate_per_s", span > 0 ? gaps / span : NAN);
    put_real(facts, "burstiness", span > 0 ? sqrt(squares / gaps) / mean_gap : NAN);
    bool enough = span > 0 && trace->count >= 10 * PEAK_WINDOWS;
    put_real(facts, "peak_to_mean_rate",
             enough ? (double)peak * PEAK_WINDOWS / (double)trace->count : NAN);
}

static void put_sizes(Facts *facts, const Trace *trace) {
    static const struct {
        double share;
        const char *duration, *work;
    } QUANTILES[] = {{0.5, "p50_duration_s", "p50_work"},
                     {0.9, "p90_duration_s", "p90_work"},
                     {0.99, "p99_duration_s", "p99_work"},
                     {1, "max_duration_s", "max_work"}};
    Histogram *sizes = calloc(1, sizeof *sizes);
    facts->failed |= !sizes;
    for (int64_t i = 0; sizes && i < trace->count; i++)
        histogram_add(sizes, trace->size[i]);
    for (int i = 0; sizes && i < COUNT_OF(QUANTILES); i++) {
        double share = QUANTILES[i].share;
        put_real(facts, trace->size_is_duration ? QUANTILES[i].duration : QUANTILES[i].work,
                 share == 1 ? sizes->max : histogram_quantile(sizes, share));
    }
    free(sizes);
}

static void put_skips(Facts *facts, const TraceFile *file) {
    json_t *list = json_array();
    int64_t total = 0;
    for (const Skip *skip = file->skips; skip < file->skips + file->skip_count; skip++) {
        char reason[256];
        skip_describe(skip, reason, sizeof reason);
        json_t *entry = json_pack("{sssIsI}", "reason", reason, "rows", (json_int_t)skip->count,
                                  "first_line", (json_int_t)skip->first.line);
        if (file->file_count > 1) /* left out if its name is not UTF-8 */
            json_object_set_new(entry, "file", json_string(skip->first.file));
        facts->failed |= json_array_append_new(list, entry) != 0;
        total += skip->count;
    }
    put_count(facts, "skipped_rows", total);
    put(facts, "skips", list);
}

json_t *trace_facts(const TraceFile *file) {
    const Trace *trace = &file->trace;
    Facts facts = {.object = json_object()};
    double span = trace->arrival[trace->count - 1] - trace->arrival[0];
    put(&facts, "kind", json_string(file->kind));
    put(&facts, "format", json_string(file->format));
    put_count(&facts, "rows", file->rows);
    put_count(&facts, "usable_rows", trace->count);
    put_real(&facts, "span_s", span);
    put_count(&facts, "out_of_order_rows", file->out_of_order_rows);
    put_arrivals(&facts, trace, span);
    put_means(&facts, file);
    if (trace->size)
        put_sizes(&facts, trace);
    put_mean(&facts, file, "mean_cores", ROLE_CORES);
    if (file->roles & HAS(CLASS))
        put_count(&facts, "classes", file->classes.count);
    put_skips(&facts, file);
    if (facts.failed)
        json_decref(facts.object);
    return facts.failed ? NULL : facts.object;
}
