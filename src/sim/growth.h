/* Tells whether a run's backlog was still growing when its arrivals stopped. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { GROWTH_SAMPLES = 64 };

/* Evenly spaced samples over all the arrivals so far. Starts as {0}. */
typedef struct {
    int64_t next, stride; /* in arrivals */
    int count;
    int64_t backlog[GROWTH_SAMPLES];
} Growth;

/* Call it when `arrived` has reached `next`. */
void growth_sample(Growth *growth, int64_t arrived, int64_t backlog);
bool growth_is_unbounded(const Growth *growth);
