#pragma once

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
double distribution_draw(const Distribution *distribution, Random *random);

/* The means of a draw and of its reciprocal, clipping included. The second needs min > 0. */
double distribution_mean(const Distribution *distribution);
double distribution_mean_reciprocal(const Distribution *distribution);
