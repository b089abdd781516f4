/* The graph agent of gat-dqn: layers of attention that give F, the features of a device's vertex.
 */
#pragma once

#include "policy/brain.h"

enum { VERTEX_FEATURES = 3 }; /* use, is a node, is a device */

/* The neighbourhoods of a batch, merged into one graph in order of depth, so that each layer works
 * on a prefix of its vertices. */
typedef struct {
    int within[MAX_GRAPH_LAYERS + 1];   /* vertices up to each depth */
    int (*start)[MAX_GRAPH_LAYERS + 1]; /* [rows] a row's first vertex at each depth */
    float *input;                       /* [vertices][padded(VERTEX_FEATURES)] */
    int *first_edge, *neighbour;
    float *link;
    AttentionTape layers[MAX_GRAPH_LAYERS];
} GraphTape;

GraphTape graph_tape(const Brain *brain, const Surroundings *surroundings, int rows, Arena *arena);

/* Gives [rows][padded(graph_width)]. */
const float *graph_forward(const Brain *brain, const float *weights,
                           const Surroundings *surroundings, const State *const *states, int rows,
                           GraphTape *tape);

/* Starts from the `delta` of the last layer's tape. */
void graph_backward(const Brain *brain, const Backward *backward, const GraphTape *tape);
