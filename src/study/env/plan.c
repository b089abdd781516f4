#include "study/env/plan.h"

#include <math.h>

#include "learn/agent.h"

static const char *const SPLITS[] = {[SPLIT_TRAIN] = "train",
                                     [SPLIT_VALIDATE] = "validate",
                                     [SPLIT_SCORE] = "score",
                                     [SPLIT_ALL] = "all"};

static Status choose_records(EnvPlan *plan, const EnvOptions *options, Error *error) {
    TraceSplit split = {0};
    if (plan->split != SPLIT_ALL &&
        trace_split(plan->model, options->holdout, &split, error) != STATUS_OK) {
        error_append(error, "; the split 'all' takes the whole of it");
        return STATUS_BAD_INPUT;
    }
    int64_t all = plan->model->workload.trace->count;
    const int64_t parts[][2] = {[SPLIT_TRAIN] = {0, split.learn_end},
                                [SPLIT_VALIDATE] = {split.learn_end, split.validate_end},
                                [SPLIT_SCORE] = {split.validate_end, all},
                                [SPLIT_ALL] = {0, all}};
    int64_t first = parts[plan->split][0], count = parts[plan->split][1] - first;
    if (count == 0)
        return error_input(error, "a holdout of %g leaves no task to score", options->holdout);
    bool cut = options->episode_tasks > 0 && options->episode_tasks < count;
    plan->episode = (Episode){.first = first, .count = cut ? options->episode_tasks : count};
    plan->windows = plan->split == SPLIT_TRAIN ? count - plan->episode.count + 1 : 1;
    plan->tasks = (double)plan->episode.count;
    return STATUS_OK;
}

static void choose_length(EnvPlan *plan, int64_t episode_tasks) {
    const double below_rounding = 1 - 1e-13;
    plan->tasks = greater((double)plan->model->workload.expected_tasks, 1);
    if (episode_tasks == 0)
        return;
    plan->episode.length = (double)episode_tasks / plan->tasks * below_rounding;
    plan->tasks = (double)episode_tasks;
}

Status env_plan(EnvPlan *plan, const Scenario *scenario, const EnvOptions *options, Error *error) {
    const Model *model = &scenario->model;
    int split = names_find(NAMES_OF(SPLITS), options->split);
    if (split < 0) {
        (void)error_input(error, "there is no split called '%s'", options->split);
        names_suggest(NAMES_OF(SPLITS), options->split, error);
        return STATUS_BAD_INPUT;
    }
    if (options->episode_tasks < 0 || options->max_steps < 0)
        return error_input(error, "an episode's tasks and steps must be positive numbers");
    if (!(options->reward_scale > 0 && options->reward_scale < INFINITY))
        return error_input(error, "reward_scale must be a positive number");
    *plan = (EnvPlan){
        .model = model,
        .rules = {.model = model, .scale = options->reward_scale, .by_device = options->by_device},
        .split = split,
        .max_steps = options->max_steps,
        .needs = NEED_TIMES | options->needs};
    TRY(env_features_choose(&plan->features, model, options->features, options->feature_count,
                            error));
    TRY(objective_read(scenario, &plan->rules.objective, error));
    if (model->workload.trace)
        TRY(choose_records(plan, options, error));
    else
        choose_length(plan, options->episode_tasks);
    Episode sample = plan->episode;
    sample.seed = training_seed(0, 0);
    return reward_rules_price_drops(&plan->rules, sample, plan->tasks, error);
}

Episode env_plan_episode(const EnvPlan *plan, uint64_t seed, uint64_t index) {
    Episode episode = plan->episode;
    episode.seed = plan->split == SPLIT_TRAIN      ? training_seed(seed, index)
                   : plan->split == SPLIT_VALIDATE ? validation_seed(seed, index)
                                                   : (seed + index) & MAX_SEED;
    if (plan->windows > 1) {
        Random random = random_stream(episode.seed, STREAM_LEARNER, 0);
        episode.first += (int64_t)(random_bits(&random) % (uint64_t)plan->windows);
    }
    return episode;
}
