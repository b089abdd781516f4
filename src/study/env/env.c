#include "study/env/env.h"

#include <stdlib.h>

Status env_create(Env *env, const EnvPlan *plan, Error *error) {
    *env = (Env){.plan = plan};
    if (!plan->rules.by_device)
        return STATUS_OK;
    return round_create(&env->round, plan->model, &plan->features, &env->arena, error);
}

void env_free(Env *env) {
    sim_free(env->sim);
    rewards_free(&env->rewards);
    free(env->history.actions);
    arena_free(&env->arena);
}

static void open_decision(Env *env) {
    env->decision = sim_next(env->sim);
    env->all_allowed = !env->decision || env->decision->all_allowed;
}

Status env_reset(Env *env, uint64_t seed, uint64_t index, Error *error) {
    const EnvPlan *plan = env->plan;
    if (seed > MAX_SEED)
        return error_input(error, "seeds must not pass %llu", (unsigned long long)MAX_SEED);
    sim_free(env->sim);
    env->sim = NULL;
    env->decision = NULL;
    env->stage = ENV_UNSTARTED;
    env->history = (EnvHistory){seed, index, 0, env->history.actions, 0, env->history.capacity};
    RunOptions options = {.episode = env_plan_episode(plan, seed, index),
                          .needs = plan->needs,
                          .on_end = rewards_note,
                          .context = &env->rewards,
                          .ends_early = !plan->rules.by_device};
    TRY(sim_create(plan->model, &options, &env->sim, error));
    TRY(rewards_begin(&env->rewards, &plan->rules, &options.episode, env->sim, error));
    open_decision(env);
    env->rewards.now = sim_now(env->sim);
    if (plan->rules.by_device)
        round_open(&env->round, env->decision);
    env->stage = ENV_RUNNING;
    return STATUS_OK;
}

Status env_check(Env *env, const int64_t *actions, Error *error) {
    if (env->stage != ENV_RUNNING)
        return error_failed(error, "%s; reset the environment before a step",
                            env->stage == ENV_UNSTARTED ? "no episode has begun"
                                                        : "the episode has ended");
    if (env->plan->rules.by_device)
        return round_plan(&env->round, actions, error);
    const bool *allowed = env->all_allowed ? NULL : decision_allowed(env->decision);
    return action_check(env->plan->model, (const int8_t *)allowed, *actions, error);
}

static bool remember(EnvHistory *history, unsigned action) {
    enum { MOST_BYTES = 5 };
    if (!RESERVE(history->actions, history->capacity, history->size + MOST_BYTES))
        return false;
    for (; action >= 0x80; action >>= 7)
        history->actions[history->size++] = action | 0x80;
    history->actions[history->size++] = action;
    return true;
}

static int64_t recall(const EnvHistory *history, size_t *at) {
    int64_t action = 0;
    for (int shift = 0; *at < history->size && shift < 32; shift += 7) {
        uint8_t byte = history->actions[(*at)++];
        action |= (int64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return action;
    }
    return -1;
}

static void place(Env *env, int candidate) {
    sim_answer(env->sim, candidate);
    open_decision(env);
}

static bool play_task(Env *env, int candidate) {
    place(env, candidate);
    return remember(&env->history, candidate);
}

static bool play_round(Env *env) {
    Round *round = &env->round;
    for (int i = 0; i < round->count; i++)
        if (!remember(&env->history, round->plan[round->lanes[i]]))
            return false;
    for (int candidate; env->decision && (candidate = round_answer(round, env->decision)) >= 0;)
        place(env, candidate);
    round_open(round, env->decision);
    return true;
}

Status env_step(Env *env, const int64_t *actions, Error *error) {
    TRY(env_check(env, actions, error));
    return env_take_step(env, actions, error);
}

Status env_take_step(Env *env, const int64_t *actions, Error *error) {
    env->stage = ENV_UNSTARTED; /* unless all goes well */
    rewards_open(&env->rewards);
    if (!(env->plan->rules.by_device ? play_round(env) : play_task(env, (int)*actions)))
        return error_memory(error);
    Metrics metrics;
    if (!env->decision)
        TRY(sim_finish(env->sim, &metrics, error));
    TRY(rewards_settle(&env->rewards, env->sim, env->decision ? NULL : &metrics, error));
    bool at_limit = ++env->history.steps == env->plan->max_steps;
    env->stage = !env->decision ? ENV_TERMINATED : at_limit ? ENV_TRUNCATED : ENV_RUNNING;
    return STATUS_OK;
}

Status env_replay(Env *env, const EnvHistory *history, Error *error) {
    int64_t *actions = calloc((size_t)env->plan->model->lane_count, sizeof *actions);
    if (!actions)
        return error_memory(error);
    Status status = env_reset(env, history->seed, history->index, error);
    for (size_t at = 0; status == STATUS_OK && env->history.steps < history->steps;) {
        if (!env->plan->rules.by_device)
            *actions = recall(history, &at);
        for (int i = 0; i < env->round.count; i++)
            actions[env->round.lanes[i]] = recall(history, &at);
        status = env_step(env, actions, error);
    }
    free(actions);
    return status;
}
