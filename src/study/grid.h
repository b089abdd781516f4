/* The cells of a sweep: every combination of the values of some scenario keys. */
#pragma once

#include "base/memory.h"

enum { MAX_CELLS = 10000000, MAX_VARIED = 24 };

typedef struct {
    int key_count;
    const char *keys[MAX_VARIED];
    int value_count[MAX_VARIED];
    const char **values[MAX_VARIED]; /* each as YAML, as --set would take it */
    int cell_count;
} Grid;

/* Each of `varied` is KEY=VALUES: a YAML flow sequence, with or without its brackets. An item may
 * be a range: 1..5, 0.5..0.9:0.1, 10..30:10ms or 1..64:x2. */
Status grid_read(Grid *grid, const char *const *varied, int count, Arena *arena, Error *error);

/* The last key changes fastest. */
void grid_cell(const Grid *grid, int cell, const char *values[MAX_VARIED]);
