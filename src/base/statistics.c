#include "base/statistics.h"

#include <math.h>
#include <stddef.h>

static const double NORMAL_95 = 1.959963984540054;

double student_t95(int degrees) {
    static const double FEW[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                                 2.446912,  2.364624, 2.306004, 2.262157, 2.228139};
    if (degrees <= 10)
        return degrees < 1 ? NAN : FEW[degrees - 1];
    /* The Cornish-Fisher expansion: Abramowitz and Stegun, 26.7.5. */
    double z = NORMAL_95, s = z * z, n = degrees;
    double g1 = (s + 1) / 4;
    double g2 = ((5 * s + 16) * s + 3) / 96;
    double g3 = (((3 * s + 19) * s + 17) * s - 15) / 384;
    double g4 = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
    return z * (1 + (g1 + (g2 + (g3 + g4 / n) / n) / n) / n);
}

/* Summing differences from the first value makes the mean of equal values exact. */
double mean_of_numbers(const double *values, int count) {
    double first = NAN, sum = 0;
    int numbers = 0;
    for (int i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            continue;
        first = numbers++ ? first : values[i];
        sum += values[i] - first;
    }
    return numbers ? first + sum / numbers : NAN;
}

/* A sequence, seen one value at a time. Sums are of differences from `first`. */
typedef struct {
    int count;
    double first, last, sum, squares, squared_steps;
} Series;

static void series_add(Series *series, double value) {
    if (series->count++ == 0)
        series->first = series->last = value;
    series->sum += value - series->first;
    series->squares += (value - series->first) * (value - series->first);
    series->squared_steps += (value - series->last) * (value - series->last);
    series->last = value;
}

static double series_mean(const Series *series) {
    return series->first + series->sum / series->count;
}

/* The sum of squared distances from the mean. */
static double series_scatter(const Series *series) {
    return fabs(series->squares - series->sum * series->sum / series->count);
}

/* Whether neighbours are more alike than chance allows: von Neumann's test, one-sided at 5%. */
static bool series_correlated(const Series *series) {
    double n = series->count, scatter = series_scatter(series);
    if (n < 3 || scatter == 0)
        return false;
    return 1 - series->squared_steps / (2 * scatter) > 1.645 * sqrt((n - 2) / (n * n - 1));
}

/* The variance of a mean, summed over independent sources (Welch and Satterthwaite). */
typedef struct {
    double total, weighted_squares;
} Variance;

static void add_source(Variance *variance, double scatter, int count) {
    double part = scatter / (count - 1) / count;
    variance->total += part;
    variance->weighted_squares += part * part / (count - 1);
}

static void add_trainings(Variance *variance, const Observations *observed, double factor) {
    if (observed->trainings < 2)
        return;
    Series means = {0};
    for (int t = 0; t < observed->trainings; t++)
        series_add(&means, factor * mean_of_numbers(observed->value + (size_t)t * observed->samples,
                                                    observed->samples));
    add_source(variance, series_scatter(&means), means.count);
}

static double sample_mean(const Observations *observed, int sample) {
    Series values = {0};
    for (int t = 0; t < observed->trainings; t++)
        series_add(&values, observed->value[(size_t)t * observed->samples + sample]);
    return series_mean(&values);
}

/* Half the interval of a - ratio * b; `b` may be NULL. Samples are measured from the overall
 * figure and not from their own mean, which keeps the interval of a quantile honest. */
static double half_width(const Observations *a, const Observations *b, double ratio) {
    if (a->samples < 2)
        return NAN;
    Series samples = {0};
    for (int s = 0; s < a->samples; s++)
        series_add(&samples, sample_mean(a, s) - (b ? ratio * sample_mean(b, s) : a->mean));
    if (a->consecutive && series_correlated(&samples))
        return NAN;
    double bias = series_mean(&samples);
    Variance variance = {0};
    add_source(&variance, series_scatter(&samples) + samples.count * bias * bias, samples.count);
    add_trainings(&variance, a, 1);
    if (b)
        add_trainings(&variance, b, ratio);
    if (!isfinite(variance.weighted_squares))
        return NAN;
    if (variance.weighted_squares == 0)
        return 0;
    double degrees = variance.total * variance.total / variance.weighted_squares;
    return student_t95((int)(degrees + 1e-6)) * sqrt(variance.total);
}

Estimate estimate_mean(const Observations *observed) {
    double half = half_width(observed, NULL, 0);
    return (Estimate){observed->mean, observed->mean - half, observed->mean + half};
}

/* The delta method: a / b varies as (a - ratio * b) / b. */
Estimate estimate_change(const Observations *a, const Observations *b) {
    double change = (a->mean - b->mean) / fabs(b->mean);
    if (!isfinite(change))
        return (Estimate){NAN, NAN, NAN};
    double half = half_width(a, b, a->mean / b->mean) / fabs(b->mean);
    return (Estimate){change, change - half, change + half};
}
