/* What the environments of one kind have in common: their tasks, features and rewards. */
#pragma once

#include "study/env/features.h"
#include "study/env/rewards.h"

typedef struct {
    const char *split;     /* "train", "validate", "score" or "all" */
    double holdout;        /* of a trace, as in a comparison */
    int64_t episode_tasks; /* 0 for as many as the split has */
    int64_t max_steps;     /* after which an episode is truncated; 0 for no limit */
    double reward_scale;
    const FeatureChoice *features; /* [feature_count] */
    int feature_count;
    bool by_device; /* a step is a round of all the devices, and not one task */
    unsigned needs; /* Need flags, beyond those of the features */
} EnvOptions;

typedef enum { SPLIT_TRAIN, SPLIT_VALIDATE, SPLIT_SCORE, SPLIT_ALL } Split;

typedef struct {
    const Model *model;
    EnvFeatures features;
    RewardRules rules;
    Split split;
    Episode episode; /* but for its seed; of a trace, the first window of the split */
    int64_t windows; /* of a trace: how many records a training episode may start at */
    double tasks;    /* expected in an episode */
    int64_t max_steps;
    unsigned needs;
} EnvPlan;

/* The scenario must outlive the plan. */
Status env_plan(EnvPlan *plan, const Scenario *scenario, const EnvOptions *options, Error *error);

/* The tasks of the `index`th episode from a seed. Those to train or validate on are never those
 * that any seed of a comparison scores. */
Episode env_plan_episode(const EnvPlan *plan, uint64_t seed, uint64_t index);
