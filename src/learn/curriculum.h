/* Which tasks a Q-learning agent learns from, and which it is validated on. */
#pragma once

#include "learn/agent.h"

typedef struct {
    const Model *model;
    Objective objective;
    TraceSplit split;
    uint64_t seed;
    int64_t most_tasks; /* of one episode, as asked for */
    int64_t tasks;      /* expected in a full episode */
} Curriculum;

/* Refuses an objective with no share for each task, and a trace too short to split. With
 * `most_tasks` 0, an episode has room for a hundred tasks on each lane. */
Status curriculum_plan(const Training *training, const char *agent, int64_t most_tasks,
                       Curriculum *curriculum, Error *error);

/* An episode of about `tasks` tasks, at most `curriculum->tasks`. Of a trace, it is a window of the
 * part to learn from. */
Episode curriculum_episode(const Curriculum *curriculum, int64_t index, int64_t tasks);

/* Means over the validation episodes, which are the same every time. */
Status curriculum_validate(const Curriculum *curriculum, const Policy *policy,
                           const Control *control, Metrics *metrics, Error *error);
