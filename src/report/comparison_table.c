#include "report/comparison_table.h"

#include <math.h>

#include "base/json_output.h"
#include "report/sentences.h"
#include "study/results.h"

/* The metrics shown beside the objective, each in one unit down its column. */
typedef struct {
    int count;
    Metric metric[METRIC_COUNT];
    Scale scale[METRIC_COUNT];
    Scale objective;
} Columns;

/* The least figure that is not 0, which sets a column's unit and digits; NAN if there is none. */
static double least_figure(const Comparison *comparison, int metric) {
    double least = NAN;
    for (int i = 0; i < comparison->count; i++) {
        const Result *result = &comparison->results[i];
        double size = fabs(metric < 0 ? result->objective.mean : result->metric[metric].mean);
        if (size > 0)
            least = fmin(least, size);
    }
    return least;
}

static Columns choose_columns(const Comparison *comparison) {
    const Objective *objective = &comparison->objective;
    Estimate best = comparison->results[0].objective;
    int digits = best.high - best.mean < 0.01 * fabs(best.mean) ? 4 : 3;
    Columns columns = {
        .objective = scale_for(objective_unit(objective), least_figure(comparison, -1), digits)};
    bool drops = isfinite(least_figure(comparison, METRIC_DROP_RATE));
    for (int m = 0; m < METRIC_COUNT; m++) {
        bool usual = m == METRIC_MEAN_RESPONSE || m == METRIC_P99_RESPONSE ||
                     (m == METRIC_P999_RESPONSE && !drops) ||
                     (m == METRIC_P50_RESPONSE && objective->metric == METRIC_MEAN_RESPONSE) ||
                     (m == METRIC_DROP_RATE && drops);
        if (m == objective->metric || !(usual || objective->weight[m] > 0))
            continue;
        columns.metric[columns.count] = m;
        columns.scale[columns.count++] = scale_for(METRICS[m].unit, least_figure(comparison, m), 3);
    }
    return columns;
}

static void estimate_cell(Sheet *sheet, Scale scale, Estimate estimate) {
    sheet_cell(sheet, "%s", readable_scaled(scale, estimate.mean).text);
    sheet_aside(sheet, readable_margin(scale, greater(estimate.high - estimate.mean,
                                                      estimate.mean - estimate.low))
                           .text);
}

static void change_cell(Sheet *sheet, Estimate change) {
    sheet_cell(sheet, "%s", readable_change(change.mean).text);
    sheet_aside(sheet, readable_margin(PERCENT, change.high - change.mean).text);
}

static double seconds_per_task(const Result *result) {
    return result->run_seconds / result->metric[METRIC_TASKS].mean;
}

static void ranking_row(Sheet *sheet, const Comparison *comparison, const Columns *columns,
                        int rank, bool timing) {
    const Result *result = &comparison->results[rank];
    bool best = rank == 0 && comparison->count > 1 && isfinite(result->objective.mean);
    sheet_cell(sheet, "%s%s", result->name, result->kind == POLICY_LATE_BINDING ? " †" : "");
    sheet_strong(sheet, best);
    sheet_aside(sheet, result->unstable ? "(unstable)" : "");
    estimate_cell(sheet, columns->objective, result->objective);
    sheet_strong(sheet, best);
    if (rank == comparison->reference && comparison->count > 1)
        sheet_cell(sheet, "%s", comparison->by_baseline ? "baseline" : "best rule");
    else if (challenger(comparison))
        change_cell(sheet, result->change);
    for (int i = 0; i < columns->count; i++)
        sheet_cell(
            sheet, "%s",
            readable_scaled(columns->scale[i], result->metric[columns->metric[i]].mean).text);
    if (timing) {
        sheet_cell(sheet, "%s", readable(SHOW_SECONDS, result->train_seconds).text);
        sheet_cell(sheet, "%s", readable(SHOW_SECONDS, seconds_per_task(result)).text);
    }
}

static void interval_note(Sheet *sheet, const Comparison *comparison) {
    bool some = false, all = true;
    int trainings = 1;
    for (int i = 0; i < comparison->count; i++) {
        const Result *result = &comparison->results[i];
        some |= isfinite(result->objective.low);
        some |= i != comparison->reference && isfinite(result->change.low);
        all &= isfinite(result->objective.low);
        all &= comparison->reference < 0 || isfinite(result->change.low);
        trainings = result->trainings > trainings ? result->trainings : trainings;
    }
    bool blocks = comparison->record_count >= 2 * TRACE_BLOCKS;
    const char *paired = challenger(comparison) ? "; changes are paired" : "";
    const char *gaps = blocks && !all ? " There is none where the blocks are correlated." : "";
    const char *samples = blocks ? "ten blocks of the run" : "seeds";
    if (some && trainings > 1)
        sheet_note(sheet, "± is a 95%% interval over %s and %d trainings%s.%s", samples, trainings,
                   paired, gaps);
    else if (some)
        sheet_note(sheet, "± is a 95%% interval over %s%s.%s", samples, paired, gaps);
    else if (blocks)
        sheet_note(sheet, "There are no intervals: the run's blocks are correlated, as when long "
                          "overloads decide the result.");
}

static void mark_notes(Sheet *sheet, const Comparison *comparison) {
    bool late = false, unstable = false;
    for (int i = 0; i < comparison->count; i++) {
        late |= comparison->results[i].kind == POLICY_LATE_BINDING && !comparison->single_run;
        unstable |= comparison->results[i].unstable;
    }
    if (comparison->objective.metric < 0)
        sheet_note(sheet, "The objective is %s.", comparison->objective.name);
    if (late)
        sheet_note(sheet, "† Late-binding: it holds tasks until a core is free, which not every "
                          "dispatcher can do.");
    if (unstable)
        sheet_note(sheet, "Unstable: the backlog was still growing at the end, so a longer run "
                          "would give worse figures.");
}

static void ranking_table(Sheet *sheet, const Comparison *comparison, bool timing, bool verdict) {
    Columns columns = choose_columns(comparison);
    sheet_table(sheet, "%s", describe_scoring(comparison, &sheet->arena));
    sheet_column(sheet, ALIGN_LEFT, "policy");
    sheet_column(sheet, ALIGN_RIGHT, "%s", objective_label(&comparison->objective).text);
    if (challenger(comparison))
        sheet_column(sheet, ALIGN_RIGHT, "vs %s",
                     comparison->by_baseline ? "baseline" : "best rule");
    for (int i = 0; i < columns.count; i++)
        sheet_column(sheet, ALIGN_RIGHT, "%s", metric_label(columns.metric[i]).text);
    if (timing) {
        sheet_column(sheet, ALIGN_RIGHT, "training");
        sheet_column(sheet, ALIGN_RIGHT, "CPU per task");
    }
    for (int rank = 0; rank < comparison->count; rank++)
        ranking_row(sheet, comparison, &columns, rank, timing);
    if (verdict)
        sheet_note(sheet, "%s", describe_verdict(comparison, &sheet->arena));
    if (isfinite(comparison->bound))
        sheet_note(sheet,
                   "%s bound: no policy could get %s %s on these tasks, even knowing the future.",
                   comparison->objective.higher_is_better ? "Upper" : "Lower",
                   comparison->objective.higher_is_better ? "above" : "below",
                   readable(objective_unit(&comparison->objective), comparison->bound).text);
    interval_note(sheet, comparison);
    mark_notes(sheet, comparison);
}

static void share_cell(Sheet *sheet, double value, double reference) {
    double change = round(100 * (value / reference - 1));
    sheet_cell(sheet, "%s%s%s", change > 0 && isfinite(change) ? "+" : "",
               readable_number(change, 0).text, isfinite(change) ? "%" : "");
}

/* One row for each policy that ranks before the reference. */
static void who_pays_table(Sheet *sheet, const Comparison *comparison) {
    static const Metric TAIL[] = {METRIC_P999_RESPONSE, METRIC_MAX_RESPONSE};
    const Result *reference = &comparison->results[comparison->reference];
    sheet_table(sheet,
                "Who pays: response against %s, for each tenth of the tasks by size and in the "
                "far tail.",
                reference->name);
    sheet_column(sheet, ALIGN_LEFT, "policy");
    for (int d = 1; d <= DECILES; d++)
        if (d == 1 || d == DECILES)
            sheet_column(sheet, ALIGN_RIGHT, "%s", d == 1 ? "small" : "large");
        else
            sheet_column(sheet, ALIGN_RIGHT, "%d", d);
    for (int i = 0; i < COUNT_OF(TAIL); i++)
        sheet_column(sheet, ALIGN_RIGHT, "%s", metric_label(TAIL[i]).text);
    for (const Result *result = comparison->results; result < reference; result++) {
        sheet_cell(sheet, "%s", result->name);
        for (int d = 0; d < DECILES; d++)
            share_cell(sheet, result->by_size.response[d], reference->by_size.response[d]);
        for (int i = 0; i < COUNT_OF(TAIL); i++)
            share_cell(sheet, result->metric[TAIL[i]].mean, reference->metric[TAIL[i]].mean);
    }
}

static void run_table(Sheet *sheet, const Comparison *comparison, const Result *result,
                      bool timing) {
    sheet_table(sheet, "%s", describe_scoring(comparison, &sheet->arena));
    sheet_column(sheet, ALIGN_LEFT, "metric");
    sheet_column(sheet, ALIGN_RIGHT, "%s", result->name);
    if (comparison->objective.metric < 0) {
        sheet_cell(sheet, "objective");
        estimate_cell(sheet, scale_for(SHOW_NUMBER, result->objective.mean, 4), result->objective);
    }
    for (int m = 0; m < METRIC_COUNT; m++) {
        Estimate estimate = result->metric[m];
        if (isnan(estimate.mean))
            continue;
        if (estimate.low == estimate.high)
            estimate.low = estimate.high = NAN;
        int digits =
            METRICS[m].scope == OVER_TASKS_QUANTILE || METRICS[m].unit == SHOW_SHARE ? 3 : 4;
        sheet_cell(sheet, "%s", METRICS[m].name);
        estimate_cell(sheet, scale_for(METRICS[m].unit, estimate.mean, digits), estimate);
    }
    if (timing && isfinite(result->train_seconds))
        sheet_note(sheet, "Training took %s.", readable(SHOW_SECONDS, result->train_seconds).text);
    if (timing)
        sheet_note(sheet, "The run took %s of CPU time, or %s for each task.",
                   readable(SHOW_SECONDS, result->run_seconds).text,
                   readable(SHOW_SECONDS, seconds_per_task(result)).text);
    interval_note(sheet, comparison);
    mark_notes(sheet, comparison);
}

void comparison_tables(Sheet *sheet, const Comparison *comparison, bool timing, bool verdict) {
    if (comparison->single_run && comparison->count == 1)
        run_table(sheet, comparison, &comparison->results[0], timing);
    else
        ranking_table(sheet, comparison, timing, verdict);
    if (comparison->reference > 0 && comparison->details)
        who_pays_table(sheet, comparison);
}

Status comparison_write(const Comparison *comparison, Format format, bool timing, bool styled,
                        FILE *stream, Error *error) {
    if (format == FORMAT_JSON)
        return json_write(comparison_json(comparison, timing), stream, error);
    if (format == FORMAT_CSV) {
        Csv csv = {.stream = stream};
        results_csv_header(&csv, timing);
        return results_csv_rows(&csv, NULL, comparison, timing, error);
    }
    Sheet sheet = {.styled = styled};
    comparison_tables(&sheet, comparison, timing, true);
    Status status = sheet_write(&sheet, format, stream, error);
    sheet_free(&sheet);
    return status;
}
