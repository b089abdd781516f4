#include "policy/q_network.h"

#include <string.h>

QTape q_tape(const Brain *brain, const Surroundings *surroundings, int rows, Arena *arena) {
    size_t values = (size_t)rows * brain->heads.layer.columns;
    QTape tape = {.trunk = stack_tape(&brain->trunk, rows, arena),
                  .head = ARENA_NEW(arena, int, rows),
                  .values = ARENA_NEW(arena, float, values),
                  .delta = ARENA_NEW(arena, float, values)};
    if (brain_is(brain, FOR_RECURRENT))
        tape.memory = recurrent_tape(&brain->memory, rows, arena);
    if (brain_is(brain, FOR_GAT))
        tape.graph = graph_tape(brain, surroundings, rows, arena);
    return tape;
}

static ptrdiff_t trunk_stride(const Brain *brain) {
    return padded(brain->trunk.layers[0].inputs);
}

static void copy_rows(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride,
                      int rows, int width) {
    for (int row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, width * sizeof *to);
}

void q_forward_context(const Brain *brain, const float *weights, const Surroundings *surroundings,
                       const State *const *states, int rows, QTape *tape) {
    if (!brain_is(brain, FOR_RECURRENT))
        return;
    const Design *design = &brain->design;
    const int nodes = padded(brain->cluster.nodes);
    const ptrdiff_t stride = trunk_stride(brain);
    for (ptrdiff_t row = 0; row < rows; row++)
        copy_rows(tape->memory.input + row * nodes, (ptrdiff_t)rows * nodes,
                  frame_of(surroundings, states[row]), nodes, HISTORY_TICKS, nodes);
    float *input = tape->trunk.value[0];
    copy_rows(input, stride, recurrent_forward(&brain->memory, weights, &tape->memory, rows),
              padded(design->memory), rows, design->memory);
    input += design->memory;
    if (brain_is(brain, FOR_GAT)) {
        copy_rows(input, stride,
                  graph_forward(brain, weights, surroundings, states, rows, &tape->graph),
                  padded(design->graph_width), rows, design->graph_width);
        input += design->graph_width;
    }
    for (int row = 0; brain->homes && row < rows; row++)
        write_home(brain, surroundings, states[row], input + row * stride);
}

const float *q_forward_tasks(const Brain *brain, const float *weights, const State *const *states,
                             int rows, QTape *tape) {
    const int features = brain->state.features;
    float *input = tape->trunk.value[0] + brain->trunk.layers[0].inputs - features;
    for (int row = 0; row < rows; row++) {
        memcpy(input + row * trunk_stride(brain), states[row]->features, features * sizeof *input);
        tape->head[row] = brain->heads.layer.copies > 1 ? states[row]->lane : 0;
    }
    const float *hidden = stack_forward(&brain->trunk, weights, &tape->trunk, rows);
    heads_forward(&brain->heads, weights, hidden, tape->head, rows, tape->values);
    return tape->values;
}

void q_backward(const Brain *brain, const Backward *backward, int rows, const QTape *tape) {
    const int last = brain->trunk.count;
    const bool recurrent = brain_is(brain, FOR_RECURRENT);
    heads_backward(&brain->heads, backward, tape->trunk.value[last], tape->head, rows, tape->delta,
                   tape->trunk.delta[last]);
    stack_backward(&brain->trunk, backward, &tape->trunk, rows, recurrent);
    if (!recurrent)
        return;
    copy_rows(tape->memory.delta, padded(brain->design.memory), tape->trunk.delta[0],
              trunk_stride(brain), rows, brain->design.memory);
    recurrent_backward(&brain->memory, backward, &tape->memory, rows);
}
