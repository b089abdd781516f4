#pragma once

#include <math.h>

#include "base/random.h"

typedef enum {
    DISTRIBUTION_CONSTANT,
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_NORMAL,
    DISTRIBUTION_EXPONENTIAL,
    DISTRIBUTION_LOGNORMAL,
    DISTRIBUTION_PARETO,
} DistributionKind;

/* A quantity that is never negative. */
typedef struct {
    DistributionKind kind;
    double mean;     /* arithmetic, before clipping; a constant's value; unused by uniform */
    double shape;    /* a normal's sd, a lognormal's sigma, a Pareto's alpha (above 1) */
    double min, max; /* draws are clipped to these, 0 and INFINITY if unset; a uniform's range */
    double step;     /* 0, or draws are min plus a whole number of steps */
} Distribution;

Distribution distribution_constant(double value);

static inline double step_count(const Distribution *d) {
    return floor((d->max - d->min) / d->step + 1e-9);
}

static inline double pareto_scale(const Distribution *d) {
    return d->mean * (d->shape - 1) / d->shape;
}

static inline double distribution_draw(const Distribution *d, Random *random) {
    double value = d->mean;
    switch (d->kind) {
    case DISTRIBUTION_CONSTANT:
        break;
    case DISTRIBUTION_UNIFORM:
        if (d->step > 0)
            return d->min + d->step * floor(random_uniform(random) * (step_count(d) + 1));
        return d->min + (d->max - d->min) * random_uniform(random);
    case DISTRIBUTION_NORMAL:
        value += d->shape * random_normal(random);
        break;
    case DISTRIBUTION_EXPONENTIAL:
        value *= random_exponential(random);
        break;
    case DISTRIBUTION_LOGNORMAL:
        value *= exp(d->shape * (random_normal(random) - d->shape / 2));
        break;
    case DISTRIBUTION_PARETO:
        value = pareto_scale(d) * exp(random_exponential(random) / d->shape);
        break;
    }
    value = lesser(greater(value, d->min), d->max);
    if (d->step > 0)
        value = d->min + d->step * lesser(round((value - d->min) / d->step), step_count(d));
    return value;
}

/* The means of a draw and of its reciprocal, clipping included. The second needs min > 0. */
double distribution_mean(const Distribution *distribution);
double distribution_mean_reciprocal(const Distribution *distribution);
