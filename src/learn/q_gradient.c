/* The temporal-difference losses: of the Q heads (equations 25 and 26 of the edge paper, and all of
 * dqn), and of the graph agent (23 and 24). */
#include <string.h>

#include "learn/learner.h"

static const float *q_values(Desk *desk, const float *weights, const State *const *states) {
    const int rows = desk->settings->batch_size;
    q_forward_context(desk->brain, weights, desk->surroundings, states, rows, &desk->q);
    return q_forward_tasks(desk->brain, weights, states, rows, &desk->q);
}

static void find_targets(const Learner *learner, Desk *desk) {
    const Batch *batch = &desk->batches[REPLAY_TASKS];
    const StateShape shape = desk->brain->state;
    const ptrdiff_t columns = desk->brain->heads.layer.columns;
    const bool double_q = desk->settings->double_q;
    const float *next = q_values(desk, double_q ? learner->weights : learner->target, batch->after);
    for (int i = 0; i < batch->size; i++)
        desk->next_action[i] = best_allowed(
            next + i * columns, state_allowed(batch->after[i], shape, 0), shape.candidates);
    if (double_q)
        next = q_values(desk, learner->target, batch->after);
    for (int i = 0; i < batch->size; i++)
        desk->targets[i] =
            td_target(batch->transitions[i], (float)desk->settings->discount,
                      desk->next_action[i] < 0 ? 0 : next[i * columns + desk->next_action[i]]);
}

void q_gradient(Learner *learner, Desk *desk) {
    const Batch *batch = &desk->batches[REPLAY_TASKS];
    const ptrdiff_t columns = desk->brain->heads.layer.columns;
    const float share = 1 / (float)batch->size, clip = (float)desk->settings->error_clip;
    find_targets(learner, desk);

    const float *values = q_values(desk, learner->weights, batch->before);
    memset(desk->q.delta, 0, batch->size * columns * sizeof(float));
    float loss = 0, value = 0;
    for (int i = 0; i < batch->size; i++) {
        ptrdiff_t taken = i * columns + batch->transitions[i]->action[0];
        desk->q.delta[taken] = share * huber_slope(values[taken] - desk->targets[i], clip, &loss);
        value += values[taken];
    }
    q_backward(desk->brain, &(Backward){learner->weights, desk->gradient, desk->scratch},
               batch->size, &desk->q);
    learner->lessons.updates++;
    learner->lessons.loss += share * loss;
    learner->lessons.value += share * value;
}

/* Each part of F is read as a Q value, times 1 - discount: a mean reward for each step, which is of
 * the same size as the scheduling agent's other inputs. */
void graph_gradient(Learner *learner, Desk *desk) {
    const Brain *brain = desk->brain;
    const Batch *batch = &desk->batches[REPLAY_STEPS];
    const ptrdiff_t width = brain->design.graph_width, columns = padded(brain->design.graph_width);
    const float discount = (float)desk->settings->discount, gain = 1 - discount;
    const float share = 1 / (float)(batch->size * width), clip = (float)desk->settings->error_clip;
    GraphTape *tape = &desk->q.graph;

    const float *next =
        graph_forward(brain, learner->target, desk->surroundings, batch->after, batch->size, tape);
    for (int i = 0; i < batch->size; i++)
        for (int k = 0; k < width; k++)
            desk->targets[i * width + k] =
                gain * td_target(batch->transitions[i], discount / gain, next[i * columns + k]);

    const float *features = graph_forward(brain, learner->weights, desk->surroundings,
                                          batch->before, batch->size, tape);
    float *delta = tape->layers[brain->design.graph_layers - 1].delta, loss = 0;
    for (int i = 0; i < batch->size; i++)
        for (int k = 0; k < width; k++)
            delta[i * columns + k] =
                share *
                huber_slope(features[i * columns + k] - desk->targets[i * width + k], clip, &loss);
    graph_backward(brain, &(Backward){learner->weights, desk->gradient, desk->scratch}, tape);
    learner->lessons.graph_updates++;
    learner->lessons.graph_loss += share * loss;
}
