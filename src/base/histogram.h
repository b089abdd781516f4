/* Quantiles of non-negative values in fixed memory, to within 0.8%. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/cpu.h"

/* A bucket is a double's exponent and the top bits of its mantissa, from 2^-40 to 2^48. */
enum { HISTOGRAM_BITS = 7, HISTOGRAM_LOWEST = -40, HISTOGRAM_BUCKETS = 88 << HISTOGRAM_BITS };

/* Starts as {0}. */
typedef struct {
    int64_t total;
    double min, max;
    int64_t count[HISTOGRAM_BUCKETS];
} Histogram;

static inline int histogram_bucket(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int64_t bucket =
        (bits >> (52 - HISTOGRAM_BITS)) - ((1023 + HISTOGRAM_LOWEST) << HISTOGRAM_BITS);
    bucket = bucket < 0 ? 0 : bucket;
    return bucket < HISTOGRAM_BUCKETS ? (int)bucket : HISTOGRAM_BUCKETS - 1;
}

static inline void histogram_add(Histogram *histogram, double value) {
    histogram->count[histogram_bucket(value)]++;
    histogram->min = histogram->total++ ? lesser(histogram->min, value) : value;
    histogram->max = greater(histogram->max, value);
}

/* The least value that `share` of the values do not exceed; NAN if there are none. */
double histogram_quantile(const Histogram *histogram, double share);
