/* One cell of a sweep: its scenario, the key that it is stored under, and its comparison. */
#pragma once

#include "study/compare.h"
#include "study/digest.h"
#include "study/grid.h"

enum { SWEEP_FORMAT_VERSION = 1, CELL_KEY_LENGTH = 32 };

/* A hash of all that the result depends on: skedge's own sources, the resolved scenario, the
 * options, and the content of every file that those name. */
typedef struct {
    char hex[CELL_KEY_LENGTH + 1];
} CellKey;

/* Hashes `identity` with skedge's sources. Frees it; NULL stands for a lack of memory. */
Status cell_key_of(json_t *identity, CellKey *key, Error *error);

/* What the cells of a sweep have in common. */
typedef struct {
    ScenarioRequest scenario;
    CompareOptions compare;
    Grid grid;
    DigestCache digests;
} CellMaker;

/* `values` has one for each key of the grid. Threads may share the maker. */

/* Finds what is wrong with the cell without running it. `fills_threads` may be NULL. */
Status cell_check(CellMaker *maker, const char *const *values, const Control *control, CellKey *key,
                  bool *fills_threads, Error *error);

/* Gives what the cell's file holds, {"format", "cell", "comparison"}, for the caller to free. */
Status cell_run(CellMaker *maker, const char *const *values, const Control *control, char **text,
                CellKey *key, Error *error);

/* Puts the cell's values in front of an error's message. */
void cell_blame(const Grid *grid, const char *const *values, Error *error);
