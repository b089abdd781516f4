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

void histogram_merge(Histogram *into, const Histogram *from) {
    if (!from->total)
        return;
    into->min = into->total ? lesser(into->min, from->min) : from->min;
    into->max = greater(into->max, from->max);
    into->total += from->total;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++)
        into->count[i] += from->count[i];
}
