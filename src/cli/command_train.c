#include <limits.h>
#include <stdlib.h>

#include "base/output_file.h"
#include "cli/command.h"
#include "report/comparison_page.h"
#include "report/training_table.h"
#include "study/results.h"

typedef struct {
    const char *output, *agent, *from, *curve;
    bool resume, no_score;
} Settings;

static const Option OPTIONS[] = {
    {"output", "FILE", "where to save the policy, as safetensors", OPTION_TEXT,
     .offset = offsetof(Settings, output), .letter = 'o', .required = true},
    {"agent", "AGENT", "the agent to train, or the rule to tune (default ranker)", OPTION_TEXT,
     .offset = offsetof(Settings, agent), .choices = agent_names},
    {"resume", NULL, "go on from FILE.checkpoint, which a stopped training leaves", OPTION_FLAG,
     .offset = offsetof(Settings, resume)},
    {"from", "FILE", "start from a saved policy", OPTION_TEXT, .offset = offsetof(Settings, from)},
    {"curve", "FILE", "write the learning curve as CSV", OPTION_TEXT,
     .offset = offsetof(Settings, curve)},
    {"no-score", NULL, "do not compare the policy with the rules afterwards", OPTION_FLAG,
     .offset = offsetof(Settings, no_score)},
};

static Status check_files(const Invocation *call, const Settings *settings,
                          const Training *training, const char *checkpoint, Error *error) {
    const char *outputs[] = {settings->output, checkpoint, settings->curve, call->report};
    for (int i = 0; i < COUNT_OF(outputs); i++) {
        for (int earlier = 0; earlier < i; earlier++)
            if (same_file(outputs[i], outputs[earlier]))
                return error_input(
                    error,
                    "--output, its checkpoint, --curve and --report each need their own file");
        /* A policy may be trained on in place. */
        if (i > 0 && same_file(outputs[i], settings->from))
            return error_input(
                error, "an output would replace %s, which --from reads; choose another name",
                settings->from);
    }
    for (int i = 0; i < training->scenario_count; i++) {
        TRY(check_output(call, training->scenarios[i], settings->output, error));
        TRY(check_not_read(call, training->scenarios[i], checkpoint, error));
        TRY(check_output(call, training->scenarios[i], settings->curve, error));
        TRY(check_report(call, training->scenarios[i], error));
    }
    return STATUS_OK;
}

static Status check_request(const Invocation *call, const Settings *settings, const Agent *agent,
                            const Training *training, Error *error) {
    TRY(train_check(agent, training, error));
    char *checkpoint = checkpoint_path(settings->output);
    Status status =
        checkpoint ? check_files(call, settings, training, checkpoint, error) : error_memory(error);
    free(checkpoint);
    TRY(status);
    return settings->no_score ? STATUS_OK : score_trained(NULL, training, &call->compare, error);
}

static Status save_curve(const Curve *curve, const char *path, Error *error) {
    OutputFile file;
    TRY(output_open(&file, path, error));
    curve_csv(curve, file.stream);
    return output_close(&file, STATUS_OK, error);
}

static Status train(const Invocation *call, const Settings *settings, const Training *training,
                    Trained *trained, Error *error) {
    const Agent *agent = settings->agent ? agent_find(settings->agent) : default_agent();
    TRY(check_request(call, settings, agent, training, error));
    guard_checkpoint(settings->output, settings->resume, &call->control);
    TRY(train_and_save(agent, training, settings->output, trained, error));
    if (settings->curve)
        TRY(save_curve(&trained->curve, settings->curve, error));
    if (!settings->no_score &&
        score_trained(trained, training, &call->compare, error) != STATUS_OK) {
        error_append(error, "; the policy is saved as %s, but was not scored", settings->output);
        return error->status;
    }
    clear_progress(call);
    TRY(trained_write(trained, call->format, call->timing, call->styled, stdout, error));
    return call->report ? training_report(trained, call->command_line, call->report, error)
                        : STATUS_OK;
}

static Status run(const Invocation *call, const void *own, Error *error) {
    const Settings *settings = own;
    int count = call->operands.count;
    Scenario **scenarios = ARENA_NEW(call->arena, Scenario *, count);
    if (!scenarios)
        return error_memory(error);
    Status status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < count; i++) {
        ScenarioRequest request = scenario_request(call, call->operands.items[i]);
        status = scenario_load(&request, &call->control, &scenarios[i], error);
    }
    Training training = {.scenarios = (const Scenario *const *)scenarios,
                         .scenario_count = count,
                         .holdout = call->compare.holdout,
                         .seed = call->compare.seed,
                         .time_limit = call->compare.time_limit,
                         .resume = settings->resume,
                         .from = settings->from,
                         .control = &call->control};
    Trained trained = {0};
    if (status == STATUS_OK)
        status = train(call, settings, &training, &trained, error);
    trained_free(&trained);
    for (int i = 0; i < count; i++)
        scenario_free(scenarios[i]);
    return status;
}

const Command command_train = {
    .name = "train",
    .summary = "train a policy, and save it",
    .order = 30,
    .usage = "SCENARIO... -o FILE",
    .description = "Trains an agent on one scenario or a mix of several, and saves the policy. It "
                   "then scores the policy on tasks that it has not seen, against the scenario's "
                   "rules or --policies. After Ctrl-C or a kill, the same command with --resume "
                   "goes on from the last checkpoint.",
    .example = "skedge train cloud --agent dqn -o cloud.safetensors --curve curve.csv",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .shared = TAKES_SCENARIO | (TAKES_COMPARISON & ~TAKES_TRAIN_SEEDS) | TAKES_SEED |
              TAKES_THREADS | TAKES_FORMAT | TAKES_TIMING | TAKES_REPORT,
    OWN_OPTIONS(OPTIONS, Settings),
    .run = run,
};
