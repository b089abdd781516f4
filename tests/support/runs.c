#include "support/runs.h"

static Outcome *outcomes;
static size_t capacity;

static void keep(void *context, const Outcome *outcome) {
    Run *run = context;
    assert_true(RESERVE(outcomes, capacity, outcome->task.id + 1));
    outcomes[outcome->task.id] = *outcome;
    run->count++;
}

Run run_policy(const Model *model, const Policy *policy, uint64_t seed) {
    Error error;
    Run run = {0};
    RunOptions options = {.episode.seed = seed, .on_end = keep, .context = &run};
    assert_non_null(policy);
    assert_ok(policy_simulate(policy, model, &options, &run.metrics, NULL, &error));
    run.of = outcomes;
    return run;
}

Run run_rule(Scenario *scenario, const char *rule, uint64_t seed) {
    Run run = run_policy(&scenario->model, rule_find(rule), seed);
    scenario_free(scenario);
    return run;
}

Scenario *scenario_with_trace(const char *yaml, const char *trace) {
    return scenario_from_text(
        text_of("%s\nworkload: {trace: '%s'}\n", yaml, scratch_file("tasks.csv", trace)));
}

Run run_trace(const char *yaml, const char *trace, const char *rule) {
    return run_rule(scenario_with_trace(yaml, trace), rule, 1);
}
