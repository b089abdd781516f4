#include "cli/command.h"
#include "report/facts.h"
#include "report/sweep_report.h"
#include "study/inspect.h"
#include "study/sweep_folder.h"

static Status run(const Invocation *call, const void *settings, Error *error) {
    (void)settings;
    ScenarioRequest request = scenario_request(call, call->operands.items[0]);
    if (names_find(scenario_builtins(), request.name) < 0 && folder_is_sweep(request.name))
        return sweep_write(request.name, call->format, call->styled, stdout, error);
    json_t *facts = NULL;
    TRY(inspect(&request, &call->control, &facts, error));
    if (call->format == FORMAT_TABLE)
        inspect_abridge(facts);
    clear_progress(call);
    return facts_write(facts, request.name, call->format, call->styled, stdout, error);
}

const Command command_inspect = {
    .name = "inspect",
    .summary = "show what a trace, topology, scenario, policy or sweep holds",
    .order = 60,
    .usage = "FILE",
    .description = "Reads a file as the other commands would, and shows its figures. For a "
                   "scenario, that includes every key as resolved. FILE may be a built-in "
                   "scenario, a sweep's folder, or - for a trace on standard input.",
    .example = "skedge inspect pool --set workload.load=0.9",
    .min_operands = 1,
    .max_operands = 1,
    .shared = TAKES_SCENARIO | TAKES_THREADS | TAKES_FORMAT,
    .run = run,
};
