#include "serve/setup.h"

#include <stdlib.h>

static const double LEAST_EXPIRY = 60, EXPIRY_IN_RUN_TIMES = 300;

static Status load_policy(Setup *setup, const SetupRequest *request, const Control *control,
                          Error *error) {
    const Scenario *scenario = setup->scenario;
    const char *name = setup->config.policy;
    const Policy *rule = rule_find(name);
    if (rule && (rule->kind == POLICY_LATE_BINDING || rule == rule_find("recorded")))
        return error_at(error, request->path, 0,
                        "the policy '%s' %s, so it cannot serve; try earliest-finish or ranker",
                        name, rule->kind == POLICY_RULE ? "repeats a trace" : "holds tasks back");
    TRY(agents_check(scenario, error));
    TRY(lineup_create(&setup->lineup, scenario, &(Entrant){.name = name}, 1, NULL, 1, control,
                      error));
    Training training = {.scenarios = &scenario,
                         .scenario_count = 1,
                         .seed = request->seed,
                         .time_limit = request->time_limit,
                         .control = control};
    if (lineup_needs_training(&setup->lineup))
        TRY(lineup_train(&setup->lineup, &training, error));
    setup->policy = setup->lineup.contenders[0].policies[0];
    return STATUS_OK;
}

static Status fill(Setup *setup, const SetupRequest *request, const Control *control,
                   Error *error) {
    ServeConfig *config = &setup->config;
    TRY(serve_config_read(request->path, &setup->arena, config, error));
    ScenarioRequest scenario = request->scenario;
    scenario.name = config->scenario;
    TRY(scenario_load(&scenario, control, &setup->scenario, error));
    if (config->expire == 0)
        config->expire =
            greater(LEAST_EXPIRY, EXPIRY_IN_RUN_TIMES * setup->scenario->model.mean_run_time);
    setup->seed = request->seed;
    return load_policy(setup, request, control, error);
}

Status setup_load(const SetupRequest *request, const Control *control, Setup **setup,
                  Error *error) {
    *setup = calloc(1, sizeof **setup);
    if (!*setup)
        return error_memory(error);
    Status status = fill(*setup, request, control, error);
    if (status != STATUS_OK) {
        setup_free(*setup);
        *setup = NULL;
    }
    return status;
}

void setup_free(Setup *setup) {
    if (!setup)
        return;
    lineup_free(&setup->lineup);
    scenario_free(setup->scenario);
    arena_free(&setup->arena);
    free(setup);
}
