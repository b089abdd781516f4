/* Means and relative changes, with their 95% intervals. */
#pragma once

#include <stdbool.h>

/* `low` and `high` are NAN where no interval can be had. */
typedef struct {
    double mean, low, high;
} Estimate;

/* One figure, measured for each training of a policy on each of the same samples of tasks. */
typedef struct {
    double mean;         /* over all of it; for a quantile, not the mean of `value` */
    const double *value; /* [trainings][samples] */
    int trainings, samples;
    bool consecutive; /* the samples are blocks of one run, and so may be correlated */
} Observations;

/* The t that 95% of Student's distribution lies within. */
double student_t95(int degrees);

/* The mean of the values that are numbers, or NAN if none is. */
double mean_of_numbers(const double *values, int count);

/* The interval covers both the choice of samples and the choice of trainings. There is none from
 * one sample, or from consecutive samples that are plainly correlated. */
Estimate estimate_mean(const Observations *observed);

/* (a - b) / |b|, paired by sample. */
Estimate estimate_change(const Observations *a, const Observations *b);
