#include "cli/command.h"
#include "report/comparison_page.h"
#include "report/comparison_table.h"

static Status compare_on(const Invocation *call, const Scenario *scenario, Error *error) {
    Comparison *comparison = NULL;
    TRY(check_report(call, scenario, error));
    TRY(compare(scenario, &call->compare, &call->control, &comparison, error));
    clear_progress(call);
    Status status =
        comparison_write(comparison, call->format, call->timing, call->styled, stdout, error);
    if (status == STATUS_OK && call->report)
        status = comparison_report(comparison, call->command_line, call->report, error);
    comparison_free(comparison);
    return status;
}

static Status run(const Invocation *call, const void *settings, Error *error) {
    (void)settings;
    ScenarioRequest request = scenario_request(call, call->operands.items[0]);
    Scenario *scenario = NULL;
    TRY(scenario_load(&request, &call->control, &scenario, error));
    Status status = compare_on(call, scenario, error);
    scenario_free(scenario);
    return status;
}

const Command command_compare = {
    .name = "compare",
    .summary = "score policies on the same tasks, and rank them",
    .order = 10,
    .usage = "SCENARIO",
    .description =
        "Trains the agents that are named, scores every policy on the same tasks, and ranks them "
        "with 95% intervals and the paired change against the best rule. SCENARIO is a YAML file "
        "or a built-in name. On a trace, agents learn from the first part, and all policies are "
        "scored on the rest.",
    .example = "skedge compare pool --policies shortest-queue,earliest-finish --seeds 3",
    .min_operands = 1,
    .max_operands = 1,
    .shared = TAKES_SCENARIO | TAKES_COMPARISON | TAKES_SEED | TAKES_THREADS | TAKES_FORMAT |
              TAKES_TIMING | TAKES_REPORT,
    .run = run,
};
