#include "base/json_output.h"
#include "cli/command.h"
#include "report/calibration_table.h"
#include "study/calibrate.h"

static Status run(const Invocation *call, const void *settings, Error *error) {
    (void)settings;
    ScenarioRequest request = scenario_request(call, call->operands.items[0]);
    request.replay = request.observations = true;
    Scenario *scenario = NULL;
    TRY(scenario_load(&request, &call->control, &scenario, error));
    json_t *result = NULL;
    Status status = calibrate(scenario, &call->control, &result, error);
    scenario_free(scenario);
    TRY(status);
    clear_progress(call);
    return calibration_write(result, call->format, call->styled, stdout, error);
}

const Command command_calibrate = {
    .name = "calibrate",
    .summary = "replay a log's own placements, and show simulated beside observed response",
    .order = 75,
    .usage = "SCENARIO",
    .description = "Runs each task of the scenario's trace on the node that the trace names, and "
                   "compares its response with the one logged. The trace is one that init or "
                   "run --tasks wrote, or a log whose servers are the scenario's nodes.",
    .example = "skedge run pool --policy random-by-speed --tasks - | skedge calibrate pool "
               "--trace -",
    .min_operands = 1,
    .max_operands = 1,
    .shared = TAKES_SCENARIO | TAKES_THREADS | TAKES_FORMAT,
    .run = run,
};
