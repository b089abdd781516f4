/* A sweep's report: lines with bands along one key, for each combination of the others. */
#include <math.h>
#include <stdlib.h>

#include "base/name_index.h"
#include "base/number.h"
#include "report/comparison_page.h"
#include "report/readable.h"
#include "report/sweep_report.h"
#include "report/sweep_summary.h"

enum { MOST_PANELS = 12, MOST_CHARTS = 24 };

#define SAY(...) text_in(arena, __VA_ARGS__)

typedef struct {
    double x;
    int panel;
    const CellSummary *cell;
} Placed;

typedef struct {
    const SweepSummary *summary;
    Axis x;
    Placed *placed; /* [summary->kept_count] by panel, then x */
    int panel_count;
    const char *panels[MOST_PANELS]; /* the values of the other keys */
    bool all_shown;
} Layout;

static int key_with_most_values(const SweepSummary *summary) {
    int best = 0;
    size_t most = 0;
    for (int key = 0; key < summary->key_count; key++) {
        NameIndex seen = {0};
        for (int i = 0; i < summary->kept_count; i++)
            name_index_add(&seen, summary->cells[i].values[key], 0);
        best = seen.count > most ? key : best;
        most = seen.count > most ? seen.count : most;
        name_index_free(&seen);
    }
    return best;
}

/* False unless every value is a number, and all have the same unit. */
static bool place_by_number(Layout *layout, int key) {
    const char *unit = NULL;
    double least = INFINITY, most = 0, sum = 0;
    bool whole = true;
    for (int i = 0; i < layout->summary->kept_count; i++) {
        const char *text = layout->summary->cells[i].values[key];
        double *x = &layout->placed[i].x;
        size_t used = number_parse(text, strlen(text), x);
        const char *own = text + used + strspn(text + used, " ");
        if (used == 0 || (unit && strcmp(unit, own) != 0))
            return false;
        unit = own;
        least = lesser(least, *x);
        most = greater(most, *x);
        sum += *x;
        whole &= *x == floor(*x);
    }
    layout->x.unit_name = unit && *unit ? unit : NULL;
    layout->x.unit = whole ? SHOW_COUNT : SHOW_NUMBER;
    /* Values that crowd at the low end were meant as powers. */
    layout->x.logarithmic =
        least > 0 && most >= 16 * least && sum < 0.4 * most * layout->summary->kept_count;
    return true;
}

static int find_or_add(const char **names, int *count, int most, const char *name) {
    for (int i = 0; i < *count; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    if (*count < most)
        names[(*count)++] = name;
    else
        return most;
    return *count - 1;
}

static int by_panel_then_x(const void *first, const void *second) {
    const Placed *a = first, *b = second;
    return a->panel != b->panel ? a->panel - b->panel
           : a->x != b->x       ? (a->x > b->x) - (a->x < b->x)
                                : (a->cell > b->cell) - (a->cell < b->cell);
}

static bool lay_out(Layout *layout, const SweepSummary *summary, Arena *arena) {
    int count = summary->kept_count, key = key_with_most_values(summary);
    const char **categories = ARENA_NEW(arena, const char *, count);
    *layout = (Layout){summary,
                       {.label = summary->keys[key]},
                       ARENA_NEW(arena, Placed, count),
                       .all_shown = count == summary->cell_count};
    if (arena->failed)
        return false;
    layout->x.categories = place_by_number(layout, key) ? NULL : categories;
    for (int i = 0; i < count; i++) {
        Placed *placed = &layout->placed[i];
        placed->cell = &summary->cells[i];
        if (layout->x.categories)
            placed->x = find_or_add(categories, &layout->x.category_count, count,
                                    placed->cell->values[key]);
        const char *others = "";
        for (int k = 0; k < summary->key_count; k++)
            if (k != key)
                others = SAY("%s%s%s = %s", others, *others ? ", " : "", summary->keys[k],
                             placed->cell->values[k]);
        placed->panel = find_or_add(layout->panels, &layout->panel_count, MOST_PANELS, others);
        layout->all_shown &= placed->panel < MOST_PANELS;
    }
    qsort(layout->placed, (size_t)count, sizeof(Placed), by_panel_then_x);
    return true;
}

typedef struct {
    double least, most;
} Range;

static Range range_of(const SweepSummary *summary, Shown shown) {
    Range range = {INFINITY, -INFINITY};
    for (int i = 0; i < summary->kept_count; i++)
        for (int policy = 0; policy < summary->policy_count; policy++) {
            range.least = fmin(range.least, summary->cells[i].figure[policy][shown].mean);
            range.most = fmax(range.most, summary->cells[i].figure[policy][shown].mean);
        }
    return range;
}

static void add_panel(Page *page, const Layout *layout, int panel, Shown shown, LineChart chart) {
    const SweepSummary *summary = layout->summary;
    Arena *arena = page_arena(page);
    const Placed *first = layout->placed, *end = layout->placed + summary->kept_count;
    while (first->panel < panel)
        first++;
    int count = 0;
    while (first + count < end && first[count].panel == panel)
        count++;
    Series series[SUMMARY_POLICIES];
    for (int policy = 0; policy < summary->policy_count; policy++) {
        double *x = ARENA_NEW(arena, double, 4 * count);
        if (!x)
            return;
        double *y = x + count, *low = y + count, *high = low + count;
        for (int i = 0; i < count; i++) {
            Estimate estimate = first[i].cell->figure[policy][shown];
            x[i] = first[i].x;
            y[i] = estimate.mean;
            low[i] = estimate.low;
            high[i] = estimate.high;
        }
        series[policy] = (Series){summary->policies[policy], count, x, y, low, high};
    }
    chart.series = series;
    chart.series_count = summary->policy_count;
    if (layout->panel_count > 1)
        chart.figure.name = SAY("%s-%d", chart.figure.name, panel + 1);
    if (*layout->panels[panel])
        chart.figure.title = SAY("%s, at %s", chart.figure.title, layout->panels[panel]);
    page_lines(page, &chart);
}

static void add_charts(Page *page, const SweepSummary *summary) {
    Layout layout;
    if (summary->kept_count == 0 || !lay_out(&layout, summary, page_arena(page)))
        return;
    const LineChart charts[SHOWN_COUNT] = {
        {{"objective", "The objective", NULL},
         .y = objective_axis(&summary->objective, page_arena(page))},
        {{"change", "Paired change", "Against each cell's best rule, or the baseline."},
         .y = {.label = "change in the objective", .unit = SHOW_SHARE}},
        {{"p99", "The tail", NULL}, .y = {.label = "p99 response", .unit = SHOW_SECONDS}},
        {{"drop-rate", "Drops", NULL}, .y = {"drop rate", SHOW_SHARE, .from_zero = true}},
    };
    page_heading(page, "Along %s", layout.x.label);
    page_text(page, "Bands are 95%% intervals.%s",
              layout.all_shown ? "" : " Only the first cells are drawn; results.csv has them all.");
    for (int shown = 0, drawn = 0; shown < SHOWN_COUNT; shown++) {
        Range range = range_of(summary, shown);
        if (shown != SHOWN_OBJECTIVE &&
            (!(range.least < range.most) || drawn + layout.panel_count > MOST_CHARTS))
            continue;
        LineChart chart = charts[shown];
        chart.x = layout.x;
        chart.y.logarithmic =
            chart.y.unit != SHOW_SHARE && range.least > 0 && range.most > 20 * range.least;
        for (int panel = 0; panel < layout.panel_count; panel++, drawn++)
            add_panel(page, &layout, panel, shown, chart);
    }
}

static Status save_page(SweepSummary *summary, const char *path, Error *error) {
    const char *scenario = json_string_value(json_object_get(summary->manifest, "scenario"));
    Page *page = page_create(text_in(&summary->arena, "A sweep of %s", text_or_empty(scenario)));
    if (!page)
        return error_memory(error);
    page_answer(page, "%s", sweep_verdict(summary));
    Sheet sheet = {0};
    sweep_table(&sheet, summary, false);
    page_sheet(page, &sheet);
    sheet_free(&sheet);
    add_charts(page, summary);
    page_origin(page, json_string_value(json_object_get(summary->manifest, "command")),
                summary->scenario);
    page_text(page, "That is the first cell; the others differ in the varied keys.");
    Status status = page_save(page, path, NULL, error);
    page_free(page);
    return status;
}

Status sweep_report(const char *folder, const char *path, Error *error) {
    SweepSummary summary;
    Status status = sweep_summary_read(folder, &summary, error);
    if (status == STATUS_OK)
        status = save_page(&summary, path, error);
    sweep_summary_free(&summary);
    return status;
}
