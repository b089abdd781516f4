/* A paper's experiments, run again: its tables with our figures beside its own, and the data of its
 * plots. docs/reproduction.md says how each paper is read.
 *
 *     reproduction_plan, reproduction_run, reproduction_free */
#pragma once

#include <jansson.h>

#include "base/statistics.h"
#include "input/scenario.h"
#include "sim/metrics.h"

/* All that it points to must outlive the reproduction. A count of 0 asks for the default. */
typedef struct {
    const char *paper;
    const char *folder;
    bool quick;
    const char *const *overrides; /* [override_count] for every scenario, as --set takes them */
    int override_count;
    int episodes; /* of each edge agent's training */
    uint64_t seed;
    int seeds, train_seeds;
} ReproduceRequest;

/* One policy on one scenario, with all its trainings. */
typedef struct Subject Subject;

/* Which of a subject's runs a figure is taken from. */
typedef struct {
    const Subject *subject; /* NULL for none */
    bool learning;          /* its trainings, as they explored; otherwise its scoring runs */
} Source;

typedef struct {
    const char *key;   /* in a run's figures, and in JSON and CSV */
    const char *label; /* for people */
    MetricUnit unit;
    int decimals;
    bool higher_is_better;
    bool is_timing;          /* it differs from one run of the command to the next */
    const char *scaled_from; /* the figure that it is `factor` times, if runs do not hold it */
    double factor;
} Measure;

/* A row of a table. Figures that are missing, in the paper or here, are NAN. */
typedef struct {
    const Measure *measure;
    const char *method; /* the paper's name for it, or "" */
    const char *policy;
    double paper;
    const char *headline; /* the start of a sentence about it, if it is a main finding */
    Source source, against;
    const char *against_name; /* NULL unless the row compares the two sources */
    Estimate ours, change;    /* the second is paired and relative */
} Finding;

/* Ours over the paper's, less one. */
static inline double finding_gap(const Finding *finding) {
    return finding->ours.mean == finding->paper ? 0 : finding->ours.mean / finding->paper - 1;
}

enum { MOST_FINDINGS = 32, MOST_TABLES = 4, MOST_PLOTS = 12, MOST_LINES = 6, MOST_POINTS_SET = 5 };

typedef struct {
    const char *name, *title, *note;
    int count;
    Finding findings[MOST_FINDINGS];
} FindingTable;

/* Either a series that one source recorded, or a point from each of several. */
typedef struct {
    const char *name;
    int source_count, count;
    Source sources[MOST_POINTS_SET];
    double places[MOST_POINTS_SET]; /* the x of each source, if the plot has no `x_key` */
    double *x, *y, *low, *high;     /* [count] */
} PlotLine;

typedef struct {
    const char *name, *title, *caption;
    const char *x_key, *x_label;
    const char *y_key, *y_label, *y_unit_name;
    MetricUnit y_unit;
    int count;
    PlotLine lines[MOST_LINES];
} Plot;

typedef struct {
    ReproduceRequest request; /* with the defaults filled in */
    const char *title;        /* the paper's */
    bool is_changed;          /* the request departs from the paper's setting */
    int table_count, plot_count;
    FindingTable tables[MOST_TABLES];
    Plot plots[MOST_PLOTS];
    int ran, reused, failed; /* trials: a trial is one training with its scoring, or one rule's */
    struct Protocol *protocol;
    Arena arena;
} Reproduction;

/* Checks every scenario, and only then makes the folder. Free the result even if this fails. */
Status reproduction_plan(const ReproduceRequest *request, const Control *control,
                         Reproduction **result, Error *error);

/* Runs and stores the trials that the folder lacks, and fills the tables and plots. A trial that
 * fails is reported as a warning and counted, and its figures are NAN. */
Status reproduction_run(Reproduction *reproduction, const Control *control, Error *error);

bool reproduction_has_timings(const Reproduction *reproduction);

/* The first scenario as resolved, and a list of the trials with their files; NULL if memory runs
 * out. */
json_t *reproduction_scenario_json(const Reproduction *reproduction);
json_t *reproduction_trials_json(const Reproduction *reproduction);

void reproduction_free(Reproduction *reproduction);
