/* The unit of a reproduction's work: one rule scored, or one agent trained once and scored. Its
 * record is kept as a sweep keeps a cell:
 *
 *     {"results": [RUN, …], "training": RUN}
 *
 * A RUN holds figures by name, and under "series" lists of them by name. */
#pragma once

#include "learn/agent.h"
#include "study/sweep_folder.h"

/* What is measured beyond the metrics and the learning curve. */
typedef struct {
    bool timeline, decision_time;
} Probes;

typedef struct {
    const Scenario *scenario;
    const char *policy;
    const Agent *agent; /* NULL for a rule */
    Probes probes;
    uint64_t seed, train_seed;
    int seeds;
    CellKey key;
    const char *setting; /* the scenario's name and what the experiment changes in it */
    json_t *record;      /* NULL until it is run or read */
} Trial;

/* Fills the key from the fields before it, so that it changes with all that the record depends on,
 * the defaults of the trial's agent included, and not with another agent's settings. */
Status trial_make_key(Trial *trial, Error *error);

/* Where an agent's trial leaves its policy, within the folder. */
Path trial_policy_path(const Trial *trial);

/* Fills the record. A training that was interrupted goes on from its checkpoint. */
Status trial_carry_out(Trial *trial, const char *folder, const Control *control, Error *error);

Status trial_store(const Trial *trial, const char *folder, const FolderLock *lock, Error *error);
