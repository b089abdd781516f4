/* Scores policies on the same tasks, and ranks them. */
#pragma once

#include <jansson.h>

#include "base/statistics.h"
#include "study/entrant.h"
#include "study/score.h"

#define DEFAULT_HOLDOUT 0.4
enum { DEFAULT_SEED = 1, DEFAULT_SEEDS = 10, MAX_SEEDS = 100000, MAX_RUNS = 1000000 };

/* Start from COMPARE_DEFAULTS. */
typedef struct {
    const Entrant *entrants; /* [entrant_count]; with none, those that the scenario lists */
    int entrant_count;
    const char *baseline; /* what changes are measured from; NULL for the best rule */
    uint64_t seed;        /* the first, for scoring and for training alike */
    int seeds;            /* scoring runs of a generated workload; 0 for DEFAULT_SEEDS */
    int train_seeds;      /* trainings of each agent */
    double holdout;       /* the share of a trace that is scored, and never trained on */
    double time_limit;    /* seconds for each training; 0 for none */
    bool single_run; /* one run of each policy, over the whole of a trace, with no reference and no
                        details */
    bool details;    /* works out the bound and the deciles */
    bool profiles;   /* fills each result's `profile` */
    TaskObserver *observer; /* told of the tasks of the first run of the first entrant */
    void *observer_context;
} CompareOptions;

#define COMPARE_DEFAULTS                                                                           \
    ((CompareOptions){                                                                             \
        .seed = DEFAULT_SEED, .train_seeds = 1, .holdout = DEFAULT_HOLDOUT, .details = true})

typedef struct {
    const char *name;
    int entrant; /* its place among the policies as they were named */
    PolicyKind kind;
    bool unstable; /* in any of its runs */
    int trainings;
    Estimate metric[METRIC_COUNT];
    Estimate objective;
    Estimate change;  /* of the objective, relative to the reference; NAN without one */
    Deciles by_size;  /* the mean over its runs; NAN without details */
    Profile *profile; /* of its first run, or NULL */
    Curve curve;      /* of its first training; no rows if it was not trained now */
    /* Wall seconds per training (NAN if not trained now), and CPU seconds per run. */
    double train_seconds, run_seconds;
} Result;

typedef struct {
    const Scenario *scenario; /* must outlive the comparison */
    Objective objective;
    uint64_t seed;
    int seeds;
    bool single_run, details;
    double bound; /* what no policy could beat on these tasks, of the objective; or NAN */
    int64_t first_record, record_count; /* the scored part of a trace */
    double load;                        /* offered by the scored tasks; NAN if unknown */
    int count;
    Result *results;  /* [count] best first */
    int reference;    /* the result that changes are measured from, or -1 */
    bool by_baseline; /* the reference was named, and is not simply the best rule */
    Arena arena;
} Comparison;

/* Finds all that is wrong with the request without training or running anything. Unless it is NULL,
 * `fills_threads` says whether the comparison would keep every thread busy. */
Status compare_check(const Scenario *scenario, const CompareOptions *options,
                     const Control *control, bool *fills_threads, Error *error);

Status compare(const Scenario *scenario, const CompareOptions *options, const Control *control,
               Comparison **comparison, Error *error);
void comparison_free(Comparison *comparison);

/* NULL if there is no such policy. */
const Result *comparison_find(const Comparison *comparison, const char *name);

/* "rule", "late-binding" or "agent". */
const char *policy_kind_name(PolicyKind kind);
