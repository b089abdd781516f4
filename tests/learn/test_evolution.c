/* The ranker and the tuned rules, through the interface that the commands use. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "learn/evolution.h"
#include "policy/ranker.h"
#include "support/check.h"
#include "support/scenario.h"

#define KEPT SOURCE_DIR "/tests/learn/version-1/"

static const char *const AGENTS[] = {"ranker", "sita",       "fpi",     "dice",
                                     "card",   "least-cost", "lyapunov"};

static Scenario *small_pool(const char *agent, const char *settings, const char *change) {
    return scenario_named("pool", "workload.tasks=3000", text_of("agents.%s={%s}", agent, settings),
                          change, NULL);
}

static Status try_training(const char *agent, const Scenario *scenario, Training training,
                           const char *name, Error *error) {
    training.scenarios = &scenario;
    training.scenario_count = 1;
    training.holdout = 0.4;
    static const Control ONE_THREAD = {.threads = 1};
    training.control = training.control ? training.control : &ONE_THREAD;
    PolicyFile *file = NULL;
    TRY(agent_train(agent_find(agent), &training, &file, NULL, error));
    Status status = policy_file_write(file, scratch_path(name), error);
    policy_file_free(file);
    return status;
}

static const char *train(const char *agent, const Scenario *scenario, Training training,
                         const char *name) {
    Error error;
    assert_ok(try_training(agent, scenario, training, name, &error));
    return scratch_path(name);
}

static bool same_bytes(const char *first, const char *second) {
    size_t size, other_size;
    const char *a = file_content(first, &size), *b = file_content(second, &other_size);
    return size == other_size && memcmp(a, b, size) == 0;
}

static Policy *load(const char *path) {
    Error error;
    PolicyFile *file = NULL;
    Policy *policy = NULL;
    assert_ok(policy_file_read(path, &file, &error));
    assert_ok(agent_load(file, NULL, NULL, &policy, &error));
    policy_file_free(file);
    return policy;
}

/* A policy's metric over a rule's, on about `tasks` tasks that no training has seen. */
static double ratio(const char *path, const char *rule, const Scenario *scenario, Metric metric,
                    double tasks) {
    Error error;
    Metrics own, other;
    const Model *model = &scenario->model;
    RunOptions options = {
        .episode = {.seed = 7, .length = tasks / (double)model->workload.expected_tasks}};
    Policy *policy = load(path);
    assert_ok(policy_simulate(policy, model, &options, &own, NULL, &error));
    assert_ok(policy_simulate(rule_find(rule), model, &options, &other, NULL, &error));
    policy_free(policy);
    return own.value[metric] / other.value[metric];
}

static double against_greedy(const char *path, const Scenario *scenario, Metric metric,
                             double tasks) {
    return ratio(path, "earliest-finish", scenario, metric, tasks);
}

static PolicyFile *read_file(const char *path) {
    Error error;
    PolicyFile *file = NULL;
    assert_ok(policy_file_read(path, &file, &error));
    return file;
}

static bool same_parameters(const char *first, const char *second) {
    PolicyFile *files[] = {read_file(first), read_file(second)};
    const Tensor *a = tensor_file_find(&files[0]->tensors, "parameters");
    const Tensor *b = tensor_file_find(&files[1]->tensors, "parameters");
    bool same = a->bytes == b->bytes && memcmp(a->data, b->data, a->bytes) == 0;
    policy_file_free(files[0]);
    policy_file_free(files[1]);
    return same;
}

static void read_sets(const char *path, RankerWeights sets[RANKER_SETS]) {
    Policy *policy = load(path);
    memcpy(sets, ((const Tuning *)policy->data)->parameters, RANKER_SETS * sizeof *sets);
    policy_free(policy);
}

/* The largest difference between two weights in the same place. */
static double distance(const RankerWeights *a, const RankerWeights *b) {
    double most = 0;
    for (int i = 0; i < PARAMETERS_IN(RankerWeights); i++)
        most = greater(most, fabsf(((const float *)a)[i] - ((const float *)b)[i]));
    return most;
}

static double validated(const char *path) {
    PolicyFile *file = read_file(path);
    double change = json_real_value(
        json_object_get(policy_file_section(file, "training"), "change_from_greedy"));
    policy_file_free(file);
    return change;
}

TEST(the_ranker_learns_to_beat_greedy_from_nothing) {
    Scenario *scenario = small_pool(
        "ranker", "from_general: false, effort: 600000, episode_tasks: 1500, learning_rate: 0.02",
        NULL);
    const char *path = train("ranker", scenario, (Training){.seed = 1}, "learned");
    assert_between(against_greedy(path, scenario, METRIC_MEAN_RESPONSE, 5e4), 0.6, 0.9);
    scenario_free(scenario);
}

TEST(the_size_aware_rules_are_tuned_to_beat_greedy) {
    const char *const rules[] = {"fpi", "dice", "card"};
    for (int i = 0; i < COUNT_OF(rules); i++) {
        Scenario *scenario =
            small_pool(rules[i], "effort: 100000, episode_tasks: 1500", "workload.load=0.9");
        const char *path = train(rules[i], scenario, (Training){.seed = 1}, "tuned");
        assert_between(against_greedy(path, scenario, METRIC_MEAN_RESPONSE, 5e4), 0.3, 0.9);
        scenario_free(scenario);
    }
}

TEST(the_shipped_policy_beats_greedy_on_any_size_of_cluster_and_on_edge) {
    const int counts[] = {10, 25, 1000};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        Scenario *scenario =
            scenario_named("pool", text_of("nodes.server.count=%d", counts[i]), NULL);
        assert_between(against_greedy("ranker-general", scenario, METRIC_MEAN_RESPONSE, 5e4), 0.6,
                       0.95);
        scenario_free(scenario);
    }
    Scenario *edge = scenario_named("edge", NULL);
    assert_between(against_greedy("ranker-general", edge, METRIC_PENALIZED_RESPONSE, 9600), 0.7,
                   0.9);
    scenario_free(edge);
}

TEST(on_a_strange_kind_of_model_a_policy_acts_as_greedy) {
    const char *const examples[] = {"radio", "links"};
    for (int i = 0; i < COUNT_OF(examples); i++) {
        Scenario *scenario =
            scenario_named(text_of(SOURCE_DIR "/examples/%s.yaml", examples[i]), NULL);
        assert_near(against_greedy("ranker-general", scenario, METRIC_MEAN_RESPONSE, 5000), 1,
                    0.02);
        scenario_free(scenario);
    }
    Scenario *pool = small_pool("ranker", "effort: 0, episode_tasks: 500", NULL);
    Scenario *hurried = scenario_named("pool", "workload.deadline=1e6", NULL);
    const char *path = train("ranker", pool, (Training){.seed = 1}, "plain");
    assert_between(against_greedy(path, pool, METRIC_MEAN_RESPONSE, 5e4), 0.6, 0.9);
    assert_near(against_greedy(path, hurried, METRIC_MEAN_RESPONSE, 5e4), 1, 0.03);
    scenario_free(pool);
    scenario_free(hurried);
    hurried = scenario_named("pool", "workload.deadline=1e6", "workload.load=0.4",
                             "workload.arrivals={process: batches, every: 1 s}", NULL);
    assert_near(against_greedy(path, hurried, METRIC_MEAN_RESPONSE, 2e4), 1, 0.02);
    scenario_free(hurried);
}

TEST(a_tail_objective_is_not_met_at_the_cost_of_the_mean) {
    Scenario *scenario =
        scenario_named("pool", "objective=p99_response", "agents.ranker.effort=300000", NULL);
    const char *path = train("ranker", scenario, (Training){.seed = 1}, "tail");
    assert_between(against_greedy(path, scenario, METRIC_P99_RESPONSE, 5e4), 0.5, 0.95);
    assert_between(against_greedy(path, scenario, METRIC_MEAN_RESPONSE, 5e4), 0.6, 1.05);
    scenario_free(scenario);
}

/* Filling the cheap node costs 0.71 times as much as greedy does; sending it everything, 0.33. */
TEST(an_objective_of_money_alone_does_not_swamp_the_cheap_node) {
    Scenario *scenario = scenario_from_text(
        "nodes: {cheap: {speed: 1, price_per_work: 1}, dear: {speed: 1, price_per_work: 5}}\n"
        "workload: {tasks: 1000, load: 0.7, work: {distribution: exponential, mean: 1}}\n"
        "objective: cost\nagents: {ranker: {effort: 40000, episode_tasks: 500}}");
    const char *path = train("ranker", scenario, (Training){.seed = 1}, "thrifty");
    assert_between(against_greedy(path, scenario, METRIC_COST, 1e5), 0.69, 0.85);

    scenario_free(scenario);
}

TEST(a_ranker_that_holds_is_late_binding) {
    Scenario *scenario =
        small_pool("ranker", "hold: true, effort: 10000, episode_tasks: 500", NULL);
    const char *path = train("ranker", scenario, (Training){.seed = 1}, "holder");
    Policy *policy = load(path);
    assert_int_equal(policy->kind, POLICY_LATE_BINDING);
    policy_free(policy);
    assert_between(ratio(path, "central-fifo", scenario, METRIC_MEAN_RESPONSE, 5e4), 0.5, 0.9);
    scenario_free(scenario);
    scenario = small_pool("ranker", "effort: 0, episode_tasks: 500", NULL);
    policy = load(train("ranker", scenario, (Training){.seed = 1, .from = path}, "heir"));
    assert_int_equal(policy->kind, POLICY_LATE_BINDING);
    policy_free(policy);
    scenario_free(scenario);
}

TEST(threads_do_not_change_the_bytes_and_the_seed_does) {
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Scenario *scenario =
            small_pool(AGENTS[i], "effort: 20000, episode_tasks: 200", "workload.tasks=200");
        const char *one = train(AGENTS[i], scenario,
                                (Training){.seed = 1, .control = &(Control){.threads = 1}}, "one");
        const char *three =
            train(AGENTS[i], scenario, (Training){.seed = 1, .control = &(Control){.threads = 3}},
                  "three");
        assert_true(same_bytes(one, three));
        if (strcmp(AGENTS[i], "card") == 0)
            assert_true(validated(one) !=
                        validated(train(AGENTS[i], scenario, (Training){.seed = 2}, "two")));
        scenario_free(scenario);
    }
}

typedef struct {
    atomic_int stop;
    double at;
} Stopper;

static void stop_partway(void *context, const char *activity, double fraction) {
    (void)activity;
    Stopper *stopper = context;
    stopper->stop = fraction >= stopper->at;
}

TEST(a_stopped_training_resumes_to_the_same_bytes) {
    const char *const agents[] = {"ranker", "card"};
    for (int i = 0; i < 2 * COUNT_OF(agents); i++) {
        const char *agent = agents[i / 2];
        Scenario *scenario =
            small_pool(agent, "effort: 16000, episode_tasks: 100", "workload.tasks=100");
        const char *whole = train(agent, scenario, (Training){.seed = 3}, "whole");
        /* One stop falls in a validation, the other in a generation. */
        Stopper stopper = {.at = i % 2 ? 0.19 : 0.24};
        Control control = {
            .threads = 1, .stop = &stopper.stop, .progress = stop_partway, .context = &stopper};
        Training training = {
            .seed = 3, .checkpoint = scratch_path(text_of("checkpoint%d", i)), .control = &control};
        Error error;
        assert_int_equal(try_training(agent, scenario, training, "stopped", &error),
                         STATUS_INTERRUPTED);
        policy_free(load(training.checkpoint));
        training.resume = true;
        training.control = NULL;
        assert_true(same_bytes(whole, train(agent, scenario, training, "resumed")));
        scenario_free(scenario);
    }
}

TEST(training_from_a_policy_starts_there) {
    Scenario *scenario = scenario_named(
        "pool", "agents.ranker={effort: 0, episode_tasks: 500, from_general: false}", NULL);
    const char *path =
        train("ranker", scenario, (Training){.seed = 1, .from = "ranker-general"}, "same");
    RankerWeights own[RANKER_SETS], shipped[RANKER_SETS];
    read_sets(path, own);
    read_sets("ranker-general", shipped);
    for (int set = 0; set < RANKER_SETS; set++)
        assert_near(distance(&own[set], &shipped[set < SET_DEVICES ? SET_PLAIN : set]), 0, 0);
    Error error;
    assert_refused(try_training("dice", scenario, (Training){.from = path}, "other", &error),
                   "--agent ranker");
    scenario_free(scenario);
}

TEST(specialising_changes_one_set_of_weights_and_keeps_the_rest_in_use) {
    Scenario *scenario =
        small_pool("ranker", "specialise: true, effort: 100000, episode_tasks: 500",
                   "nodes.server.discipline=ps");
    const char *from = KEPT "ranker.safetensors";
    const char *path = train("ranker", scenario, (Training){.seed = 1, .from = from}, "special");
    RankerWeights own[RANKER_SETS], before[RANKER_SETS];
    read_sets(path, own);
    read_sets(from, before);
    for (int set = 0; set < RANKER_SETS; set++)
        assert_int_equal(distance(&own[set], &before[set]) > 0, set == SET_SHARING);
    Scenario *edge = scenario_named("edge", NULL);
    path = train("ranker", scenario, (Training){.seed = 1, .from = "ranker-general"}, "special");
    assert_near(ratio(path, "nearest", edge, METRIC_MEAN_RESPONSE, 2000),
                ratio("ranker-general", "nearest", edge, METRIC_MEAN_RESPONSE, 2000), 0);
    scenario_free(edge);
    scenario_free(scenario);
}

/* On one node, the order is all that there is to choose. */
TEST(a_rule_takes_a_batch_shortest_first_if_that_pays_and_it_was_not_told) {
    for (int told = 0; told < 2; told++) {
        Scenario *scenario =
            scenario_from_text(text_of("nodes: {n: {speed: 1}}\nworkload: {tasks: 500, load: 0.5, "
                                       "arrivals: {process: batches, "
                                       "every: 20 s}, work: {distribution: exponential, mean: 1}}\n"
                                       "agents: {dice: {effort: 0%s}}",
                                       told ? ", shortest_first: false" : ""));
        const char *path = train("dice", scenario, (Training){.seed = 1}, "ordered");
        const char *again = train("dice", scenario, (Training){.seed = 1, .from = path}, "again");
        const char *rule = told ? "earliest-finish" : "min-min";
        assert_near(ratio(path, rule, scenario, METRIC_MEAN_RESPONSE, 5000), 1, 1e-9);
        assert_near(ratio(again, rule, scenario, METRIC_MEAN_RESPONSE, 5000), 1, 1e-9);
        scenario_free(scenario);
    }
}

TEST(a_policy_that_drops_late_tasks_is_not_taken_for_unstable) {
    Scenario *scenario = scenario_named(SOURCE_DIR "/policies/general/swamped/lasting.yaml",
                                        "agents.ranker.effort=0", NULL);
    assert_between(validated(train("ranker", scenario, (Training){.seed = 1}, "lasting")), -0.3,
                   -0.05);
    scenario_free(scenario);
}

TEST(a_time_limit_ends_a_training_that_would_take_days) {
    Scenario *scenario = small_pool(
        "ranker", "effort: 1e12, generations: 1000000, episode_tasks: 200", "workload.tasks=200");
    policy_free(load(train("ranker", scenario, (Training){.seed = 1, .time_limit = 0.2}, "brief")));
    scenario_free(scenario);
}

static Scenario *traced(const char *name, int count, int changed_from) {
    static char text[65536];
    size_t length = (size_t)snprintf(text, sizeof text, "arrival,work\n");
    /* The changed records swap sizes in pairs, so the trace's means stay the same. */
    for (int i = 0; i < count; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%d,%d\n", i,
                                   1 << ((i < changed_from ? i : i ^ 1) * 7 % 5));
    return scenario_from_text(
        text_of("nodes: {n: {count: 3, speed: [2, 2, 4]}}\nworkload: {trace: %s}\n"
                "agents: {ranker: {effort: 40000}, card: {effort: 40000}}",
                scratch_file(name, text)));
}

TEST(the_held_out_part_of_a_trace_plays_no_part) {
    const char *const agents[] = {"ranker", "card"};
    Scenario *plain = traced("plain.csv", 1000, 1000), *held = traced("held.csv", 1000, 600);
    Scenario *seen = traced("seen.csv", 1000, 300);
    for (int i = 0; i < COUNT_OF(agents); i++) {
        const char *path = train(agents[i], plain, (Training){.seed = 1}, "plain");
        const char *other = train(agents[i], held, (Training){.seed = 1}, "held");
        assert_true(same_parameters(path, other));
        assert_near(validated(other), validated(path), 0);
        assert_true(validated(path) !=
                    validated(train(agents[i], seen, (Training){.seed = 1}, "seen")));
    }
    scenario_free(plain);
    scenario_free(held);
    scenario_free(seen);
}

TEST(bad_input_is_refused_by_name) {
    Error error;
    Scenario *scenario = traced("short.csv", 50, 50);
    assert_refused(try_training("ranker", scenario, (Training){0}, "none", &error), "at least 200");
    scenario_free(scenario);
    scenario = small_pool("dice", "hold: true", NULL);
    assert_refused(agents_check(scenario, &error), "hold");
    scenario_free(scenario);
    PolicyFile *file = read_file("ranker-general");
    *(float *)tensor_file_find(&file->tensors, "parameters")->data = NAN;
    Policy *policy = NULL;
    assert_refused(agent_load(file, NULL, NULL, &policy, &error), "no number");
    policy_file_free(file);
}

TEST(odd_workloads_train) {
    const char *const changes[] = {
        "workload={tasks: 1, work: 5, arrivals: {rate: 1}}",
        "workload={tasks: 50, work: 0, arrivals: {rate: 1}}",
        "workload={tasks: 50, work: 1e15, arrivals: {rate: 1e9}}",
        "workload={tasks: 50, work: 5, deadline: 1 ms, arrivals: {rate: 1}}",
        "workload={tasks: 50, work: 5, arrivals: {rate: 1}}",
    };
    for (int i = 0; i < COUNT_OF(changes) * COUNT_OF(AGENTS); i++) {
        const char *agent = AGENTS[i % COUNT_OF(AGENTS)];
        int change = i / COUNT_OF(AGENTS);
        Scenario *scenario = NULL;
        Error error;
        assert_ok(scenario_try(&scenario, &error,
                               text_of("nodes: {n: {count: %d, speed: 2}}", change < 4 ? 3 : 1),
                               changes[change], text_of("agents.%s.effort=2000", agent), NULL));
        policy_free(load(train(agent, scenario, (Training){.seed = 1}, "odd")));
        scenario_free(scenario);
    }
}

TEST(fewer_faults_then_fewer_drops_rank_first) {
    Grade sound = {.change = 0.5, .drops = 3};
    assert_true(grade_beats(sound, (Grade){.change = -0.9, .faults = 1}, 0));
    assert_true(grade_beats(sound, (Grade){.change = -0.9, .drops = 4}, 0));
    assert_false(grade_beats(sound, (Grade){.change = 0.4, .drops = 3}, 0));
}

static void assert_resumes(const char *checkpoint) {
    Scenario *scenario = scenario_named(KEPT "pool.yaml", NULL);
    PolicyFile *kept = read_file(checkpoint);
    Training training = {.seed = 1, .checkpoint = scratch_path("kept"), .resume = true};
    Error error;
    assert_ok(policy_file_write(kept, training.checkpoint, &error));
    policy_file_free(kept);
    assert_between(against_greedy(train("ranker", scenario, training, "resumed"), scenario,
                                  METRIC_MEAN_RESPONSE, 5e4),
                   0.4, 0.88);
    scenario_free(scenario);
}

/* Written by the first release. If this fails, add a migration; never replace the files. */
TEST(kept_policies_still_decide_well_and_a_kept_checkpoint_resumes) {
    Scenario *scenario = scenario_named(KEPT "pool.yaml", NULL);
    const char *const agents[] = {"ranker", "fpi", "dice", "card"};
    for (int i = 0; i < COUNT_OF(agents); i++)
        assert_between(against_greedy(text_of(KEPT "%s.safetensors", agents[i]), scenario,
                                      METRIC_MEAN_RESPONSE, 5e4),
                       0.4, 0.88);
    scenario_free(scenario);
    assert_resumes(KEPT "ranker.safetensors.checkpoint");
}

/* Version 1 had two sets, each of 40 rows of 14 weights, 24 output weights and a target. Its first
 * 25 rows were of the candidates. */
TEST(version_1_weights_keep_their_meaning) {
    enum { ROW = 14, SET = 40 * ROW + 25 };
    PolicyFile *file = read_file(KEPT "ranker.safetensors");
    const float *old = tensor_file_find(&file->tensors, "parameters")->data;
    RankerWeights sets[RANKER_SETS];
    read_sets(KEPT "ranker.safetensors", sets);
    for (int set = 0; set < RANKER_SETS; set++) {
        const float *its = old + (set >= SET_DEVICES ? SET : 0);
        const RankerWeights *weights = &sets[set];
        assert_memory_equal(weights->input[INPUT_SPEED], its + 2 * ROW, sizeof(float[ROW]));
        assert_memory_equal(weights->input[INPUT_CHANCE], its + 23 * ROW, sizeof(float[ROW]));
        assert_memory_equal(weights->input[INPUT_SIZE], its + 26 * ROW, sizeof(float[ROW]));
        assert_memory_equal(weights->input[INPUT_CROWD], its + 39 * ROW, sizeof(float[ROW]));
        assert_memory_equal(weights->output, its + 40 * ROW, sizeof weights->output);
        assert_near(weights->input[INPUT_QUEUE][HEAD_RUN], 0, 0);
    }
    policy_file_free(file);
    Policy *policy = load(KEPT "ranker.safetensors");
    assert_int_equal(policy->order, OFFER_OLDEST_FIRST);
    policy_free(policy);
    Scenario *pool = scenario_named("pool", NULL);
    assert_between(
        ratio(KEPT "ranker-hold.safetensors", "central-sjf", pool, METRIC_MEAN_RESPONSE, 5e4), 0.9,
        1);
    scenario_free(pool);
}

TEST(a_kept_version_2_policy_uses_each_of_its_sets_and_its_checkpoint_resumes) {
    const char *const kept = SOURCE_DIR "/tests/learn/version-2/ranker.safetensors";
    const char *const changes[] = {"workload.load=0.8", "nodes.server.discipline=ps",
                                   "workload.arrivals={process: batches, every: 2 s}"};
    for (int i = 0; i < COUNT_OF(changes); i++) {
        Scenario *scenario = scenario_named("pool", changes[i], NULL);
        assert_between(against_greedy(kept, scenario, METRIC_MEAN_RESPONSE, 3e4), 0.4, 0.88);
        scenario_free(scenario);
    }
    assert_resumes(text_of("%s.checkpoint", kept));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ranker_learns_to_beat_greedy_from_nothing),
        cmocka_unit_test(the_size_aware_rules_are_tuned_to_beat_greedy),
        cmocka_unit_test(the_shipped_policy_beats_greedy_on_any_size_of_cluster_and_on_edge),
        cmocka_unit_test(on_a_strange_kind_of_model_a_policy_acts_as_greedy),
        cmocka_unit_test(a_tail_objective_is_not_met_at_the_cost_of_the_mean),
        cmocka_unit_test(an_objective_of_money_alone_does_not_swamp_the_cheap_node),
        cmocka_unit_test(a_ranker_that_holds_is_late_binding),
        cmocka_unit_test(threads_do_not_change_the_bytes_and_the_seed_does),
        cmocka_unit_test(a_stopped_training_resumes_to_the_same_bytes),
        cmocka_unit_test(training_from_a_policy_starts_there),
        cmocka_unit_test(specialising_changes_one_set_of_weights_and_keeps_the_rest_in_use),
        cmocka_unit_test(a_rule_takes_a_batch_shortest_first_if_that_pays_and_it_was_not_told),
        cmocka_unit_test(a_policy_that_drops_late_tasks_is_not_taken_for_unstable),
        cmocka_unit_test(version_1_weights_keep_their_meaning),
        cmocka_unit_test(a_kept_version_2_policy_uses_each_of_its_sets_and_its_checkpoint_resumes),
        cmocka_unit_test(a_time_limit_ends_a_training_that_would_take_days),
        cmocka_unit_test(the_held_out_part_of_a_trace_plays_no_part),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(odd_workloads_train),
        cmocka_unit_test(fewer_faults_then_fewer_drops_rank_first),
        cmocka_unit_test(kept_policies_still_decide_well_and_a_kept_checkpoint_resumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
