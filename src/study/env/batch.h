/* Environments that are stepped together, into arrays that the caller owns. */
#pragma once

#include "study/env/env.h"

enum { MAX_ENVS = 100000 };

typedef struct {
    EnvPlan plan;
    int count;
    bool backwards; /* the last step went from the last to the first */
    Env envs[];     /* [count] */
} EnvBatch;

/* The scenario must outlive the batch. */
Status env_batch_create(const Scenario *scenario, const EnvOptions *options, int count,
                        EnvBatch **batch, Error *error);
void env_batch_free(EnvBatch *batch);

/* Starts environment `which` on its next episode. */
Status env_batch_next_episode(EnvBatch *batch, int which, Error *error);

/* Each array has a row for each environment. */
typedef struct {
    float *observations; /* [count][features.width] */
    int8_t *masks;       /* [count][candidate_count] */
    int64_t *tasks;      /* the id of the task shown, or -1 */
    double *rewards;
    bool *terminated, *truncated;
} BatchOutput;

/* Writes where they stand. */
void env_batch_show(const EnvBatch *batch, const BatchOutput *output);

/* An environment whose episode has ended ignores its action, and begins the next one. If any
 * action is refused, nothing is stepped. */
Status env_batch_step(EnvBatch *batch, const int64_t *actions, const BatchOutput *output,
                      Error *error);
