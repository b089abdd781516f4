/* The part of the graph of nodes and devices that can reach each device's vertex through so many
 * layers of attention. Working on it alone gives the same output as working on the whole graph.
 *
 * Every vertex attends to itself. A device also attends to the nodes that its access link reaches;
 * a node, to its backbone neighbours and the devices whose home it is. */
#pragma once

#include "base/memory.h"
#include "nn/attention.h"
#include "policy/observation.h"

enum { MAX_GRAPH_LAYERS = 3 };

typedef struct {
    int use; /* offset in a frame */
    bool is_node;
    int edge_count;
} Vertex;

typedef struct {
    int depth, place; /* of the neighbour: its hops from the device, and its rank among those */
    int use[LINK_FEATURES]; /* offsets in a frame: towards the neighbour, and from it */
} Edge;

/* Vertices are in order of depth, and edges in order of the vertex that attends. */
typedef struct {
    int count[MAX_GRAPH_LAYERS + 1]; /* vertices at each depth; the deepest have no edges */
    int first_vertex[MAX_GRAPH_LAYERS + 1], first_edge[MAX_GRAPH_LAYERS + 1];
} Neighbourhood;

typedef struct {
    Neighbourhood *of; /* [devices] */
    Vertex *vertices;
    Edge *edges;
    int most_vertices, most_edges; /* of any one */
} Neighbourhoods;

Status neighbourhoods_build(const Model *model, const FrameShape *frame, int layers, Arena *arena,
                            Neighbourhoods *built, Error *error);
