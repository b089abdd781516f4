/* A resumable grid of comparisons. On one machine:
 *
 *     sweep_create, sweep_plan, sweep_run, sweep_merge
 *
 * On workers that cannot see the folder, each makes the same sweep and calls sweep_compute, and
 * the planner gives sweep_store what they send back. */
#pragma once

#include "study/cell.h"

/* All that it points to must outlive the sweep. */
typedef struct {
    ScenarioRequest scenario;
    CompareOptions compare;    /* its entrants go by name alone */
    const char *const *varied; /* [varied_count] each KEY=VALUES, as grid_read takes them */
    int varied_count;
    const char *command; /* for the manifest, or NULL */
} SweepRequest;

typedef struct {
    CellMaker maker;
    const char *command;
    /* Set by sweep_plan. */
    const char *folder;
    CellKey *keys;      /* [maker.grid.cell_count] */
    bool fills_threads; /* each cell alone keeps them all busy */
    Arena arena;
} Sweep;

/* Reads the grid, and nothing else. */
Status sweep_create(const SweepRequest *request, Sweep **sweep, Error *error);
void sweep_free(Sweep *sweep);

/* Checks every cell, and only then makes the folder. */
Status sweep_plan(Sweep *sweep, const char *folder, const Control *control, Error *error);

/* Refuses a number that is no cell's, or a call that needs a plan before there is one. */
Status sweep_check_cell(const Sweep *sweep, int cell, bool needs_plan, Error *error);

/* Whether the folder holds the cell, whole. */
bool sweep_has(const Sweep *sweep, int cell);

/* Runs one cell, with no need of a plan. The caller frees `text`. */
Status sweep_compute(Sweep *sweep, int cell, const Control *control, char **text, Error *error);

/* Refuses a text that was computed from other inputs, or by another version. */
Status sweep_store(const Sweep *sweep, int cell, const char *text, const Control *control,
                   Error *error);

/* Counts of cells. */
typedef struct {
    int ran, reused, failed;
    int missing; /* of the whole grid, failed ones included */
} SweepTally;

/* Runs and stores the missing cells whose number is `shard` modulo `shards`. A cell that fails is
 * reported as a warning, and the rest go on; a failure to store one ends the run. */
Status sweep_run(Sweep *sweep, int shard, int shards, const Control *control, SweepTally *tally,
                 Error *error);

/* Writes results.csv and the manifest, from the cells that there are. Those of an earlier sweep
 * stay in if this one would make the same of them; otherwise its files move to earlier/. */
Status sweep_merge(Sweep *sweep, const Control *control, Error *error);

/* The same, and then calls `show` before another sweep can replace the merged files. */
typedef Status MergedHandler(const void *context, Error *error);
Status sweep_merge_and_show(Sweep *sweep, const Control *control, MergedHandler *show,
                            const void *context, Error *error);
