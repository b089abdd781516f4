/* Simulated means against the formulas of queueing theory. */
#include <math.h>

#include "support/runs.h"

enum { SEEDS = 12 };

/* The 99.9% interval over seeds must hold `truth`, and be narrow enough to mean something. */
static void assert_mean(Metric metric, const char *node, const char *workload, double truth) {
    Scenario *scenario = scenario_from_text(
        text_of("nodes: {a: {speed: 1, %s}}\nworkload: {tasks: 100000, %s}", node, workload));
    double sum = 0, squares = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        Run run = run_policy(&scenario->model, rule_find("random"), seed);
        sum += run.metrics.value[metric];
        squares += pow(run.metrics.value[metric], 2);
        assert_false(run.metrics.unstable);
    }
    double mean = sum / SEEDS, margin = 4.437 * sqrt((squares / SEEDS - mean * mean) / (SEEDS - 1));
    assert_near(mean, truth, margin);
    assert_between(margin, 0, 0.05 * truth);
    scenario_free(scenario);
}

#define POISSON "load: 0.7, arrivals: {process: poisson}, work: "
#define EXPONENTIAL "{distribution: exponential, mean: 1}"

TEST(mm1_has_the_textbook_mean_and_tail) {
    assert_mean(METRIC_MEAN_RESPONSE, "", POISSON EXPONENTIAL, 1 / 0.3);
    assert_mean(METRIC_P95_RESPONSE, "", POISSON EXPONENTIAL, log(20) / 0.3);
    assert_mean(METRIC_UTILIZATION, "", POISSON EXPONENTIAL, 0.7);
}

TEST(mmc_follows_erlang_c) {
    double offered = 2.8, blocking = 1;
    for (int servers = 1; servers <= 4; servers++)
        blocking = offered * blocking / (servers + offered * blocking);
    double waits = blocking / (1 - 0.7 * (1 - blocking));
    assert_mean(METRIC_MEAN_RESPONSE, "cores: 4", POISSON EXPONENTIAL, 1 + waits / (4 - offered));
}

static double pollaczek_khinchine(double second_moment) {
    return 1 + 0.7 * second_moment / (2 * 0.3);
}

TEST(mg1_follows_pollaczek_khinchine) {
    assert_mean(METRIC_MEAN_RESPONSE, "", POISSON "1", pollaczek_khinchine(1));
    assert_mean(METRIC_MEAN_RESPONSE, "", POISSON "{distribution: uniform, min: 0, max: 2}",
                pollaczek_khinchine(4.0 / 3));
    assert_mean(METRIC_MEAN_RESPONSE, "", POISSON "{distribution: normal, mean: 1, sd: 0.2}",
                pollaczek_khinchine(1.04));
    assert_mean(METRIC_MEAN_RESPONSE, "", POISSON "{distribution: lognormal, mean: 1, sigma: 0.8}",
                pollaczek_khinchine(exp(0.64)));
    assert_mean(METRIC_MEAN_RESPONSE, "", POISSON "{distribution: pareto, mean: 1, alpha: 5}",
                pollaczek_khinchine(16.0 / 15));
}

TEST(mg1_ps_depends_only_on_the_mean_size) {
    assert_mean(METRIC_MEAN_RESPONSE, "discipline: ps", POISSON "1", 1 / 0.3);
    assert_mean(METRIC_MEAN_RESPONSE, "discipline: ps",
                POISSON "{distribution: lognormal, mean: 1, sigma: 1}", 1 / 0.3);
}

/* Slotted batches of a Poisson number of unit tasks wait as long as in M/D/1. */
TEST(batches_hold_a_poisson_number_of_tasks) {
    assert_mean(METRIC_MEAN_RESPONSE, "",
                "work: 1, arrivals: {process: batches, rate: 0.7, every: 1}",
                pollaczek_khinchine(1));
}

/* The mean wait of Geo/D/1 with service 2 is p / (1 - 2p). */
TEST(bernoulli_arrivals_match_the_discrete_queue) {
    assert_mean(METRIC_MEAN_RESPONSE, "",
                "work: 2, arrivals: {process: bernoulli, probability: 0.3, every: 1}",
                2 + 0.3 / 0.4);
}

TEST(bursty_arrivals_have_their_rate_and_dispersion) {
    enum { WINDOW = 500, WINDOWS = 1500 };
    Run run = run_rule(
        scenario_from_text(text_of("nodes: {a: {speed: 100}}\nworkload: {duration: %d, work: 1, "
                                   "arrivals: {process: bursty, "
                                   "rate: 1, burst_ratio: 6, burst_length: 1, calm_length: 4}}",
                                   WINDOW * WINDOWS)),
        "random", 1);
    double counts[WINDOWS] = {0}, variance = 0;
    for (size_t i = 0; i < run.count; i++)
        counts[(int)(run.of[i].task.arrival / WINDOW)]++;
    for (int i = 0; i < WINDOWS; i++)
        variance += pow(counts[i] - WINDOW, 2) / WINDOWS;
    assert_near((double)run.count / (WINDOW * WINDOWS), 1, 0.01);
    /* Rates 0.5 and 3, left at 0.25 and 1: 1 + 2 * 2.5^2 * 0.25 / 1.25^3. */
    assert_near(variance / WINDOW, 2.6, 0.3);
}

TEST(an_overloaded_run_is_marked_unstable) {
    assert_true(run_rule(scenario_named("poisson", "workload.tasks=50000", NULL), "random", 1)
                    .metrics.unstable);
    assert_false(
        run_rule(scenario_named("poisson", "workload.tasks=50000", NULL), "random-by-speed", 1)
            .metrics.unstable);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mm1_has_the_textbook_mean_and_tail),
        cmocka_unit_test(mmc_follows_erlang_c),
        cmocka_unit_test(mg1_follows_pollaczek_khinchine),
        cmocka_unit_test(mg1_ps_depends_only_on_the_mean_size),
        cmocka_unit_test(batches_hold_a_poisson_number_of_tasks),
        cmocka_unit_test(bernoulli_arrivals_match_the_discrete_queue),
        cmocka_unit_test(bursty_arrivals_have_their_rate_and_dispersion),
        cmocka_unit_test(an_overloaded_run_is_marked_unstable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
