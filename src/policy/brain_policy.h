/* The greedy policy of a Q-learning agent. */
#pragma once

#include "policy/brain.h"
#include "policy/policy.h"
#include "policy/policy_file.h"

typedef struct {
    const Brain *brain;
    const float *weights; /* [weight_sets][layout.size] */
    const char *path;     /* for messages, or NULL */
} TrainedBrain;

static inline int weight_set_of(const Brain *brain, int device) {
    return brain->weight_sets > 1 ? device : 0;
}

/* A policy that borrows `trained`, and needs no freeing. */
Policy brain_policy(TrainedBrain *trained);

/* An agent's `load`. */
Status brain_policy_load(const PolicyFile *file, Policy **policy, Error *error);
