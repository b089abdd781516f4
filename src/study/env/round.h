/* A round: the tasks that devices decide together, at most one on each lane, all shown before any
 * is placed. The other tasks of the same instant come in the rounds that follow. */
#pragma once

#include "study/env/features.h"

typedef struct {
    const Model *model;
    const EnvFeatures *features;
    int width; /* of a lane's observation: 1 if it has a task, then the features */
    double now;
    int count;
    int *lanes;          /* [count] those that have a task */
    int64_t *task;       /* [lane_count] its id, or -1 */
    float *observations; /* [lane_count][width] zeros without a task */
    int8_t *masks;       /* [lane_count][candidate_count] ones without a task */
    int *plan;           /* [lane_count] the candidate chosen, or -1 */
} Round;

/* It starts with no tasks. */
Status round_create(Round *round, const Model *model, const EnvFeatures *features, Arena *arena,
                    Error *error);

/* Shows the task of `decision`, and those offered next. A NULL decision leaves no tasks. */
void round_open(Round *round, const Decision *decision);

/* Takes a candidate for each lane, [lane_count]; those of lanes without a task are ignored. */
Status round_plan(Round *round, const int64_t *actions, Error *error);

/* The plan for this decision, or -1 if it needs a new round: its task was not in this one, or an
 * earlier placement took the last room on its candidate. */
int round_answer(Round *round, const Decision *decision);

/* Refuses an action that is no allowed candidate. `mask` may be NULL if all are allowed. */
Status action_check(const Model *model, const int8_t *mask, int64_t action, Error *error);
