/* Puts decisions to a brain. Training and the saved policy both act through it, so they see alike.
 */
#pragma once

#include "policy/joint_network.h"
#include "policy/q_network.h"

typedef struct {
    const Brain *brain;
    Surroundings surroundings; /* with `frame` as its only frame */
    float *frame;
    int64_t tick; /* of `frame` */
    State *state; /* of the last task, or joint action */

    QTape q;
    int context_device; /* whose context is in the tape, or -1 */

    JointTape joint;
    const int32_t *plan; /* [lanes] */
    int64_t *planned;    /* [lanes] the task that each lane of the plan is for, or -1 */
} Actor;

Status actor_begin(Actor *actor, const Brain *brain, const Model *model, Arena *arena,
                   Error *error);

/* Call before another run. */
void actor_reset(Actor *actor);

/* The greedy answer, with the weights of the task's device. A learner takes the steps below
 * instead. */
int actor_choose(Actor *actor, const float *weights, const Decision *decision);

/* Call first, for every decision. Returns whether it has a new frame: only then may the weights of
 * an agent that reads frames have changed. */
bool actor_look(Actor *actor, const Decision *decision);

/* Gives a value for each candidate. */
const float *actor_q_values(Actor *actor, const float *weights, const Decision *decision);

/* Unless the task is in the last plan, plans it together with those that follow it on other lanes
 * of its device. Returns whether it did. */
bool actor_plan(Actor *actor, const float *weights, const Decision *decision);

/* The plan's candidate for the task, unless that is no longer allowed. */
int actor_follow_plan(Actor *actor, const Decision *decision);

static inline int lane_in_device(const Decision *decision) {
    return decision->task->lane - decision->model->devices[decision->source].first_lane;
}
