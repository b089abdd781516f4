#include <math.h>

#include "model/route.h"
#include "sim/objective.h"
#include "support/runs.h"

static Scenario *with_backbone(int count, const char *backbone) {
    return scenario_named("poisson", text_of("nodes.server.count=%d", count),
                          text_of("network.backbone={rate: 1 Mbit/s, %s}", backbone), NULL);
}

/* The nodes after `from` on the way to `to`, and the latency. */
static const char *path(const Model *model, int from, int to) {
    Route route = route_out(model, &(Origin){.home = from}, to);
    const char *text = "";
    double latency = 0;
    for (Hop hop; (hop = route_next(model, &(Task){.cpu_share = 1}, &route)).kind != HOP_NONE;
         latency += hop.latency)
        if (hop.kind == HOP_LINK)
            text = text_of("%s%d ", text, route.at);
    return text_of("%sin %g", text, latency);
}

TEST(routes_go_by_latency_then_hops_then_the_lowest_next_hop) {
    Scenario *scenario = with_backbone(10, "topology: ring-with-chords");
    assert_int_equal(scenario->model.network.link_count, 30);
    assert_string_equal(path(&scenario->model, 0, 6), "1 6 in 0");
    assert_string_equal(path(&scenario->model, 9, 7), "8 7 in 0");
    assert_string_equal(path(&scenario->model, 0, 3), "1 2 3 in 0");
    scenario_free(scenario);
    scenario = with_backbone(3, "links: [{from: server0, to: server1, latency: 5 ms}, {from: "
                                "server1, to: server2, latency: 3 ms},"
                                "{from: server0, to: server1, latency: 2 ms}, {from: server0, to: "
                                "server2, latency: 6 ms}]");
    assert_string_equal(path(&scenario->model, 0, 2), "1 2 in 0.005");
    scenario_free(scenario);
}

TEST(each_topology_has_its_links) {
    static const struct {
        const char *name;
        int nodes, links;
    } CASES[] = {{"ring", 5, 10}, {"ring", 2, 2}, {"ring", 1, 0},
                 {"mesh", 5, 20}, {"star", 5, 8}, {"ring-with-chords", 3, 6}};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Scenario *scenario = with_backbone(CASES[i].nodes, text_of("topology: %s", CASES[i].name));
        assert_int_equal(scenario->model.network.link_count, CASES[i].links);
        assert_true(scenario->model.network.connected);
        scenario_free(scenario);
    }
}

TEST(the_means_of_clipped_and_stepped_distributions_match_their_draws) {
    static const Distribution CASES[] = {
        {DISTRIBUTION_NORMAL, 0.6, 0.2, 0.1, 0.9, 0},
        {DISTRIBUTION_NORMAL, 1, 2, 0.5, 4, 0.5},
        {DISTRIBUTION_EXPONENTIAL, 2, 0, 1, INFINITY, 0},
        {DISTRIBUTION_EXPONENTIAL, 2, 0, 1, INFINITY, 1},
        {DISTRIBUTION_LOGNORMAL, 2, 1.5, 0.2, 9, 0},
        {DISTRIBUTION_PARETO, 2, 1.5, 0.8, 30, 0},
        {DISTRIBUTION_UNIFORM, 0, 0, 0.2, 1, 0},
        {DISTRIBUTION_UNIFORM, 0, 0, 1, 4.5, 1},
    };
    enum { DRAWS = 400000 };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Random random = random_stream(1, STREAM_WORKLOAD, i);
        double mean = 0, reciprocal = 0;
        for (int j = 0; j < DRAWS; j++) {
            double value = distribution_draw(&CASES[i], &random);
            mean += value / DRAWS;
            reciprocal += 1 / value / DRAWS;
        }
        assert_near(distribution_mean(&CASES[i]), mean, 0.006 * mean);
        assert_near(distribution_mean_reciprocal(&CASES[i]), reciprocal, 0.006 * reciprocal);
    }
}

TEST(load_counts_cpu_share_and_cores) {
    Run run = run_rule(
        scenario_named("poisson", "nodes.server={speed: 1, cores: 64}", "workload.tasks=100000",
                       "workload.load=0.5", "workload.cores=3",
                       "workload.cpu_share={distribution: uniform, min: 0.2, max: 1}", NULL),
        "random", 1);
    assert_near(METRIC(run, UTILIZATION), 0.5, 0.01);
}

static int rank(const char *objective, const char *deadline, Metrics a, Metrics b) {
    Scenario *scenario =
        scenario_named("poisson", text_of("objective=%s", objective), deadline, NULL);
    Objective read;
    Error error;
    assert_ok(objective_read(scenario, &read, &error));
    scenario_free(scenario);
    return objective_compare(&read, &a, &b);
}

TEST(losing_a_task_never_pays) {
    Metrics whole = {
        .value = {[METRIC_MEAN_RESPONSE] = 2, [METRIC_COST] = 2, [METRIC_WORK_RATE] = 3}};
    Metrics lossy = {.value = {[METRIC_MEAN_RESPONSE] = 1,
                               [METRIC_COST] = 1,
                               [METRIC_WORK_RATE] = 2,
                               [METRIC_DROPPED] = 1,
                               [METRIC_DROP_RATE] = 0.1}};
    assert_int_equal(rank("mean_response", NULL, whole, lossy), -1);
    assert_int_equal(rank("cost", "workload.deadline=9", whole, lossy), -1);
    assert_int_equal(rank("work_rate", NULL, whole, lossy), -1);
    assert_int_equal(rank("mean_response", "workload.deadline=9", whole, lossy), 1);
    assert_int_equal(rank("{cost: 1, drop_rate: 5}", NULL, whole, lossy), 1);
    assert_int_equal(rank("{cost: 1, drop_rate: 20}", NULL, whole, lossy), -1);
}

TEST(a_run_of_far_more_steps_than_tasks_is_refused) {
    const char *yaml = "nodes: {a: {speed: 100}}\ndevices: {d: {count: 9}}\narea: [9, "
                       "9]\nworkload: {tasks: 10000, load: 0.8, work: 1e9}";
    const char *cases[][2] = {
        {"workload.arrivals={process: bursty}", "1.02e+11 bursts"},
        {"outages={events: [{nodes: a, time_between_failures: 9, time_to_repair: 1}]}",
         "1.25e+10 failures"},
        {"mobility={speed: 1}", "waypoints"}};
    Error error;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(scenario_try(NULL, &error, yaml, cases[i][0], NULL), cases[i][1]);
        assert_ok(scenario_try(NULL, &error, yaml, cases[i][0], "workload.work=100", NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_go_by_latency_then_hops_then_the_lowest_next_hop),
        cmocka_unit_test(each_topology_has_its_links),
        cmocka_unit_test(the_means_of_clipped_and_stepped_distributions_match_their_draws),
        cmocka_unit_test(load_counts_cpu_share_and_cores),
        cmocka_unit_test(losing_a_task_never_pays),
        cmocka_unit_test(a_run_of_far_more_steps_than_tasks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
