/* What a policy is told, and when. */
#include <math.h>

#include "support/runs.h"

enum { MOST = 4000 };

/* What each task's decision showed of the candidate that it was sent to. */
static struct {
    Forecast forecast;
    int held;
    double work, backlog, incoming, send_wait, compute_wait, node_use, load;
} seen[MOST];

static int choose_watching(PolicyRun *run, const Decision *decision) {
    const Task *task = decision->task;
    int candidate =
        task->node == NO_NODE ? random_below(&run->random, decision->count) : task->node;
    candidate = candidate == LOCAL_NODE ? decision->count - 1 : candidate;
    const Usage *usage = decision_usage(decision);
    seen[task->id].forecast = decision_forecast(decision, candidate);
    seen[task->id].held = decision_held(decision, candidate);
    seen[task->id].work = task->work;
    seen[task->id].backlog = decision_backlog(decision, candidate);
    seen[task->id].incoming = decision_incoming(decision, candidate);
    seen[task->id].send_wait = decision_send_wait(decision);
    seen[task->id].compute_wait = decision_compute_wait(decision);
    seen[task->id].node_use = usage->node_use[0];
    seen[task->id].load = usage->load[(HISTORY_TICKS - 1) * decision->model->node_count];
    return candidate;
}

static Run watch(Scenario *scenario) {
    const Policy watching = {"watching", .needs = NEED_ALL, .choose = choose_watching};
    Run run = run_policy(&scenario->model, &watching, 1);
    scenario_free(scenario);
    return run;
}

static void assert_forecasts_come_true(const char *yaml, const char *workload) {
    Run run = watch(scenario_from_text(
        text_of("%s\nworkload: {tasks: 2000, load: 0.7, arrivals: {process: poisson}, "
                "work: {distribution: exponential, mean: 1}, data: 1 bit, %s}",
                yaml, workload)));
    for (size_t i = 0; i < run.count; i++)
        if (run.of[i].ending == ENDING_COMPLETED)
            assert_near(seen[i].forecast.finish, run.of[i].response, 1e-8);
    assert_between(METRIC(run, COMPLETED), 1000, 2000);
}

TEST(forecasts_are_exact_where_no_task_overtakes) {
    assert_forecasts_come_true("nodes: {a: {count: 3, speed: 1}}", "");
    assert_forecasts_come_true("nodes: {a: {count: 3, speed: 1}}", "deadline: 3");
    assert_forecasts_come_true("nodes: {a: {count: 3, speed: 1}}\nslot: 0.1", "");
    assert_forecasts_come_true("nodes: {a: {count: 2, speed: 1, cores: 4}}", "");
    assert_forecasts_come_true("nodes: {a: {count: 2, speed: 1, cores: 8}}",
                               "cores: {distribution: uniform, min: 1, max: 3, step: 1}");
    assert_forecasts_come_true(
        "nodes: {a: {count: 3, speed: 1}}\nnetwork: {access: {rate: 3 bit/s, reserve: true}}", "");
}

/* With no later arrivals, the last task's forecast is exact under any discipline. */
TEST(the_last_forecast_is_exact_under_every_discipline) {
    const char *nodes[] = {"discipline: sjf", "discipline: edf", "discipline: ps",
                           "discipline: ps, cores: 3", "discipline: per-sender"};
    for (int i = 0; i < COUNT_OF(nodes); i++)
        for (int tasks = 20; tasks < 40; tasks++) {
            Run run = watch(scenario_from_text(
                text_of("nodes: {a: {speed: 1, %s}}\ndevices: {d: {count: 4}}\nworkload: {tasks: "
                        "%d, load: 1.5, arrivals: {process: poisson}, "
                        "work: {distribution: exponential, mean: 1}, deadline: {distribution: "
                        "uniform, min: 100, max: 200}}",
                        nodes[i], tasks)));
            assert_near(seen[tasks - 1].forecast.finish, run.of[tasks - 1].response, 1e-9);
        }
}

static void assert_held(const char *more, const char *rows, const char *expected) {
    Run run = watch(
        scenario_with_trace(text_of("nodes: {a: {speed: 1}}\ndevices: {d: {count: 2}}\n%s", more),
                            text_of("arrival,work,source\n%s", rows)));
    const char *held = "";
    for (size_t i = 0; i < run.count; i++)
        held = text_of("%s%d", held, seen[i].held);
    assert_string_equal(held, expected);
}

TEST(periodic_reports_freeze_the_view_between_them) {
    const char *rows = "0,0.25,0\n0.1,9,0\n0.5,9,1\n1,9,1\n1,9,0\n";
    assert_held("", rows, "01123");
    assert_held("observe: {refresh: 1, own_dispatches: false}", rows, "00022");
    assert_held("observe: {refresh: 1}", rows, "01022");
}

TEST(late_reports_show_the_past) {
    const char *rows = "0,1,0\n1.5,9,1\n2.5,9,1\n3,9,0\n4,9,0\n";
    assert_held("observe: {delay: 2, own_dispatches: false}", rows, "00101");
    assert_held("observe: {delay: 2}", rows, "00202");
}

TEST(under_device_scope_others_choices_show_only_after_the_instant) {
    const char *rows = "0,9,0\n0,9,1\n0,9,0\n0.001,9,1\n";
    assert_held("", rows, "0123");
    assert_held("observe: {scope: device}", rows, "0013");
}

TEST(a_device_sees_its_own_waits_and_the_work_on_its_way) {
    watch(scenario_with_trace(
        "nodes: {a: {speed: 2}}\ndevices: {d: {speed: 1}}\nnetwork: {access: {rate: 1 bit/s}}",
        "arrival,work,data,node\n0,8,3,a\n0,5,0,local\n1,2,1,a\n"));
    assert_near(seen[2].send_wait, 2, 1e-12);
    assert_near(seen[2].compute_wait, 4, 1e-12);
    assert_near(seen[2].incoming, 4, 1e-12);
    assert_near(seen[2].forecast.transfer, 3, 1e-12);
}

TEST(use_and_load_follow_a_node) {
    watch(scenario_with_trace("slot: 1\nnodes: {a: {speed: 1}}",
                              "arrival,work\n0,3\n0,3\n2,1\n500,1\n"));
    assert_near(seen[2].node_use, 1 - 0.8 * 0.8, 1e-6);
    assert_near(seen[2].load, 2, 0);
    assert_near(seen[3].node_use, 0, 1e-6);
}

TEST(noisy_sizes_have_the_stated_error) {
    Run run = watch(scenario_named("poisson", "workload.tasks=4000",
                                   "observe={work: noisy, work_error: 0.5}", NULL));
    double ratio = 0, squares = 0;
    for (int i = 0; i < MOST; i++) {
        ratio += seen[i].work / run.of[i].task.work / MOST;
        squares += pow(log(seen[i].work / run.of[i].task.work) + 0.125, 2) / MOST;
    }
    assert_near(ratio, 1, 0.03);
    assert_near(sqrt(squares), 0.5, 0.02);
}

TEST(estimated_sizes_are_learned_by_class_and_hint_from_ended_tasks) {
    const char *trace = "arrival,work,class,hint\n";
    for (int i = 0; i < 100; i++)
        trace = text_of("%s%d,1,small,0\n%d,20,large,10\n%d,80,large,1000\n", trace, i, i, i);
    watch(scenario_with_trace("nodes: {a: {speed: 1000}}\nobserve: {work: estimated}", trace));
    assert_near(seen[0].work, seen[2].work, 0);
    assert_near(seen[297].work, 1, 0.8);
    assert_near(seen[298].work, 20, 0.8);
    assert_near(seen[299].work, 80, 0.8);
}

TEST(a_new_band_of_hints_follows_the_hints_only_if_they_have_told_sizes) {
    const char *trace = "arrival,work,class,hint\n";
    for (int i = 0; i < 120; i++)
        trace = text_of("%s%d,%d,told,%d\n%d,%d,untold,%d\n", trace, i, 100 << i % 4, 16 << i % 4,
                        i, i % 8 < 4 ? 100 : 300, 16 << i % 4);
    trace = text_of("%s200,1,told,1\n200,1,untold,1\n200,1,told,1e15\n", trace);
    watch(scenario_with_trace("nodes: {a: {speed: 1e4}}\nobserve: {work: estimated}", trace));
    assert_near(seen[240].work, 100.0 / 16, 1);
    assert_near(seen[241].work, 200, 10);
    assert_near(seen[242].work, 2 * 800, 100);
}

TEST(the_forecast_is_exact_with_hundreds_of_cores_busy) {
    Scenario *scenario = scenario_from_text("nodes: {a: {speed: 1, cores: 300}}\n"
                                            "workload: {tasks: 330, work: {distribution: uniform, "
                                            "min: 1, max: 2}, arrivals: {rate: 1e6}}");
    Run run = run_policy(&scenario->model,
                         &(Policy){"watching", .needs = NEED_ALL, .choose = choose_watching}, 1);
    for (size_t i = 0; i < run.count; i++)
        assert_near(seen[i].forecast.finish, run.of[i].response, 1e-9);
    scenario_free(scenario);
}

TEST(the_backlog_of_hundreds_of_cores_is_the_work_left_over_their_number) {
    Run run = watch(scenario_from_text(
        "nodes: {a: {speed: 1, cores: 300}}\nworkload: {tasks: 3000, load: 1.1, work: "
        "{distribution: exponential, mean: 1}, cores: {distribution: uniform, min: 1, max: 2, "
        "step: 1}}"));
    for (size_t i = 0; i < run.count; i++) {
        double now = run.of[i].task.arrival, left = 0;
        for (const Outcome *other = run.of; other < run.of + i; other++)
            left += greater(other->finish - greater(other->start, now), 0) * other->task.cores;
        assert_near(seen[i].backlog, left / 300, 1e-9);
    }
}

static Task last_offered;

static int choose_in_order(PolicyRun *run, const Decision *decision) {
    (void)run;
    const Task *task = decision->task;
    if (last_offered.work > 0 && task->arrival == last_offered.arrival)
        assert_true(task->work > last_offered.work ||
                    (task->work == last_offered.work && task->id > last_offered.id));
    last_offered = *task;
    return 0;
}

TEST(an_instants_tasks_can_be_offered_shortest_first_and_equal_ones_in_turn) {
    Scenario *scenario = scenario_from_text(
        "nodes: {a: {speed: 1}}\nworkload: {tasks: 3000, arrivals: {process: batches, rate: 70, "
        "every: 1}, work: {distribution: uniform, min: 1, max: 20, step: 1}}");
    const Policy sorted = {"sorted", .order = OFFER_SHORTEST_FIRST, .choose = choose_in_order};
    Run run = run_policy(&scenario->model, &sorted, 1);
    assert_int_equal(run.count, 3000);
    for (size_t i = 0; i < run.count; i++)
        assert_int_equal(run.of[i].task.id, i);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forecasts_are_exact_where_no_task_overtakes),
        cmocka_unit_test(the_last_forecast_is_exact_under_every_discipline),
        cmocka_unit_test(periodic_reports_freeze_the_view_between_them),
        cmocka_unit_test(late_reports_show_the_past),
        cmocka_unit_test(under_device_scope_others_choices_show_only_after_the_instant),
        cmocka_unit_test(a_device_sees_its_own_waits_and_the_work_on_its_way),
        cmocka_unit_test(use_and_load_follow_a_node),
        cmocka_unit_test(noisy_sizes_have_the_stated_error),
        cmocka_unit_test(estimated_sizes_are_learned_by_class_and_hint_from_ended_tasks),
        cmocka_unit_test(a_new_band_of_hints_follows_the_hints_only_if_they_have_told_sizes),
        cmocka_unit_test(the_forecast_is_exact_with_hundreds_of_cores_busy),
        cmocka_unit_test(the_backlog_of_hundreds_of_cores_is_the_work_left_over_their_number),
        cmocka_unit_test(an_instants_tasks_can_be_offered_shortest_first_and_equal_ones_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
