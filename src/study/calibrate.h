/* A scenario's replay of its trace's own placements, beside what the trace observed. */
#pragma once

#include "input/scenario.h"

/* The scenario was loaded with `replay` and `observations`. The result has:
 *   tasks, dropped
 *   metrics: {NAME: {observed, simulated, change}}
 *   task_error: the sum of each task's error in response, over the sum observed
 *   busy_work_ratio: the work of tasks that found their node busy over that of those that did not
 *   nodes: [{node, tasks, observed, simulated, change}], of mean response */
Status calibrate(const Scenario *scenario, const Control *control, json_t **result, Error *error);
