#include <math.h>

#include "study/compare.h"
#include "support/check.h"
#include "support/scenario.h"

/* M/M/1 at load 0.5 with a mean run time of 1 s: the mean response is 2 s. */
static const char MM1[] = "nodes: {n: {speed: 1}}\n"
                          "workload: {tasks: 2000, load: 0.5, arrivals: {process: poisson},\n"
                          "           work: {distribution: exponential, mean: 1}}\n"
                          "policies: [random]\n";

static Comparison *compared(const Scenario *scenario, CompareOptions options) {
    Error error;
    Comparison *comparison = NULL;
    assert_ok(compare(scenario, &options, &(Control){.threads = 1}, &comparison, &error));
    return comparison;
}

static CompareOptions naming(const Entrant *entrants, int count) {
    CompareOptions options = COMPARE_DEFAULTS;
    options.entrants = entrants;
    options.entrant_count = count;
    return options;
}

/* Of 400 intervals, 380 should cover it; the limits are three deviations away. */
TEST(intervals_cover_the_true_mean_95_times_in_100) {
    Scenario *scenario = scenario_from_text(MM1);
    int covered = 0;
    for (int trial = 0; trial < 400; trial++) {
        CompareOptions options = COMPARE_DEFAULTS;
        options.seed = 1 + 10 * (uint64_t)trial;
        options.details = false;
        Comparison *comparison = compared(scenario, options);
        Estimate mean = comparison->results[0].metric[METRIC_MEAN_RESPONSE];
        covered += mean.low <= 2 && 2 <= mean.high;
        comparison_free(comparison);
    }
    print_message("%d of 400 intervals cover the true mean\n", covered);
    assert_between(covered, 367, 393);
    scenario_free(scenario);
}

TEST(block_intervals_of_a_trace_cover_the_true_mean) {
    enum { TASKS = 10000, TRIALS = 200 };
    static double arrival[TASKS], size[TASKS];
    Scenario *scenario = scenario_from_text(MM1);
    scenario->model.workload.trace = &(Trace){.count = TASKS, .arrival = arrival, .size = size};
    Random random = random_stream(5, STREAM_WORKLOAD, 0);
    double covered = 0, given = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (int i = 0; i < TASKS; i++) {
            arrival[i] = (i ? arrival[i - 1] : 0) + 2 * random_exponential(&random);
            size[i] = random_exponential(&random);
        }
        CompareOptions options = COMPARE_DEFAULTS;
        options.holdout = 1;
        options.details = false;
        Comparison *comparison = compared(scenario, options);
        Estimate mean = comparison->results[0].metric[METRIC_MEAN_RESPONSE];
        given += isfinite(mean.low) != 0;
        covered += mean.low <= 2 && 2 <= mean.high;
        comparison_free(comparison);
    }
    assert_between(given / TRIALS, 0.89, 1);
    assert_between(covered / given, 0.90, 0.99);
    scenario_free(scenario);
}

static Scenario *on_trace(const char *nodes, const char *csv) {
    return scenario_from_text(
        text_of("nodes: %s\nworkload: {trace: %s}", nodes, scratch_file("trace.csv", csv)));
}

/* Task i arrives at i with work 2, so its response is i + 2 from an empty start. */
TEST(the_held_out_part_runs_from_empty_and_its_growing_blocks_give_no_interval) {
    const char *csv = "arrival,work\n";
    for (int i = 0; i < 500; i++)
        csv = text_of("%s%d,2\n", csv, i);
    Scenario *scenario = on_trace("{n: {speed: 1}}", csv);
    Comparison *comparison = compared(scenario, naming(&(Entrant){.name = "random"}, 1));
    const Result *result = comparison->results;
    assert_int_equal(comparison->first_record, 300);
    assert_near(result->metric[METRIC_TASKS].mean, 200, 0);
    assert_near(result->objective.mean, 2 + 199 / 2.0, 1e-9);
    assert_true(isnan(result->objective.low));
    assert_near(comparison->load, 2, 0.02);
    comparison_free(comparison);
    scenario_free(scenario);
}

/* Least work left first: the 1 ends at 2, and the 10 at 11. Fifo ends them at 11 and 10. */
TEST(the_bound_on_one_node_is_the_optimal_schedule) {
    Scenario *scenario = on_trace("{n: {speed: 1}}", "arrival,work\n0,10\n1,1\n");
    Comparison *comparison = compared(scenario, naming(&(Entrant){.name = "random"}, 1));
    assert_near(comparison->results[0].objective.mean, 10, 1e-9);
    assert_near(comparison->bound, 6, 1e-9);
    comparison_free(comparison);
    scenario_free(scenario);
}

/* At load 0.8 the 600s, 500s and 400s are full and the 300s a third full: 6.67 busy cores. */
TEST(the_bound_of_a_long_run_fills_the_fastest_cores_first) {
    Scenario *scenario = scenario_named("poisson", "workload.tasks=100000", NULL);
    CompareOptions options = naming(&(Entrant){.name = "random-by-speed"}, 1);
    options.seeds = 3;
    Comparison *comparison = compared(scenario, options);
    assert_near(comparison->bound, (6 + 200 / 300.0) / (3200 / 150.0), 0.004);
    comparison_free(comparison);
    scenario_free(scenario);
}

TEST(no_policy_passes_the_bound_in_random_scenarios) {
    static const char *const DISCIPLINES[] = {"fifo", "sjf", "edf", "ps", "per-sender"};
    static const char *const OBJECTIVES[] = {"mean_response", "mean_response", "penalized_response",
                                             "p99_response",  "mean_slowdown", "work_rate"};
    const Entrant entrants[] = {{.name = "earliest-finish"}, {.name = "central-sjf"}};
    Random random = random_stream(6, STREAM_WORKLOAD, 0);
    for (int trial = 0; trial < 200; trial++) {
        const char *nodes =
            text_of("{count: %d, speed: [1, %d, 3], cores: [1, %d], discipline: %s}",
                    1 + random_below(&random, 20), 1 + random_below(&random, 30),
                    1 + random_below(&random, 4), DISCIPLINES[trial % COUNT_OF(DISCIPLINES)]);
        Scenario *scenario = scenario_from_text(text_of(
            "nodes: {n: %s}\nobjective: %s\n%s"
            "workload: {tasks: %d, load: %g, arrivals: {process: poisson}, data: 1 Mbit, %s\n"
            "           work: {distribution: lognormal, mean: 1, sigma: %g}}",
            nodes, OBJECTIVES[trial % COUNT_OF(OBJECTIVES)],
            random_below(&random, 3) ? "" : "network: {access: {rate: 9 Mbit/s, latency: 0.1}}\n",
            1 + random_below(&random, trial % 2 ? 20 : 1000), 0.05 + 1.5 * random_uniform(&random),
            random_below(&random, 4) ? "" : "deadline: 0.5,", 0.1 + random_uniform(&random)));
        CompareOptions options = naming(entrants, COUNT_OF(entrants));
        options.seeds = 1;
        Comparison *comparison = compared(scenario, options);
        for (int i = 0; i < comparison->count; i++) {
            double value = comparison->results[i].objective.mean;
            if (comparison->objective.higher_is_better)
                assert_between(comparison->bound, value * (1 - 1e-9), INFINITY);
            else
                assert_between(comparison->bound, 0, value * (1 + (trial % 6 == 3 ? 0.01 : 1e-9)));
        }
        comparison_free(comparison);
        scenario_free(scenario);
    }
}

/* Twenty tasks that never meet, of work 1 to 20: tenth d holds 2d - 1 and 2d. */
TEST(response_by_size_follows_the_tenths_of_the_tasks) {
    const char *csv = "arrival,work\n";
    for (int i = 0; i < 20; i++)
        csv = text_of("%s%d,%d\n", csv, 100 * i, 1 + 7 * i % 20);
    Scenario *scenario = on_trace("{n: {speed: 2}}", csv);
    Comparison *comparison = compared(scenario, naming(&(Entrant){.name = "random"}, 1));
    for (int d = 0; d < DECILES; d++) {
        assert_near(comparison->results[0].by_size.work[d], 2 * d + 1.5, 1e-9);
        assert_near(comparison->results[0].by_size.response[d], d + 0.75, 1e-9);
    }
    comparison_free(comparison);
    scenario_free(scenario);
}

TEST(several_policies_stand_as_the_trainings_of_one) {
    Scenario *scenario = scenario_named("poisson", "workload.tasks=3000", NULL);
    const Policy *both[] = {rule_find("earliest-finish"), rule_find("two-choices")};
    const Entrant entrants[] = {
        {.name = "earliest-finish"}, {.name = "two-choices"}, {"both", both, 2, .files = NULL}};
    Comparison *comparison = compared(scenario, naming(entrants, 3));
    const Result *results = comparison->results;
    assert_string_equal(results[1].name, "both");
    assert_near(results[1].objective.mean,
                (results[0].objective.mean + results[2].objective.mean) / 2, 1e-12);
    assert_true(results[1].objective.high > results[2].objective.high);
    comparison_free(comparison);
    scenario_free(scenario);
}

TEST(a_profile_accounts_for_every_second_of_response) {
    Scenario *scenario =
        scenario_named("pool", "workload.tasks=3000", "nodes.server.count=47", NULL);
    CompareOptions options = naming(&(Entrant){.name = "shortest-queue"}, 1);
    options.seeds = 1;
    options.profiles = true;
    Comparison *comparison = compared(scenario, options);
    const Profile *profile = comparison->results[0].profile;
    double seconds = 0;
    for (int row = 0; row < profile->row_count; row++)
        for (int bin = 0; bin < profile->bin_count; bin++)
            seconds += profile->task_seconds[row][bin];
    assert_near(seconds / 3000, comparison->results[0].objective.mean, 1e-9);
    assert_int_equal(profile_first_node(profile, profile->row_count), 47);
    comparison_free(comparison);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_the_true_mean_95_times_in_100),
        cmocka_unit_test(block_intervals_of_a_trace_cover_the_true_mean),
        cmocka_unit_test(the_held_out_part_runs_from_empty_and_its_growing_blocks_give_no_interval),
        cmocka_unit_test(the_bound_on_one_node_is_the_optimal_schedule),
        cmocka_unit_test(the_bound_of_a_long_run_fills_the_fastest_cores_first),
        cmocka_unit_test(no_policy_passes_the_bound_in_random_scenarios),
        cmocka_unit_test(response_by_size_follows_the_tenths_of_the_tasks),
        cmocka_unit_test(several_policies_stand_as_the_trainings_of_one),
        cmocka_unit_test(a_profile_accounts_for_every_second_of_response),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
