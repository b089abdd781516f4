#include "base/histogram.h"

#include <math.h>

static double bucket_start(int bucket) {
    int per_octave = 1 << HISTOGRAM_BITS;
    return ldexp(1 + (double)(bucket % per_octave) / per_octave,
                 bucket / per_octave + HISTOGRAM_LOWEST);
}

double histogram_quantile(const Histogram *histogram, double share) {
    if (!histogram->total)
        return NAN;
    int64_t rank = (int64_t)greater(1, ceil(share * (double)histogram->total - 1e-9));
    if (rank >= histogram->total)
        return histogram->max;
    int bucket = histogram_bucket(histogram->min);
    for (; rank > histogram->count[bucket]; bucket++)
        rank -= histogram->count[bucket];
    if (bucket == 0)
        return histogram->min;
    double within = ((double)rank - 0.5) / (double)histogram->count[bucket];
    double value = bucket_start(bucket) * (1 - within) + bucket_start(bucket + 1) * within;
    return lesser(greater(value, histogram->min), histogram->max);
}
