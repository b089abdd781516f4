/* What must hold in any run, over seeded random scenarios. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/runs.h"

static const char *pick_from(Random *random, const char *const *choices, int count) {
    return choices[random_below(random, count)];
}

#define PICK(...)                                                                                  \
    pick_from(random, (const char *const[]){__VA_ARGS__},                                          \
              COUNT_OF(((const char *const[]){__VA_ARGS__})))

static const char BACKBONE[] = "access: {rate: 900 bit/s}, backbone: {topology: ring-with-chords, "
                               "rate: 400 bit/s, latency: 0.01}";

static const char *random_nodes(Random *random) {
    const char *count = PICK("1", "3", "40"), *cores = PICK("1", "1", "[1, 4]");
    const char *discipline = PICK("fifo", "sjf", "edf", "ps", "per-sender");
    return text_of("{count: %s, speed: [3, 7], cores: %s, discipline: %s, price_per_work: 1}",
                   count, cores, discipline);
}

static const char *random_yaml(Random *random) {
    const char *yaml = text_of("nodes:\n  a: %s\n", random_nodes(random));
    yaml = text_of("%s  b: %s\n", yaml, random_nodes(random));
    yaml = text_of("%s%s\n", yaml, PICK("", "slot: 0.05"));
    yaml = text_of("%s%s\n", yaml, PICK("", "devices: {d: {count: 5, lanes: 2, speed: 2}, e: {}}"));
    yaml = text_of("%snetwork: {%s}\n", yaml,
                   PICK("", "access: {rate: 900 bit/s, latency: 0.01}",
                        "access: {rate: 90 bit/s, discipline: parallel, reserve: true}",
                        "access: {rate: 900 bit/s, reserve: true}", BACKBONE));
    yaml = text_of("%sobserve: {%s}\n", yaml,
                   PICK("", "refresh: 0.5", "delay: 0.3",
                        "refresh: 0.2, delay: 0.3, own_dispatches: false", "scope: device",
                        "work: estimated", "work: noisy, work_error: 0.5, delay: 0.1"));
    yaml = text_of("%sworkload:\n  tasks: 400\n  data: {distribution: uniform, min: 0 bit, max: 9 "
                   "bit}\n  load: %s\n",
                   yaml, PICK("0.3", "0.9", "1.5"));
    yaml = text_of("%s  arrivals: {process: %s}\n", yaml,
                   PICK("poisson", "periodic", "batches, every: 0.5",
                        "bursty, burst_ratio: 5, burst_length: 1, calm_length: 3"));
    yaml = text_of("%s  work: {distribution: %s}\n", yaml,
                   PICK("exponential, mean: 4", "lognormal, mean: 4, sigma: 1.5",
                        "uniform, min: 0, max: 8, step: 4"));
    yaml = text_of("%s  %s\n", yaml,
                   PICK("", "deadline: {distribution: uniform, min: 0.5, max: 4}", "deadline: 2"));
    yaml = text_of("%s  %s\n", yaml,
                   PICK("", "result_data: 2 bit",
                        "cores: {distribution: uniform, min: 1, max: 2, step: 1}",
                        "cpu_share: {distribution: uniform, min: 0.5, max: 1}"));
    return yaml;
}

static Scenario *random_scenario(Random *random) {
    return scenario_from_text(random_yaml(random));
}

static const Policy *random_rule(Random *random) {
    return rule_find(PICK("random", "random-by-speed", "round-robin", "random-idle",
                          "shortest-queue", "weighted-shortest-queue", "two-choices", "least-wait",
                          "earliest-finish", "central-fifo", "central-sjf"));
}

static double run_time(const Model *model, const Task *task) {
    double speed = task->node == LOCAL_NODE ? model->devices[model->lane_owner[task->lane]].speed
                                            : model->nodes[task->node].speed;
    return task->work / (task->cpu_share * speed);
}

static void check_conservation(const Model *model, const Run *run) {
    double done = 0, offered = 0, busy = 0;
    assert_int_equal(run->count, 400);
    assert_near(METRIC(*run, COMPLETED) + METRIC(*run, DROPPED), 400, 0);
    for (size_t i = 0; i < run->count; i++) {
        const Outcome *outcome = &run->of[i];
        const Task *task = &outcome->task;
        assert_int_equal(task->id, i);
        assert_between(outcome->finish, task->arrival, task->arrival + task->deadline + 1e-9);
        offered += task->node >= 0 ? task->work * task->cores : 0;
        if (outcome->ending != ENDING_COMPLETED)
            continue;
        assert_between(outcome->start, task->arrival,
                       outcome->finish - run_time(model, task) + 1e-9);
        done += task->node >= 0 ? task->work * task->cores : 0;
        busy += task->node >= 0
                    ? run_time(model, task) * task->cores / model->nodes[task->node].cores
                    : 0;
    }
    /* Each unit of work done costs 1. */
    assert_between(METRIC(*run, COST), done - 1e-6, offered + 1e-6);
    double measured = METRIC(*run, UTILIZATION) * METRIC(*run, MAKESPAN) * model->node_count;
    bool exact = model->slot == 0 && !model->workload.has_deadlines;
    assert_between(measured, busy - 1e-6, exact ? busy + 1e-6 : INFINITY);
}

TEST(tasks_and_work_are_conserved) {
    for (int seed = 0; seed < 1500; seed++) {
        Random random = random_stream(seed, STREAM_POLICY, 0);
        Scenario *scenario = random_scenario(&random);
        Run run = run_policy(&scenario->model, random_rule(&random), seed);
        check_conservation(&scenario->model, &run);
        scenario_free(scenario);
    }
}

TEST(tasks_are_conserved_under_outages_and_limits) {
    for (int seed = 0; seed < 600; seed++) {
        Random stream = random_stream(seed, STREAM_POLICY, 3), *random = &stream;
        const char *yaml =
            text_of("%soutages:\n  tasks: %s\n", random_yaml(random), PICK("retry", "lose"));
        yaml = text_of(
            "%s  events: [{nodes: all, time_between_failures: 3, time_to_repair: 1, factor: %s}, ",
            yaml, PICK("0", "0.5"));
        yaml = text_of("%s{%s, start: 0.5, duration: 2}]\n", yaml,
                       strstr(yaml, "backbone") ? "links: all" : "nodes: a");
        const char *overrides[] = {
            PICK("nodes.a.max_in_flight=2", "nodes.a.memory=4 bit"),
            "workload.memory={distribution: uniform, min: 0 bit, max: 5 bit}"};
        Scenario *scenario;
        Error error;
        assert_ok(scenario_load(&(ScenarioRequest){"random", yaml, overrides, .override_count = 2},
                                NULL, &scenario, &error));
        Run run = run_policy(&scenario->model, random_rule(random), seed);
        assert_int_equal(run.count, 400);
        for (size_t i = 0; i < run.count; i++) {
            assert_int_equal(run.of[i].task.id, i);
            assert_between(run.of[i].finish, run.of[i].task.arrival,
                           run.of[i].task.arrival + run.of[i].task.deadline + 1e-9);
        }
        assert_between(METRIC(run, UTILIZATION), 0, 1);
        scenario_free(scenario);
    }
}

static uint64_t workload_hash(const Run *run) {
    uint64_t hash = 0;
    for (size_t i = 0; i < run->count; i++) {
        const Task *task = &run->of[i].task;
        const double fields[] = {task->arrival,   task->work, task->data, task->deadline,
                                 task->cpu_share, task->lane, task->cores};
        for (int j = 0; j < COUNT_OF(fields); j++) {
            uint64_t bits;
            memcpy(&bits, &fields[j], sizeof bits);
            hash = (hash ^ hash >> 29) * 1099511628211U + bits;
        }
    }
    return hash;
}

TEST(every_policy_meets_the_same_tasks_and_a_seed_fixes_the_run) {
    for (int seed = 0; seed < 100; seed++) {
        Random random = random_stream(seed, STREAM_POLICY, 1);
        Scenario *scenario = random_scenario(&random);
        const Model *model = &scenario->model;
        const Policy *rule = random_rule(&random);
        Run first = run_policy(model, rule, 1);
        uint64_t tasks = workload_hash(&first);
        Run other = run_policy(model, random_rule(&random), 1);
        assert_int_equal(workload_hash(&other), tasks);
        other = run_policy(model, rule, 2);
        assert_int_not_equal(workload_hash(&other), tasks);
        other = run_policy(model, rule, 1);
        assert_memory_equal(first.metrics.value, other.metrics.value, sizeof first.metrics.value);
        scenario_free(scenario);
    }
}

static double shown;

/* Adds up all that the view shows, and places by the forecasts. */
static int choose_summing(PolicyRun *run, const Decision *decision) {
    int any = random_below(&run->random, decision->count);
    double alone = decision_forecast(decision, any).finish;
    assert_near(decision_forecasts(decision)->finish[any], alone, 1e-9);
    for (int i = 0; i < decision->count; i++) {
        shown += decision_forecasts(decision)->wait[i] + decision_backlog(decision, i) +
                 decision_held(decision, i) + decision_free_cores(decision, i) * 0.3 +
                 decision_running_for(decision, i);
    }
    return decision_least(decision, RANK_FINISH, &run->random);
}

TEST(foreseen_ends_are_those_that_events_give) {
    const char *cases[][2] = {{"pool"}, {"cloud"}, {"pool", "nodes.server.count=100"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Scenario *scenario = scenario_named(cases[i][0], "workload.tasks=5000", cases[i][1], NULL);
        Metrics metrics[2];
        double sums[2];
        for (int events = 0; events < 2; events++) {
            Policy summing = {"summing", .kind = events ? POLICY_LATE_BINDING : POLICY_RULE,
                              .needs = NEED_TIMES, .choose = choose_summing};
            shown = 0;
            metrics[events] = run_policy(&scenario->model, &summing, 1).metrics;
            sums[events] = shown;
        }
        assert_near(sums[0], sums[1], 1e-9 * sums[1]);
        for (int m = 0; m < METRIC_COUNT; m++)
            if (m != METRIC_LINK_UTILIZATION)
                assert_near(metrics[0].value[m], metrics[1].value[m], 1e-9 * metrics[1].value[m]);
        scenario_free(scenario);
    }
}

TEST(one_forecast_is_the_same_as_among_all) {
    const Policy summing = {"summing", .needs = NEED_TIMES, .choose = choose_summing};
    const char *topologies[] = {"ring-with-chords", "ring", "star", "mesh"};
    for (int i = 0; i < COUNT_OF(topologies); i++) {
        Scenario *scenario =
            scenario_named("edge", "workload.duration=2",
                           text_of("network.backbone.topology=%s", topologies[i]), NULL);
        assert_true(run_policy(&scenario->model, &summing, 1).count > 1000);
        scenario_free(scenario);
    }
}

/* Checks each ranking's answer against a scan of all the candidates. */
static int choose_checking(PolicyRun *run, const Decision *decision) {
    const Forecasts *all = decision_forecasts(decision);
    double finish = INFINITY, wait = INFINITY, weighted = INFINITY;
    int held = INT32_MAX, free = INT32_MIN;
    for (int i = 0; i < decision->count; i++) {
        if (!decision_allows(decision, i))
            continue;
        assert_between(all->finish[i], all->transfer[i] + all->run[i] - 1e-9, 1e9);
        assert_between(decision_backlog(decision, i), 0, 1e9);
        finish = fmin(finish, all->finish[i]);
        wait = fmin(wait, all->wait[i]);
        weighted = fmin(weighted, (decision_held(decision, i) + 1) /
                                      (decision_speed(decision, i) * decision_cores(decision, i)));
        held = (int)fmin(held, decision_held(decision, i));
        free = (int)fmax(free, decision_free_cores(decision, i));
    }
    Random *random = &run->random;
    assert_int_equal(decision_held(decision, decision_least(decision, RANK_HELD, random)), held);
    int chosen = decision_least(decision, RANK_WEIGHTED_HELD, random);
    assert_near((decision_held(decision, chosen) + 1) /
                    (decision_speed(decision, chosen) * decision_cores(decision, chosen)),
                weighted, 1e-12);
    chosen = decision_least(decision, RANK_BUSY, random);
    assert_int_equal(decision_free_cores(decision, chosen) >= decision->task->cores,
                     free >= decision->task->cores);
    int shortlist[9], count = decision_shortlist(decision, 8, shortlist);
    assert_in_range(count, 1, 9);
    for (int i = 0; i < count; i++)
        assert_true(decision_allows(decision, shortlist[i]));
    chosen = decision_least(decision, RANK_FINISH, random);
    if (decision->model->observe.work == WORK_EXACT) {
        assert_near(all->wait[decision_least(decision, RANK_WAIT, random)], wait, 1e-9);
        assert_near(all->finish[chosen], finish, 1e-9);
    }
    return chosen;
}

TEST(an_index_gives_what_a_scan_gives) {
    const Policy checking = {"checking", .needs = NEED_ALL, .choose = choose_checking};
    for (int seed = 0; seed < 200; seed++) {
        Random random = random_stream(seed, STREAM_POLICY, 2);
        Scenario *scenario = random_scenario(&random);
        Run run = run_policy(&scenario->model, &checking, seed);
        check_conservation(&scenario->model, &run);
        scenario_free(scenario);
    }
    Scenario *edge = scenario_named(
        "edge-direct", "nodes.edge={count: 40, speed: [9 GHz, 30 GHz], discipline: per-sender}",
        "devices.device={count: 300}", "workload.duration=3", NULL);
    assert_true(run_policy(&edge->model, &checking, 1).count > 2000);
    scenario_free(edge);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_and_work_are_conserved),
        cmocka_unit_test(tasks_are_conserved_under_outages_and_limits),
        cmocka_unit_test(every_policy_meets_the_same_tasks_and_a_seed_fixes_the_run),
        cmocka_unit_test(foreseen_ends_are_those_that_events_give),
        cmocka_unit_test(one_forecast_is_the_same_as_among_all),
        cmocka_unit_test(an_index_gives_what_a_scan_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
