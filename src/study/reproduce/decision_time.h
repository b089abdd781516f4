/* The CPU time of a policy's decisions, apart from the simulation around them. */
#pragma once

#include "study/score.h"

/* Makes the run, and then the same run again from a tape of its answers. `seconds` is what the
 * first took more, per decision; a clock read around each would cost as much as a rule does. */
Status score_with_decision_time(const ScoredRun *run, double *seconds, Error *error);
