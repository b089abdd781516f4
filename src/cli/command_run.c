#include <string.h>

#include "base/output_file.h"
#include "cli/command.h"
#include "report/comparison_table.h"
#include "study/task_log.h"

typedef struct {
    const char *policy, *tasks;
} Settings;

static const Option OPTIONS[] = {
    {"policy", "POLICY", "a rule, an agent to train now, or a policy file", OPTION_TEXT,
     .offset = offsetof(Settings, policy), .required = true},
    {"tasks", "FILE", "write every task and its outcome as CSV; - writes only that, to stdout",
     OPTION_TEXT, .offset = offsetof(Settings, tasks)},
};

/* `tasks` may be NULL. */
static Status run_logged(const Invocation *call, const Scenario *scenario, CompareOptions options,
                         FILE *tasks, Comparison **comparison, Error *error) {
    TaskLog log = {0};
    if (tasks) {
        task_log_begin(&log, &scenario->model, tasks);
        options.observer = task_log_add;
        options.observer_context = &log;
    }
    Status status = compare(scenario, &options, &call->control, comparison, error);
    task_log_free(&log);
    return status;
}

static Status run_on(const Invocation *call, const Settings *settings, const Scenario *scenario,
                     Error *error) {
    CompareOptions options = call->compare;
    options.entrants = &(Entrant){.name = settings->policy};
    options.entrant_count = 1;
    options.single_run = true;
    bool only_tasks = settings->tasks && strcmp(settings->tasks, "-") == 0;
    OutputFile file = {0};
    if (settings->tasks)
        TRY(compare_check(scenario, &options, &call->control, NULL, error));
    if (settings->tasks && !only_tasks) {
        TRY(check_output(call, scenario, settings->tasks, error));
        TRY(output_open(&file, settings->tasks, error));
    }
    Comparison *comparison = NULL;
    Status status =
        run_logged(call, scenario, options, only_tasks ? stdout : file.stream, &comparison, error);
    status = output_close(&file, status, error);
    clear_progress(call);
    if (status == STATUS_OK && !only_tasks)
        status =
            comparison_write(comparison, call->format, call->timing, call->styled, stdout, error);
    comparison_free(comparison);
    return status;
}

static Status run(const Invocation *call, const void *own, Error *error) {
    const Settings *settings = own;
    Invocation with_policy = *call;
    with_policy.policies = (TextList){1, (const char *[]){settings->policy}};
    ScenarioRequest request = scenario_request(&with_policy, call->operands.items[0]);
    Scenario *scenario = NULL;
    TRY(scenario_load(&request, &call->control, &scenario, error));
    Status status = run_on(&with_policy, settings, scenario, error);
    scenario_free(scenario);
    return status;
}

const Command command_run = {
    .name = "run",
    .summary = "make one run of one policy, and show every metric",
    .order = 20,
    .usage = "SCENARIO --policy POLICY",
    .description = "Makes one run, over the whole of a trace if there is one. The file that "
                   "--tasks writes is itself a trace, and --policy recorded replays it.",
    .example = "skedge run cloud --policy earliest-finish --tasks tasks.csv",
    .min_operands = 1,
    .max_operands = 1,
    .shared = TAKES_SCENARIO | TAKES_TIME_LIMIT | TAKES_SEED | TAKES_THREADS | TAKES_FORMAT |
              TAKES_TIMING,
    OWN_OPTIONS(OPTIONS, Settings),
    .run = run,
};
