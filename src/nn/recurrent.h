/* A GRU or an LSTM that reads a sequence of fixed length from a zero state, and gives its last
 * output. Gates are in PyTorch's order: reset, update, new; and input, forget, cell, output. */
#pragma once

#include "nn/dense.h"

typedef enum { CELL_GRU, CELL_LSTM } Cell;

typedef struct {
    Cell cell;
    int units, steps;
    Dense input, state;
} Recurrent;

/* With n rows in a pass, step t of row i is row t * n + i of each [steps] array. */
typedef struct {
    float *input;    /* [steps][rows][padded(inputs)] filled by the caller */
    float *delta;    /* [rows][padded(units)] the last output's gradient, filled by the caller */
    float *gates;    /* [steps][rows][gates] from the input; then activated; then their gradient */
    float *recalled; /* [steps][rows][gates] from the state; then its gradient */
    float *output;   /* [steps + 1][rows][padded(units)] */
    float *memory;   /* [steps + 1][rows][padded(units)] an LSTM's cell state */
    float *memory_delta; /* [rows][padded(units)] */
} RecurrentTape;

Recurrent recurrent_add(Layout *layout, const char *name, Cell cell, int inputs, int units,
                        int steps);
RecurrentTape recurrent_tape(const Recurrent *layer, int rows, Arena *arena);

/* Gives [rows][padded(units)]. */
const float *recurrent_forward(const Recurrent *layer, const float *parameters,
                               const RecurrentTape *tape, int rows);

/* Uses up the tape. */
void recurrent_backward(const Recurrent *layer, const Backward *backward, const RecurrentTape *tape,
                        int rows);
