/* Scenarios for tests. Each fails the test on an error; free the result with scenario_free. */
#pragma once

#include "input/scenario.h"

Scenario *scenario_from_text(const char *yaml);

/* A built-in scenario or a path, followed by overrides such as "workload.tasks=100", then NULL. */
__attribute__((sentinel)) Scenario *scenario_named(const char *name, ...);

/* For scenarios that may be refused. The overrides end with NULL; `scenario` may be NULL. */
__attribute__((sentinel)) Status scenario_try(Scenario **scenario, Error *error, const char *yaml,
                                              ...);

/* Every warning of the last load, a line each. */
const char *scenario_warnings(void);
