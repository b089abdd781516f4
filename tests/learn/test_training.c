/* The Q-learning agents, through the interface that the commands use. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "learn/agent.h"
#include "learn/calibration.h"
#include "support/check.h"
#include "support/scenario.h"

static const char *const AGENTS[] = {"dqn", "gru-dqn", "lstm-dqn", "gat-dqn", "wolpertinger"};

#define SMALL_EDGE "devices.device.count=3", "devices.device.lanes=2", "nodes.edge.count=2"

/* Long enough to wrap each replay and copy each target. */
static Scenario *small_edge(const char *agent, const char *change) {
    return scenario_named(
        "edge", SMALL_EDGE, "workload.duration=3 s",
        text_of("agents.%s={episodes: 6, warm_up: 10, update_every: 5, replay: 40, "
                "batch_size: 8, target_every: 4, hidden: 9, validations: 2}",
                agent),
        change, NULL);
}

static Status try_training(const char *agent, const Scenario *scenario, Training training,
                           const char *name, Curve *curve, Error *error) {
    training.scenarios = &scenario;
    training.scenario_count = 1;
    training.holdout = 0.4;
    PolicyFile *file = NULL;
    TRY(agent_train(agent_find(agent), &training, &file, curve, error));
    Status status = policy_file_write(file, scratch_path(name), error);
    policy_file_free(file);
    return status;
}

static const char *train(const char *agent, const Scenario *scenario, Training training,
                         const char *name, Curve *curve) {
    Error error;
    assert_ok(try_training(agent, scenario, training, name, curve, &error));
    return scratch_path(name);
}

static bool same_bytes(const char *first, const char *second) {
    size_t size, other_size;
    const char *a = file_content(first, &size), *b = file_content(second, &other_size);
    return size == other_size && memcmp(a, b, size) == 0;
}

static Status try_scoring(const char *path, const Scenario *scenario, const Control *control,
                          Metrics *metrics, Error *error) {
    PolicyFile *file = NULL;
    Policy *policy = NULL;
    TRY(policy_file_read(path, &file, error));
    Status status = agent_load(file, scenario, control, &policy, error);
    policy_file_free(file);
    if (status == STATUS_OK)
        status = policy_simulate(policy, &scenario->model, &(RunOptions){.episode.seed = 7},
                                 metrics, NULL, error);
    policy_free(policy);
    return status;
}

static double score(const char *policy, const Scenario *scenario, Metric metric) {
    Error error;
    Metrics metrics = {0};
    assert_ok(rule_find(policy)
                  ? policy_simulate(rule_find(policy), &scenario->model,
                                    &(RunOptions){.episode.seed = 7}, &metrics, NULL, &error)
                  : try_scoring(policy, scenario, NULL, &metrics, &error));
    return metrics.value[metric];
}

static double training_fact(const char *path, const char *key) {
    Error error;
    PolicyFile *file = NULL;
    assert_ok(policy_file_read(path, &file, &error));
    json_t *value = json_object_get(policy_file_section(file, "training"), key);
    double number = value ? json_number_value(value) : NAN;
    policy_file_free(file);
    return number;
}

enum { LOSS = 1, Q, REWARD, VALIDATION = 6 };

static double curve_at(const Curve *curve, size_t row, int column) {
    return curve->values[row * curve->column_count + column];
}

TEST(dqn_learns_the_cloud_far_beyond_the_paper) {
    Scenario *scenario =
        scenario_named("cloud", "workload.tasks=4000", "agents.dqn={decisions: 6000}", NULL);
    Curve curve = {0};
    const char *path = train("dqn", scenario, (Training){.seed = 1}, "cloud", &curve);
    assert_between(score(path, scenario, METRIC_WORK_RATE), 170, 195);
    assert_near(training_fact(path, "decisions"), 6000, 0);
    assert_near(training_fact(path, "reward_scale"), 0.01, 1e-15);
    assert_int_equal(curve.row_count, 60);
    assert_string_equal(curve.columns[LOSS], "loss");
    assert_true(isnan(curve_at(&curve, 5, LOSS)) && curve_at(&curve, 6, LOSS) > 0);
    /* A reward of about 1.8 a step, at a discount of 0.7. */
    assert_near(curve_at(&curve, 59, Q), 1.8 / (1 - 0.7), 0.8);
    free(curve.values);
    scenario_free(scenario);
}

TEST(every_agent_learns_to_shun_a_slow_node) {
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Scenario *scenario = scenario_named(
            "edge-direct", SMALL_EDGE, "nodes.edge.speed=[1 GHz, 40 GHz]", "workload.duration=4 s",
            "devices.device.speed=1 GHz",
            text_of("agents.%s={episodes: 12, warm_up: 20, update_every: 3, batch_size: 8, "
                    "hidden: 8, discount: 0.3, learning_rate: 0.02, validations: 0}",
                    AGENTS[i]),
            NULL);
        const char *path = train(AGENTS[i], scenario, (Training){.seed = 1}, "slow", NULL);
        assert_true(score(path, scenario, METRIC_PENALIZED_RESPONSE) <
                    0.7 * score("random", scenario, METRIC_PENALIZED_RESPONSE));
        scenario_free(scenario);
    }
}

TEST(a_seed_gives_the_same_file_on_any_number_of_threads) {
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Scenario *scenario = small_edge(AGENTS[i], NULL);
        Control one = {.threads = 1}, two = {.threads = 2};
        const char *first =
            train(AGENTS[i], scenario, (Training){.seed = 1, .control = &one}, "a", NULL);
        assert_true(same_bytes(
            first, train(AGENTS[i], scenario, (Training){.seed = 1, .control = &two}, "b", NULL)));
        scenario_free(scenario);
    }
}

typedef struct {
    atomic_int stop;
    double at;
    const char *checkpoint, *left_by_kill;
} Interruption;

/* The checkpoint of this moment is what a kill would leave. */
static void interrupt(void *context, const char *activity, double fraction) {
    (void)activity;
    Interruption *plan = context;
    if (fraction < plan->at || plan->stop)
        return;
    assert_int_equal(link(plan->checkpoint, plan->left_by_kill), 0);
    plan->stop = 1;
}

TEST(a_resumed_training_gives_the_same_file_and_curve_as_an_unbroken_one) {
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Error error;
        Scenario *scenario = small_edge(AGENTS[i], NULL);
        Curve whole = {0};
        const char *unbroken = train(AGENTS[i], scenario, (Training){.seed = 1}, "a", &whole);
        Interruption plan = {.at = 0.6,
                             .checkpoint = scratch_path(text_of("stopped%d", i)),
                             .left_by_kill = scratch_path(text_of("killed%d", i))};
        Control control = {.stop = &plan.stop, .progress = interrupt, .context = &plan};
        Training training = {.seed = 1, .checkpoint = plan.checkpoint, .control = &control};
        assert_int_equal(try_training(AGENTS[i], scenario, training, "b", NULL, &error),
                         STATUS_INTERRUPTED);
        assert_near(training_fact(plan.checkpoint, "episodes"), 4, 0);
        assert_true(score(plan.checkpoint, scenario, METRIC_TASKS) > 0);

        for (int killed = 0; killed < 2; killed++) {
            Curve curve = {0};
            training = (Training){.seed = 1,
                                  .checkpoint = killed ? plan.left_by_kill : plan.checkpoint,
                                  .resume = true};
            assert_true(same_bytes(unbroken, train(AGENTS[i], scenario, training, "b", &curve)));
            assert_int_equal(curve.row_count, whole.row_count);
            assert_memory_equal(curve.values, whole.values,
                                whole.row_count * whole.column_count * sizeof(double));
            free(curve.values);
        }
        free(whole.values);
        scenario_free(scenario);
    }
}

TEST(another_trainings_checkpoint_is_refused) {
    Error error;
    Scenario *scenario = small_edge("dqn", NULL), *other = small_edge("dqn", "workload.deadline=5");
    Training training = {.seed = 1, .checkpoint = scratch_path("other"), .resume = true};
    const char *finished = train("dqn", scenario, training, "a", NULL);
    assert_refused(try_training("dqn", other, training, "b", NULL, &error), "another scenario");
    assert_refused(try_training("gru-dqn", scenario, training, "b", NULL, &error), "another agent");
    training.seed = 2;
    assert_refused(try_training("dqn", scenario, training, "b", NULL, &error), "another seed");
    training.checkpoint = finished;
    assert_refused(try_training("dqn", scenario, training, "b", NULL, &error), "--from");
    scenario_free(scenario);
    scenario_free(other);
}

/* Validation runs the weights in the trainer; the same run of the loaded file must match it. */
TEST(a_loaded_policy_scores_exactly_what_it_validated_at) {
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Error error;
        Scenario *scenario = small_edge(AGENTS[i], NULL);
        Curve curve = {0};
        PolicyFile *file = NULL;
        Policy *policy = NULL;
        assert_ok(policy_file_read(train(AGENTS[i], scenario, (Training){.seed = 3}, "a", &curve),
                                   &file, &error));
        assert_ok(agent_load(file, scenario, NULL, &policy, &error));
        policy_file_free(file);
        double best = INFINITY;
        for (size_t row = 0; row < curve.row_count; row++)
            best = fmin(best, curve_at(&curve, row, VALIDATION));

        Training training = {(const Scenario *[]){scenario}, 1, .seed = 3};
        Curriculum curriculum;
        Metrics metrics;
        assert_ok(curriculum_plan(&training, AGENTS[i], 0, &curriculum, &error));
        assert_ok(curriculum_validate(&curriculum, policy, NULL, &metrics, &error));
        assert_near(metrics.value[METRIC_PENALIZED_RESPONSE], best, 0);
        policy_free(policy);
        free(curve.values);
        scenario_free(scenario);
    }
}

static void keep_warning(void *context, const char *message) {
    *(const char **)context = text_of("%s", message);
}

TEST(a_policy_refuses_other_counts_and_warns_of_other_changes) {
    Error error;
    Metrics metrics;
    Scenario *scenario = small_edge("gat-dqn", NULL);
    const char *path = train("gat-dqn", scenario, (Training){.seed = 1}, "edge.safetensors", NULL);
    const char *warning = "";
    Control control = {.warn = keep_warning, .context = (void *)&warning};
    assert_ok(try_scoring(path, scenario, &control, &metrics, &error));
    assert_string_equal(warning, "");
    scenario_free(scenario);

    const char *const refused[][2] = {
        {"nodes.edge.count=4", "4 nodes and 3 devices of 2 lanes"},
        {"devices.device.count=5", "2 nodes and 5 devices of 2 lanes"},
        {"devices.device.lanes=1", "2 nodes and 3 devices of 1 lane;"}};
    for (int i = 0; i < COUNT_OF(refused); i++) {
        scenario = small_edge("gat-dqn", refused[i][0]);
        const char *message = text_of("edge.safetensors: this gat-dqn policy is for a cluster of 2 "
                                      "nodes and 3 devices of 2 lanes, but this one has %s",
                                      refused[i][1]);
        assert_refused(try_scoring(path, scenario, NULL, &metrics, &error), message);
        assert_refused(
            try_training("gat-dqn", scenario, (Training){.from = path}, "b", NULL, &error),
            message);
        scenario_free(scenario);
    }
    const char *const warned[][2] = {{"objective=work_rate", "objective 'penalized_response'"},
                                     {"observe.delay=1 s", "reports 1 s late"},
                                     {"nodes.edge.speed=9 GHz", "other speeds or cores"}};
    for (int i = 0; i < COUNT_OF(warned); i++) {
        scenario = small_edge("gat-dqn", warned[i][0]);
        assert_ok(try_scoring(path, scenario, &control, &metrics, &error));
        assert_contains(warning, warned[i][1]);
        scenario_free(scenario);
    }
}

TEST(training_from_a_policy_starts_as_that_policy) {
    Error error;
    Scenario *scenario = small_edge("gru-dqn", "agents.gru-dqn.shared_weights=true");
    Scenario *still = scenario_named("edge", SMALL_EDGE, "workload.duration=3 s",
                                     "agents.gru-dqn={episodes: 1, validations: 0}", NULL);
    Scenario *wider = small_edge("gru-dqn", "agents.gru-dqn.hidden=10");
    Training from = {.seed = 2,
                     .from = train("gru-dqn", scenario, (Training){.seed = 1}, "a", NULL)};
    assert_near(score(train("gru-dqn", still, from, "b", NULL), scenario, METRIC_MEAN_RESPONSE),
                score(from.from, scenario, METRIC_MEAN_RESPONSE), 0);
    assert_refused(try_training("gru-dqn", wider, from, "b", NULL, &error), "another 'hidden'");
    assert_refused(try_training("dqn", scenario, from, "b", NULL, &error),
                   "holds a gru-dqn policy");
    scenario_free(scenario);
    scenario_free(still);
    scenario_free(wider);
}

TEST(a_time_limit_ends_training_with_a_usable_policy) {
    Scenario *scenario = small_edge("dqn", "agents.dqn.episodes=1000000000");
    const char *warning = "";
    Control control = {.warn = keep_warning, .context = (void *)&warning};
    const char *path =
        train("dqn", scenario, (Training){.time_limit = 0.05, .control = &control}, "a", NULL);
    assert_contains(warning, "time limit");
    assert_true(score(path, scenario, METRIC_TASKS) > 0);
    scenario_free(scenario);
}

TEST(divergence_stops_with_its_cause_and_keeps_the_last_good_checkpoint) {
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Error error;
        Scenario *scenario = scenario_named(
            "edge", SMALL_EDGE, "workload.duration=3 s",
            text_of("agents.%s={episodes: 50, warm_up: 100, learning_rate: 1e6}", AGENTS[i]), NULL);
        Training training = {.seed = 1, .checkpoint = scratch_path(text_of("good%d", i))};
        assert_int_equal(try_training(AGENTS[i], scenario, training, "never", NULL, &error),
                         STATUS_FAILED);
        assert_contains(error.message, "diverged");
        assert_contains(error.message, text_of("lower agents.%s.learning_rate", AGENTS[i]));
        assert_contains(error.message, training.checkpoint);
        assert_true(score(training.checkpoint, scenario, METRIC_TASKS) > 0);
        scenario_free(scenario);
    }
}

typedef struct {
    int64_t count;
    double work, most_work; /* the first is weighted by episode and id */
} Seen;

static void watch(void *context, int64_t episode, const Outcome *outcome) {
    Seen *seen = context;
    seen->count++;
    seen->work += (double)((episode + 1) * (outcome->task.id + 1)) * outcome->task.work;
    seen->most_work = fmax(seen->most_work, outcome->task.work);
}

TEST(agents_meet_the_same_tasks_whatever_they_choose) {
    Seen seen[3] = {0};
    for (int i = 0; i < 3; i++) {
        Scenario *scenario = small_edge(AGENTS[2 * i % 4], NULL);
        train(AGENTS[2 * i % 4], scenario,
              (Training){.seed = 1 + i / 2, .watch = watch, .watch_context = &seen[i]}, "a", NULL);
        scenario_free(scenario);
    }
    assert_int_equal(seen[0].count, seen[1].count);
    assert_near(seen[0].work / seen[1].work, 1, 1e-12);
    assert_true(fabs(seen[0].work / seen[2].work - 1) > 1e-4);
}

/* Record i has work i + 1. */
static Scenario *counting_trace(int records) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs("arrival,work\n", stream);
    for (int i = 0; i < records; i++)
        fprintf(stream, "%d,%d\n", i, i + 1);
    fclose(stream);
    const char *path = scratch_file("trace.csv", text);
    free(text);
    return scenario_named("pool", text_of("workload.trace=%s", path), "workload.load=null",
                          "agents.dqn={decisions: 1500, episode_tasks: 440, batch_size: 4}", NULL);
}

TEST(on_a_trace_only_the_first_part_is_learned_from) {
    Scenario *scenario = counting_trace(1000);
    Seen seen = {0};
    train("dqn", scenario, (Training){.seed = 1, .watch = watch, .watch_context = &seen}, "a",
          NULL);
    assert_int_equal(seen.count, 1500);
    assert_between(seen.most_work, 440, 450);
    scenario_free(scenario);
}

TEST(a_short_trace_is_told_how_long_it_must_be) {
    Error error;
    Scenario *scenario = counting_trace(199);
    assert_refused(try_training("dqn", scenario, (Training){0}, "a", NULL, &error),
                   "needs at least 200");
    scenario_free(scenario);
    scenario = counting_trace(200);
    TraceSplit split;
    assert_ok(trace_split(&scenario->model, 0.4, &split, &error));
    assert_int_equal(split.learn_end, 90);
    assert_int_equal(split.validate_end, 120);
    scenario_free(scenario);
}

TEST(a_drop_costs_more_than_any_completed_task_under_every_objective) {
    const char *const objectives[] = {"mean_response", "work_rate", "cost", "mean_slowdown"};
    for (int i = 0; i < COUNT_OF(objectives); i++) {
        Error error;
        Scenario *scenario = scenario_named("cloud", text_of("objective=%s", objectives[i]), NULL);
        Training training = {.scenarios = (const Scenario *[]){scenario}, .scenario_count = 1};
        Curriculum curriculum;
        assert_ok(curriculum_plan(&training, "dqn", 0, &curriculum, &error));
        Task task = {.work = 100, .cpu_share = 1, .deadline = 50};
        Outcome slow = {task, .response = 49, .expense.cost = 7};
        task.deadline = 1;
        Outcome dropped = {task, .response = 1, .ending = ENDING_DEADLINE};
        double worst = 0, completed = task_reward(&curriculum, 1, &slow, &worst);
        assert_true(task_reward(&curriculum, 1, &dropped, &worst) < completed);
        scenario_free(scenario);
    }
}

TEST(bad_settings_are_refused_by_name) {
    const char *const cases[][2] = {
        {"objective=p99_response", "p99_response has none"},
        {"agents.dqm={}", "did you mean 'dqn'"},
        {"agents=3", "must be a map"},
        {"agents.dqn.learning_rat=1", "did you mean 'learning_rate'"},
        {"agents.dqn.exploration=softmax", "boltzmann"},
        {"agents.dqn.discount=1", "discount"},
        {"agents.dqn.decisions=0", "at least 1"},
        {"agents.dqn.replay=8", "at least 'batch_size'"},
        {"agents.dqn.shared_weights=true", "shared_weights"},
        {"nodes.vm.count=100000", "or use ranker"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Scenario *scenario = scenario_named("cloud", cases[i][0], NULL);
        assert_refused(try_training("dqn", scenario, (Training){0}, "a", NULL, &error),
                       cases[i][1]);
        scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dqn_learns_the_cloud_far_beyond_the_paper),
        cmocka_unit_test(every_agent_learns_to_shun_a_slow_node),
        cmocka_unit_test(a_seed_gives_the_same_file_on_any_number_of_threads),
        cmocka_unit_test(a_resumed_training_gives_the_same_file_and_curve_as_an_unbroken_one),
        cmocka_unit_test(another_trainings_checkpoint_is_refused),
        cmocka_unit_test(a_loaded_policy_scores_exactly_what_it_validated_at),
        cmocka_unit_test(a_policy_refuses_other_counts_and_warns_of_other_changes),
        cmocka_unit_test(training_from_a_policy_starts_as_that_policy),
        cmocka_unit_test(a_time_limit_ends_training_with_a_usable_policy),
        cmocka_unit_test(divergence_stops_with_its_cause_and_keeps_the_last_good_checkpoint),
        cmocka_unit_test(agents_meet_the_same_tasks_whatever_they_choose),
        cmocka_unit_test(on_a_trace_only_the_first_part_is_learned_from),
        cmocka_unit_test(a_short_trace_is_told_how_long_it_must_be),
        cmocka_unit_test(a_drop_costs_more_than_any_completed_task_under_every_objective),
        cmocka_unit_test(bad_settings_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
