/* The last layer of a Q network: one value for each action, from one of several heads. A dueling
 * head (Wang et al., 2016) gives Q = V + A - mean(A). */
#pragma once

#include "nn/dense.h"

typedef struct {
    int actions;
    bool dueling;
    Dense layer; /* a copy for each head; its outputs are the advantages, then V */
} Heads;

Heads heads_add(Layout *layout, const char *name, int count, int inputs, int actions, bool dueling);

/* Row i goes through head `head[i]`; it is faster if rows of one head are together. `values` is
 * [rows][layer.columns], and each row starts with its Q values. */
void heads_forward(const Heads *heads, const float *parameters, const float *input, const int *head,
                   int rows, float *values);

/* `delta`, shaped as `values`, is the gradient of the Q values and zero after them; it is used up.
 * The input is taken to come out of a ReLU. */
void heads_backward(const Heads *heads, const Backward *backward, const float *input,
                    const int *head, int rows, float *delta, float *input_delta);
