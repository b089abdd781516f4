/* The tuned rules and the ranker, with parameters set by hand. */
#include <math.h>

#include "policy/ranker.h"
#include "policy/tuned_rules.h"
#include "support/runs.h"

static const char PAIR[] = "nodes: {slow: {speed: 1}, fast: {speed: 3}}";
static const Setup PLAIN = {.prices.second = 1};

/* Frees the scenario. */
static Run run_tuned(Scenario *scenario, const Policy *kind, const Setup *setup,
                     const void *parameters) {
    Policy policy = *kind;
    policy.data = &(Tuning){setup, parameters};
    if (setup->hold) {
        policy.kind = POLICY_LATE_BINDING;
        policy.order = OFFER_SHORTEST_FIRST;
    }
    Run run = run_policy(&scenario->model, &policy, 1);
    scenario_free(scenario);
    return run;
}

static const char *nodes_of(Run run) {
    const char *nodes = "";
    for (size_t i = 0; i < run.count; i++)
        nodes = text_of("%s%d", nodes, run.of[i].task.node);
    return nodes;
}

/* Sizes uniform on (0, 2): the work below x is x^2 / 4 of it all. */
static Setup uniform_sizes(void) {
    enum { COUNT = 10000 };
    static float sizes[COUNT];
    for (int i = 0; i < COUNT; i++)
        sizes[i] = 2 * ((float)(i * 7919 % COUNT) + 0.5f) / COUNT;
    Setup setup = PLAIN;
    size_table_fit(&setup.sizes, sizes, COUNT);
    return setup;
}

TEST(a_position_is_the_share_of_work_in_smaller_tasks) {
    Setup setup = uniform_sizes();
    Random random = random_stream(1, STREAM_POLICY, 0);
    for (int i = 0; i <= 12; i++)
        assert_near(size_position(&setup.sizes, 0.2 * i, &random), lesser(0.01 * i * i, 1), 0.005);
    assert_near(interpolate(setup.sizes.tasks, SIZE_STEPS + 1, 0.25), 0.5, 0.001);
}

TEST(sita_with_equal_sizes_splits_by_capacity) {
    float size = 1;
    Setup setup = PLAIN;
    size_table_fit(&setup.sizes, &size, 1);
    Run run = run_tuned(
        scenario_from_text(text_of("%s\nworkload: {tasks: 20000, load: 0.5, work: 7}", PAIR)),
        &SITA, &setup, &(SitaParameters){0});
    double on_fast = 0;
    for (size_t i = 0; i < run.count; i++)
        on_fast += run.of[i].task.node / (double)run.count;
    assert_near(on_fast, 0.75, 0.015);
}

/* The slow node takes sizes below 1, and the fast one the rest: two M/G/1 queues at load 0.6. */
TEST(sita_agrees_with_pollaczek_khinchine) {
    Setup setup = uniform_sizes();
    Run run = run_tuned(scenario_from_text(text_of("%s\nworkload: {tasks: 300000, load: 0.6, work: "
                                                   "{distribution: uniform, min: 0, max: 2}}",
                                                   PAIR)),
                        &SITA, &setup, &(SitaParameters){ORDER_SLOWEST_FIRST, {0}});
    double slow = 0.5 + 1.2 * (1.0 / 3) / (2 * 0.4), fast = 0.5 + 1.2 * (7.0 / 27) / (2 * 0.4);
    assert_near(METRIC(run, MEAN_RESPONSE), (slow + fast) / 2, 0.015);
}

/* The mean run time is 1 s, so every threshold is 2 s. */
TEST(dice_takes_the_shortest_queue_that_stays_under_its_threshold) {
    const char *nodes = "nodes: {a: {speed: 1}, b: {speed: 1.0001}}";
    const char *trace = "arrival,work\n0,0.5\n0,0.25\n0,3\n0,0.25\n0,1\n";
    DiceParameters dice = {.last_takes_rest = 1, .scale = logf(2)};
    assert_string_equal(
        nodes_of(run_tuned(scenario_with_trace(nodes, trace), &DICE, &PLAIN, &dice)), "10100");
    dice.last_takes_rest = 0;
    assert_string_equal(
        nodes_of(run_tuned(scenario_with_trace(nodes, trace), &DICE, &PLAIN, &dice)), "10011");
}

/* The middles of the bands are at sizes 0.71 and 1.58, and the threshold is 0.71 * 0.5 s. */
TEST(card_spills_middling_tasks_over_at_the_threshold) {
    Setup setup = uniform_sizes();
    const char *trace = "arrival,work\n0,1\n0,1\n0,0.2\n0,1.8\n9,1\n";
    assert_string_equal(
        nodes_of(run_tuned(scenario_with_trace(PAIR, trace), &CARD, &setup, &(CardParameters){0})),
        "01010");
}

/* Sharing the fast node ends the second task 0.4 s sooner, and the first 0.8 s later. */
TEST(fpi_counts_the_delay_to_the_tasks_that_share_a_node) {
    const char *nodes =
        "nodes: {slow: {speed: 1, discipline: ps}, fast: {speed: 2.5, discipline: ps}}";
    const char *trace = "arrival,work\n0,10\n0,2\n";
    Setup setup = uniform_sizes();
    FpiParameters fpi = {.weight = -40};
    assert_finishes(run_tuned(scenario_with_trace(nodes, trace), &FPI, &setup, &fpi), 4, 2);
    fpi.sharers_weight = -40;
    assert_finishes(run_tuned(scenario_with_trace(nodes, trace), &FPI, &setup, &fpi), 4.8, 1.6);
}

/* The fast node saves 2 s, and costs 3. */
TEST(least_cost_trades_time_for_money_at_the_objectives_rate) {
    const char *nodes = "nodes: {slow: {speed: 1}, fast: {speed: 3, price_per_work: 1}}";
    for (int dear = 0; dear < 2; dear++) {
        Setup setup = {.prices = {.second = 1, .money = dear ? 0.7 : 0.6}};
        const Policy *policies[] = {&LEAST_COST, &RANKER};
        static const RankerWeights UNTRAINED[RANKER_SETS];
        for (int i = 0; i < COUNT_OF(policies); i++)
            assert_string_equal(
                nodes_of(run_tuned(scenario_with_trace(nodes, "arrival,work\n0,3\n"), policies[i],
                                   &setup, UNTRAINED)),
                dear ? "0" : "1");
    }
}

TEST(lyapunov_lets_the_cheap_queue_grow_with_v) {
    const char *yaml = "nodes: {cheap: {speed: 1}, dear: {speed: 1, price_per_work: 10}}\n"
                       "workload: {tasks: 5000, load: 0.6, work: 1}";
    Setup setup = {.prices = {.second = 0.01, .money = 1}};
    Metrics low =
        run_tuned(scenario_from_text(yaml), &LYAPUNOV, &setup, &(LyapunovParameters){.penalty = -9})
            .metrics;
    Metrics high =
        run_tuned(scenario_from_text(yaml), &LYAPUNOV, &setup, &(LyapunovParameters){.penalty = -4})
            .metrics;
    assert_true(high.value[METRIC_COST] < 0.6 * low.value[METRIC_COST]);
    assert_true(high.value[METRIC_MEAN_RESPONSE] > 3 * low.value[METRIC_MEAN_RESPONSE]);
    /* The cheap node can do 5/6 of the work. */
    assert_near(high.value[METRIC_COST], 5000 * 10 / 6.0, 1200);
}

static int choose_and_check(PolicyRun *run, const Decision *decision) {
    int answer = RANKER.choose(run, decision);
    Forecast own = decision_forecast(decision, answer);
    Forecast greedy =
        decision_forecast(decision, decision_least(decision, RANK_FINISH, &run->random));
    if (greedy.finish < decision->task->deadline * 0.9999)
        assert_near(own.finish, greedy.finish, 1e-5 * greedy.finish);
    return answer;
}

TEST(an_untrained_ranker_is_earliest_finish) {
    static const RankerWeights UNTRAINED[RANKER_SETS];
    Policy checked = RANKER;
    checked.choose = choose_and_check;
    Scenario *scenarios[] = {
        scenario_named("pool", "workload.tasks=5000", NULL),
        scenario_named("pool", "workload.tasks=5000", "nodes.server.count=32", NULL),
        scenario_named("pool", "workload.tasks=5000", "nodes.server.count=300", NULL),
        scenario_named("pool", "workload.tasks=5000", "nodes.server.discipline=ps", NULL),
        scenario_named("cloud", "workload.tasks=2000", NULL),
        scenario_named("edge", "workload.duration=3 s", NULL),
    };
    for (int i = 0; i < COUNT_OF(scenarios); i++)
        assert_true(run_tuned(scenarios[i], &checked, &PLAIN, UNTRAINED).count > 1000);
}

static void randomise(RankerWeights weights[RANKER_SETS], uint64_t seed, double size) {
    Random random = random_stream(seed, STREAM_LEARNER, 0);
    for (size_t i = 0; i < RANKER_SETS * sizeof *weights / sizeof(float); i++)
        ((float *)weights)[i] = (float)(size * random_normal(&random));
}

/* Powers of two keep the arithmetic exact. */
TEST(the_rankers_choices_are_free_of_units) {
    RankerWeights weights[RANKER_SETS];
    randomise(weights, 1, 0.1);
    static const char yaml[] =
        "nodes: {n: {count: 5, speed: [%d, %d, %d]}}\n"
        "workload: {tasks: 3000, load: 0.5, work: {distribution: exponential, mean: %d}}";
    Metrics first =
        run_tuned(scenario_from_text(text_of(yaml, 1, 2, 4, 1)), &RANKER, &PLAIN, weights).metrics;
    Metrics second =
        run_tuned(scenario_from_text(text_of(yaml, 16, 32, 64, 1024)), &RANKER, &PLAIN, weights)
            .metrics;
    assert_near(second.value[METRIC_MEAN_RESPONSE] / first.value[METRIC_MEAN_RESPONSE], 64, 1e-6);
}

TEST(any_weights_give_allowed_answers_and_end_every_task) {
    const char *const examples[] = {"outages",       "wide-tasks", "energy",
                                    "stale-reports", "cloud-tier", "class-speeds"};
    for (int i = 0; i < 4 * COUNT_OF(examples); i++) {
        RankerWeights weights[RANKER_SETS];
        randomise(weights, (uint64_t)i, i % 2 ? 0.3 : 1e10);
        Setup setup = {.prices = {.second = 1, .money = 1, .joule = 1, .tail = 5},
                       .hold = i / 2 % 2,
                       .shortest_first = true};
        Scenario *scenario =
            scenario_named(text_of(SOURCE_DIR "/examples/%s.yaml", examples[i / 4]), NULL);
        Policy policy = RANKER;
        policy.data = &(Tuning){&setup, (const float *)weights};
        policy.kind = POLICY_LATE_BINDING;
        policy.order = OFFER_SHORTEST_FIRST;
        Error error;
        Metrics own, greedy;
        RunOptions options = {
            .episode.length = lesser(1000 / (double)scenario->model.workload.expected_tasks, 1)};
        assert_ok(policy_simulate(&policy, &scenario->model, &options, &own, NULL, &error));
        assert_ok(policy_simulate(rule_find("earliest-finish"), &scenario->model, &options, &greedy,
                                  NULL, &error));
        assert_near(own.value[METRIC_TASKS], greedy.value[METRIC_TASKS], 0);
        scenario_free(scenario);
    }
}

/* The second task waits for the fast node, and the short third one gets there first. */
TEST(a_held_task_lets_a_shorter_one_pass) {
    static const RankerWeights UNTRAINED[RANKER_SETS];
    Setup setup = {.prices.second = 1, .hold = true};
    const char *trace = "arrival,work\n0,3\n0.5,30\n0.9,3\n";
    assert_finishes(run_tuned(scenario_with_trace(PAIR, trace), &RANKER, &setup, UNTRAINED), 1, 12,
                    2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_position_is_the_share_of_work_in_smaller_tasks),
        cmocka_unit_test(sita_with_equal_sizes_splits_by_capacity),
        cmocka_unit_test(sita_agrees_with_pollaczek_khinchine),
        cmocka_unit_test(dice_takes_the_shortest_queue_that_stays_under_its_threshold),
        cmocka_unit_test(card_spills_middling_tasks_over_at_the_threshold),
        cmocka_unit_test(fpi_counts_the_delay_to_the_tasks_that_share_a_node),
        cmocka_unit_test(least_cost_trades_time_for_money_at_the_objectives_rate),
        cmocka_unit_test(lyapunov_lets_the_cheap_queue_grow_with_v),
        cmocka_unit_test(an_untrained_ranker_is_earliest_finish),
        cmocka_unit_test(the_rankers_choices_are_free_of_units),
        cmocka_unit_test(any_weights_give_allowed_answers_and_end_every_task),
        cmocka_unit_test(a_held_task_lets_a_shorter_one_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
