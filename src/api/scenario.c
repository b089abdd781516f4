#include <stdlib.h>

#include "api/handles.h"

ScenarioRequest request_of(const char *name, const skedge_scenario_options *options) {
    if (!options)
        return (ScenarioRequest){.name = name};
    return (ScenarioRequest){.name = name,
                             .text = options->text,
                             .overrides = options->overrides,
                             .override_count = options->override_count,
                             .traces = options->traces,
                             .trace_count = options->trace_count,
                             .trace_format = options->trace_format,
                             .replay = options->replay};
}

skedge_status skedge_scenario_load(const char *name, const skedge_scenario_options *options,
                                   const skedge_control *control, skedge_scenario **scenario,
                                   skedge_error *error) {
    Error cause;
    ScenarioRequest request = request_of(name, options);
    skedge_scenario *made = calloc(1, sizeof *made);
    Status status = made ? scenario_load(&request, control_of(control), &made->scenario, &cause)
                         : error_memory(&cause);
    *scenario = status == STATUS_OK ? made : NULL;
    if (status != STATUS_OK)
        free(made);
    return hand_over(status, &cause, error);
}

void skedge_scenario_free(skedge_scenario *scenario) {
    if (scenario)
        scenario_free(scenario->scenario);
    free(scenario);
}
