/* What every agent's checkpoints share. A checkpoint is a policy file that works as one, to which
 * the agent has added whatever it needs to go on as if it had never stopped. */
#pragma once

#include "learn/agent.h"

/* Gives the checkpoint to go on from, or NULL if the training is not resuming or has none yet.
 * Refuses one that another agent, seed or scenario wrote; the scenario holds the settings. */
Status checkpoint_read(const Training *training, const char *agent, PolicyFile **file,
                       Error *error);

/* Marks `file` as this training's, and writes it to `training->checkpoint`. */
Status checkpoint_write(const Training *training, PolicyFile *file, Error *error);

/* Gives the policy named by `training->from`, or NULL if there is none. Refuses another agent's. */
Status starting_policy_read(const Training *training, const char *agent, PolicyFile **file,
                            Error *error);

/* The rows so far, so that a resumed training has its whole curve. Neither takes a NULL curve, and
 * `get` needs the columns set. */
Status checkpoint_put_curve(PolicyFile *file, const Curve *curve, Error *error);
Status checkpoint_get_curve(const PolicyFile *file, Curve *curve, Error *error);
