/* What no policy could beat on a given run's tasks. docs/commands.md gives the argument. */
#pragma once

#include "sim/objective.h"
#include "sim/sim.h"

/* Whether there is a bound that is valid, cheap and near enough to say something. */
bool bound_exists(const Model *model, const Objective *objective);

/* The bound on the objective; it holds for runs that lose no task without a deadline. */
Status bound_of_run(const Model *model, const Objective *objective, const Episode *episode,
                    const Control *control, double *bound, Error *error);
