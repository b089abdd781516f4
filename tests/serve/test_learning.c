/* The simulator stands in for the backends: the dispatcher hears only of arrivals and ends. */
#include "support/scenario.h"
#include "support/serve.h"

typedef struct {
    Dispatcher *dispatcher;
    bool hints;
    double loss; /* the share of ends that are not reported */
    double tick;
    Random random;
    double *work; /* [tasks] or NULL */
} Replay;

static void report_end(void *context, const Outcome *outcome) {
    Replay *replay = context;
    if (random_uniform(&replay->random) >= replay->loss)
        tell_end(replay->dispatcher, outcome->finish, (uint64_t)outcome->task.id, true);
}

/* Gives the mean response. Where the dispatcher does not steer, a node is drawn at random. */
static double play(const char *truth, Replay *replay) {
    Error error;
    Scenario *scenario = scenario_from_text(truth);
    Dispatcher *dispatcher = replay->dispatcher;
    replay->random = random_stream(1, STREAM_FAULTS, 0);
    Sim *sim = NULL;
    RunOptions options = {.episode.seed = 1, .on_end = report_end, .context = replay};
    assert_ok(sim_create(&scenario->model, &options, &sim, &error));
    for (const Decision *decision; (decision = sim_next(sim));) {
        const Task *task = decision->task;
        if (decision->now > replay->tick) {
            assert_ok(dispatcher_tick(dispatcher, decision->now, &error));
            replay->tick = decision->now + 0.1;
        }
        if (replay->work)
            replay->work[task->id] = task->work;
        int node =
            ask(dispatcher, decision->now, (uint64_t)task->id,
                scenario->model.workload.class_name[task->class_id], replay->hints ? task->work : 0)
                .node;
        if (node == NO_NODE) {
            node = random_below(&replay->random, decision->count);
            assert_true(dispatcher_place(dispatcher, decision->now, (uint64_t)task->id + 1, node));
        }
        sim_answer(sim, node);
    }
    Metrics metrics;
    assert_ok(sim_finish(sim, &metrics, &error));
    sim_free(sim);
    scenario_free(scenario);
    return metrics.value[METRIC_MEAN_RESPONSE];
}

static double served(const char *truth, const char *config, bool hints, double loss) {
    Replay replay = {dispatcher_of(truth, config), hints, .loss = loss};
    double response = play(truth, &replay);
    dispatcher_free(replay.dispatcher);
    return response;
}

static double simulated(const char *text, const char *policy) {
    Error error;
    Metrics metrics;
    Scenario *scenario = scenario_from_text(text);
    assert_ok(policy_simulate(rule_find(policy), &scenario->model, &(RunOptions){.episode.seed = 1},
                              &metrics, NULL, &error));
    scenario_free(scenario);
    return metrics.value[METRIC_MEAN_RESPONSE];
}

static const char *pool_with(const char *nodes, int tasks) {
    return text_of("extends: pool\nnodes: {server: {%s}}\nworkload: {tasks: %d}\n", nodes, tasks);
}

TEST(with_hints_it_does_as_well_as_the_simulator_with_exact_sizes) {
    static const char *const NODES[] = {"cores: 1", "cores: 4", "discipline: ps",
                                        "discipline: per-sender"};
    for (int i = 0; i < COUNT_OF(NODES); i++) {
        const char *pool = pool_with(NODES[i], 30000);
        double ideal = simulated(pool, "earliest-finish");
        assert_near(served(pool, "hints: proportional", true, 0) / ideal, 1, 0.05);
        assert_near(served(pool, "hints: learned", true, 0) / ideal, 1, 0.1);
    }
}

TEST(without_hints_it_does_as_well_as_the_simulator_with_estimates) {
    const char *pool = pool_with("", 60000);
    double ideal = simulated(text_of("%sobserve: {work: estimated}", pool), "earliest-finish");
    assert_between(served(pool, "", false, 0) / ideal, 0.93, 1.07);
}

TEST(losing_one_end_in_a_hundred_costs_little) {
    static const char *const NODES[] = {"cores: 1", "cores: 4", "discipline: ps"};
    for (int i = 0; i < COUNT_OF(NODES); i++) {
        const char *pool = pool_with(NODES[i], 30000);
        assert_near(served(pool, "", true, 0.01) / served(pool, "", true, 0), 1, 0.15);
    }
}

TEST(a_recording_holds_the_true_work_of_each_task) {
    enum { TASKS = 2000 };
    static const char *const NODES[] = {"cores: 1", "cores: 3", "discipline: ps, cores: 2",
                                        "throughput: [1, 1.8, 2.2]", "discipline: sjf"};
    static double work[TASKS];
    for (int i = 0; i < 2 * COUNT_OF(NODES); i++) {
        const char *pool = pool_with(NODES[i / 2], TASKS), *name = text_of("traffic%d.csv", i);
        const char *config =
            text_of("record: %s\nhints: proportional\nlearn_speeds: no\nexpire: 1 h\nmode: %s",
                    name, i % 2 ? "off" : "live");
        Replay replay = {dispatcher_of(pool, config), true, .work = work};
        play(pool, &replay);
        dispatcher_free(replay.dispatcher);
        Scenario *read = scenario_from_text(text_of(
            "extends: pool\nobserve: null\nworkload: {load: null, trace: %s}", scratch_path(name)));
        const Trace *trace = read->model.workload.trace;
        assert_int_equal(trace->count, TASKS);
        assert_int_equal(read->model.observe.work, WORK_ESTIMATED);
        for (int task = 0; task < TASKS; task++) {
            assert_near(trace->size[task] * read->model.mean_speed, work[task], 1e-3);
            assert_near(trace->hint[task], work[task], 1e-6 * work[task]);
        }
        scenario_free(read);
    }
}

static double speed_ratio(const Dispatcher *dispatcher, int node, int other) {
    return dispatcher->cluster->nodes[node].factor / dispatcher->cluster->nodes[other].factor;
}

TEST(speeds_are_learned_when_all_were_stated_equal) {
    static const char *const CONFIGS[] = {"hints: proportional", "hints: learned", ""};
    for (int i = 0; i < COUNT_OF(CONFIGS); i++) {
        bool hints = *CONFIGS[i];
        Replay replay = {dispatcher_of(pool_with("speed: 400", 100), CONFIGS[i]), .hints = hints};
        play(pool_with("", 30000), &replay);
        double slack = hints ? 0.1 : 0.3;
        assert_near(speed_ratio(replay.dispatcher, 4, 0), 3, 3 * slack);
        assert_near(speed_ratio(replay.dispatcher, 7, 5), 2, 2 * slack);
        dispatcher_free(replay.dispatcher);
    }
}

/* One task at a time, of work 10 on the node that it is told to use. */
static double run_alone(Dispatcher *dispatcher, double now, int count, int node, double speed) {
    Error error;
    for (int i = 0; i < count; i++) {
        uint64_t task = (uint64_t)dispatcher->asked;
        ask(dispatcher, now, task, "other", 10);
        dispatcher_place(dispatcher, now, task + 1, node);
        tell_end(dispatcher, now += 10 / speed, task, true);
        assert_ok(dispatcher_tick(dispatcher, now, &error));
    }
    return now;
}

TEST(a_node_that_slows_is_left_and_later_tried_again) {
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, "");
    double now = 0;
    for (int i = 0; i < 200; i++)
        now = run_alone(dispatcher, run_alone(dispatcher, now, 1, SLOW, 10), 1, FAST, 40);
    assert_near(speed_ratio(dispatcher, FAST, SLOW), 1, 0.05);
    for (int i = 0; i < 400; i++)
        now = run_alone(dispatcher, run_alone(dispatcher, now, 1, SLOW, 10), 1, FAST, 5);
    assert_near(speed_ratio(dispatcher, FAST, SLOW), 0.125, 0.025);
    assert_int_equal(ask(dispatcher, now, 1 << 20, "other", 10).node, SLOW);
    tell_end(dispatcher, now, 1 << 20, false);
    now = run_alone(dispatcher, now, 600, SLOW, 10);
    assert_int_equal(ask(dispatcher, now, 1 << 21, "other", 10).node, FAST);
    dispatcher_free(dispatcher);
}

static const char *two_classes(double small, double large) {
    return text_of(
        "nodes: {server: {count: 4, speed: [100, 300]}}\n"
        "workload:\n"
        "  - {name: small, tasks: 5000, arrivals: {process: poisson, rate: 8}, work: %g}\n"
        "  - {name: large, tasks: 500, arrivals: {process: poisson, rate: 0.8}, work: %g}\n",
        small, large);
}

static double believed(const Dispatcher *dispatcher, const char *class_name) {
    Task task = dispatcher->cluster->pattern;
    cluster_believe(dispatcher->cluster, &task, class_name);
    return task.work;
}

TEST(class_sizes_are_learned_and_outlive_a_reload) {
    Error error;
    const char *stated = two_classes(50.0, 50.0);
    Replay replay = {.dispatcher = dispatcher_of(stated, "")};
    Dispatcher *dispatcher = replay.dispatcher;
    play(two_classes(10.0, 300.0), &replay);
    for (int reloaded = 0; reloaded < 2; reloaded++) {
        assert_near(believed(dispatcher, "small"), 10, 1);
        assert_near(believed(dispatcher, "large"), 300, 30);
        assert_ok(dispatcher_adopt(dispatcher, 1000, setup_of(stated, ""), &error));
    }
    assert_ok(dispatcher_tick(dispatcher, 1002, &error));
    double mean_work = (10 * 10 + 300) / 11.0;
    assert_near(dispatcher->cluster->model.mean_run_time, mean_work / 200, 0.1 * mean_work / 200);
    dispatcher_free(dispatcher);
}

TEST(a_scenarios_trace_gives_sizes_from_the_start) {
    const char *rows = "arrival,work,class\n";
    for (int i = 0; i < 100; i++)
        rows = text_of("%s%d,2,/ping\n%d.5,200,/report/{id}\n", rows, i, i);
    scratch_file("log.csv", rows);
    Dispatcher *dispatcher =
        dispatcher_of("nodes: {a: {speed: 500}}\nworkload: {trace: log.csv}", "");
    assert_between(believed(dispatcher, "/ping"), 2, 4);
    assert_between(believed(dispatcher, "/report/{id}"), 195, 200);
    dispatcher_free(dispatcher);
}

static TrialResult trial_of(const char *policy) {
    const char *pool = "extends: pool\nworkload: {tasks: 60000, load: 0.3, work: {sigma: 0.5}}";
    Replay replay = {.dispatcher = dispatcher_of(
                         pool, text_of("mode: trial\ntrial: {block: 30}\npolicy: %s", policy))};
    replay.dispatcher->trial->coin = random_stream(1, STREAM_OBSERVATION, 0);
    play(pool, &replay);
    const Counters *counters = &replay.dispatcher->counters;
    assert_near((double)counters->replies[REPLY_STEERED], 30000, 1000);
    TrialResult result = trial_result(replay.dispatcher->trial, replay.tick);
    dispatcher_free(replay.dispatcher);
    return result;
}

TEST(a_trial_finds_the_true_change_and_none_between_equals) {
    const char *pool = "extends: pool\nworkload: {tasks: 400000, load: 0.3, work: {sigma: 0.5}}";
    double change = simulated(pool, "shortest-queue") / simulated(pool, "random") - 1;
    TrialResult better = trial_of("shortest-queue"), same = trial_of("random");
    assert_between(better.pairs, 120, 126); /* 60,000 tasks at 8 a second, in pairs of 60 s */
    assert_between(change, better.change.low, better.change.high);
    assert_between(better.change.high, -1, -0.2);
    assert_between(0, same.change.low, same.change.high);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_hints_it_does_as_well_as_the_simulator_with_exact_sizes),
        cmocka_unit_test(without_hints_it_does_as_well_as_the_simulator_with_estimates),
        cmocka_unit_test(losing_one_end_in_a_hundred_costs_little),
        cmocka_unit_test(a_recording_holds_the_true_work_of_each_task),
        cmocka_unit_test(speeds_are_learned_when_all_were_stated_equal),
        cmocka_unit_test(a_node_that_slows_is_left_and_later_tried_again),
        cmocka_unit_test(class_sizes_are_learned_and_outlive_a_reload),
        cmocka_unit_test(a_scenarios_trace_gives_sizes_from_the_start),
        cmocka_unit_test(a_trial_finds_the_true_change_and_none_between_equals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
