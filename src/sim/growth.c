#include "sim/growth.h"

#include <math.h>

void growth_sample(Growth *growth, int64_t arrived, int64_t backlog) {
    growth->stride += !growth->stride;
    for (; growth->next <= arrived; growth->next += growth->stride) {
        if (growth->count == GROWTH_SAMPLES) {
            growth->count /= 2;
            growth->stride *= 2;
            for (int i = 0; i < growth->count; i++)
                growth->backlog[i] = growth->backlog[2 * i];
        }
        growth->backlog[growth->count++] = backlog;
    }
}

/* Each quarter of the run must hold clearly more than the one before, and the last more than the
 * few square roots of the arrivals by which a queue at the edge of stability wanders. */
bool growth_is_unbounded(const Growth *growth) {
    int size = growth->count / 4;
    double previous = 0;
    for (int quarter = 4; quarter > 0 && size; quarter--) {
        double mean = 0;
        for (int i = 0; i < size; i++)
            mean += (double)growth->backlog[growth->count - quarter * size + i] / size;
        if (mean <= 1.1 * previous)
            return false;
        previous = mean;
    }
    return previous > fmax(20, 3 * sqrt((double)growth->next));
}
