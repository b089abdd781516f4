/* The policies of a study: from the names that users give to policies that are ready to run. */
#pragma once

#include "learn/agent.h"

enum { MAX_ENTRANTS = 1000, MAX_TRAIN_SEEDS = 1000 };

/* A policy as it is asked for. */
typedef struct {
    /* A rule, an agent to train now, or a policy file; with `policies`, only a label. */
    const char *name;
    /* [policy_count] the caller's own. Several stand as the training seeds of one policy. */
    const Policy *const *policies;
    int policy_count;
    bool serial; /* its runs are made one at a time, on the caller's thread */
    /* [policy_count] or NULL: the file of each that has one, which says what it was trained on. */
    const PolicyFile *const *files;
    const char *label; /* shown in place of `name`; or NULL */
} Entrant;

/* An entrant made ready. */
typedef struct {
    const char *name;        /* as shown */
    const Agent *agent;      /* if it is trained now */
    int64_t records_seen;    /* of the trace, by the training that made its file */
    bool owned, serial;      /* `owned` policies are freed with it */
    int count;               /* trainings */
    const Policy **policies; /* [count] NULL until trained */
    double *train_seconds;   /* [count] on the wall clock, if it is trained now */
    Curve curve;             /* of the first training */
} Contender;

typedef struct {
    int count;
    Contender *contenders; /* [count] */
    int baseline;          /* index, or -1 */
    Arena arena;
} Lineup;

const Agent *default_agent(void);

/* Whether the name is that of a rule, an agent or a shipped policy. */
bool is_built_in(const char *name);

/* The entrants that a scenario lists under `policies`, or a default few. */
Status scenario_entrants(const Scenario *scenario, Arena *arena, Entrant **entrants, int *count,
                         Error *error);

/* Finds each entrant, reads policy files, and refuses any that cannot serve the scenario. With no
 * entrants, takes the scenario's. A `baseline` that is not among them is added; it may be NULL.
 * Free the lineup even if this fails. */
Status lineup_create(Lineup *lineup, const Scenario *scenario, const Entrant *entrants, int count,
                     const char *baseline, int train_seeds, const Control *control, Error *error);
void lineup_free(Lineup *lineup);

bool lineup_needs_training(const Lineup *lineup);

/* Refuses what the agent would refuse only once its training began. */
Status check_trainable(const Agent *agent, const Training *training, Error *error);

/* Trains every agent of the lineup, with `training->seed` and the seeds that follow it. */
Status lineup_train(Lineup *lineup, const Training *training, Error *error);
