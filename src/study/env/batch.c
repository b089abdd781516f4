#include "study/env/batch.h"

#include <stdlib.h>

#include "sim/early.h"

static Status fill(EnvBatch *batch, const Scenario *scenario, const EnvOptions *options, int count,
                   Error *error) {
    TRY(env_plan(&batch->plan, scenario, options, error));
    while (batch->count < count)
        TRY(env_create(&batch->envs[batch->count++], &batch->plan, error));
    return STATUS_OK;
}

Status env_batch_create(const Scenario *scenario, const EnvOptions *options, int count,
                        EnvBatch **batch, Error *error) {
    *batch = NULL;
    if (count < 1 || count > MAX_ENVS)
        return error_input(error, "there must be from 1 to %d environments", MAX_ENVS);
    EnvBatch *made = calloc(1, sizeof *made + (size_t)count * sizeof(Env));
    if (!made)
        return error_memory(error);
    Status status = fill(made, scenario, options, count, error);
    if (status == STATUS_OK)
        *batch = made;
    else
        env_batch_free(made);
    return status;
}

void env_batch_free(EnvBatch *batch) {
    for (int i = 0; batch && i < batch->count; i++)
        env_free(&batch->envs[i]);
    free(batch);
}

Status env_batch_next_episode(EnvBatch *batch, int which, Error *error) {
    Env *env = &batch->envs[which];
    /* Scoring seeds follow one another, so each environment passes over those of the others. */
    uint64_t stride = batch->plan.split >= SPLIT_SCORE ? (uint64_t)batch->count : 1;
    return env_reset(env, env->history.seed, env->history.index + stride, error);
}

static void gather_row(const EnvBatch *batch, int which, const BatchOutput *output) {
    const EnvPlan *plan = &batch->plan;
    const Env *env = &batch->envs[which];
    env_features_gather(&plan->features, env->decision,
                        output->observations + (size_t)which * plan->features.width);
    env_mask_read(plan->model, env->decision,
                  output->masks + (size_t)which * plan->model->candidate_count);
    output->tasks[which] = env->decision ? env->decision->task->id : -1;
    output->rewards[which] = env->rewards.paid ? *env->rewards.paid : 0;
    output->terminated[which] = env->stage == ENV_TERMINATED;
    output->truncated[which] = env->stage == ENV_TRUNCATED;
}

static void compress_rows(const EnvBatch *batch, const BatchOutput *output) {
    env_compress(output->observations, (size_t)batch->count * batch->plan.features.width);
}

void env_batch_show(const EnvBatch *batch, const BatchOutput *output) {
    for (int i = 0; i < batch->count; i++)
        gather_row(batch, i, output);
    compress_rows(batch, output);
}

/* A few hundred runs do not fit in a core's cache. While one is stepped, those that follow it are
 * loaded in stages, each of which finds its addresses in what the one before has loaded. */
ALWAYS_INLINE void prefetch_ahead(const Env *env, const int64_t *action, ptrdiff_t way) {
    const Env *next = env + way, *second = next + way, *third = second + way;
    prefetch(third + way, offsetof(Env, rewards.feed));
    if (third->decision) {
        sim_prefetch(third->sim, third->decision);
        __builtin_prefetch(third->rewards.ended.of);
        if (third->history.size)
            __builtin_prefetch(third->history.actions + third->history.size);
    }
    if (second->stage == ENV_RUNNING && second->decision)
        sim_prefetch_parts(second->sim, (int)action[2 * way]);
    if (next->stage == ENV_RUNNING && next->decision)
        sim_prefetch_tasks(next->sim, (int)action[way]);
}

static bool has_ended(const Env *env) {
    return env->stage >= ENV_TERMINATED;
}

Status env_batch_step(EnvBatch *batch, const int64_t *actions, const BatchOutput *output,
                      Error *error) {
    for (int i = 0; i < batch->count; i++) {
        Env *env = &batch->envs[i];
        if (has_ended(env) || !env_check(env, &actions[i], error))
            continue;
        Error cause = *error;
        error_write(error, cause.status, NULL, 0, "environment %d: %s", i, cause.message);
        return cause.status;
    }
    /* Each pass starts with those that the last one left in the cache. */
    batch->backwards = !batch->backwards;
    int way = batch->backwards ? -1 : 1;
    for (int left = batch->count, i = batch->backwards ? left - 1 : 0; left--; i += way) {
        Env *env = &batch->envs[i];
        if (left >= 4)
            prefetch_ahead(env, &actions[i], way);
        TRY(has_ended(env) ? env_batch_next_episode(batch, i, error)
                           : env_take_step(env, &actions[i], error));
        gather_row(batch, i, output);
    }
    compress_rows(batch, output);
    return STATUS_OK;
}
