/* Gradient descent over a flat buffer of parameters. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* With PyTorch's defaults, but that RMSProp averages as TensorFlow does, at 0.9. */
typedef enum { OPTIMIZER_ADAM, OPTIMIZER_RMSPROP } OptimizerKind;

typedef struct {
    OptimizerKind kind;
    size_t size;
    float *mean, *square; /* [size] moving averages of the gradient; they start at zero */
    int64_t steps;
} Optimizer;

/* Moves the parameters against the gradient, and zeroes the gradient for the next step. */
void optimizer_step(Optimizer *optimizer, double rate, float *parameters, float *gradient);
