/* Keeps a saved policy from being scored on the part of a trace that it was trained on. */
#pragma once

#include "learn/agent.h"

/* How many of the first records of the scenario's trace the policy learned from or was validated
 * on. 0 for another trace, or none. */
Status records_seen(const PolicyFile *file, const Scenario *scenario, int64_t *seen, Error *error);

/* Refuses the policy called `name` if it has seen `first_scored` or a later record. */
Status check_unseen(const char *name, int64_t seen, int64_t first_scored, const Model *model,
                    Error *error);
