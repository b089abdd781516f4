#include "model/distribution.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

Distribution distribution_constant(double value) {
    return (Distribution){.kind = DISTRIBUTION_CONSTANT, .mean = value, .max = INFINITY};
}

static double normal_below(double z) {
    return erfc(-z * M_SQRT1_2) / 2;
}

/* The mean of min(X, limit), where X is a draw before clipping. */
static double limited_mean(const Distribution *d, double limit) {
    double mean = d->mean, shape = d->shape;
    if (isinf(limit))
        return mean;
    if (d->kind == DISTRIBUTION_EXPONENTIAL && mean > 0)
        return -mean * expm1(-limit / mean);
    if (d->kind == DISTRIBUTION_NORMAL && shape > 0) {
        double z = (limit - mean) / shape;
        return mean - shape * (exp(-z * z / 2) / sqrt(2 * M_PI) - z * normal_below(-z));
    }
    if (d->kind == DISTRIBUTION_LOGNORMAL && shape > 0 && mean > 0 && limit > 0) {
        double z = log(limit / mean) / shape + shape / 2;
        return mean * normal_below(z - shape) + limit * normal_below(-z);
    }
    if (d->kind == DISTRIBUTION_PARETO && limit > pareto_scale(d))
        return mean - limit * pow(pareto_scale(d) / limit, shape) / (shape - 1);
    return d->kind == DISTRIBUTION_PARETO ? limit : lesser(mean, limit);
}

/* The chance that a draw exceeds `x`, which is within its range. */
static double chance_above(const Distribution *d, double x, double width) {
    if (d->kind == DISTRIBUTION_UNIFORM) {
        double margin = d->step / 2, top = d->step > 0 ? d->min + d->step * step_count(d) : d->max;
        return (top + margin - x) / (top - d->min + 2 * margin);
    }
    return (limited_mean(d, x + width / 2) - limited_mean(d, x - width / 2)) / width;
}

static double identity(double x) {
    return x;
}

static double reciprocal(double x) {
    return 1 / x;
}

enum { MOST_CELLS = 100000 };

/* The mean of f(draw), summed by parts over the steps, or else over fine cells up to `max`. */
static double mean_of(const Distribution *d, double (*f)(double)) {
    bool stepped = d->step > 0 && step_count(d) <= MOST_CELLS;
    int cells = stepped ? (int)step_count(d) : 2000;
    double mean = f(d->min), low = d->min;
    for (int i = 1; i <= cells; i++) {
        double high =
            stepped ? d->min + i * d->step : d->min * pow(d->max / d->min, 1.0 * i / cells);
        double width = (high - low) * (stepped ? 1e-4 : 1);
        mean += (f(high) - f(low)) * chance_above(d, (low + high) / 2, width);
        low = high;
    }
    return mean;
}

double distribution_mean(const Distribution *d) {
    if (d->kind == DISTRIBUTION_CONSTANT)
        return distribution_draw(d, NULL);
    if (d->kind == DISTRIBUTION_UNIFORM)
        return d->min + (d->step > 0 ? d->step * step_count(d) : d->max - d->min) / 2;
    double above = d->step > 0 ? lesser(d->min + MOST_CELLS * d->step, d->max) : d->min;
    double tail = limited_mean(d, d->max) - limited_mean(d, above);
    if (!(d->step > 0))
        return d->min + tail;
    Distribution body = *d;
    body.max = above;
    return mean_of(&body, identity) + tail;
}

double distribution_mean_reciprocal(const Distribution *d) {
    if (d->kind == DISTRIBUTION_CONSTANT || d->min == d->max)
        return 1 / distribution_mean(d);
    Distribution bounded = *d;
    bounded.max = lesser(d->max, 1e4 * greater(d->mean, d->min));
    return mean_of(&bounded, reciprocal);
}
