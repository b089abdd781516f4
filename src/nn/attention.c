#include "nn/attention.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "nn/activation.h"

static const float LEAK = 0.2f;

enum { AS_TARGET, AS_NEIGHBOUR };

Attention attention_add(Layout *layout, const char *name, int inputs, int outputs, bool elu) {
    Attention layer = {.elu = elu};
    char label[BLOCK_NAME_SIZE];
    snprintf(label, sizeof label, "%s.score", name);
    layer.project =
        dense_add(layout, name, (Dense){.inputs = inputs, .outputs = outputs, .no_bias = true});
    layer.score =
        dense_add(layout, label, (Dense){.inputs = outputs, .outputs = 2, .no_bias = true});
    layer.link =
        layout_add(layout, label, "link",
                   (Block){.rows = 1, .groups = 1, .width = LINK_FEATURES, .spread = 0.5f});
    return layer;
}

AttentionTape attention_tape(const Attention *layer, int vertices, int edges, Arena *arena) {
    size_t values = (size_t)vertices * layer->project.columns;
    return (AttentionTape){.output = ARENA_NEW(arena, float, values),
                           .delta = ARENA_NEW(arena, float, values),
                           .projected = ARENA_NEW(arena, float, values),
                           .projected_delta = ARENA_NEW(arena, float, values),
                           .scores = arena_allocate(arena, vertices, sizeof(Vector)),
                           .slope = ARENA_NEW(arena, float, padded(edges)),
                           .weight = ARENA_NEW(arena, float, padded(edges))};
}

/* Leaves each edge's score less its target's greatest. */
ALWAYS_INLINE void score_edges(const float *link_weight, const Graph *graph,
                               const AttentionTape *tape) {
    for (int i = 0; i < graph->targets; i++) {
        const int first = graph->first_edge[i], end = graph->first_edge[i + 1];
        float greatest = -INFINITY;
        for (int e = first; e < end; e++) {
            float score = tape->scores[i * VECTOR_WIDTH + AS_TARGET] +
                          tape->scores[graph->neighbour[e] * VECTOR_WIDTH + AS_NEIGHBOUR];
            for (int k = 0; k < LINK_FEATURES; k++)
                score += link_weight[k] * graph->link[e * LINK_FEATURES + k];
            tape->slope[e] = (1 + LEAK) / 2 + copysignf((1 - LEAK) / 2, score);
            tape->weight[e] = score *= tape->slope[e];
            greatest = score > greatest ? score : greatest;
        }
        for (int e = first; e < end; e++)
            tape->weight[e] -= greatest;
    }
}

VECTORIZED static void attend(const Attention *layer, const float *parameters, const Graph *graph,
                              const AttentionTape *tape) {
    score_edges(parameters + layer->link, graph, tape);
    float *restrict weight = tape->weight;
    for (int e = 0, edges = padded(graph->first_edge[graph->targets]); e < edges; e++)
        weight[e] = fast_exp(weight[e]);

    const ptrdiff_t vectors = layer->project.columns / VECTOR_WIDTH;
    const Vector *projected = (const Vector *)tape->projected;
    for (int i = 0; i < graph->targets; i++) {
        const int first = graph->first_edge[i], end = graph->first_edge[i + 1];
        float total = 0;
        for (int e = first; e < end; e++)
            total += weight[e];
        const float share = 1 / total;
        for (int e = first; e < end; e++)
            weight[e] *= share;
        for (ptrdiff_t v = 0; v < vectors; v++) {
            Vector sum = {0};
            for (int e = first; e < end; e++)
                sum += weight[e] * projected[graph->neighbour[e] * vectors + v];
            ((Vector *)tape->output)[i * vectors + v] = sum;
        }
    }
    float *restrict output = tape->output;
    for (ptrdiff_t k = 0, end = layer->elu * graph->targets * vectors * VECTOR_WIDTH; k < end; k++)
        output[k] = output[k] > 0 ? output[k] : fast_exp(output[k]) - 1;
}

const float *attention_forward(const Attention *layer, const float *parameters, const Graph *graph,
                               const float *input, const AttentionTape *tape) {
    dense_forward(&layer->project, parameters, input, graph->vertices, tape->projected);
    dense_forward(&layer->score, parameters, tape->projected, graph->vertices, tape->scores);
    attend(layer, parameters, graph, tape);
    return tape->output;
}

ALWAYS_INLINE float dot(const Vector *a, const Vector *b, ptrdiff_t vectors) {
    Vector s = {0};
    for (ptrdiff_t v = 0; v < vectors; v++)
        s += a[v] * b[v];
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

/* Takes `delta` back through σ, and replaces `scores` by their gradient. */
VECTORIZED static void back_to_scores(const Attention *layer, float *gradient, const Graph *graph,
                                      const AttentionTape *tape) {
    const ptrdiff_t vectors = layer->project.columns / VECTOR_WIDTH;
    for (ptrdiff_t k = 0, end = layer->elu * graph->targets * vectors * VECTOR_WIDTH; k < end; k++)
        tape->delta[k] *= tape->output[k] > 0 ? 1 : tape->output[k] + 1;

    memset(tape->scores, 0, graph->vertices * sizeof(Vector));
    const Vector *projected = (const Vector *)tape->projected;
    float link_gradient[LINK_FEATURES] = {0};
    for (int i = 0; i < graph->targets; i++) {
        const int first = graph->first_edge[i], end = graph->first_edge[i + 1];
        const Vector *delta = (const Vector *)tape->delta + i * vectors;
        float mean = 0, own = 0;
        for (int e = first; e < end; e++)
            mean +=
                tape->weight[e] * dot(delta, projected + graph->neighbour[e] * vectors, vectors);
        for (int e = first; e < end; e++) {
            float change = tape->slope[e] * tape->weight[e] *
                           (dot(delta, projected + graph->neighbour[e] * vectors, vectors) - mean);
            own += change;
            tape->scores[graph->neighbour[e] * VECTOR_WIDTH + AS_NEIGHBOUR] += change;
            for (int k = 0; k < LINK_FEATURES; k++)
                link_gradient[k] += change * graph->link[e * LINK_FEATURES + k];
        }
        tape->scores[i * VECTOR_WIDTH + AS_TARGET] = own;
    }
    for (int k = 0; gradient && k < LINK_FEATURES; k++)
        gradient[layer->link + k] += link_gradient[k];
}

VECTORIZED static void back_to_neighbours(const Attention *layer, const Graph *graph,
                                          const AttentionTape *tape) {
    const ptrdiff_t vectors = layer->project.columns / VECTOR_WIDTH;
    const Vector *delta = (const Vector *)tape->delta;
    Vector *projected_delta = (Vector *)tape->projected_delta;
    for (int i = 0; i < graph->targets; i++)
        for (int e = graph->first_edge[i]; e < graph->first_edge[i + 1]; e++)
            for (ptrdiff_t v = 0; v < vectors; v++)
                projected_delta[graph->neighbour[e] * vectors + v] +=
                    tape->weight[e] * delta[i * vectors + v];
}

void attention_backward(const Attention *layer, const Backward *backward, const Graph *graph,
                        const float *input, const AttentionTape *tape, float *input_delta) {
    back_to_scores(layer, backward->gradient, graph, tape);
    dense_backward(&layer->score, backward, tape->projected, false, graph->vertices, tape->scores,
                   tape->projected_delta);
    back_to_neighbours(layer, graph, tape);
    dense_backward(&layer->project, backward, input, false, graph->vertices, tape->projected_delta,
                   input_delta);
}
