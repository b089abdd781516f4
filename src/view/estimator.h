/* What is believed of a task's size, before it runs and while it does. */
#pragma once

#include "base/pair_map.h"
#include "base/random.h"
#include "model/model.h"

/* A task expected to take `s` that has run for `e` is expected to need max(s + slope * e,
 * floor * e) more. That is the mean residual life of a generalised Pareto law with the estimates'
 * spread: slope is -1 for exact sizes, 0 for exponential errors, and near 1 for heavy tails. */
typedef struct {
    double slope, floor;
} Residual;

typedef struct {
    double count, mean;
} Average;

typedef struct {
    const Model *model;
    Arena *arena;
    Random noise;
    Average all;
    PairMap groups; /* (class, band of hints) to Average, and a whole class to its Sizes */
    Average squared_error, squared_estimate;
    Residual residual;
} Estimator;

Estimator estimator_create(const Model *model, uint64_t seed, Arena *arena);
void estimator_free(Estimator *estimator);
double estimator_believe(Estimator *estimator, const Task *task);

/* False if memory ran out. */
bool estimator_learn(Estimator *estimator, const Task *task);
