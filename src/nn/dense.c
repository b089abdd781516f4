#include "nn/dense.h"

#include <math.h>
#include <stdio.h>

Dense dense_add(Layout *layout, const char *name, Dense layer) {
    layer.groups += !layer.groups;
    layer.copies += !layer.copies;
    layer.columns = layer.groups * padded(layer.outputs);
    Block block = {.rows = layer.copies * layer.inputs,
                   .groups = layer.groups,
                   .width = layer.outputs,
                   .spread = sqrtf((layer.rectify ? 3.0f : 1.0f) / (float)layer.inputs)};
    layer.weights = layout_add(layout, name, "weight", block);
    block.rows = layer.copies;
    block.spread = 0;
    if (!layer.no_bias)
        layer.bias = layout_add(layout, name, "bias", block);
    return layer;
}

Dense dense_copy(const Dense *layer, int index) {
    Dense copy = *layer;
    copy.weights += (size_t)index * layer->inputs * layer->columns;
    copy.bias += (size_t)index * layer->columns;
    return copy;
}

void dense_forward(const Dense *layer, const float *parameters, const float *input, int rows,
                   float *output) {
    matrix_product(&(Product){.rows = rows,
                              .depth = layer->inputs,
                              .columns = layer->columns,
                              .left = input,
                              .row_stride = padded(layer->inputs),
                              .depth_stride = 1,
                              .right = parameters + layer->weights,
                              .bias = layer->no_bias ? NULL : parameters + layer->bias,
                              .rectify = layer->rectify,
                              .result = output});
}

static void add_gradient(const Dense *layer, float *gradient, const float *input, int rows,
                         const float *delta) {
    Product product = {.rows = layer->inputs,
                       .depth = rows,
                       .columns = layer->columns,
                       .left = input,
                       .row_stride = 1,
                       .depth_stride = padded(layer->inputs),
                       .right = delta,
                       .accumulate = true,
                       .result = gradient + layer->weights};
    matrix_product(&product);
    if (layer->no_bias)
        return;
    const float one = 1; /* the bias is the weight of a constant input */
    product.rows = 1;
    product.left = &one;
    product.depth_stride = 0;
    product.result = gradient + layer->bias;
    matrix_product(&product);
}

void dense_backward(const Dense *layer, const Backward *backward, const float *input,
                    bool input_rectified, int rows, const float *delta, float *input_delta) {
    if (backward->gradient)
        add_gradient(layer, backward->gradient, input, rows, delta);
    if (!input_delta)
        return;
    matrix_transpose(backward->parameters + layer->weights, layer->inputs, layer->columns,
                     backward->scratch);
    matrix_product(&(Product){.rows = rows,
                              .depth = layer->groups == 1 ? layer->outputs : layer->columns,
                              .columns = padded(layer->inputs),
                              .left = delta,
                              .row_stride = layer->columns,
                              .depth_stride = 1,
                              .right = backward->scratch,
                              .gate = input_rectified ? input : NULL,
                              .result = input_delta});
}

Stack stack_add(Layout *layout, const char *name, int inputs, int hidden, int depth, int outputs) {
    Stack stack = {.count = depth + (outputs > 0)};
    for (int i = 0; i < stack.count; i++) {
        char label[BLOCK_NAME_SIZE];
        snprintf(label, sizeof label, "%s.%d", name, i);
        stack.layers[i] = dense_add(layout, label,
                                    (Dense){.inputs = i ? hidden : inputs,
                                            .outputs = i < depth ? hidden : outputs,
                                            .rectify = i < depth});
    }
    return stack;
}

StackTape stack_tape(const Stack *stack, int rows, Arena *arena) {
    StackTape tape = {0};
    for (int i = 0; i <= stack->count; i++) {
        size_t length = i ? stack->layers[i - 1].columns : padded(stack->layers[0].inputs);
        tape.value[i] = ARENA_NEW(arena, float, rows *length);
        tape.delta[i] = ARENA_NEW(arena, float, rows *length);
    }
    return tape;
}

float *stack_forward(const Stack *stack, const float *parameters, const StackTape *tape, int rows) {
    for (int i = 0; i < stack->count; i++)
        dense_forward(&stack->layers[i], parameters, tape->value[i], rows, tape->value[i + 1]);
    return tape->value[stack->count];
}

void stack_backward(const Stack *stack, const Backward *backward, const StackTape *tape, int rows,
                    bool to_input) {
    for (int i = stack->count - 1; i >= 0; i--)
        dense_backward(&stack->layers[i], backward, tape->value[i], i > 0, rows, tape->delta[i + 1],
                       i > 0 || to_input ? tape->delta[i] : NULL);
}
