/* What a trace, topology, scenario or policy file holds. */
#pragma once

#include "input/scenario.h"

/* Tells the kind of `request->name` from its name and content. The rest of the request applies to
 * a scenario; for a trace, its format and the overrides under `workload` do. */
Status inspect(const ScenarioRequest *request, const Control *control, json_t **facts,
               Error *error);

/* Of a policy that was trained on many scenarios, keeps only their names. */
void inspect_abridge(json_t *facts);
