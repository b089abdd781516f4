#include "nn/recurrent.h"

#include <stdio.h>
#include <string.h>

#include "nn/activation.h"

/* One step of every row. A row of `gates` or `recalled` is a run of `width` for each gate. */
typedef struct {
    int rows;
    ptrdiff_t width;
    float *gates, *recalled;
    float *before, *after;               /* outputs */
    float *memory_before, *memory_after; /* an LSTM's */
    float *delta, *memory_delta;         /* gradients: of `after` on entry, of `before` on exit */
} Step;

/* The cells take one vector of units at a time: a constant length leaves no loop overhead. */
#define EACH_VECTOR(step, gate_count)                                                              \
    for (ptrdiff_t row = 0; row < (step).rows; row++)                                              \
        for (ptrdiff_t unit = row * (step).width, gate = unit * (gate_count);                      \
             unit < (row + 1) * (step).width; unit += VECTOR_WIDTH, gate += VECTOR_WIDTH)
#define EACH_LANE(i) _Pragma("GCC unroll 1") for (int i = 0; i < VECTOR_WIDTH; i++)

typedef float *restrict Lanes;

ALWAYS_INLINE void open_gate(Lanes gate, Lanes recalled) {
    EACH_LANE(i) {
        gate[i] = sigmoid(gate[i] + recalled[i]);
    }
}

ALWAYS_INLINE void gru_output(Lanes reset, Lanes update, Lanes fresh, Lanes recalled, Lanes before,
                              Lanes after) {
    EACH_LANE(i) {
        fresh[i] = fast_tanh(fresh[i] + reset[i] * recalled[i]);
        after[i] = fresh[i] + update[i] * (before[i] - fresh[i]);
    }
}

VECTORIZED static void gru_forward(const Step *step) {
    const Step s = *step;
    const ptrdiff_t w = s.width;
    EACH_VECTOR(s, 3) {
        open_gate(s.gates + gate, s.recalled + gate);
        open_gate(s.gates + gate + w, s.recalled + gate + w);
    }
    EACH_VECTOR(s, 3) {
        float *g = s.gates + gate;
        gru_output(g, g + w, g + 2 * w, s.recalled + gate + 2 * w, s.before + unit, s.after + unit);
    }
}

#define AT(pointer) (*(Vector *)(pointer))

/* Leaves in `delta` only the part that bypasses the gates. */
VECTORIZED static void gru_backward(const Step *step) {
    const Step s = *step;
    const ptrdiff_t w = s.width;
    EACH_VECTOR(s, 3) {
        float *g = s.gates + gate, *r = s.recalled + gate;
        Vector reset = AT(g), update = AT(g + w), fresh = AT(g + 2 * w), delta = AT(s.delta + unit);
        Vector to_fresh = delta * (1 - update) * (1 - fresh * fresh);
        AT(g) = AT(r) = to_fresh * AT(r + 2 * w) * reset * (1 - reset);
        AT(g + w) = AT(r + w) = delta * (AT(s.before + unit) - fresh) * update * (1 - update);
        AT(g + 2 * w) = to_fresh;
        AT(r + 2 * w) = to_fresh * reset;
        AT(s.delta + unit) = delta * update;
    }
}

ALWAYS_INLINE void lstm_remember(Lanes in, Lanes forget, Lanes fresh, Lanes recalled, Lanes before,
                                 Lanes after) {
    EACH_LANE(i) {
        fresh[i] = fast_tanh(fresh[i] + recalled[i]);
        after[i] = forget[i] * before[i] + in[i] * fresh[i];
    }
}

ALWAYS_INLINE void lstm_output(Lanes out, Lanes memory, Lanes squashed, Lanes after) {
    EACH_LANE(i) {
        squashed[i] = fast_tanh(memory[i]);
        after[i] = out[i] * squashed[i];
    }
}

/* Keeps tanh(memory) in the first run of `recalled`. */
VECTORIZED static void lstm_forward(const Step *step) {
    const Step s = *step;
    const ptrdiff_t w = s.width;
    EACH_VECTOR(s, 4) {
        float *g = s.gates + gate, *r = s.recalled + gate;
        open_gate(g, r);
        open_gate(g + w, r + w);
        open_gate(g + 3 * w, r + 3 * w);
        lstm_remember(g, g + w, g + 2 * w, r + 2 * w, s.memory_before + unit,
                      s.memory_after + unit);
    }
    EACH_VECTOR(s, 4) {
        lstm_output(s.gates + gate + 3 * w, s.memory_after + unit, s.recalled + gate,
                    s.after + unit);
    }
}

VECTORIZED static void lstm_backward(const Step *step) {
    const Step s = *step;
    const ptrdiff_t w = s.width;
    EACH_VECTOR(s, 4) {
        float *g = s.gates + gate, *r = s.recalled + gate;
        Vector in = AT(g), forget = AT(g + w), fresh = AT(g + 2 * w), out = AT(g + 3 * w);
        Vector squashed = AT(r), delta = AT(s.delta + unit);
        Vector to_memory = AT(s.memory_delta + unit) + delta * out * (1 - squashed * squashed);
        AT(g) = AT(r) = to_memory * fresh * in * (1 - in);
        AT(g + w) = AT(r + w) = to_memory * AT(s.memory_before + unit) * forget * (1 - forget);
        AT(g + 2 * w) = AT(r + 2 * w) = to_memory * in * (1 - fresh * fresh);
        AT(g + 3 * w) = AT(r + 3 * w) = delta * squashed * out * (1 - out);
        AT(s.memory_delta + unit) = to_memory * forget;
    }
}

Recurrent recurrent_add(Layout *layout, const char *name, Cell cell, int inputs, int units,
                        int steps) {
    Recurrent layer = {.cell = cell, .units = units, .steps = steps};
    Dense shape = {.inputs = inputs, .outputs = units, .groups = cell == CELL_GRU ? 3 : 4};
    char label[BLOCK_NAME_SIZE];
    snprintf(label, sizeof label, "%s.input", name);
    layer.input = dense_add(layout, label, shape);
    shape.inputs = units;
    snprintf(label, sizeof label, "%s.state", name);
    layer.state = dense_add(layout, label, shape);
    return layer;
}

RecurrentTape recurrent_tape(const Recurrent *layer, int rows, Arena *arena) {
    size_t all = (size_t)layer->steps * rows, width = padded(layer->units);
    return (RecurrentTape){
        .input = ARENA_NEW(arena, float, all *padded(layer->input.inputs)),
        .delta = ARENA_NEW(arena, float, rows *width),
        .gates = ARENA_NEW(arena, float, all * layer->input.columns),
        .recalled = ARENA_NEW(arena, float, all * layer->input.columns),
        .output = ARENA_NEW(arena, float, (all + rows) * width),
        .memory = ARENA_NEW(arena, float, (all + rows) * width),
        .memory_delta = ARENA_NEW(arena, float, rows *width),
    };
}

static Step step_at(const Recurrent *layer, const RecurrentTape *tape, int rows, int t) {
    ptrdiff_t width = padded(layer->units), units = rows * width;
    ptrdiff_t gates = (ptrdiff_t)t * rows * layer->input.columns;
    return (Step){.rows = rows,
                  .width = width,
                  .gates = tape->gates + gates,
                  .recalled = tape->recalled + gates,
                  .before = tape->output + t * units,
                  .after = tape->output + (t + 1) * units,
                  .memory_before = tape->memory + t * units,
                  .memory_after = tape->memory + (t + 1) * units,
                  .delta = tape->delta,
                  .memory_delta = tape->memory_delta};
}

const float *recurrent_forward(const Recurrent *layer, const float *parameters,
                               const RecurrentTape *tape, int rows) {
    size_t units = (size_t)rows * padded(layer->units);
    memset(tape->output, 0, units * sizeof(float));
    memset(tape->memory, 0, units * sizeof(float));
    dense_forward(&layer->input, parameters, tape->input, layer->steps * rows, tape->gates);
    for (int t = 0; t < layer->steps; t++) {
        Step step = step_at(layer, tape, rows, t);
        dense_forward(&layer->state, parameters, step.before, rows, step.recalled);
        if (layer->cell == CELL_GRU)
            gru_forward(&step);
        else
            lstm_forward(&step);
    }
    return tape->output + layer->steps * units;
}

void recurrent_backward(const Recurrent *layer, const Backward *backward, const RecurrentTape *tape,
                        int rows) {
    const int width = padded(layer->units), gates = layer->state.columns;
    memset(tape->memory_delta, 0, (size_t)rows * width * sizeof(float));
    matrix_transpose(backward->parameters + layer->state.weights, layer->units, gates,
                     backward->scratch);
    for (int t = layer->steps - 1; t >= 0; t--) {
        Step step = step_at(layer, tape, rows, t);
        if (layer->cell == CELL_GRU)
            gru_backward(&step);
        else
            lstm_backward(&step);
        if (t > 0)
            matrix_product(&(Product){.rows = rows,
                                      .depth = gates,
                                      .columns = width,
                                      .left = step.recalled,
                                      .row_stride = gates,
                                      .depth_stride = 1,
                                      .right = backward->scratch,
                                      .accumulate = layer->cell == CELL_GRU,
                                      .result = tape->delta});
    }
    int all = layer->steps * rows;
    dense_backward(&layer->input, backward, tape->input, false, all, tape->gates, NULL);
    dense_backward(&layer->state, backward, tape->output, false, all, tape->recalled, NULL);
}
