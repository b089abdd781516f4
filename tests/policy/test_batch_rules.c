#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/runs.h"

static const char *const RULES[] = {"min-min", "pso", "ga", "aco"};

TEST(min_min_places_the_task_that_could_finish_soonest_first) {
    /* 2 ends on the fast node at 0.5, then 3 at 1.25; 8 ends at 3.25 there, against 8. */
    Run run = run_trace("nodes: {slow: {speed: 1}, fast: {speed: 4}}",
                        "arrival,work\n0,8\n0,2\n0,3\n", "min-min");
    assert_finishes(run, 3.25, 0.5, 1.25);
}

TEST(a_search_gives_up_the_fast_node_where_greed_does_not) {
    const char *nodes = "nodes: {slow: {speed: 2}, fast: {speed: 3}}";
    const char *trace = "arrival,work\n0,6\n0,60\n";
    Run run = run_trace(nodes, trace, "min-min");
    assert_finishes(run, 2, 22);
    for (int i = 1; i < COUNT_OF(RULES); i++) {
        run = run_trace(nodes, trace, RULES[i]);
        assert_finishes(run, 3, 20);
    }
}

/* The simulator plays every placement of one batch, in the order that the rules are offered it. */
static int64_t placement;

static int choose_by_digit(__attribute__((unused)) PolicyRun *run, const Decision *decision) {
    int64_t digits = placement;
    for (int64_t i = 0; i < decision->task->id; i++)
        digits /= decision->count;
    return (int)(digits % decision->count);
}

static double exhaustive_best(const Model *model, int tasks) {
    const Policy each = {"each", .order = OFFER_SHORTEST_FIRST, .choose = choose_by_digit};
    double best = INFINITY;
    for (placement = 0; (double)placement < pow(model->candidate_count, tasks); placement++)
        best = fmin(best, METRIC(run_policy(model, &each, 1), PENALIZED_RESPONSE));
    return best;
}

static const struct {
    const char *name, *yaml;
    int tasks, sources;
} CLUSTERS[] = {
    {"three nodes", "nodes: {n: {count: 3, speed: [2, 3, 7]}}", .tasks = 8},
    {"five nodes", "nodes: {n: {count: 5, speed: [2, 3, 4, 5, 6]}}", .tasks = 5},
    {"cores", "nodes: {n: {count: 3, speed: [2, 3, 6], cores: [3, 2, 1]}}", .tasks = 7},
    {"shared", "nodes: {n: {count: 3, speed: [2, 3, 7], discipline: ps}}", .tasks = 7},
    {"shared cores", "nodes: {n: {count: 3, speed: [2, 3, 6], cores: [3, 2, 1], discipline: ps}}",
     .tasks = 7},
    {"reserved",
     "nodes: {n: {count: 3, speed: [2, 3, 7]}}\n"
     "network: {access: {rate: 2 Mbit/s, discipline: parallel, reserve: true}}",
     .tasks = 7},
    {"overlapping",
     "nodes: {n: {count: 3, speed: [2, 3, 7]}}\n"
     "network: {access: {rate: 2 Mbit/s, discipline: parallel}}",
     .tasks = 7},
    {"devices",
     "nodes: {n: {count: 2, speed: [4, 7]}}\ndevices: {d: {count: 2, speed: 2}}\n"
     "network: {access: {rate: 4 Mbit/s, discipline: fifo}}",
     7, 2},
    {"backbone",
     "nodes: {n: {count: 3, speed: [3, 4, 7]}}\ndevices: {d: {count: 3, speed: 2}}\n"
     "network: {access: {rate: 8 Mbit/s, discipline: fifo}, "
     "backbone: {topology: ring, rate: 6 Mbit/s}}",
     6, 3},
};

static Scenario *random_batch(int cluster, int index) {
    Random random = random_stream(index, STREAM_WORKLOAD, cluster);
    int sources = CLUSTERS[cluster].sources;
    const char *trace = sources ? "arrival,work,data,source\n" : "arrival,work,data\n";
    for (int i = 0; i < CLUSTERS[cluster].tasks; i++) {
        double work = 10 * exp(random_normal(&random)), data = 1e6 + 4e6 * random_uniform(&random);
        trace = text_of("%s0,%.3f,%.0f%s\n", trace, work, data,
                        sources ? text_of(",%d", random_below(&random, sources)) : "");
    }
    return scenario_with_trace(CLUSTERS[cluster].yaml, trace);
}

/* SKEDGE_BATCHES asks for more batches, for the table in docs/batch-rules.md. */
TEST(the_searches_come_within_two_percent_of_exhaustive_search) {
    const char *asked = getenv("SKEDGE_BATCHES");
    int batches = asked ? (int)strtol(asked, NULL, 10) : 3;
    double worst_of[COUNT_OF(RULES)] = {0};
    for (int cluster = 0; cluster < COUNT_OF(CLUSTERS); cluster++) {
        double mean[COUNT_OF(RULES)] = {0}, worst[COUNT_OF(RULES)] = {0};
        for (int index = 0; index < batches; index++) {
            Scenario *scenario = random_batch(cluster, index);
            double best = exhaustive_best(&scenario->model, CLUSTERS[cluster].tasks);
            for (int i = 0; i < COUNT_OF(RULES); i++) {
                Run run = run_policy(&scenario->model, rule_find(RULES[i]), index);
                double excess = METRIC(run, PENALIZED_RESPONSE) / best - 1;
                assert_true(excess > -1e-9);
                mean[i] += excess / batches;
                worst[i] = fmax(worst[i], excess);
                worst_of[i] = fmax(worst_of[i], excess);
            }
            scenario_free(scenario);
        }
        printf("%-12s", CLUSTERS[cluster].name);
        for (int i = 0; i < COUNT_OF(RULES); i++)
            printf("  %s %.2f%% (worst %.2f%%)", RULES[i], 100 * mean[i], 100 * worst[i]);
        printf("\n");
    }
    assert_true(worst_of[0] > 0.05);
    for (int i = 1; i < COUNT_OF(RULES); i++)
        assert_between(worst_of[i], 0, 0.02);
}

TEST(a_plan_counts_the_work_that_is_already_there) {
    /* At 1 the fast node's cores free at 2 and at 101, so a small task there would delay both
     * others. */
    const char *nodes = "nodes: {slow: {speed: 1}, fast: {speed: 10, cores: 2}}";
    const char *trace = "arrival,work\n0,20\n0.5,1005\n1,1.3\n1,200\n1,210\n";
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        Run run = run_trace(nodes, trace, RULES[i]);
        assert_int_equal(run.of[3].task.node, 1);
        assert_int_equal(run.of[4].task.node, 1);
        assert_int_equal(run.of[2].task.node, i == 0);
    }
}

TEST(a_search_saves_a_task_from_its_deadline) {
    const char *nodes = "nodes: {slow: {speed: 1}, fast: {speed: 10}}";
    const char *trace = "arrival,work,deadline\n0,5,100\n0,50,5.1\n0,900,1\n";
    assert_near(METRIC(run_trace(nodes, trace, "min-min"), DROPPED), 2, 0);
    for (int i = 1; i < COUNT_OF(RULES); i++)
        assert_near(METRIC(run_trace(nodes, trace, RULES[i]), DROPPED), 1, 0);
}

TEST(plans_keep_to_what_is_allowed) {
    const char *nodes = "nodes: {narrow: {speed: 9}, limited: {speed: 8, cores: 4, max_in_flight: "
                        "2}, wide: {speed: 1, cores: 2}}";
    const char *trace = "arrival,work,cores\n0,8,2\n0,8,2\n0,8,2\n0,9,1\n0,8,8\n";
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        Run run = run_trace(nodes, trace, RULES[i]);
        assert_int_equal(run.of[4].ending, ENDING_FITS_NOWHERE);
        assert_near(run.of[0].response + run.of[1].response + run.of[2].response, 1 + 1 + 8, 1e-9);
        assert_near(run.of[3].response, 1, 1e-9);
    }
}

TEST(devices_that_cannot_see_each_other_do_not_plan_together) {
    const char *world = "nodes: {fast: {speed: 3}, slow: {speed: 2}}\ndevices: {d: {count: 2}}\n";
    const char *trace = "arrival,work,source\n0,6,0\n0,6,1\n";
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        assert_near(METRIC(run_trace(world, trace, RULES[i]), MEAN_RESPONSE), 2.5, 1e-9);
        Run apart = run_trace(text_of("%sobserve: {scope: device}", world), trace, RULES[i]);
        assert_finishes(apart, 2, 4);
    }
}

TEST(a_task_that_comes_alone_goes_where_it_finishes_earliest) {
    Scenario *scenario = scenario_named("pool", "workload.tasks=2000", NULL);
    Run run = run_policy(&scenario->model, rule_find("earliest-finish"), 1);
    double expected = METRIC(run, MEAN_RESPONSE);
    for (int i = 0; i < COUNT_OF(RULES); i++)
        assert_near(METRIC(run_policy(&scenario->model, rule_find(RULES[i]), 1), MEAN_RESPONSE),
                    expected, 0);
    scenario_free(scenario);
}

TEST(batches_of_thousands_do_as_well_as_greed_from_the_shortest_up) {
    Policy sorted = *rule_find("earliest-finish");
    sorted.order = OFFER_SHORTEST_FIRST;
    for (int nodes = 10; nodes <= 1000; nodes *= 10) {
        Scenario *scenario =
            scenario_named("pool", text_of("nodes.server.count=%d", nodes), "workload.load=null",
                           "workload.arrivals={process: batches, rate: 2, every: 1000 s}",
                           "workload.tasks=2000", NULL);
        double greedy = 1.005 * METRIC(run_policy(&scenario->model, &sorted, 1), MEAN_RESPONSE);
        for (int i = 0; i < COUNT_OF(RULES); i++)
            assert_between(
                METRIC(run_policy(&scenario->model, rule_find(RULES[i]), 1), MEAN_RESPONSE), 0,
                greedy);
        scenario_free(scenario);
    }
}

/* The simulator fails a run in which a policy answers what is not allowed. */
TEST(every_shipped_scenario_runs) {
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/{examples,scenarios}/*.yaml", GLOB_BRACE, NULL, &found), 0);
    int ran = 0;
    for (size_t f = 0; f < found.gl_pathc; f++) {
        if (strstr(found.gl_pathv[f], "dispatcher"))
            continue;
        Scenario *scenario = scenario_named(found.gl_pathv[f], NULL);
        const Workload *workload = &scenario->model.workload;
        Episode episode = {.seed = 1, .length = 300.0 / (double)workload->expected_tasks};
        for (int i = 0; i < COUNT_OF(RULES); i++) {
            Error error;
            Metrics metrics;
            assert_ok(policy_simulate(rule_find(RULES[i]), &scenario->model,
                                      &(RunOptions){.episode = episode}, &metrics, NULL, &error));
            assert_true(metrics.value[METRIC_COMPLETED] > 0);
        }
        scenario_free(scenario);
        ran++;
    }
    globfree(&found);
    assert_true(ran >= 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(min_min_places_the_task_that_could_finish_soonest_first),
        cmocka_unit_test(a_search_gives_up_the_fast_node_where_greed_does_not),
        cmocka_unit_test(the_searches_come_within_two_percent_of_exhaustive_search),
        cmocka_unit_test(a_plan_counts_the_work_that_is_already_there),
        cmocka_unit_test(a_search_saves_a_task_from_its_deadline),
        cmocka_unit_test(plans_keep_to_what_is_allowed),
        cmocka_unit_test(devices_that_cannot_see_each_other_do_not_plan_together),
        cmocka_unit_test(a_task_that_comes_alone_goes_where_it_finishes_earliest),
        cmocka_unit_test(batches_of_thousands_do_as_well_as_greed_from_the_shortest_up),
        cmocka_unit_test(every_shipped_scenario_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
