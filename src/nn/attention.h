/* Graph attention with link features, equations 11 and 12 of the edge paper:
 *
 *     weight(i, j) = softmax over j of LeakyReLU(a · [W u(i) ‖ W u(j) ‖ link(i, j)])
 *     output(i)    = σ(sum over j of weight(i, j) W u(j))
 *
 * A batch is several graphs side by side. */
#pragma once

#include "nn/dense.h"

enum { LINK_FEATURES = 2 };

/* Outputs are worked out for the first `targets` vertices, each of which has an edge at least. */
typedef struct {
    int vertices, targets;
    const int *first_edge; /* [targets + 1] */
    const int *neighbour;  /* [edges] a vertex */
    const float *link;     /* [edges][LINK_FEATURES] */
} Graph;

typedef struct {
    bool elu;      /* σ; otherwise the identity */
    Dense project; /* W */
    Dense score;   /* the parts of `a` for i and for j, as two columns */
    size_t link;   /* offset of the part of `a` for the link */
} Attention;

typedef struct {
    float *output;                      /* [targets][padded(outputs)] */
    float *delta;                       /* its gradient, filled by the caller; used up */
    float *projected, *projected_delta; /* [vertices][padded(outputs)] */
    float *scores;                      /* [vertices][VECTOR_WIDTH] */
    float *slope, *weight;              /* [edges] of the LeakyReLU, and after the softmax */
} AttentionTape;

Attention attention_add(Layout *layout, const char *name, int inputs, int outputs, bool elu);
AttentionTape attention_tape(const Attention *layer, int vertices, int edges, Arena *arena);

/* `input` is [vertices][padded(inputs)], and so is `input_delta`, which may be NULL. */
const float *attention_forward(const Attention *layer, const float *parameters, const Graph *graph,
                               const float *input, const AttentionTape *tape);
void attention_backward(const Attention *layer, const Backward *backward, const Graph *graph,
                        const float *input, const AttentionTape *tape, float *input_delta);
