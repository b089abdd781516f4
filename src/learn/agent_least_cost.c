/* Greedy for the objective. It has nothing to tune: its training only prices the objective. */
#include "learn/evolution.h"
#include "policy/tuned_rules.h"

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static bool start(const Evolution *evolution, int index, float *parameters) {
    (void)evolution;
    (void)parameters;
    return index == 0;
}

static const Species SPECIES = {
    &LEAST_COST, .defaults = {.generations = 1, .noise = 1, .learning_rate = 1}, .start = start};

EVOLVED_AGENT(least_cost, SPECIES, "least-cost", POLICY_RULE,
              "least predicted share of the objective");
