#include <signal.h>
#include <sys/resource.h>

#include "serve/status.h"
#include "support/serve.h"

static double wait_on(Dispatcher *dispatcher, double now, int node) {
    const Task *task = &dispatcher->cluster->pattern;
    return decision_forecast(view_open(dispatcher->cluster->view, now, task, task, 1, false), node)
        .wait;
}

static void assert_empty(Dispatcher *dispatcher, double now) {
    assert_int_equal(dispatcher->flight_of.count, 0);
    for (int node = 0; node < dispatcher->cluster->model.node_count; node++) {
        assert_int_equal(held_on(dispatcher, now, node), 0);
        assert_int_equal(dispatcher->cluster->queues.held[node], 0);
        assert_near(wait_on(dispatcher, now, node), 0, 0);
    }
}

TEST(done_failed_and_timed_out_tasks_leave_nothing_in_flight) {
    Error error;
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "expire: 10");
    for (int task = 0; task < 3; task++)
        assert_int_equal(ask(dispatcher, 0, task, "other", 0).node, FAST);
    assert_int_equal(held_on(dispatcher, 0, FAST), 3);
    assert_int_equal(tell_end(dispatcher, 1, 0, true), END_COMPLETED);
    assert_int_equal(tell_end(dispatcher, 2, 1, false), END_FAILED);
    assert_ok(dispatcher_tick(dispatcher, 9.9, &error));
    assert_int_equal(dispatcher->flight_of.count, 1);
    assert_ok(dispatcher_tick(dispatcher, 10.1, &error));
    assert_int_equal(dispatcher->counters.ends[END_EXPIRED], 1);
    assert_int_equal(tell_end(dispatcher, 11, 2, true), END_LATE);
    assert_int_equal(tell_end(dispatcher, 11, 0, true), END_LATE);
    assert_int_equal(tell_end(dispatcher, 11, 7, true), END_UNKNOWN);
    assert_empty(dispatcher, 11);
    dispatcher_free(dispatcher);
}

static void act_at_random(Dispatcher *dispatcher, double now, Random *random) {
    Error error;
    Question question = {(uint64_t)random_below(random, 300) + 1, dispatcher->cluster->pattern,
                         "other", false};
    int node = random_below(random, 8) - 2, act = random_below(random, 10);
    question.task.cores = 1 + random_below(random, 2);
    question.task.lane = random_below(random, 2);
    question.task.hint = exp(10 * random_normal(random));
    EndReport report = {.key = question.key,
                        .completed = random_below(random, 5),
                        .names_node = random_below(random, 2),
                        .node = node,
                        .response = act % 2 ? NAN : random_exponential(random),
                        .duration = act % 3 ? NAN : random_exponential(random)};
    if (act < 4)
        dispatcher_decide(dispatcher, now, &question);
    else if (act < 8)
        dispatcher_end(dispatcher, now, &report);
    else if (act == 8)
        dispatcher_place(dispatcher, now, question.key, node);
    else if (node >= 0)
        cluster_set_down(dispatcher->cluster, now, node, DOWN_BY_API, !random_below(random, 3));
    assert_ok(dispatcher_tick(dispatcher, now, &error));
}

TEST(any_mix_of_lost_late_and_repeated_reports_drains_to_zero) {
    static const char MIXED[] =
        "nodes:\n"
        "  a: {speed: 10, max_in_flight: 4}\n"
        "  b: {speed: 10, cores: 3, class_speed: {x: 20}}\n"
        "  c: {speed: 10, cores: 2, discipline: ps}\n"
        "  d: {speed: 10, cores: 2, discipline: sjf}\n"
        "  e: {speed: 10, discipline: edf}\n"
        "  f: {speed: 10, discipline: per-sender}\n"
        "devices: {phone: {count: 2, speed: 5}}\n"
        "network: {access: {rate: 1 Mbit/s}}\n"
        "workload: {name: x, tasks: 9, arrivals: {process: poisson, rate: 1}, work: 9, data: 1 kB}";
    static const char *const CONFIGS[] = {"mode: live", "mode: shadow", "mode: trial",
                                          "hints: proportional", "limits: {in_flight: 20}"};
    Error error;
    Random random = random_stream(1, STREAM_FAULTS, 0);
    Dispatcher *dispatcher = dispatcher_of(MIXED, "expire: 30");
    double now = 0;
    for (int round = 0; round < 20; round++) {
        for (int step = 0; step < 3000; step++)
            act_at_random(dispatcher, now += 0.05 * random_exponential(&random), &random);
        const char *config = text_of("expire: 30\n%s", CONFIGS[round % COUNT_OF(CONFIGS)]);
        assert_ok(dispatcher_adopt(dispatcher, now, setup_of(MIXED, config), &error));
        if (round % 2 == 0)
            continue;
        assert_ok(dispatcher_tick(dispatcher, now += 31, &error));
        for (int node = 0; node < 6; node++)
            cluster_set_down(dispatcher->cluster, now, node, DOWN_BY_API, false);
        dispatcher->cluster->pattern.data = 0;
        assert_empty(dispatcher, now);
    }
    const int64_t *ends = dispatcher->counters.ends;
    assert_int_equal(ends[END_COMPLETED] + ends[END_FAILED] + ends[END_EXPIRED], dispatcher->asked);
    dispatcher_free(dispatcher);
}

TEST(a_lost_end_is_noticed_once_two_later_tasks_have_ended) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "");
    for (int task = 0; task < 3; task++)
        ask(dispatcher, 0, task, "other", 0);
    tell_end(dispatcher, 0.5, 1, true);
    assert_int_equal(held_on(dispatcher, 0.5, FAST), 2);
    tell_end(dispatcher, 0.75, 2, true);
    assert_int_equal(held_on(dispatcher, 0.75, FAST), 0);
    assert_int_equal(tell_end(dispatcher, 1, 0, true), END_COMPLETED);
    assert_empty(dispatcher, 1);
    dispatcher_free(dispatcher);
}

TEST(one_overdue_task_is_hidden_but_a_hung_node_draws_no_traffic) {
    Error error;
    Dispatcher *dispatcher =
        dispatcher_of("extends: pool\nnodes: {server: {count: 2, discipline: ps}}", "expire: 1 h");
    for (int task = 0; task < 3; task++) {
        ask(dispatcher, 0, task, "other", 0);
        dispatcher_place(dispatcher, 0, task + 1, 0);
    }
    for (int minute = 10; minute < 20; minute++)
        assert_ok(dispatcher_tick(dispatcher, 60 * minute, &error));
    assert_int_equal(held_on(dispatcher, 1200, 0), 2);
    for (int task = 0; task < 3; task++)
        assert_int_equal(tell_end(dispatcher, 1200, task, true), END_COMPLETED);
    assert_empty(dispatcher, 1200);
    dispatcher_free(dispatcher);
}

TEST(a_task_counts_where_it_ran_and_not_where_it_was_advised) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "record: moved.csv");
    assert_int_equal(ask(dispatcher, 0, 0, "=cmd", 0).node, FAST);
    dispatcher_end(dispatcher, 1, &(EndReport){1, true, false, true, SLOW, NAN, NAN});
    assert_int_equal(dispatcher->counters.placements[1], 1);
    assert_empty(dispatcher, 1);
    dispatcher_free(dispatcher);
    /* Work 10, at the mean speed of 25. */
    assert_contains(file_content(scratch_path("moved.csv"), NULL), ",0.4,'=cmd,,slow,fast,1\n");
}

TEST(an_unknown_end_shows_that_the_known_task_starts_only_now) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "hints: proportional");
    ask(dispatcher, 0, 0, "other", 80);
    assert_near(wait_on(dispatcher, 1.5, FAST), 0.5, 0.02);
    dispatcher_end(dispatcher, 1.5, &(EndReport){99, true, false, true, FAST, NAN, NAN});
    assert_near(wait_on(dispatcher, 1.5, FAST), 2, 1e-9);
    dispatcher_free(dispatcher);
}

TEST(a_late_report_is_timed_by_its_response) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "hints: proportional");
    ask(dispatcher, 0, 0, "other", 40);
    ask(dispatcher, 0, 1, "other", 80);
    dispatcher_end(dispatcher, 2, &(EndReport){1, true, .response = 1, .duration = NAN});
    assert_near(wait_on(dispatcher, 2, FAST), 1, 0.02);
    dispatcher_free(dispatcher);
}

TEST(a_hostile_hint_neither_outlasts_its_task_nor_spoils_what_is_learned) {
    static const double HINTS[] = {1e308, INFINITY, NAN, -1, 1e-308};
    for (int proportional = 0; proportional < 2; proportional++) {
        Error error;
        Dispatcher *dispatcher = dispatcher_of(
            TWO_NODES, proportional ? "expire: 20\nhints: proportional" : "expire: 20");
        double now = 0;
        for (int task = 0; task < 2000; task++) {
            double hint = task % 20 ? 10 : HINTS[task / 20 % COUNT_OF(HINTS)];
            int node = ask(dispatcher, now, task, "other", hint).node;
            assert_between(wait_on(dispatcher, now, node), 0, 100);
            tell_end(dispatcher, now += node == FAST ? 0.25 : 1, task, true);
            assert_ok(dispatcher_tick(dispatcher, now, &error));
        }
        assert_int_equal(ask(dispatcher, now, 5000, "other", 10).node, FAST);
        assert_near(wait_on(dispatcher, now, FAST), 0.25, 0.03);
        ask(dispatcher, now, 5001, "other", 1e308);
        assert_ok(dispatcher_tick(dispatcher, now + 21, &error));
        assert_empty(dispatcher, now + 21);
        dispatcher_free(dispatcher);
    }
}

TEST(classes_and_tasks_in_flight_are_bounded) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "limits: {classes: 5, in_flight: 10}");
    for (int task = 0; task < 100; task++)
        assert_int_not_equal(ask(dispatcher, 0, task, text_of("never%d", task), 0).node, NO_NODE);
    assert_int_equal(held_on(dispatcher, 0, FAST) + held_on(dispatcher, 0, SLOW), 10);
    assert_int_equal(dispatcher->counters.ends[END_EXPIRED], 90);
    for (int task = 90; task < 100; task++)
        assert_int_equal(tell_end(dispatcher, 0, task, false), END_FAILED);
    assert_int_equal(dispatcher->cluster->class_count, 1);
    for (int task = 100; task < 200; task++) {
        ask(dispatcher, task, task, text_of("class%d", task), 0);
        tell_end(dispatcher, task + 0.5, task, true);
    }
    assert_int_equal(dispatcher->cluster->class_count, 1 + 5);
    dispatcher_free(dispatcher);
}

TEST(down_nodes_get_nothing_and_with_none_up_it_abstains) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "");
    Cluster *cluster = dispatcher->cluster;
    cluster_set_down(cluster, 0, FAST, DOWN_BY_API, true);
    cluster_set_down(cluster, 0, FAST, DOWN_BY_HAPROXY, false);
    assert_int_equal(ask(dispatcher, 0, 0, "other", 0).node, SLOW);
    cluster_set_down(cluster, 0, SLOW, DOWN_BY_HAPROXY, true);
    assert_int_equal(ask(dispatcher, 0, 1, "other", 0).node, NO_NODE);
    cluster_set_down(cluster, 0, FAST, DOWN_BY_API, false);
    assert_int_equal(ask(dispatcher, 0, 2, "other", 0).node, FAST);
    dispatcher_free(dispatcher);
}

TEST(shadow_advises_from_the_incumbents_placements_and_off_says_nothing) {
    Error error;
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "mode: shadow");
    for (int task = 0; task < 6; task++) {
        Reply reply = ask(dispatcher, 0, task, "other", 0);
        assert_int_equal(reply.node, NO_NODE);
        assert_int_equal(reply.advice, FAST);
    }
    for (int task = 0; task < 6; task++)
        assert_true(dispatcher_place(dispatcher, 0, task + 1, FAST));
    assert_int_equal(ask(dispatcher, 0, 6, "other", 0).advice, SLOW);
    assert_ok(dispatcher_adopt(dispatcher, 0, setup_of(TWO_NODES, "mode: off"), &error));
    assert_int_equal(ask(dispatcher, 0, 7, "other", 0).advice, NO_NODE);
    dispatcher_free(dispatcher);
}

TEST(a_reload_keeps_tasks_and_marks_by_node_name) {
    Error error;
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "");
    ask(dispatcher, 0, 0, "other", 0);
    cluster_set_down(dispatcher->cluster, 0, FAST, DOWN_BY_API, true);
    ask(dispatcher, 0, 1, "other", 0);
    const char *changed =
        "extends: pool\nnodes: {server: null, fast: {speed: 40}, new: {speed: 1}}";
    assert_ok(dispatcher_adopt(dispatcher, 0.1, setup_of(changed, ""), &error));
    assert_int_equal(held_on(dispatcher, 0.1, 0), 1);
    assert_int_equal(ask(dispatcher, 0.1, 2, "other", 0).node, 1);
    for (int task = 0; task < 3; task++)
        assert_int_equal(tell_end(dispatcher, 1, task, true), END_COMPLETED);
    cluster_set_down(dispatcher->cluster, 1, 0, DOWN_BY_API, false);
    assert_empty(dispatcher, 1);
    dispatcher_free(dispatcher);
}

TEST(recording_never_touches_another_kind_of_file) {
    Error error;
    const char *path = scratch_file("precious.csv", "a,b\n1,2\n");
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "");
    assert_refused(
        dispatcher_adopt(dispatcher, 0, setup_of(TWO_NODES, "record: precious.csv"), &error),
        "precious.csv:1: this is not a recording");
    assert_int_equal(ask(dispatcher, 0, 0, "other", 0).node, FAST);
    dispatcher_free(dispatcher);
    assert_string_equal(file_content(path, NULL), "a,b\n1,2\n");
}

static void complete_one(Dispatcher *dispatcher, int task) {
    Error error;
    ask(dispatcher, task, task, text_of("task%d", task), 0);
    tell_end(dispatcher, task + 0.25, task, true);
    assert_ok(dispatcher_tick(dispatcher, task + 0.5, &error));
}

static int count_lines(const char *name) {
    size_t size = 0;
    const char *text = file_content(scratch_path(name), &size);
    int lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    assert_int_equal(text[size - 1], '\n');
    return lines;
}

TEST(recording_survives_a_restart_a_full_disk_and_rotation) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "record: kept.csv");
    complete_one(dispatcher, 0);
    dispatcher_free(dispatcher);
    dispatcher = dispatcher_of(TWO_NODES, "record: kept.csv");
    complete_one(dispatcher, 1);
    assert_int_equal(count_lines("kept.csv"), 3);

    size_t size = 0;
    file_content(scratch_path("kept.csv"), &size);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    control_threads(NULL); /* LLVM's OpenMP writes a file when it starts */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){size + 10, before.rlim_max});
    complete_one(dispatcher, 2);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_true(dispatcher->recorder->is_failing);
    assert_int_equal(count_lines("kept.csv"), 3);

    assert_int_equal(rename(scratch_path("kept.csv"), scratch_path("kept.1")), 0);
    complete_one(dispatcher, 3);
    assert_int_equal(count_lines("kept.csv"), 2);
    assert_contains(file_content(scratch_path("kept.csv"), NULL), "task3");
    dispatcher_free(dispatcher);
}

TEST(a_trial_counts_only_settled_tasks_of_finished_pairs) {
    static Trial trial;
    trial_begin(&trial, 0, 10, 1);
    int64_t slot = 0, open = 0;
    int skedge_first = 0;
    for (int block = 0; block < 200; block++) {
        Arm arm = trial_admit(&trial, 10 * block + 1, &slot);
        assert_int_equal(slot, NO_TRIAL_SLOT);
        skedge_first += block % 2 == 0 && arm == ARM_SKEDGE;
        assert_int_equal(trial_admit(&trial, 10 * block + 5, &slot), arm);
        trial_count(&trial, slot, true, arm == ARM_SKEDGE ? 3 : 4);
    }
    assert_between(skedge_first, 35, 65);
    Arm last = trial_admit(&trial, 1999, &open);
    assert_int_equal(trial_result(&trial, 2001).pairs, 99);
    trial_count(&trial, open, false, NAN);
    assert_int_equal(trial_result(&trial, 1999.5).pairs, 99);
    TrialResult result = trial_result(&trial, 2001);
    assert_int_equal(result.failed[last], 1);
    char text[400];
    status_describe_trial(&trial, 2001, text, sizeof text);
    assert_contains(
        text, "3 s with skedge and 4 s without, -25.0% (95% interval -25.0% to -25.0%, 100 pairs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(done_failed_and_timed_out_tasks_leave_nothing_in_flight),
        cmocka_unit_test(any_mix_of_lost_late_and_repeated_reports_drains_to_zero),
        cmocka_unit_test(a_lost_end_is_noticed_once_two_later_tasks_have_ended),
        cmocka_unit_test(one_overdue_task_is_hidden_but_a_hung_node_draws_no_traffic),
        cmocka_unit_test(a_task_counts_where_it_ran_and_not_where_it_was_advised),
        cmocka_unit_test(an_unknown_end_shows_that_the_known_task_starts_only_now),
        cmocka_unit_test(a_late_report_is_timed_by_its_response),
        cmocka_unit_test(a_hostile_hint_neither_outlasts_its_task_nor_spoils_what_is_learned),
        cmocka_unit_test(classes_and_tasks_in_flight_are_bounded),
        cmocka_unit_test(down_nodes_get_nothing_and_with_none_up_it_abstains),
        cmocka_unit_test(shadow_advises_from_the_incumbents_placements_and_off_says_nothing),
        cmocka_unit_test(a_reload_keeps_tasks_and_marks_by_node_name),
        cmocka_unit_test(recording_never_touches_another_kind_of_file),
        cmocka_unit_test(recording_survives_a_restart_a_full_disk_and_rotation),
        cmocka_unit_test(a_trial_counts_only_settled_tasks_of_finished_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
