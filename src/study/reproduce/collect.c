/* From the trials' records to means and intervals. */
#include <math.h>

#include "base/json_output.h"
#include "study/reproduce/protocol.h"

enum { WHOLE_RUN = -1 };

static const json_t *run_of(Source source, int training, int seed) {
    const json_t *record = source.subject->trials[training]->record;
    return source.learning ? json_object_get(record, "training")
                           : json_array_get(json_object_get(record, "results"), (size_t)seed);
}

static const json_t *series_of(const json_t *run, const char *key) {
    return json_object_get(json_object_get(run, "series"), key);
}

/* A figure of each run, or entry `index` of its series. While learning, each training has tasks of
 * its own, and so is a sample. There is no mean if a trial failed: the rest would flatter it. */
static Observations observe(Source source, const char *key, int index, double *values) {
    const Subject *subject = source.subject;
    int seeds = source.learning ? 1 : subject->trials[0]->seeds, count = 0;
    bool whole = true;
    for (int t = 0; t < subject->count; t++) {
        whole &= subject->trials[t]->record != NULL;
        for (int s = 0; s < seeds; s++) {
            const json_t *run = run_of(source, t, s);
            values[count++] = json_figure_value(
                index == WHOLE_RUN ? json_object_get(run, key)
                                   : json_array_get(series_of(run, key), (size_t)index));
        }
    }
    return (Observations){whole ? mean_of_numbers(values, count) : NAN, values,
                          source.learning ? 1 : subject->count,
                          .samples = source.learning ? subject->count : seeds};
}

static Estimate estimate_of(Source source, const char *key, int index, double *values) {
    Observations observed = observe(source, key, index, values);
    Estimate estimate = isnan(observed.mean) ? (Estimate){NAN, NAN, NAN} : estimate_mean(&observed);
    bool none_negative = true;
    for (int i = 0; i < observed.trainings * observed.samples; i++)
        none_negative &= values[i] >= 0;
    if (none_negative && estimate.low < 0)
        estimate.low = 0;
    return estimate;
}

static void fill_finding(Finding *finding, double *values, double *others) {
    const Measure *measure = finding->measure;
    const char *key = measure->scaled_from ? measure->scaled_from : measure->key;
    double factor = measure->scaled_from ? measure->factor : 1;
    Estimate ours = estimate_of(finding->source, key, WHOLE_RUN, values);
    finding->ours = (Estimate){factor * ours.mean, factor * ours.low, factor * ours.high};
    finding->change = (Estimate){NAN, NAN, NAN};
    if (!finding->against.subject)
        return;
    Observations own = observe(finding->source, key, WHOLE_RUN, values);
    Observations base = observe(finding->against, key, WHOLE_RUN, others);
    finding->change = estimate_change(&own, &base);
}

static void fill_line(const Plot *plot, PlotLine *line, double *values, Arena *arena) {
    const json_t *places =
        plot->x_key ? series_of(run_of(line->sources[0], 0, 0), plot->x_key) : NULL;
    int count = plot->x_key ? (int)json_array_size(places) : line->source_count;
    double **columns[] = {&line->x, &line->y, &line->low, &line->high};
    for (int i = 0; i < COUNT_OF(columns); i++)
        *columns[i] = ARENA_NEW(arena, double, count + 1);
    line->count = arena->failed ? 0 : count;
    for (int i = 0; i < line->count; i++) {
        Estimate y = places ? estimate_of(line->sources[0], plot->y_key, i, values)
                            : estimate_of(line->sources[i], plot->y_key, WHOLE_RUN, values);
        line->x[i] = places ? json_figure_value(json_array_get(places, i)) : line->places[i];
        line->y[i] = y.mean;
        line->low[i] = y.low;
        line->high[i] = y.high;
    }
}

Status collect_figures(Reproduction *reproduction, Error *error) {
    Arena *arena = &reproduction->arena;
    size_t most = (size_t)reproduction->request.seeds * (size_t)reproduction->request.train_seeds;
    double *values = ARENA_NEW(arena, double, 2 * most);
    if (!values)
        return error_memory(error);
    for (int t = 0; t < reproduction->table_count; t++)
        for (int i = 0; i < reproduction->tables[t].count; i++)
            fill_finding(&reproduction->tables[t].findings[i], values, values + most);
    for (int p = 0; p < reproduction->plot_count; p++)
        for (int i = 0; i < reproduction->plots[p].count; i++)
            fill_line(&reproduction->plots[p], &reproduction->plots[p].lines[i], values, arena);
    return arena->failed ? error_memory(error) : STATUS_OK;
}
