/* An environment for reinforcement learning: episode after episode of a model, step by step. */
#pragma once

#include "study/env/plan.h"
#include "study/env/round.h"

typedef enum { ENV_UNSTARTED, ENV_RUNNING, ENV_TERMINATED, ENV_TRUNCATED } EnvStage;

/* An episode so far, from which it can be played again. */
typedef struct {
    uint64_t seed, index; /* for env_plan_episode */
    int64_t steps;
    uint8_t *actions; /* [size] each in groups of seven bits, lowest first */
    size_t size, capacity;
} EnvHistory;

/* It must stay where it was created. */
typedef struct {
    const EnvPlan *plan;
    EnvStage stage;
    bool all_allowed; /* as `decision` has it, so that a check need not load that */
    Sim *sim;
    const Decision *decision; /* to be answered next, or NULL */
    EnvHistory history;
    Rewards rewards; /* of the last step */
    Round round;     /* if it is stepped by device */
    Arena arena;
} Env;

/* The plan must outlive it. Free it even if this fails. */
Status env_create(Env *env, const EnvPlan *plan, Error *error);
void env_free(Env *env);

Status env_reset(Env *env, uint64_t seed, uint64_t index, Error *error);

/* Takes one action, or by device one for each lane. Actions that are refused change nothing. */
Status env_step(Env *env, const int64_t *actions, Error *error);

/* Its two halves, so that the actions for many can be checked before any is taken. */
Status env_check(Env *env, const int64_t *actions, Error *error);
Status env_take_step(Env *env, const int64_t *actions, Error *error);

/* Brings it to where another with the same plan was. */
Status env_replay(Env *env, const EnvHistory *history, Error *error);
