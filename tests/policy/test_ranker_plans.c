/* What the ranker works out beside its network: batches, held tasks and the rhythm of arrivals. */
#include <math.h>

#include "policy/ranker.h"
#include "support/runs.h"

static Run run_ranker(Scenario *scenario, bool hold, RankerInput input, float weight) {
    RankerWeights weights[RANKER_SETS] = {0};
    for (int set = 0; set < RANKER_SETS; set++)
        weights[set].input[input][HEAD_RUN] = weight;
    Policy policy = RANKER;
    policy.data = &(Tuning){&(Setup){.prices.second = 1, .hold = hold, .shortest_first = true},
                            (const float *)weights};
    policy.kind = hold ? POLICY_LATE_BINDING : POLICY_AGENT;
    policy.order = OFFER_SHORTEST_FIRST;
    Run run = run_policy(&scenario->model, &policy, 1);
    scenario_free(scenario);
    return run;
}

enum { NODES = 3, TASKS = 7, ASSIGNMENTS = 2187 };

/* `sizes` ascend, which is the best order on any one node. */
static double least_total_response(const int *sizes, const double *speeds) {
    double least = INFINITY;
    for (int assignment = 0; assignment < ASSIGNMENTS; assignment++) {
        double ends[NODES] = {0}, total = 0;
        for (int task = 0, rest = assignment; task < TASKS; task++, rest /= NODES)
            total += ends[rest % NODES] += sizes[task] / speeds[rest % NODES];
        least = lesser(least, total);
    }
    return least;
}

/* A weight of 2 on INPUT_QUEUE charges a task its run once more for each task planned behind it. */
TEST(pricing_the_tasks_behind_schedules_a_batch_as_well_as_exhaustive_search) {
    Random random = random_stream(1, STREAM_POLICY, 0);
    for (int round = 0; round < 20; round++) {
        int sizes[TASKS];
        const char *rows = "";
        for (int i = 0; i < TASKS; i++) {
            sizes[i] = (i ? sizes[i - 1] : 1) + random_below(&random, 4 << i / 2);
            rows = text_of("0,%d\n1000,%d\n%s", sizes[i], sizes[i], rows);
        }
        Run run = run_ranker(scenario_with_trace("nodes: {n: {count: 3, speed: [1, 2, 5]}}",
                                                 text_of("arrival,work\n%s", rows)),
                             false, INPUT_QUEUE, 2);
        assert_near(run.metrics.value[METRIC_MEAN_RESPONSE] * TASKS,
                    least_total_response(sizes, (double[]){1, 2, 5}), 1e-3);
    }
}

/* Alone, either large task would end sooner by waiting for the fast node. Behind the other it would
 * end at 21.5, so the second takes the slow one. */
TEST(a_task_counts_the_held_ones_that_wait_for_the_same_node) {
    Run run = run_ranker(scenario_with_trace("nodes: {slow: {speed: 2}, fast: {speed: 3}}",
                                             "arrival,work\n0,3\n0.25,30\n0.5,31.5\n"),
                         true, INPUT_ONE, 0);
    assert_finishes(run, 1, 11, 16.25);
}

TEST(only_a_ranker_that_holds_reorders_the_tasks_that_wait_for_room) {
    const char *const nodes = "nodes: {n: {speed: 1, max_in_flight: 1}}";
    const char *const trace = "arrival,work\n0,4\n1,3\n2,1\n";
    assert_finishes(run_ranker(scenario_with_trace(nodes, trace), false, INPUT_ONE, 0), 4, 7, 8);
    assert_finishes(run_ranker(scenario_with_trace(nodes, trace), true, INPUT_ONE, 0), 4, 8, 5);
}

static int list_twice(PolicyRun *run, const Decision *decision) {
    for (int i = 0; i < 2; i++)
        slate_list(run->policy->data, decision, &(Setup){.shortest_first = true}, &run->random);
    return 0;
}

/* Python may ask twice. Noting the batch each time would take time in the square of its size. */
TEST(a_batch_is_noted_once_however_often_its_tasks_are_shown) {
    Slate slate = {0};
    const Policy twice = {"twice", .needs = NEED_TIMES, .order = OFFER_SHORTEST_FIRST,
                          .choose = list_twice, .data = &slate};
    Scenario *scenario =
        scenario_with_trace("nodes: {n: {speed: 1}}", "arrival,work\n0,4\n0,3\n0,1\n1,1\n1,2\n");
    run_policy(&scenario->model, &twice, 1);
    assert_int_equal(slate.arrivals, 5);
    scenario_free(scenario);
}

/* A weight of -0.1 makes holding a little cheaper than sharing the busy node, which the second task
 * takes up. The third would wait behind it, and joins at once. */
TEST(held_tasks_count_against_holding_and_not_against_joining) {
    Run run = run_ranker(scenario_with_trace("nodes: {n: {speed: 1, discipline: ps}}",
                                             "arrival,work\n0,4\n1,2\n2,2\n"),
                         true, INPUT_HOLD, -0.1f);
    assert_near(run.of[1].start, 6, 1e-9);
    assert_near(run.of[2].start, 2, 1e-9);
}

/* By Campbell's theorem, a Poisson arrival meets a faded count of rate times span. */
TEST(followers_match_the_rate_of_poisson_arrivals_over_any_span) {
    const double rate = 8, unit = 0.25;
    Random random = random_stream(1, STREAM_POLICY, 0);
    const float spans[] = {0.01f, 0.3f, 7, 100};
    double tasks[COUNT_OF(spans)] = {0}, usual[COUNT_OF(spans)] = {0}, load = 0, now = 0;
    Rhythm rhythm = {0};
    enum { COUNT = 200000 };
    for (int i = 0; i < COUNT; i++) {
        now -= unit / rate * log(1 - random_uniform(&random));
        rhythm_note(&rhythm, now, unit, 0.5f);
        for (int j = 0; j < COUNT_OF(spans); j++) {
            Followers followers = rhythm_followers(&rhythm, spans[j]);
            tasks[j] += followers.tasks / COUNT;
            usual[j] += followers.usual_tasks / COUNT;
        }
        load += rhythm_followers(&rhythm, 1).load / COUNT;
    }
    for (int j = 0; j < COUNT_OF(spans); j++) {
        assert_near(tasks[j] / spans[j], rate, 0.2);
        assert_near(usual[j] / spans[j], rate, 0.2);
    }
    assert_near(load, rate / 2, 0.1);
}

TEST(tasks_of_one_instant_are_not_each_others_followers) {
    Rhythm rhythm = {0};
    for (int i = 0; i < 100; i++)
        rhythm_note(&rhythm, 5, 1, 1);
    assert_near(rhythm_followers(&rhythm, 1).tasks, 0, 0);
    rhythm_note(&rhythm, 6, 1, 1);
    assert_near(rhythm_followers(&rhythm, 1).tasks, 100 / exp(1), 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pricing_the_tasks_behind_schedules_a_batch_as_well_as_exhaustive_search),
        cmocka_unit_test(a_task_counts_the_held_ones_that_wait_for_the_same_node),
        cmocka_unit_test(only_a_ranker_that_holds_reorders_the_tasks_that_wait_for_room),
        cmocka_unit_test(a_batch_is_noted_once_however_often_its_tasks_are_shown),
        cmocka_unit_test(held_tasks_count_against_holding_and_not_against_joining),
        cmocka_unit_test(followers_match_the_rate_of_poisson_arrivals_over_any_span),
        cmocka_unit_test(tasks_of_one_instant_are_not_each_others_followers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
