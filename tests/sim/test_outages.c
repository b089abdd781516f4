#include <math.h>

#include "support/runs.h"

static Run with_outages(const char *node, const char *outages, const char *trace) {
    return run_trace(text_of("nodes: {a: {speed: 10, %s}}\noutages: {%s}", node, outages), trace,
                     "earliest-finish");
}

TEST(a_node_returns_whole_when_the_last_overlapping_outage_ends) {
    Run run = with_outages("cores: 4",
                           "events: [{nodes: a, start: 2, end: 5}, {nodes: a, start: 4, end: 7}]",
                           "arrival,work\n6,10\n8,100\n8,100\n8,100\n8,100\n");
    assert_finishes(run, 8, 18, 18, 18, 18);
}

TEST(tasks_that_are_hit_are_retried_or_lost) {
    const char *disciplines[] = {"discipline: fifo", "discipline: per-sender"},
               *trace = "arrival,work\n0,30\n0,10\n";
    for (int i = 0; i < COUNT_OF(disciplines); i++) {
        Run run = with_outages(disciplines[i], "events: [{nodes: a, start: 2, end: 5}]", trace);
        assert_finishes(run, 8, 9);
        assert_near(METRIC(run, UTILIZATION), 6.0 / 9, 1e-12);
        run = with_outages(disciplines[i], "tasks: lose, events: [{nodes: a, start: 2, end: 5}]",
                           trace);
        assert_finishes(run, 2, 2);
        assert_string_equal(ending_name(run.of[1].ending), "outage");
        assert_true(isnan(METRIC(run, MEAN_RESPONSE)));
    }
}

TEST(a_slowdown_stretches_only_the_time_that_it_lasts) {
    const char *outages = "events: [{nodes: a, start: 1, end: 5, factor: 0.25}]",
               *trace = "arrival,work\n0,30\n0,30\n";
    Run run = with_outages("", outages, trace);
    assert_finishes(run, 6, 9);
    run = with_outages("discipline: ps", outages, trace);
    assert_finishes(run, 9, 9);
}

TEST(a_run_ends_when_a_node_that_is_needed_never_returns) {
    Run run = run_trace("nodes: {wide: {speed: 1, cores: 2}, other: {speed: 1}}\n"
                        "outages: {events: [{nodes: wide, start: 0}, {nodes: other, "
                        "time_between_failures: 5, time_to_repair: 1}]}",
                        "arrival,work,cores\n1,1,2\n", "random");
    assert_int_equal(run.of[0].ending, ENDING_OUTAGE);
    assert_near(METRIC(run, MAKESPAN), 0, 0);
}

TEST(a_link_that_is_down_closes_the_nodes_behind_it) {
    Run run = run_trace("devices: {d: {home: a}}\nnodes: {a: {speed: 1}, b: {speed: 10}}\nnetwork: "
                        "{backbone: {rate: 1 bit/s, links: [[a, b]]}}\n"
                        "outages: {events: [{link: [a, b], start: 1, end: 30}]}",
                        "arrival,work,data\n0,10,2\n30,10,2\n", "earliest-finish");
    assert_finishes(run, 11, 33);
}

static Run probes(const char *rule) {
    return run_rule(
        scenario_from_text(
            "nodes: {a: {speed: 1e9}}\nworkload: {tasks: 100000, work: 1, arrivals: {rate: 1}}\n"
            "outages: {events: [{nodes: a, time_between_failures: 6, time_to_repair: 2}]}"),
        rule, 1);
}

/* A quarter of the arrivals find the node down, and wait out a memoryless repair. */
TEST(random_outages_have_their_means_and_are_the_same_for_every_policy) {
    double response = METRIC(probes("random"), MEAN_RESPONSE);
    assert_near(response, 0.25 * 2, 0.025);
    assert_near(METRIC(probes("two-choices"), MEAN_RESPONSE), response, 1e-9);
}

TEST(a_task_that_ends_as_its_node_goes_down_is_not_hit) {
    Run run = with_outages("", "tasks: lose, events: [{nodes: a, start: 0.3, end: 5}]",
                           "arrival,work\n0,1\n0,1\n0,1\n0,1\n");
    assert_int_equal(run.of[2].ending, ENDING_COMPLETED);
    assert_int_equal(run.of[3].ending, ENDING_OUTAGE);
}

TEST(a_slowdown_leaves_the_wait_for_reserved_data_alone) {
    const char *spells[] = {"start: 0, end: 1", "start: 1, end: 2", "start: 1, end: 7"};
    const double finishes[] = {6, 6, 7.8};
    for (int i = 0; i < COUNT_OF(spells); i++) {
        Run run = run_trace(
            text_of("nodes: {a: {speed: 10}}\nnetwork: {access: {rate: 1 bit/s, reserve: true}}\n"
                    "outages: {events: [{nodes: a, %s, factor: 0.1}]}",
                    spells[i]),
            "arrival,work,data\n0,10,5\n", "random");
        assert_finishes(run, finishes[i]);
    }
}

/* From n1, tasks reach n4 through n0, and results come back through n3. */
TEST(a_link_that_is_down_closes_a_node_whose_result_would_cross_it) {
    const char *yaml =
        "nodes: {n: {count: 6, speed: [1, 2, 1, 1, 100, 1]}}\ndevices: {d: {home: n1}}\n"
        "network: {backbone: {topology: ring}}\noutages: {events: [{link: [n2, n3], start: 0, end: "
        "1000}]}";
    Run run = run_trace(yaml, "arrival,work,result_data\n1,1,1\n2,1,0\n", "earliest-finish");
    assert_finishes(run, 1.5, 2.01);
}

TEST(a_recorded_task_waits_for_its_node_to_return) {
    Run run = run_trace(
        "nodes: {a: {speed: 1}, b: {speed: 1}}\noutages: {events: [{nodes: a, start: 0, end: 5}]}",
        "arrival,work,node\n1,1,a\n", "recorded");
    assert_finishes(run, 6);
}

TEST(a_device_takes_back_its_task_while_every_node_is_down) {
    Run run = run_trace("nodes: {a: {speed: 10}}\ndevices: {sensor: {}, phone: {speed: 1}}\n"
                        "outages: {events: [{nodes: a, start: 1, end: 100}]}",
                        "arrival,work,source\n0,20,sensor\n0,20,phone\n", "nearest");
    assert_finishes(run, 102, 21);
}

TEST(a_planned_spell_may_be_on_either_clock_of_a_trace) {
    const char *spells[] = {"start: 2, end: 5", "start: 1700000002, end: 1700000005",
                            "start: 1699999000, duration: 1005"};
    for (int i = 0; i < COUNT_OF(spells); i++) {
        Run run = with_outages("", text_of("events: [{nodes: a, %s}]", spells[i]),
                               "arrival,work\n1700000000,0\n1700000003,10\n");
        assert_near(run.of[1].finish, 6, 1e-9);
    }
}

TEST(random_outages_keep_their_means_under_long_slots) {
    Run run = run_rule(
        scenario_from_text(
            "slot: 1\nnodes: {a: {speed: 1e9, cores: 100}}\n"
            "workload: {tasks: 20000, work: 1, arrivals: {process: periodic, every: 1}}\n"
            "outages: {events: [{nodes: a, time_between_failures: 9.9, time_to_repair: 0.1}]}"),
        "random", 1);
    /* Down at the start of one slot in a hundred. */
    assert_near(METRIC(run, MEAN_RESPONSE), 1.01, 0.003);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_returns_whole_when_the_last_overlapping_outage_ends),
        cmocka_unit_test(tasks_that_are_hit_are_retried_or_lost),
        cmocka_unit_test(a_slowdown_stretches_only_the_time_that_it_lasts),
        cmocka_unit_test(a_run_ends_when_a_node_that_is_needed_never_returns),
        cmocka_unit_test(a_link_that_is_down_closes_the_nodes_behind_it),
        cmocka_unit_test(random_outages_have_their_means_and_are_the_same_for_every_policy),
        cmocka_unit_test(a_task_that_ends_as_its_node_goes_down_is_not_hit),
        cmocka_unit_test(a_slowdown_leaves_the_wait_for_reserved_data_alone),
        cmocka_unit_test(a_link_that_is_down_closes_a_node_whose_result_would_cross_it),
        cmocka_unit_test(a_recorded_task_waits_for_its_node_to_return),
        cmocka_unit_test(a_device_takes_back_its_task_while_every_node_is_down),
        cmocka_unit_test(a_planned_spell_may_be_on_either_clock_of_a_trace),
        cmocka_unit_test(random_outages_keep_their_means_under_long_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
