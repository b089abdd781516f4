/* The settings of the Q-learning agents; docs/agents.md describes each. A step is a decision for
 * dqn, and a tick with decisions for the agents that live on devices. */
#pragma once

#include "learn/explore.h"
#include "nn/optimizer.h"
#include "policy/brain.h"

typedef struct {
    Design design;

    int64_t episodes, decisions; /* training ends at the first to be reached; 0 for no limit */
    int64_t episode_tasks;       /* the most in one episode; 0 to suit the cluster */
    int validations;

    int64_t warm_up;  /* steps before the first update */
    int update_every; /* steps between rounds of updates */
    int updates;      /* in a round, for each set of weights */
    int target_every; /* updates between copies to the target network */
    int replay, batch_size;
    OptimizerKind optimizer;
    double learning_rate;
    double final_rate_share; /* the rate falls evenly to this share of itself */
    double discount;
    double error_clip; /* of the Huber loss; 0 for squared error */
    bool double_q;

    Exploration exploration; /* at the start */
    double final_temperature, final_epsilon;
    double explore_for; /* the share of training over which they fall */
} QSettings;

QSettings q_settings_default(BrainKind kind);

/* Reads `agents.NAME`, which may be NULL, over the defaults in `settings`. */
Status q_settings_read(const Setting *map, QSettings *settings, Error *error);

/* The fields that a kind has; returns their number. */
int q_settings_fields(BrainKind kind, Field fields[MAX_KIND_FIELDS]);
