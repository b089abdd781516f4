/* Devices, links and slots: hand-worked cases, and the figures of an independent prototype. */
#include <math.h>

#include "support/runs.h"

/* A line a - b - c - d. Eight bits take 2 s to upload and 1 s on each link. */
static const char LINE[] = "devices: {phone: {count: 2, speed: 1, home: a}}\n"
                           "nodes: {a: {speed: 10, discipline: per-sender}, b: {speed: 10}, c: "
                           "{speed: 10}, d: {speed: 10, discipline: per-sender}}\n"
                           "network: {access: {rate: 4 bit/s}, backbone: {rate: 8 bit/s, links: "
                           "[[a, b], [b, c], [c, d]]}}\n";

static Run on_line(const char *more, const char *rows) {
    return run_trace(text_of("%s%s", LINE, more),
                     text_of("arrival,source,data,work,node,deadline\n%s", rows), "recorded");
}

TEST(a_task_is_stored_and_forwarded_over_three_hops) {
    Run run = on_line("", "0,0,8,10,d,99\n0,1,8,10,d,99\n");
    assert_finishes(run, 6, 7);
    assert_near(METRIC(run, LINK_UTILIZATION), 3 * 2.0 / 7 / 6, 1e-12);
    /* Each stage ends with its slot: 2.4, then 1.2 on each link and 1.2 to compute. */
    run = on_line("slot: 0.6", "0,0,8,10,d,99\n0,1,8,10,d,99\n");
    assert_finishes(run, 7.2, 8.4);
}

TEST(a_drop_in_a_compute_queue_lets_the_next_start) {
    Run run = on_line("", "0,0,8,10,local,3\n0,0,8,5,local,2\n0,0,8,1,local,99\n");
    assert_finishes(run, 3, 2, 4);
    assert_true(isnan(run.of[1].start));
}

TEST(a_drop_on_an_access_link_frees_it) {
    Run run = on_line("", "0,0,80,10,a,3\n0,0,8,10,a,1\n0,0,8,10,a,99\n");
    assert_finishes(run, 3, 1, 6);
}

TEST(a_drop_on_a_backbone_link_frees_it) {
    Run run = on_line("", "0,0,40,10,b,12\n9,1,8,10,b,99\n");
    assert_finishes(run, 12, 14);
}

TEST(a_drop_at_a_per_sender_node_gives_its_share_to_the_others) {
    Run run = on_line("", "0,0,8,100,a,4\n0,1,8,30,a,99\n");
    assert_finishes(run, 4, 6);
}

TEST(a_drop_in_transit_never_reaches_the_node) {
    Run run = run_trace("nodes: {a: {speed: 1}}\nnetwork: {access: {latency: 5}}",
                        "arrival,work,deadline\n0,9,2\n0,1,99\n", "random");
    assert_finishes(run, 2, 6);
}

TEST(senders_share_a_node_and_each_keeps_its_order) {
    Run run = on_line("", "0,0,0,10,a,99\n0,0,0,10,a,99\n0,1,0,15,a,99\n");
    assert_finishes(run, 2, 3.5, 3);
}

TEST(a_result_travels_back) {
    Run run =
        run_trace(LINE, "arrival,source,data,result_data,work,node\n0,0,8,4,10,c\n", "recorded");
    assert_finishes(run, 2 + 2 + 1 + 0.5 * 2 + 1);
}

TEST(computing_and_sending_can_share_one_queue) {
    const char *yaml = "nodes: {a: {speed: 10}}\nnetwork: {access: {rate: 4 bit/s}}\ndevices: {d: "
                       "{speed: 1, shared_queue: ";
    const char *trace = "arrival,data,work,node\n0,8,5,local\n0,8,10,a\n";
    Run run = run_trace(text_of("%s false}}", yaml), trace, "recorded");
    assert_finishes(run, 5, 3);
    run = run_trace(text_of("%s true}}", yaml), trace, "recorded");
    assert_finishes(run, 5, 8);
}

TEST(a_cloud_tier_is_reached_over_its_link) {
    const char *yaml = "devices: {d: {}}\nnodes: {a: {speed: 1}, cloud: {speed: 10, link: {rate: 2 "
                       "bit/s, latency: 0.5}}}\nnetwork: {access: {rate: 4 bit/s}";
    const char *trace = "arrival,data,work,node\n0,8,10,cloud\n0,8,10,cloud\n";
    Run run = run_trace(text_of("%s}", yaml), trace, "recorded");
    assert_finishes(run, 7.5, 11.5);
    run = run_trace(text_of("%s, backbone: {topology: ring, rate: 1 bit/s}}", yaml), trace,
                    "recorded");
    assert_finishes(run, 7.5, 11.5);
}

TEST(no_rule_sends_a_task_to_a_node_out_of_reach) {
    Scenario *scenario = scenario_from_text(
        "devices: {d: {home: a}}\nnodes: {a: {speed: 1}, b: {speed: 1}, island: {speed: 1000}}\n"
        "network: {backbone: {rate: 1 Mbit/s, links: [[a, b]]}}\n"
        "workload: {tasks: 200, work: 1, arrivals: {process: poisson, rate: 1.5}}");
    for (int i = 0; i < rule_names().count; i++) {
        const Policy *rule = rule_find(names_at(rule_names(), i));
        if (rule == rule_find("local") || rule == rule_find("recorded"))
            continue;
        Run run = run_policy(&scenario->model, rule, 1);
        assert_near(METRIC(run, COMPLETED), 200, 0);
        for (size_t j = 0; j < run.count; j++)
            assert_in_range(run.of[j].task.node, 0, 1);
    }
    scenario_free(scenario);
}

static Metrics mean_of(const char *name, const char *rule) {
    enum { SEEDS = 10 };
    Metrics mean = {0};
    for (int seed = 1; seed <= SEEDS; seed++) {
        Run run = run_rule(scenario_named(name, NULL), rule, seed);
        for (int i = 0; i < METRIC_COUNT; i++)
            mean.value[i] += run.metrics.value[i] / SEEDS;
    }
    return mean;
}

TEST(simple_rules_agree_with_the_prototype) {
    static const struct {
        const char *scenario, *rule;
        double response, drop_rate;
    } CASES[] = {
        {"edge", "local", 8.89, 0.746},         {"edge", "random", 8.20, 0.690},
        {"edge", "nearest", 8.81, 0.649},       {"edge-single", "local", 6.90, 0.320},
        {"edge-single", "random", 6.29, 0.345}, {"edge-single", "nearest", 3.70, 0.008},
        {"edge-direct", "local", 0.873, 0.52},  {"edge-direct", "random", 0.623, 0.093},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Metrics ours = mean_of(CASES[i].scenario, CASES[i].rule);
        assert_near(ours.value[METRIC_MEAN_RESPONSE], CASES[i].response, 0.02 * CASES[i].response);
        assert_near(ours.value[METRIC_DROP_RATE], CASES[i].drop_rate, 0.015);
    }
}

TEST(earliest_finish_is_as_good_as_the_prototypes) {
    assert_between(mean_of("edge", "earliest-finish").value[METRIC_PENALIZED_RESPONSE], 0, 9.3);
    assert_between(mean_of("edge-single", "earliest-finish").value[METRIC_PENALIZED_RESPONSE], 0,
                   1.33);
}

static double response_with(const char *slot) {
    Scenario *scenario = scenario_named("edge-single", slot, "workload.arrivals.every=0.1", NULL);
    return METRIC(run_rule(scenario, "random", 1), MEAN_RESPONSE);
}

TEST(slotted_results_approach_the_continuous_ones) {
    double continuous = response_with("slot=null"), gap = INFINITY;
    for (int digits = 1; digits <= 4; digits++) {
        double next = fabs(response_with(text_of("slot=1e-%d", digits)) - continuous);
        assert_between(next, 0, gap / 3);
        gap = next;
    }
    assert_between(gap, 0, 1e-3 * continuous);
}

TEST(a_source_that_names_a_node_is_a_device_at_home_there) {
    const char *yamls[] = {
        "nodes: {cloud: {speed: 1, link: {latency: 1}}, a: {speed: 1}, b: {speed: 1}}\ndevices: "
        "{d: {count: 3}}",
        "nodes: {b: {speed: 1, position: [9, 0]}, a: {speed: 1, position: [0, 0]}}\n"
        "devices: {d: {position: [1, 0]}, e: {position: [8, 0]}}"};
    for (int i = 0; i < COUNT_OF(yamls); i++) {
        Run run = run_trace(yamls[i], "arrival,work,source\n0,1,a\n0,1,b\n", "nearest");
        assert_int_equal(run.of[0].task.lane, 0);
        assert_int_equal(run.of[1].task.lane, 1);
    }
}

TEST(a_trace_with_lanes_and_no_sources_keeps_to_the_workloads_devices) {
    const char *trace = scratch_file("lanes.csv", "arrival,work,lane\n0,1,1\n0,1,0\n");
    Run run = run_rule(scenario_from_text(text_of(
                           "nodes: {a: {speed: 1}}\ndevices: {d: {lanes: 2}, e: {lanes: 2}}\n"
                           "workload: {devices: e, trace: '%s'}",
                           trace)),
                       "random", 1);
    assert_int_equal(run.of[0].task.lane, 3);
    assert_int_equal(run.of[1].task.lane, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_task_is_stored_and_forwarded_over_three_hops),
        cmocka_unit_test(a_drop_in_a_compute_queue_lets_the_next_start),
        cmocka_unit_test(a_drop_on_an_access_link_frees_it),
        cmocka_unit_test(a_drop_on_a_backbone_link_frees_it),
        cmocka_unit_test(a_drop_at_a_per_sender_node_gives_its_share_to_the_others),
        cmocka_unit_test(a_drop_in_transit_never_reaches_the_node),
        cmocka_unit_test(senders_share_a_node_and_each_keeps_its_order),
        cmocka_unit_test(a_result_travels_back),
        cmocka_unit_test(computing_and_sending_can_share_one_queue),
        cmocka_unit_test(a_cloud_tier_is_reached_over_its_link),
        cmocka_unit_test(no_rule_sends_a_task_to_a_node_out_of_reach),
        cmocka_unit_test(simple_rules_agree_with_the_prototype),
        cmocka_unit_test(earliest_finish_is_as_good_as_the_prototypes),
        cmocka_unit_test(slotted_results_approach_the_continuous_ones),
        cmocka_unit_test(a_source_that_names_a_node_is_a_device_at_home_there),
        cmocka_unit_test(a_trace_with_lanes_and_no_sources_keeps_to_the_workloads_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
