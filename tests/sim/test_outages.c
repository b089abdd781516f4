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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_returns_whole_when_the_last_overlapping_outage_ends),
        cmocka_unit_test(tasks_that_are_hit_are_retried_or_lost),
        cmocka_unit_test(a_slowdown_stretches_only_the_time_that_it_lasts),
        cmocka_unit_test(a_run_ends_when_a_node_that_is_needed_never_returns),
        cmocka_unit_test(a_link_that_is_down_closes_the_nodes_behind_it),
        cmocka_unit_test(random_outages_have_their_means_and_are_the_same_for_every_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
