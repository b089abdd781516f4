/* A policy written in C, compared with built-in ones on the same tasks.
 *
 *     cc own_policy.c $(pkg-config --cflags --libs skedge) -o own_policy && ./own_policy
 */
#include <stdio.h>

#include <skedge.h>

/* Earliest finish, plus the square of the run time: long tasks then wait for a fast node. */
static int avoid_long_runs(void *context, void *state, const skedge_decision *decision) {
    (void)state;
    const double *weight = context;
    skedge_forecasts forecasts = skedge_decision_forecasts(decision);
    int best = -1;
    double least = 0;
    for (int i = 0; i < decision->count; i++) {
        double cost = forecasts.finish[i] + *weight * forecasts.run[i] * forecasts.run[i];
        if (skedge_decision_candidate(decision, i).allowed && (best < 0 || cost < least)) {
            best = i;
            least = cost;
        }
    }
    return best;
}

int main(void) {
    double weight = 1;
    const char *overrides[] = {"workload.tasks=50000"};
    skedge_scenario_options changes = {.overrides = overrides, .override_count = 1};
    skedge_callbacks callbacks = {.choose = avoid_long_runs, .context = &weight};

    skedge_error error;
    skedge_scenario *scenario = NULL;
    skedge_policy *mine = NULL;
    skedge_comparison *comparison = NULL;
    char *table = NULL;
    skedge_entrant entrants[] = {
        {.name = "shortest-queue"},
        {.name = "earliest-finish"},
        {.name = "avoid-long-runs", .policies = &mine, .policy_count = 1},
    };
    skedge_compare_options options = {
        .policies = entrants, .policy_count = 3, .baseline = "earliest-finish"};

    bool failed = skedge_scenario_load("pool", &changes, NULL, &scenario, &error) ||
                  skedge_policy_new(&callbacks, &mine, &error) ||
                  skedge_compare(scenario, &options, NULL, &comparison, &error) ||
                  skedge_comparison_text(comparison, "table", &table, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        fputs(table, stdout);

    skedge_text_free(table);
    skedge_comparison_free(comparison);
    skedge_policy_free(mine);
    skedge_scenario_free(scenario);
    return failed;
}
