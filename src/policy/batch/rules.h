/* The rules that place the tasks of one instant together. Each needs NEED_TIMES. */
#pragma once

#include "policy/policy.h"

int choose_min_min(PolicyRun *run, const Decision *decision);
int choose_pso(PolicyRun *run, const Decision *decision);
int choose_ga(PolicyRun *run, const Decision *decision);
int choose_aco(PolicyRun *run, const Decision *decision);

/* What they fall back on for a task that no plan covers. */
int choose_earliest_finish(PolicyRun *run, const Decision *decision);
