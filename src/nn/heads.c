#include "nn/heads.h"

Heads heads_add(Layout *layout, const char *name, int count, int inputs, int actions,
                bool dueling) {
    Dense layer = {.inputs = inputs, .outputs = actions + dueling, .copies = count};
    return (Heads){actions, dueling, dense_add(layout, name, layer)};
}

static int run_length(const int *head, int rows) {
    int length = 1;
    while (length < rows && head[length] == head[0])
        length++;
    return length;
}

static float sum_of(const float *values, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static void shift(float *values, int count, float by) {
    for (int i = 0; i < count; i++)
        values[i] += by;
}

void heads_forward(const Heads *heads, const float *parameters, const float *input, const int *head,
                   int rows, float *values) {
    const ptrdiff_t inputs = padded(heads->layer.inputs), columns = heads->layer.columns;
    for (int row = 0, length; row < rows; row += length) {
        length = run_length(head + row, rows - row);
        Dense layer = dense_copy(&heads->layer, head[row]);
        dense_forward(&layer, parameters, input + row * inputs, length, values + row * columns);
    }
    const int actions = heads->actions;
    for (float *q = values; heads->dueling && q < values + rows * columns; q += columns)
        shift(q, actions, q[actions] - sum_of(q, actions) / (float)actions);
}

void heads_backward(const Heads *heads, const Backward *backward, const float *input,
                    const int *head, int rows, float *delta, float *input_delta) {
    const ptrdiff_t inputs = padded(heads->layer.inputs), columns = heads->layer.columns;
    const int actions = heads->actions;
    for (float *d = delta; heads->dueling && d < delta + rows * columns; d += columns) {
        d[actions] = sum_of(d, actions);
        shift(d, actions, -d[actions] / (float)actions);
    }
    for (int row = 0, length; row < rows; row += length) {
        length = run_length(head + row, rows - row);
        Dense layer = dense_copy(&heads->layer, head[row]);
        dense_backward(&layer, backward, input + row * inputs, true, length, delta + row * columns,
                       input_delta + row * inputs);
    }
}
