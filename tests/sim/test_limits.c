/* Nodes with memory, a limit on tasks, speeds by class, or batching. */
#include "support/runs.h"

TEST(a_task_waits_for_memory_even_with_a_core_free) {
    const char *trace = "arrival,work,memory\n0,20,6\n0,10,6\n0,10,11\n";
    Run run = run_trace("nodes: {a: {speed: 10, cores: 4, memory: 10 bit}}", trace, "random");
    assert_finishes(run, 2, 3, 0);
    assert_int_equal(run.of[2].ending, ENDING_FITS_NOWHERE);
    run = run_trace("nodes: {a: {speed: 10, discipline: ps, memory: 10 bit}}", trace, "random");
    assert_finishes(run, 2, 3, 0);
}

TEST(a_full_node_is_no_candidate_and_tasks_wait_for_room) {
    Run run = run_trace(
        "nodes: {fast: {speed: 10, max_in_flight: 2}, slow: {speed: 1, max_in_flight: 1}}",
        "arrival,work\n0,10\n0,10\n0,10\n0,10\n", "earliest-finish");
    assert_finishes(run, 1, 2, 10, 3);
}

TEST(a_class_runs_at_its_own_speed) {
    Run run = run_trace("nodes: {cpu: {speed: 10}, gpu: {speed: 1, class_speed: {video: 40}}}",
                        "arrival,work,class\n0,20,text\n0,20,video\n", "earliest-finish");
    assert_finishes(run, 2, 0.5);
}

TEST(a_batching_node_follows_its_throughput_table) {
    Run run = run_trace("nodes: {gpu: {speed: 10, throughput: [1, 1.6]}}",
                        "arrival,work\n0,8\n0,18\n5,16\n5,16\n5,16\n", "random");
    assert_finishes(run, 1, 2, 8, 8, 8);
}

TEST(tasks_that_fill_a_nodes_memory_exactly_fit) {
    Run run =
        run_trace("nodes: {a: {speed: 10, cores: 4, memory: 11 GB}}",
                  "arrival,work,memory_GB\n0,10,11\n2,10,5.5\n2,10,5.5\n4,10,11.0001\n", "random");
    assert_finishes(run, 1, 3, 3, 4);
    assert_int_equal(run.of[3].ending, ENDING_FITS_NOWHERE);
}

TEST(a_throughput_table_counts_as_capacity_in_a_weighted_queue) {
    Run run = run_trace("nodes: {cpu: {speed: 15}, gpu: {speed: 10, throughput: [1, 2, 4]}}",
                        "arrival,work\n0,10\n0,10\n0,15\n", "weighted-shortest-queue");
    assert_finishes(run, 1, 1, 1);
}

TEST(a_wide_task_waits_for_its_full_node_while_narrow_ones_pass) {
    Run run =
        run_trace("nodes: {wide: {speed: 10, cores: 2, max_in_flight: 1}, narrow: {speed: 1, "
                  "max_in_flight: 1}}",
                  "arrival,work,cores\n0,30,2\n0,10,2\n0,1,1\n0,1,1\n0,10,2\n", "earliest-finish");
    assert_finishes(run, 3, 4, 1, 2, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_task_waits_for_memory_even_with_a_core_free),
        cmocka_unit_test(a_full_node_is_no_candidate_and_tasks_wait_for_room),
        cmocka_unit_test(a_class_runs_at_its_own_speed),
        cmocka_unit_test(a_batching_node_follows_its_throughput_table),
        cmocka_unit_test(tasks_that_fill_a_nodes_memory_exactly_fit),
        cmocka_unit_test(a_throughput_table_counts_as_capacity_in_a_weighted_queue),
        cmocka_unit_test(a_wide_task_waits_for_its_full_node_while_narrow_ones_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
