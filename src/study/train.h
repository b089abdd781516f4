/* Training one policy, saving it, and seeing how it does against the rules on unseen tasks. */
#pragma once

#include "study/compare.h"

typedef struct {
    const char *name; /* the path that it was saved to */
    const Agent *agent;
    PolicyFile *file;
    Curve curve;
    double seconds; /* on the wall clock */
    int comparison_count;
    Comparison **comparisons; /* [comparison_count] one for each scenario that was scored */
} Trained;

/* The checkpoint that goes with a policy file, for the caller to free. NULL if memory runs out. */
char *checkpoint_path(const char *policy_path);

/* Warns if there is nothing to resume. Without `resume`, sets a stopped training's checkpoint
 * aside, in case that was an oversight. */
void guard_checkpoint(const char *policy_path, bool resume, const Control *control);

/* Finds what is wrong with the settings, the split of a trace or the policy to start from, without
 * touching a file. */
Status train_check(const Agent *agent, const Training *training, Error *error);

/* Trains and writes the policy to `path`. Until then PATH.checkpoint is kept up to date;
 * `training->checkpoint` is not read. Free `trained` even if this fails. */
Status train_and_save(const Agent *agent, const Training *training, const char *path,
                      Trained *trained, Error *error);

/* Compares the saved policy, on each scenario, with the entrants of `options`; with none, with the
 * scenario's rules. With a NULL `trained`, only checks that this could be done. A trace with no
 * holdout has no unseen tasks, and is left out. */
Status score_trained(Trained *trained, const Training *training, const CompareOptions *options,
                     Error *error);

json_t *trained_json(const Trained *trained, bool timing); /* NULL if memory runs out */
void trained_free(Trained *trained);
