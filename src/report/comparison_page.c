#include "report/comparison_page.h"

#include <math.h>
#include <stdlib.h>

#include "base/json_output.h"
#include "report/comparison_table.h"
#include "report/sentences.h"

enum { MOST_SERIES = 16, MOST_BARS = 60, LONGEST_SCENARIO = 100000 };

typedef struct {
    Page *page;
    Arena *arena;
    const Comparison *comparison;
    const char *prefix;
    int series_count; /* the best few results */
    int pair_count;
    const Result *pair[2]; /* the two whose runs are shown side by side */
} Report;

#define SAY(...) text_in(report->arena, __VA_ARGS__)

Axis objective_axis(const Objective *objective, Arena *arena) {
    return (Axis){.label = text_in(arena, "%s", objective_label(objective).text),
                  .unit = objective_unit(objective) == SHOW_COUNT ? SHOW_NUMBER
                                                                  : objective_unit(objective),
                  .unit_name = objective->metric == METRIC_WORK_RATE ? "work/s" : NULL};
}

static void add_ranking(const Report *report) {
    const Comparison *comparison = report->comparison;
    Bar bars[MOST_BARS];
    int count = comparison->count < MOST_BARS ? comparison->count : MOST_BARS;
    double least = INFINITY, most = 0;
    for (int i = 0; i < count; i++) {
        Estimate estimate = comparison->results[i].objective;
        bars[i] = (Bar){comparison->results[i].name, estimate.mean, estimate.low, estimate.high};
        least = fmin(least, estimate.mean);
        most = fmax(most, estimate.mean);
    }
    BarChart chart = {{SAY("%sranking", report->prefix), "Ranking",
                       SAY("%s is better. Whiskers are 95%% intervals.",
                           comparison->objective.higher_is_better ? "Higher" : "Lower")},
                      objective_axis(&comparison->objective, report->arena),
                      bars,
                      count};
    chart.axis.logarithmic = least > 0 && most > 20 * least;
    page_bars(report->page, &chart);
}

static void add_distribution(const Report *report) {
    double shares[PROFILE_QUANTILES];
    Series series[MOST_SERIES];
    for (int i = 0; i < PROFILE_QUANTILES; i++)
        shares[i] = profile_tail_share(i);
    for (int i = 0; i < report->series_count; i++) {
        const Result *result = &report->comparison->results[i];
        series[i] =
            (Series){result->name, PROFILE_QUANTILES, .x = result->profile->response, .y = shares};
    }
    page_lines(
        report->page,
        &(LineChart){{SAY("%sresponse-distribution", report->prefix), "Response distribution",
                      "From the first run. Further left is faster; the foot is the far tail."},
                     {"response", SHOW_SECONDS, .logarithmic = true},
                     {"tasks that take longer", SHOW_SHARE, .logarithmic = true},
                     series,
                     report->series_count});
}

static void add_sizes(const Report *report) {
    static const double TENTHS[DECILES] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    Series series[MOST_SERIES];
    for (int i = 0; i < report->series_count; i++) {
        const Result *result = &report->comparison->results[i];
        series[i] = (Series){result->name, DECILES, .x = TENTHS, .y = result->by_size.response};
    }
    const double *work = report->comparison->results[0].by_size.work;
    page_lines(report->page,
               &(LineChart){{SAY("%sresponse-by-size", report->prefix), "Response by task size",
                             SAY("Mean work runs from %s in the first tenth to %s in the last.",
                                 readable(SHOW_NUMBER, work[0]).text,
                                 readable(SHOW_NUMBER, work[DECILES - 1]).text)},
                            {.label = "tenth of the tasks, smallest first", .unit = SHOW_COUNT},
                            {"mean response", SHOW_SECONDS, .logarithmic = true},
                            series,
                            report->series_count});
}

/* The mean number of tasks at one node of the row. */
static double tasks_held(const Profile *profile, int row, int bin) {
    int nodes = profile_first_node(profile, row + 1) - profile_first_node(profile, row);
    return profile->task_seconds[row][bin] / profile->bin_width / nodes;
}

static double most_held(const Report *report) {
    double most = 0;
    for (int i = 0; i < report->pair_count; i++) {
        const Profile *profile = report->pair[i]->profile;
        for (int row = 0; row < profile->row_count; row++)
            for (int bin = 0; bin < profile->bin_count; bin++)
                most = greater(most, tasks_held(profile, row, bin));
    }
    return most;
}

/* Figures are named by rank, since a policy's name may be any text. */
static Figure figure_of(const Report *report, const Result *result, const char *name,
                        const char *title, const char *caption) {
    int rank = (int)(result - report->comparison->results) + 1;
    return (Figure){SAY("%s%s-rank%d", report->prefix, name, rank),
                    SAY("%s: %s", title, result->name), caption};
}

static void add_load(const Report *report, const Result *result) {
    const Profile *profile = result->profile;
    const Node *nodes = report->comparison->scenario->model.nodes;
    const char *rows[PROFILE_ROWS];
    double values[PROFILE_ROWS * PROFILE_BINS];
    for (int row = 0; row < profile->row_count; row++) {
        int first = profile_first_node(profile, row),
            last = profile_first_node(profile, row + 1) - 1;
        rows[row] = first == last ? nodes[first].name
                                  : SAY("%s to %s", nodes[first].name, nodes[last].name);
        for (int bin = 0; bin < profile->bin_count; bin++)
            values[row * profile->bin_count + bin] = tasks_held(profile, row, bin);
    }
    page_heat_map(report->page, &(HeatMap){figure_of(report, result, "load", "Load per node",
                                                     "A task counts from its arrival to its end."),
                                           {.label = "time", .unit = SHOW_SECONDS},
                                           {.label = "tasks per node", .unit = SHOW_NUMBER},
                                           "node",
                                           rows,
                                           profile->row_count,
                                           profile->bin_count,
                                           profile->bin_width,
                                           values,
                                           most_held(report)});
}

static void add_first_run(const Report *report) {
    const Model *model = &report->comparison->scenario->model;
    page_heading(report->page, "Inside the first run");
    for (int i = 0; i < report->pair_count; i++)
        add_load(report, report->pair[i]);
    for (int i = 0; i < report->pair_count; i++) {
        const Result *result = report->pair[i];
        Figure figure = figure_of(report, result, "timeline", "Timeline",
                                  SAY("%d tasks in a row, and where each went. Grey is waiting or "
                                      "travelling, colour is running, and a cross is a drop.",
                                      result->profile->task_count));
        page_timeline(report->page, &figure, model, result->profile->tasks,
                      result->profile->task_count, result->name);
    }
    for (int i = 0; i < report->pair_count; i++) {
        const Result *result = report->pair[i];
        Figure figure = figure_of(
            report, result, "network", "Use of the network",
            SAY("%s%s",
                model->network.topology == TOPOLOGY_NONE ? "Tasks reach every node directly."
                                                         : "Each link is drawn once each way.",
                model->node_count > NETWORK_NODES_SHOWN ? " Only the busiest nodes are shown."
                                                        : ""));
        page_network(report->page, &figure, model, result->profile->node_use,
                     result->profile->link_use);
    }
}

/* A figure for each column of the curve that changes, against the first. */
static void page_curve(Page *page, const Curve *curve, const char *policy, const char *prefix) {
    int rows = (int)curve->row_count, columns = curve->column_count;
    Arena *arena = page ? page_arena(page) : NULL;
    double *by_column = arena && rows > 1 ? ARENA_NEW(arena, double, rows *columns) : NULL;
    for (int column = 0; by_column && column < columns; column++) {
        const char *name = curve->columns[column];
        int metric = names_find(NAMES_OF(METRICS), name);
        double least = INFINITY, most = -INFINITY;
        for (int row = 0; row < rows; row++) {
            by_column[column * rows + row] = curve->values[row * columns + column];
            least = fmin(least, by_column[column * rows + row]);
            most = fmax(most, by_column[column * rows + row]);
        }
        if (column == 0 || !(least < most))
            continue;
        Series series = {policy, rows, .x = by_column, .y = by_column + column * rows};
        page_lines(page, &(LineChart){{text_in(arena, "%slearning-%s", prefix, name),
                                       text_in(arena, "%s while training: %s", name, policy), NULL},
                                      {.label = curve->columns[0], .unit = SHOW_COUNT},
                                      {.label = name,
                                       .unit = metric < 0 ? SHOW_NUMBER : METRICS[metric].unit},
                                      &series,
                                      1});
    }
}

static void add_curves(const Report *report) {
    int shown = 0;
    for (int i = 0; i < report->series_count; i++) {
        const Result *result = &report->comparison->results[i];
        if (result->curve.row_count < 2 || result->kind == POLICY_RULE)
            continue;
        if (shown++ == 0)
            page_heading(report->page, "Learning");
        const char *stem = agent_find(result->name) ? result->name : SAY("rank%d", i + 1);
        page_curve(report->page, &result->curve, result->name, SAY("%s%s-", report->prefix, stem));
    }
}

/* In the order that they were named, so that a policy keeps its colour whatever its rank. */
static void claim_colours(const Report *report) {
    const Comparison *comparison = report->comparison;
    for (int entrant = 0; entrant < comparison->count; entrant++)
        for (int i = 0; i < comparison->count; i++)
            if (comparison->results[i].entrant == entrant)
                page_colour(report->page, comparison->results[i].name);
}

/* The answer, the tables and the figures, whose names start with `prefix`. */
static void page_comparison(Page *page, const Comparison *comparison, const char *prefix) {
    if (!page)
        return;
    const Result *best = &comparison->results[0];
    const Result *other = comparison->reference > 0 ? best + comparison->reference
                          : challenger(comparison)  ? challenger(comparison)
                                                    : best + 1;
    Report report = {page,
                     page_arena(page),
                     comparison,
                     prefix,
                     comparison->count < MOST_SERIES ? comparison->count : MOST_SERIES,
                     comparison->count > 1 ? 2 : 1,
                     {best, other}};
    claim_colours(&report);
    page_answer(page, "%s", describe_verdict(comparison, report.arena));
    Sheet sheet = {0};
    comparison_tables(&sheet, comparison, false, false);
    page_sheet(page, &sheet);
    sheet_free(&sheet);
    page_heading(page, "Response");
    add_ranking(&report);
    if (comparison->details)
        add_sizes(&report);
    if (best->profile) {
        add_distribution(&report);
        add_first_run(&report);
    }
    add_curves(&report);
}

void page_origin(Page *page, const char *command, const json_t *scenario) {
    page_heading(page, "How this was made");
    page_text(page, "By skedge " SKEDGE_VERSION "%s", command ? ", with this command:" : ".");
    if (command)
        page_code(page, "%s", command);
    const char *key = NULL;
    json_t *value = NULL;
    const char *text = "";
    /* One key to a line, which is YAML. */
    json_object_foreach((json_t *)scenario, key, value) {
        char *flow = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        if (page && flow && strlen(flow) > LONGEST_SCENARIO)
            text = text_in(page_arena(page), "%s# %s is too long to show\n", text, key);
        else if (page && flow)
            text = text_in(page_arena(page), "%s%s: %s\n", text, key, flow);
        free(flow);
    }
    if (*text) {
        page_text(page, "The scenario, as resolved:");
        page_code(page, "%s", text);
    }
}

/* Closes the page with its origin, saves it and frees it. */
static Status finish(Page *page, const char *command, const Comparison *first, const char *path,
                     Error *error) {
    json_t *scenario = first ? setting_to_json(first->scenario->root) : NULL;
    page_origin(page, command, scenario);
    json_decref(scenario);
    Status status = page_save(page, path, NULL, error);
    page_free(page);
    return status;
}

Status comparison_report(const Comparison *comparison, const char *command, const char *path,
                         Error *error) {
    Page *page = page_create(comparison->scenario->name);
    page_comparison(page, comparison, "");
    return finish(page, command, comparison, path, error);
}

Status training_report(const Trained *trained, const char *command, const char *path,
                       Error *error) {
    Page *page = page_create(trained->name);
    if (!page)
        return error_memory(error);
    int count = trained->comparison_count;
    if (count == 0)
        page_answer(page, "Trained %s, and saved it as %s.", trained->agent->name, trained->name);
    for (int i = 0; i < count; i++) {
        if (i > 0)
            page_heading(page, "On %s", trained->comparisons[i]->scenario->name);
        page_comparison(page, trained->comparisons[i],
                        count > 1 ? text_in(page_arena(page), "scenario%d-", i + 1) : "");
    }
    if (trained->curve.row_count > 1)
        page_heading(page, "Learning");
    page_curve(page, &trained->curve, trained->name, "");
    return finish(page, command, count ? trained->comparisons[0] : NULL, path, error);
}
