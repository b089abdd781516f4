#include "nn/optimizer.h"

#include <math.h>

#include "base/cpu.h"

typedef struct {
    float mean_gain, square_gain; /* the weight of the newest gradient in each average */
    float rate, epsilon;
} Descent;

VECTORIZED static void descend(Descent d, size_t size, float *restrict parameters,
                               float *restrict gradient, float *restrict mean,
                               float *restrict square) {
    for (size_t i = 0; i < size; i++) {
        mean[i] += d.mean_gain * (gradient[i] - mean[i]);
        square[i] += d.square_gain * (gradient[i] * gradient[i] - square[i]);
        parameters[i] -= d.rate * mean[i] / (sqrtf(square[i]) + d.epsilon);
        gradient[i] = 0;
    }
}

void optimizer_step(Optimizer *optimizer, double rate, float *parameters, float *gradient) {
    const double epsilon = 1e-8, steps = (double)++optimizer->steps;
    Descent descent = {1, 0.1f, (float)rate, (float)epsilon};
    if (optimizer->kind == OPTIMIZER_ADAM) {
        double correction = sqrt(1 - pow(0.999, steps));
        descent = (Descent){0.1f, 0.001f, (float)(rate * correction / (1 - pow(0.9, steps))),
                            (float)(epsilon * correction)};
    }
    descend(descent, optimizer->size, parameters, gradient, optimizer->mean, optimizer->square);
}
