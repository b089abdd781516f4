/* Mean response by task size, in fixed memory. */
#pragma once

#include "base/histogram.h"
#include "sim/outcome.h"

enum { DECILES = 10 };

/* Starts as {0}; about 270 kB. Sizes within 0.8% of each other count as equal. */
typedef struct {
    struct {
        double tasks, work, response;
    } bucket[HISTOGRAM_BUCKETS];
} SizeResponse;

/* The means of each tenth of the tasks, from the least work to the most; NAN without tasks. */
typedef struct {
    double work[DECILES], response[DECILES];
} Deciles;

void size_response_add(SizeResponse *sizes, const Outcome *outcome);

/* Tasks of equal size that straddle two tenths count in both, in proportion. */
void size_response_deciles(const SizeResponse *sizes, Deciles *deciles);
