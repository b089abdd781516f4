#include "policy/graph_network.h"

GraphTape graph_tape(const Brain *brain, const Surroundings *surroundings, int rows, Arena *arena) {
    int vertices = rows * surroundings->neighbourhoods.most_vertices;
    int edges = rows * surroundings->neighbourhoods.most_edges;
    GraphTape tape = {.start = arena_allocate(arena, rows, sizeof *tape.start),
                      .input = arena_allocate(arena, vertices, sizeof(Vector)),
                      .first_edge = ARENA_NEW(arena, int, vertices + 1),
                      .neighbour = ARENA_NEW(arena, int, edges),
                      .link = arena_allocate(arena, edges, LINK_FEATURES * sizeof(float))};
    for (int i = 0; i < brain->design.graph_layers; i++)
        tape.layers[i] = attention_tape(&brain->graph[i], vertices, edges, arena);
    return tape;
}

static void merge(const Surroundings *surroundings, const State *const *states, int rows,
                  int layers, GraphTape *tape) {
    const Neighbourhoods *all = &surroundings->neighbourhoods;
    for (int depth = 0, vertices = 0; depth <= layers; tape->within[depth++] = vertices)
        for (int row = 0; row < rows; row++) {
            tape->start[row][depth] = vertices;
            vertices += all->of[states[row]->device].count[depth];
        }

    float *input = tape->input, *link = tape->link;
    int *first_edge = tape->first_edge, *neighbour = tape->neighbour, edges = 0;
    for (int depth = 0; depth <= layers; depth++)
        for (int row = 0; row < rows; row++) {
            const Neighbourhood *own = &all->of[states[row]->device];
            const float *frame = frame_of(surroundings, states[row]);
            const Vertex *vertex = all->vertices + own->first_vertex[depth];
            const int before = edges, *start = tape->start[row];
            for (int i = own->count[depth]; i > 0; i--, vertex++, input += VECTOR_WIDTH) {
                input[0] = frame[vertex->use];
                input[1] = vertex->is_node ? 1 : 0;
                input[2] = 1 - input[1];
                *first_edge++ = edges;
                edges += vertex->edge_count;
            }
            const Edge *edge = all->edges + own->first_edge[depth];
            for (int i = edges - before; i > 0; i--, edge++) {
                *neighbour++ = start[edge->depth] + edge->place;
                for (int k = 0; k < LINK_FEATURES; k++)
                    *link++ = frame[edge->use[k]];
            }
        }
    *first_edge = edges;
}

static Graph graph_of_layer(const Brain *brain, const GraphTape *tape, int layer) {
    int depth = brain->design.graph_layers - layer;
    return (Graph){tape->within[depth], tape->within[depth - 1], tape->first_edge, tape->neighbour,
                   tape->link};
}

const float *graph_forward(const Brain *brain, const float *weights,
                           const Surroundings *surroundings, const State *const *states, int rows,
                           GraphTape *tape) {
    merge(surroundings, states, rows, brain->design.graph_layers, tape);
    const float *values = tape->input;
    for (int i = 0; i < brain->design.graph_layers; i++) {
        Graph graph = graph_of_layer(brain, tape, i);
        values = attention_forward(&brain->graph[i], weights, &graph, values, &tape->layers[i]);
    }
    return values;
}

void graph_backward(const Brain *brain, const Backward *backward, const GraphTape *tape) {
    for (int i = brain->design.graph_layers - 1; i >= 0; i--) {
        Graph graph = graph_of_layer(brain, tape, i);
        attention_backward(&brain->graph[i], backward, &graph,
                           i ? tape->layers[i - 1].output : tape->input, &tape->layers[i],
                           i ? tape->layers[i - 1].delta : NULL);
    }
}
