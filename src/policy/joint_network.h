/* Wolpertinger (Dulac-Arnold et al., 2015): an actor proposes a point in the space of joint
 * actions, and a critic picks among the joint actions nearest to it. A joint action is embedded as
 * one one-hot vector for each lane, all zero for a lane without a task. */
#pragma once

#include "policy/brain.h"

typedef struct {
    StackTape actor;  /* [rows] */
    StackTape critic; /* [rows * nearest] */
    float *proposal;  /* [rows][lanes][candidates] */
    int32_t *options; /* [rows * nearest][lanes] a candidate, or -1 for a lane without a task */
    int *first;       /* [rows + 1] where each row's options start */
    int32_t *spare;   /* [nearest][lanes] */
} JointTape;

JointTape joint_tape(const Brain *brain, int rows, Arena *arena);

/* Fills the actor's input, which is also the first part of the critic's. */
void joint_read_states(const Brain *brain, const Surroundings *surroundings,
                       const State *const *states, int rows, const JointTape *tape);

/* Runs the actor on the states read: for each lane, a softmax over the allowed candidates. */
void joint_propose(const Brain *brain, const float *weights, const State *const *states, int rows,
                   const JointTape *tape);

/* Starts a row of the critic's input with a state read, and gives the place of its action. */
float *joint_critic_row(const Brain *brain, const JointTape *tape, int critic_row, int state_row);
void joint_embed(StateShape shape, const int32_t *action, float *point);

/* Writes the `most` allowed joint actions nearest to a proposal, nearest first, or all if there are
 * fewer. Returns their number. `options` and `spare` are [most][slots]. */
int joint_nearest(StateShape shape, const State *state, const float *proposal, int most,
                  int32_t *options, int32_t *spare);

/* The whole policy. For each row, gives the joint action chosen (in the tape) and its Q value. */
void joint_choose(const Brain *brain, const float *weights, const Surroundings *surroundings,
                  const State *const *states, int rows, const JointTape *tape,
                  const int32_t **actions, float *values);
