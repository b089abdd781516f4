/* Hand-worked cases on one or two nodes. */
#include <math.h>

#include "support/runs.h"

static Run on_node(const char *keys, const char *trace) {
    return run_trace(text_of("nodes: {a: {speed: 10, %s}}", keys), trace, "random");
}

TEST(times_are_tied_to_no_tick) {
    const char *refreshes[] = {"0.001", "1", "60"};
    for (int i = 0; i < COUNT_OF(refreshes); i++) {
        Run run =
            run_trace(text_of("nodes: {a: {speed: 10}}\nobserve: {refresh: %s}", refreshes[i]),
                      "arrival,work\n0,3\n0,4\n", "earliest-finish");
        assert_finishes(run, 0.3, 0.7);
    }
}

TEST(a_large_timestamp_swallows_no_short_task) {
    Run run = on_node("", "arrival,work\n1700000000,0.000001\n");
    assert_near(METRIC(run, MEAN_RESPONSE), 1e-7, 1e-16);
    assert_near(METRIC(run, MAKESPAN), 1e-7, 1e-16);
}

TEST(ps_node_settles_progress_before_a_task_joins) {
    Run run = on_node("discipline: ps", "arrival,work\n0,100\n4,20\n");
    assert_finishes(run, 12, 8);
}

TEST(a_thousand_equal_sharers_finish_together) {
    Run run =
        run_rule(scenario_from_text(
                     "nodes: {a: {speed: 10, discipline: ps}}\ndevices: {d: {count: 1000}}\n"
                     "workload: {tasks: 1000, work: 10, arrivals: {process: periodic, every: 1}}"),
                 "random", 1);
    assert_int_equal(run.count, 1000);
    for (size_t i = 0; i < run.count; i++)
        assert_near(run.of[i].finish, 1000, 1e-9);
}

TEST(a_task_uses_one_core_and_no_core_idles) {
    const char *three = "arrival,work\n0,100\n0,100\n0,100\n";
    Run run = on_node("cores: 2", three);
    assert_finishes(run, 10, 10, 20);
    assert_near(METRIC(run, UTILIZATION), 0.75, 1e-12);
    run = on_node("cores: 2, discipline: ps", three);
    assert_finishes(run, 15, 15, 15);
    run = on_node("cores: 2, discipline: ps", "arrival,work\n0,100\n");
    assert_finishes(run, 10);
}

TEST(endings_come_before_arrivals_which_keep_their_order) {
    Run run = on_node("", "arrival,work\n0,10\n1,20\n1,10\n");
    assert_finishes(run, 1, 3, 4);
    /* Were the first task still held at 1, the slow node would have the lesser rank. */
    run = run_trace("nodes: {fast: {speed: 10}, slow: {speed: 6}}", "arrival,work\n0,10\n1,20\n",
                    "weighted-shortest-queue");
    assert_finishes(run, 1, 3);
}

TEST(sjf_and_edf_reorder_the_queue_without_preempting) {
    const char *trace = "arrival,work,deadline\n0,30,99\n1,20,50\n1,10,60\n1,20,40\n";
    Run run = on_node("discipline: sjf", trace);
    assert_finishes(run, 3, 6, 4, 8);
    run = on_node("discipline: edf", trace);
    assert_finishes(run, 3, 7, 8, 5);
}

TEST(a_cpu_share_stretches_the_run) {
    Run run = on_node("", "arrival,work,cpu_share\n0,10,0.25\n");
    assert_finishes(run, 4);
    assert_near(METRIC(run, MEAN_SLOWDOWN), 1, 1e-12);
    assert_near(METRIC(run, WORK_RATE), 2.5, 1e-12);
}

TEST(unfinished_tasks_stay_in_the_figures) {
    Run run = on_node("", "arrival,work\n0,40\n0,40\n0,40\n");
    assert_near(METRIC(run, MEAN_RESPONSE), 8, 1e-12);
    run = on_node("", "arrival,work,deadline\n0,40,4.5\n0,40,4.5\n0,40,4.5\n");
    assert_near(METRIC(run, COMPLETED), 1, 0);
    assert_near(METRIC(run, DROP_RATE), 2.0 / 3, 1e-12);
    assert_near(METRIC(run, MEAN_RESPONSE), 13.0 / 3, 1e-12);
    assert_near(METRIC(run, PENALIZED_RESPONSE), 22.0 / 3, 1e-12);
    assert_near(METRIC(run, WORK_RATE), 10.0 / 3, 1e-12);
}

TEST(with_no_tasks_the_mean_response_is_absent) {
    Run run = run_rule(scenario_from_text("nodes: {a: {speed: 10}}\nworkload: {duration: 1, work: "
                                          "1, arrivals: {process: poisson, rate: 1e-12}}"),
                       "random", 1);
    assert_near(METRIC(run, TASKS), 0, 0);
    assert_true(isnan(METRIC(run, MEAN_RESPONSE)));
}

TEST(a_task_that_fits_nowhere_is_dropped_and_blocks_nothing) {
    Run run = on_node("", "arrival,work,cores\n0,10,2\n0,10,1\n");
    assert_finishes(run, 0, 1);
    assert_string_equal(ending_name(run.of[0].ending), "fits-nowhere");
    assert_near(METRIC(run, MEAN_RESPONSE), 1, 1e-12);
}

TEST(a_wide_task_waits_for_its_cores_and_is_not_overtaken) {
    Run run = on_node("cores: 3", "arrival,work,cores\n0,20,2\n0,10,2\n0,10,1\n");
    assert_finishes(run, 2, 3, 3);
}

TEST(a_task_killed_at_its_deadline_frees_its_core) {
    Run run = on_node("", "arrival,work,deadline\n0,100,3\n0,10,99\n");
    assert_finishes(run, 3, 4);
    assert_near(METRIC(run, UTILIZATION), 1, 1e-12);
    run = on_node("discipline: ps", "arrival,work,deadline\n0,100,2\n0,20,99\n");
    assert_finishes(run, 2, 3);
}

TEST(a_task_that_ends_at_its_deadline_completes) {
    Run run = on_node("", "arrival,work,deadline\n0,30,3\n");
    assert_int_equal(run.of[0].ending, ENDING_COMPLETED);
}

TEST(sharers_split_the_price_of_the_time_they_share) {
    Run run = on_node("discipline: ps, price_per_second: 0.5", "arrival,work\n0,20\n0,20\n");
    assert_near(run.of[0].expense.cost, 1, 1e-12);
    assert_near(METRIC(run, COST), 2, 1e-12);
    run = on_node("price_per_work: 2", "arrival,work,deadline\n0,20,9\n0,20,3\n");
    assert_near(METRIC(run, COST), 2 * 30, 1e-12);
}

TEST(a_link_carries_bits_and_adds_its_latency) {
    Run run = run_rule(
        scenario_from_text(
            "nodes: {a: {speed: 10}}\nnetwork: {access: {rate: 100 Mbit/s, latency: 20 ms}}\n"
            "workload: {tasks: 1, work: 10, data: 10 MB, arrivals: {process: periodic, every: 1}}"),
        "random", 1);
    assert_near(run.of[0].start, 0.82, 1e-12);
    assert_finishes(run, 1.82);
    assert_near(METRIC(run, UTILIZATION) * METRIC(run, MAKESPAN), 1, 1e-12);
}

TEST(reserve_keeps_the_order_of_decisions) {
    const char *trace = "arrival,work,data\n0,10,3\n0,10,1\n";
    const char *yaml = "nodes: {a: {speed: 10}}\nnetwork: {access: {rate: 1 bit/s, discipline: ";
    Run run = run_trace(text_of("%s parallel}}", yaml), trace, "random");
    assert_finishes(run, 4, 2);
    run = run_trace(text_of("%s parallel, reserve: true}}", yaml), trace, "random");
    assert_finishes(run, 4, 5);
    assert_near(METRIC(run, UTILIZATION), 0.4, 1e-12);
    run = run_trace(text_of("%s fifo, reserve: true}}", yaml),
                    "arrival,work,data\n0,10,3\n0,10,2\n", "random");
    assert_finishes(run, 4, 6);
}

TEST(rounding_makes_no_task_miss_its_deadline) {
    const char *networks[] = {"", "access: {latency: 0.1}"};
    const char *traces[] = {"0,1,0.3,0\n0,1,0.3,0\n0,1,0.3,0\n", "0,1,0.3,1\n"};
    for (int i = 0; i < COUNT_OF(traces); i++) {
        Run run = run_trace(text_of("nodes: {a: {speed: 10}}\nnetwork: {%s}", networks[i]),
                            text_of("arrival,work,deadline,result_data\n%s", traces[i]), "random");
        assert_near(METRIC(run, DROPPED), 0, 0);
        assert_near(METRIC(run, MAKESPAN), 0.3, 0);
    }
    Run run =
        run_trace("nodes: {a: {speed: 10}}", "arrival,work,deadline\n0,3.00001,0.3\n", "random");
    assert_int_equal(run.of[0].ending, ENDING_DEADLINE);
}

TEST(with_slots_a_drop_counts_until_the_end_of_its_last_whole_slot) {
    Run run = run_trace("slot: 0.1\nnodes: {a: {speed: 1}}", "arrival,work,deadline\n0,1,0.25\n",
                        "random");
    assert_finishes(run, 0.2);
    assert_near(METRIC(run, MEAN_RESPONSE), 0.2, 0);
}

TEST(sharers_may_ask_for_more_cores_than_an_int_holds) {
    Run run = run_rule(scenario_from_text("nodes: {a: {speed: 1, cores: 1000000, discipline: ps}}\n"
                                          "workload: {tasks: 3000, work: 1, cores: 1000000, "
                                          "arrivals: {process: batches, rate: 1e6, every: 1}}"),
                       "earliest-finish", 1);
    assert_near(METRIC(run, MEAN_RESPONSE), 3000, 1e-6);
}

TEST(a_run_too_long_for_its_clock_to_time_the_tasks_is_refused) {
    Scenario *scenario =
        scenario_with_trace("nodes: {a: {speed: 1}}", "arrival,work\n0,1e-9\n1e9,1e-9\n");
    Metrics metrics;
    Error error;
    assert_refused(policy_simulate(rule_find("random"), &scenario->model, &(RunOptions){0},
                                   &metrics, NULL, &error),
                   "too long for its clock");
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_tied_to_no_tick),
        cmocka_unit_test(a_large_timestamp_swallows_no_short_task),
        cmocka_unit_test(ps_node_settles_progress_before_a_task_joins),
        cmocka_unit_test(a_thousand_equal_sharers_finish_together),
        cmocka_unit_test(a_task_uses_one_core_and_no_core_idles),
        cmocka_unit_test(endings_come_before_arrivals_which_keep_their_order),
        cmocka_unit_test(sjf_and_edf_reorder_the_queue_without_preempting),
        cmocka_unit_test(a_cpu_share_stretches_the_run),
        cmocka_unit_test(unfinished_tasks_stay_in_the_figures),
        cmocka_unit_test(with_no_tasks_the_mean_response_is_absent),
        cmocka_unit_test(a_task_that_fits_nowhere_is_dropped_and_blocks_nothing),
        cmocka_unit_test(a_wide_task_waits_for_its_cores_and_is_not_overtaken),
        cmocka_unit_test(a_task_killed_at_its_deadline_frees_its_core),
        cmocka_unit_test(a_task_that_ends_at_its_deadline_completes),
        cmocka_unit_test(sharers_split_the_price_of_the_time_they_share),
        cmocka_unit_test(a_link_carries_bits_and_adds_its_latency),
        cmocka_unit_test(reserve_keeps_the_order_of_decisions),
        cmocka_unit_test(rounding_makes_no_task_miss_its_deadline),
        cmocka_unit_test(with_slots_a_drop_counts_until_the_end_of_its_last_whole_slot),
        cmocka_unit_test(sharers_may_ask_for_more_cores_than_an_int_holds),
        cmocka_unit_test(a_run_too_long_for_its_clock_to_time_the_tasks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
