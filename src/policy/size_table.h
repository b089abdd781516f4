/* How a workload's work is spread over the sizes of its tasks. A position, in [0, 1], is the share
 * of all work that smaller tasks bring. */
#pragma once

#include <stddef.h>

#include "base/random.h"

enum { SIZE_STEPS = 256 };

/* At evenly spaced positions. */
typedef struct {
    float size[SIZE_STEPS + 1];  /* in mean sizes */
    float tasks[SIZE_STEPS + 1]; /* the share of tasks below the position */
} SizeTable;

/* Sorts `sizes`. */
void size_table_fit(SizeTable *table, float *sizes, size_t count);

/* Tasks of one size are spread at random over the positions that they fill. */
double size_position(const SizeTable *table, double size, Random *random);

/* Reads between `count` evenly spaced values, at a position in [0, 1]. */
static inline double interpolate(const float *values, int count, double position) {
    double at = lesser(greater(position, 0), 1) * (count - 1);
    int below = at < count - 1 ? (int)at : count - 2;
    return values[below] + (at - below) * (values[below + 1] - values[below]);
}
