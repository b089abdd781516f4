#include "policy/size_table.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

void size_table_fit(SizeTable *table, float *sizes, size_t count) {
    *table = (SizeTable){0};
    if (!count)
        return;
    qsort(sizes, count, sizeof *sizes, ascending);
    double total = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        total += sizes[i];
    size_t at = 0;
    for (int step = 0; step <= SIZE_STEPS; step++) {
        double work = total * step / SIZE_STEPS;
        while (at + 1 < count && below + sizes[at] < work)
            below += sizes[at++];
        double part = sizes[at] > 0 ? lesser((work - below) / sizes[at], 1) : 0;
        table->size[step] = sizes[at];
        table->tasks[step] = (float)(((double)at + part) / (double)count);
    }
}

static int steps_below(const SizeTable *table, float size) {
    int below = 0;
    for (int stride = SIZE_STEPS / 2; stride; stride /= 2)
        below += table->size[below + stride - 1] < size ? stride : 0;
    return below;
}

double size_position(const SizeTable *table, double size, Random *random) {
    const float rounding = 1e-5f;
    int low = steps_below(table, (float)size * (1 - rounding));
    int high = steps_below(table, (float)size * (1 + rounding));
    if (high > low)
        return (low + random_uniform(random) * (high - low)) / SIZE_STEPS;
    if (!low)
        return 0;
    double from = table->size[low - 1], span = table->size[low] - from;
    return (low - 1 + (span > 0 ? lesser((size - from) / span, 1) : 1)) / SIZE_STEPS;
}
