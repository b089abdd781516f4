/* What the table and the report show of a sweep. Its size does not grow past SUMMARY_CELLS. */
#pragma once

#include "base/statistics.h"
#include "report/sheet.h"
#include "sim/objective.h"
#include "study/grid.h"

#include <jansson.h>

enum { SUMMARY_CELLS = 2000, SUMMARY_POLICIES = 16 };

typedef enum { SHOWN_OBJECTIVE, SHOWN_CHANGE, SHOWN_P99, SHOWN_DROP_RATE, SHOWN_COUNT } Shown;

typedef struct {
    const char *values[MAX_VARIED];
    const char *best;
    bool unstable[SUMMARY_POLICIES];
    Estimate figure[SUMMARY_POLICIES][SHOWN_COUNT]; /* NAN for a policy that the cell lacks */
} CellSummary;

typedef struct {
    const char *folder;
    json_t *manifest;
    json_t *scenario;    /* of the first cell, as resolved */
    Objective objective; /* only `metric` and `name`; "" if the cells differ in it */
    int key_count;
    const char *keys[MAX_VARIED];
    int policy_count;
    const char *policies[SUMMARY_POLICIES];
    bool lacks_policies;              /* the cells have more */
    int wins[SUMMARY_POLICIES], ties; /* over all the cells */
    int cell_count, kept_count;
    CellSummary *cells; /* [kept_count] the first of them */
    Arena arena;
} SweepSummary;

/* Free the summary even if this fails. */
Status sweep_summary_read(const char *folder, SweepSummary *summary, Error *error);
void sweep_summary_free(SweepSummary *summary);

/* Which policies win, in a sentence. */
const char *sweep_verdict(SweepSummary *summary);

/* A row for each cell, and a column for each policy. */
void sweep_table(Sheet *sheet, SweepSummary *summary, bool verdict);
