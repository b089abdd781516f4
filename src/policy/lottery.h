/* Draws candidates in proportion to their capacity, in constant time (Walker's alias method). */
#pragma once

#include "policy/policy.h"

/* A Policy.begin that makes the lottery the run's state. */
Status lottery_begin(PolicyRun *run, const Model *model, Error *error);

/* An allowed candidate. */
int lottery_draw(PolicyRun *run, const Decision *decision);
