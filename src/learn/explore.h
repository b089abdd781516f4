/* How a learner picks a candidate while it is still learning. */
#pragma once

#include "base/random.h"

typedef enum {
    EXPLORE_UCB_BOLTZMANN,
    EXPLORE_UCB,
    EXPLORE_BOLTZMANN,
    EXPLORE_EPSILON_GREEDY,
} ExplorationKind;

typedef struct {
    ExplorationKind kind;
    double ucb_weight;  /* c in the bonus c sqrt(ln t / n(a)) */
    double temperature; /* of the softmax */
    double epsilon;     /* the chance of a uniform pick */
} Exploration;

/* Picks an allowed candidate, of which there must be one, and counts it in `picks`. `values` are
 * rewards; `scratch` is [count]. */
int explore(const Exploration *exploration, const float *values, const uint8_t *allowed, int count,
            int64_t *picks, float *scratch, Random *random);

/* `greedy`, or with chance `epsilon` any allowed candidate. */
int explore_epsilon(double epsilon, int greedy, const uint8_t *allowed, int count, Random *random);
