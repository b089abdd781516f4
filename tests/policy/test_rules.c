#include <math.h>

#include "support/runs.h"

static const char PAIR[] = "nodes: {slow: {speed: 1}, fast: {speed: 4}}";

static const char *nodes_of(Run run) {
    const char *nodes = "";
    for (size_t i = 0; i < run.count; i++)
        nodes = text_of("%s%d", nodes, run.of[i].task.node);
    return nodes;
}

TEST(each_rule_picks_what_it_is_named_for) {
    const char *trace = "arrival,work\n0,8\n0,1.9\n0,8\n";
    assert_string_equal(nodes_of(run_trace(PAIR, trace, "round-robin")), "010");
    assert_string_equal(nodes_of(run_trace(PAIR, trace, "weighted-shortest-queue")), "111");
    assert_string_equal(nodes_of(run_trace(PAIR, trace, "earliest-finish")), "101");
    Run run = run_trace("nodes: {a: {count: 2, speed: 1}}",
                        "arrival,work\n0,9\n0,1\n0,1\n0,1\n0,1\n", "least-wait");
    assert_finishes(run, 9, 1, 2, 3, 4);
    run = run_trace("nodes: {a: {count: 2, speed: 1}}", "arrival,work\n0,9\n0,1\n2,1\n4,1\n",
                    "shortest-queue");
    assert_finishes(run, 9, 1, 3, 5);
}

TEST(central_rules_hold_tasks_for_the_fastest_free_core) {
    const char *trace = "arrival,work\n0,8\n0.5,9\n1,16\n1.5,4\n";
    Run run = run_trace(PAIR, trace, "central-fifo");
    assert_finishes(run, 2, 9.5, 6, 7);
    run = run_trace(PAIR, trace, "central-sjf");
    assert_finishes(run, 2, 9.5, 7, 3);
}

static double share_on_fastest(const char *rule, int count) {
    Run run = run_rule(scenario_named("poisson", "workload.tasks=40000", "workload.load=0.0001",
                                      text_of("nodes.server.count=%d", count), NULL),
                       rule, 1);
    double share = 0;
    for (size_t i = 0; i < run.count; i++)
        share += (run.of[i].task.node % 5 == 4 && run.of[i].task.node < count / 2) / 40000.0;
    return 2 * share;
}

TEST(draws_and_ties_are_fair_on_small_and_large_clusters) {
    for (int count = 10; count <= 1000; count *= 100) {
        assert_near(share_on_fastest("random", count), 0.2, 0.015);
        assert_near(share_on_fastest("random-idle", count), 0.2, 0.015);
        assert_near(share_on_fastest("shortest-queue", count), 0.2, 0.015);
        assert_near(share_on_fastest("least-wait", count), 0.2, 0.015);
        assert_near(share_on_fastest("random-by-speed", count), 0.3, 0.015);
        assert_near(share_on_fastest("two-choices", count), 0.3, 0.015);
        assert_near(share_on_fastest("earliest-finish", count), 1, 0.02);
    }
}

/* Mitzenmacher's limit for many equal servers is the sum over i of load^(2^i - 2). */
TEST(two_choices_reaches_its_known_limit) {
    double limit = 0;
    for (int i = 1; i < 10; i++)
        limit += pow(0.8, pow(2, i) - 2);
    Run run = run_rule(scenario_named("poisson", "nodes.server={count: 500, speed: 150}",
                                      "workload.tasks=400000", NULL),
                       "two-choices", 1);
    assert_near(METRIC(run, MEAN_RESPONSE), limit, 0.02 * limit);
}

static double cloud_work_rate(const char *rule, const char *observe) {
    double sum = 0;
    for (int seed = 1; seed <= 5; seed++)
        sum += METRIC(run_rule(scenario_named("cloud", observe, NULL), rule, seed), WORK_RATE);
    return sum / 5;
}

TEST(the_cloud_papers_baselines_are_reproduced) {
    assert_near(cloud_work_rate("random", NULL), 139.9, 0.015 * 139.9);
    assert_near(cloud_work_rate("round-robin", NULL), 146.9, 0.015 * 146.9);
    assert_near(cloud_work_rate("random-idle", "observe={refresh: 1 s, own_dispatches: false}"),
                145.1, 0.02 * 145.1);
    assert_near(cloud_work_rate("earliest-finish", NULL), 187.1, 0.01 * 187.1);
}

static int answer;

static int choose_fixed(__attribute__((unused)) PolicyRun *run, const Decision *decision) {
    return answer == ANSWER_HOLD_REST && !decision->may_hold ? 0 : answer;
}

TEST(a_wrong_answer_fails_the_run_and_holding_cannot_hang_it) {
    Scenario *scenario = scenario_named("poisson", "workload.tasks=100", "observe.delay=1", NULL);
    const Policy fixed = {"fixed", .kind = POLICY_LATE_BINDING, .needs = NEED_HELD,
                          .choose = choose_fixed};
    Error error;
    Metrics metrics;
    answer = 10;
    assert_refused(
        policy_simulate(&fixed, &scenario->model, &(RunOptions){0}, &metrics, NULL, &error),
        "candidate 10");
    answer = ANSWER_HOLD;
    assert_refused(
        policy_simulate(&fixed, &scenario->model, &(RunOptions){0}, &metrics, NULL, &error),
        "nothing left to wait for");
    answer = ANSWER_HOLD_REST;
    assert_near(METRIC(run_policy(&scenario->model, &fixed, 1), COMPLETED), 100, 0);
    assert_refused(policy_simulate(rule_find("local"), &scenario->model, &(RunOptions){0}, &metrics,
                                   NULL, &error),
                   "needs devices");
    assert_refused(policy_simulate(rule_find("recorded"), &scenario->model, &(RunOptions){0},
                                   &metrics, NULL, &error),
                   "node column");
    scenario_free(scenario);
}

TEST(central_sjf_serves_equal_tasks_oldest_first) {
    Run run = run_trace("nodes: {a: {speed: 1}}", "arrival,work\n0,1\n0,1\n0,1\n0,1\n0,1\n",
                        "central-sjf");
    assert_finishes(run, 1, 2, 3, 4, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_picks_what_it_is_named_for),
        cmocka_unit_test(central_rules_hold_tasks_for_the_fastest_free_core),
        cmocka_unit_test(draws_and_ties_are_fair_on_small_and_large_clusters),
        cmocka_unit_test(two_choices_reaches_its_known_limit),
        cmocka_unit_test(the_cloud_papers_baselines_are_reproduced),
        cmocka_unit_test(a_wrong_answer_fails_the_run_and_holding_cannot_hang_it),
        cmocka_unit_test(central_sjf_serves_equal_tasks_oldest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
