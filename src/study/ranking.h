/* From the metrics of many runs to ranked results with intervals. */
#pragma once

#include "study/compare.h"

/* The runs of one contender. */
typedef struct {
    Metrics *runs;       /* [trainings][seeds] */
    double *cpu_seconds; /* [trainings][seeds] */
    Deciles *deciles;    /* [trainings][seeds], or NULL */
    Metrics *blocks;     /* [trainings][TRACE_BLOCKS] on a trace that is long enough, else NULL */
    Profile *profile;    /* or NULL */
} Scores;

/* Fills the comparison's results and reference from `scores`, which has one row for each
 * contender. Takes over the contenders' curves. */
Status rank_scores(Comparison *comparison, Lineup *lineup, const Scores *scores, Error *error);
