/* A fully connected layer, and a stack of them. A batch is one sample a row. */
#pragma once

#include "base/memory.h"
#include "nn/layout.h"

typedef struct {
    int inputs, outputs;
    int groups; /* runs of `outputs` side by side, one for each gate; 0 for 1 */
    int copies; /* independent layers of this shape; 0 for 1 */
    bool no_bias;
    bool rectify; /* ReLU */

    /* Worked out by dense_add. */
    int columns;          /* the padded length of an output row */
    size_t weights, bias; /* offsets of [copies][inputs][columns] and [copies][columns] */
} Dense;

Dense dense_add(Layout *layout, const char *name, Dense layer);
Dense dense_copy(const Dense *layer, int index);

/* From [rows][padded(inputs)] to [rows][columns]. */
void dense_forward(const Dense *layer, const float *parameters, const float *input, int rows,
                   float *output);

/* `delta` is the gradient before this layer's activation. Gives the input's unless `input_delta` is
 * NULL; if the input came out of a ReLU, the gradient from before it. */
void dense_backward(const Dense *layer, const Backward *backward, const float *input,
                    bool input_rectified, int rows, const float *delta, float *input_delta);

enum { MAX_HIDDEN_LAYERS = 4 };

/* Rectified layers of one width, then perhaps a linear one. */
typedef struct {
    int count;
    Dense layers[MAX_HIDDEN_LAYERS + 1];
} Stack;

/* What a forward pass leaves for the backward one. The caller fills `value[0]`, the input, and
 * `delta[count]`, the gradient before the last activation. */
typedef struct {
    float *value[MAX_HIDDEN_LAYERS + 2];
    float *delta[MAX_HIDDEN_LAYERS + 2];
} StackTape;

/* With no `outputs`, the last hidden layer is the output. */
Stack stack_add(Layout *layout, const char *name, int inputs, int hidden, int depth, int outputs);
StackTape stack_tape(const Stack *stack, int rows, Arena *arena);
float *stack_forward(const Stack *stack, const float *parameters, const StackTape *tape, int rows);

/* Fills `delta[0]` only if `to_input`. */
void stack_backward(const Stack *stack, const Backward *backward, const StackTape *tape, int rows,
                    bool to_input);
