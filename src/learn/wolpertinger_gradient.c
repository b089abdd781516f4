/* Wolpertinger's losses. The critic learns the value of the joint action that was taken, towards
 * that of the whole target policy; the actor climbs the critic at its own proposal. */
#include <string.h>

#include "learn/learner.h"

/* Keeps the actor's softmax from saturating, after which no gradient could move it. */
static const float SCORE_PENALTY = 1e-4f;

static void critic_gradient(Learner *learner, Desk *desk) {
    const Brain *brain = desk->brain;
    const Batch *batch = &desk->batches[REPLAY_STEPS];
    const JointTape *tape = &desk->joint;
    const float share = 1 / (float)batch->size, clip = (float)desk->settings->error_clip;
    for (int i = 0; i < batch->size; i++)
        joint_embed(brain->state, batch->transitions[i]->action,
                    joint_critic_row(brain, tape, i, i));
    const Vector *values =
        (Vector *)stack_forward(&brain->critic, learner->weights, &tape->critic, batch->size);
    Vector *delta = (Vector *)tape->critic.delta[brain->critic.count];
    float loss = 0, value = 0;
    for (int i = 0; i < batch->size; i++) {
        float target =
            td_target(batch->transitions[i], (float)desk->settings->discount, desk->targets[i]);
        delta[i][0] = share * huber_slope(values[i][0] - target, clip, &loss);
        value += values[i][0];
    }
    stack_backward(&brain->critic, &(Backward){learner->weights, desk->gradient, desk->scratch},
                   &tape->critic, batch->size, false);
    learner->lessons.updates++;
    learner->lessons.loss += share * loss;
    learner->lessons.value += share * value;
}

static void back_through_softmax(const float *scores, const float *shares, const float *delta,
                                 int count, float penalty, float *score_delta) {
    float mean = 0;
    for (int i = 0; i < count; i++)
        mean += shares[i] * delta[i];
    for (int i = 0; i < count; i++)
        score_delta[i] = shares[i] * (delta[i] - mean) + 2 * penalty * scores[i];
}

static void actor_gradient(const Learner *learner, Desk *desk) {
    const Brain *brain = desk->brain;
    const Batch *batch = &desk->batches[REPLAY_STEPS];
    const JointTape *tape = &desk->joint;
    const int candidates = brain->state.candidates, last = brain->actor.count;
    const ptrdiff_t actions = brain->actor.layers[last - 1].outputs, stride = padded((int)actions);
    const float share = 1 / (float)batch->size;

    joint_propose(brain, learner->weights, batch->before, batch->size, tape);
    for (int i = 0; i < batch->size; i++) {
        memcpy(joint_critic_row(brain, tape, i, i), tape->proposal + i * actions,
               actions * sizeof(float));
        ((Vector *)tape->critic.delta[brain->critic.count])[i][0] = -share;
    }
    stack_forward(&brain->critic, learner->weights, &tape->critic, batch->size);
    stack_backward(&brain->critic, &(Backward){learner->weights, NULL, desk->scratch},
                   &tape->critic, batch->size, true);

    const float *slope = tape->critic.delta[0] + brain->actor.layers[0].inputs;
    for (int i = 0; i < batch->size; i++, slope += padded(brain->critic.layers[0].inputs))
        for (int at = 0; at < actions; at += candidates)
            back_through_softmax(tape->actor.value[last] + i * stride + at,
                                 tape->proposal + i * actions + at, slope + at, candidates,
                                 share * SCORE_PENALTY, tape->actor.delta[last] + i * stride + at);
    stack_backward(&brain->actor, &(Backward){learner->weights, desk->gradient, desk->scratch},
                   &tape->actor, batch->size, false);
}

void wolpertinger_gradient(Learner *learner, Desk *desk) {
    const Batch *batch = &desk->batches[REPLAY_STEPS];
    joint_choose(desk->brain, learner->target, desk->surroundings, batch->after, batch->size,
                 &desk->joint, desk->next_joint, desk->targets);
    joint_read_states(desk->brain, desk->surroundings, batch->before, batch->size, &desk->joint);
    critic_gradient(learner, desk);
    actor_gradient(learner, desk);
}
