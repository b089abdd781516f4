/* From the state of one task to a Q value for each candidate: the whole network of dqn, and the
 * scheduling agent of the others. Q values are rewards, so the greatest is best. */
#pragma once

#include "policy/graph_network.h"

typedef struct {
    GraphTape graph;
    RecurrentTape memory;
    StackTape trunk;
    int *head;     /* [rows] */
    float *values; /* [rows][heads.layer.columns] */
    float *delta;  /* their gradient, filled by the caller */
} QTape;

QTape q_tape(const Brain *brain, const Surroundings *surroundings, int rows, Arena *arena);

/* A forward pass is these two in turn. The first works out what all the tasks of a device share in
 * a tick, so the second may be repeated for each of them. */
void q_forward_context(const Brain *brain, const float *weights, const Surroundings *surroundings,
                       const State *const *states, int rows, QTape *tape);
const float *q_forward_tasks(const Brain *brain, const float *weights, const State *const *states,
                             int rows, QTape *tape);

/* No gradient reaches the graph agent, which learns apart. */
void q_backward(const Brain *brain, const Backward *backward, int rows, const QTape *tape);
