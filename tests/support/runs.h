/* Whole runs for tests. Each fails the test on an error. */
#pragma once

#include "policy/policy.h"
#include "support/check.h"
#include "support/scenario.h"

typedef struct {
    Metrics metrics;
    Outcome *of; /* [count] by task id; lives until the next run */
    size_t count;
} Run;

Run run_policy(const Model *model, const Policy *policy, uint64_t seed);

/* Frees the scenario. */
Run run_rule(Scenario *scenario, const char *rule, uint64_t seed);

/* A scenario whose workload is the CSV text `trace`; `yaml` has no workload of its own. */
Scenario *scenario_with_trace(const char *yaml, const char *trace);

/* Replays `trace` on the scenario `yaml` under a rule. */
Run run_trace(const char *yaml, const char *trace, const char *rule);

#define assert_finishes(run, ...)                                                                  \
    do {                                                                                           \
        const double expected_[] = {__VA_ARGS__};                                                  \
        assert_int_equal((run).count, COUNT_OF(expected_));                                        \
        for (int i_ = 0; i_ < COUNT_OF(expected_); i_++)                                           \
            assert_near((run).of[i_].finish, expected_[i_], 1e-9);                                 \
    } while (0)

#define METRIC(run, NAME) (run).metrics.value[METRIC_##NAME]
