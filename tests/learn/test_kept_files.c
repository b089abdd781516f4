/* Files written by the first release. If one fails, add a migration; never replace the file. */
#include <stdlib.h>

#include "learn/agent.h"
#include "support/check.h"
#include "support/scenario.h"

#define KEPT SOURCE_DIR "/tests/learn/version-1/"

static const char *const AGENTS[] = {"dqn", "gat-dqn", "lstm-dqn", "wolpertinger"};

static double response_under(const Policy *policy, const Scenario *scenario) {
    Error error;
    Metrics metrics;
    RunOptions options = {.episode = {.seed = 5, .length = 10}};
    assert_ok(policy_simulate(policy, &scenario->model, &options, &metrics, NULL, &error));
    return metrics.value[METRIC_PENALIZED_RESPONSE];
}

/* Frees the file. */
static void assert_well_trained(PolicyFile *file, const Scenario *scenario) {
    Error error;
    Policy *policy = NULL;
    assert_ok(agent_load(file, scenario, NULL, &policy, &error));
    policy_file_free(file);
    assert_between(response_under(policy, scenario), 0,
                   1.25 * response_under(rule_find("earliest-finish"), scenario));
    policy_free(policy);
}

TEST(kept_policies_still_decide_well) {
    Scenario *scenario = scenario_named(KEPT "scenario.yaml", NULL);
    assert_true(response_under(rule_find("random"), scenario) >
                2 * response_under(rule_find("earliest-finish"), scenario));
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Error error;
        PolicyFile *file = NULL;
        assert_ok(policy_file_read(text_of(KEPT "%s.safetensors", AGENTS[i]), &file, &error));
        assert_well_trained(file, scenario);
    }
    scenario_free(scenario);
}

static void note_first_episode(void *context, int64_t episode, const Outcome *outcome) {
    (void)outcome;
    int64_t *first = context;
    *first = *first < 0 ? episode : *first;
}

/* `name` is a tensor to overwrite with large numbers, or NULL. The checksum is made to match. */
static Status resume(const char *agent, const Scenario *scenario, const char *name,
                     int64_t *first_episode, PolicyFile **file, Error *error) {
    PolicyFile *kept = NULL;
    TRY(policy_file_read(text_of(KEPT "%s.safetensors.checkpoint", agent), &kept, error));
    const Tensor *tensor = name ? tensor_file_find(&kept->tensors, name) : NULL;
    for (size_t i = 0; tensor && i < tensor->bytes; i++)
        ((unsigned char *)tensor->data)[i] = i % 4 == 3 ? 0x7f : 0xff;
    Training training = {.scenarios = &scenario,
                         .scenario_count = 1,
                         .seed = 1,
                         .checkpoint = scratch_path("checkpoint"),
                         .resume = true,
                         .watch = note_first_episode,
                         .watch_context = first_episode};
    Status status = policy_file_write(kept, training.checkpoint, error);
    policy_file_free(kept);
    *first_episode = -1;
    return status == STATUS_OK ? agent_train(agent_find(agent), &training, file, NULL, error)
                               : status;
}

TEST(kept_checkpoints_still_resume_halfway) {
    Scenario *scenario = scenario_named(KEPT "scenario.yaml", NULL);
    for (int i = 0; i < COUNT_OF(AGENTS); i++) {
        Error error;
        PolicyFile *file = NULL;
        int64_t first_episode = -1;
        assert_ok(resume(AGENTS[i], scenario, NULL, &first_episode, &file, &error));
        assert_int_equal(first_episode, 20);
        assert_well_trained(file, scenario);
    }
    scenario_free(scenario);
}

TEST(a_checkpoint_edited_out_of_range_is_refused) {
    const char *const tensors[] = {"checkpoint.learners", "checkpoint.task_replay",
                                   "checkpoint.step_replay", "checkpoint.target.heads.bias"};
    Scenario *scenario = scenario_named(KEPT "scenario.yaml", NULL);
    for (int i = 0; i < COUNT_OF(tensors); i++) {
        Error error;
        PolicyFile *file = NULL;
        int64_t first_episode;
        assert_refused(resume("gat-dqn", scenario, tensors[i], &first_episode, &file, &error),
                       tensors[i]);
    }
    scenario_free(scenario);
}

TEST(every_agent_has_a_kept_policy_that_runs) {
    Scenario *edge = scenario_named(KEPT "scenario.yaml", NULL);
    Scenario *pool = scenario_named(KEPT "pool.yaml", NULL);
    for (int i = 0; i < agent_names().count; i++) {
        Error error;
        PolicyFile *file = NULL;
        Policy *policy = NULL;
        const char *agent = names_at(agent_names(), i);
        assert_ok(policy_file_read(text_of(KEPT "%s.safetensors", agent), &file, &error));
        const Scenario *scenario = policy_file_section(file, "design") ? edge : pool;
        assert_ok(agent_load(file, scenario, NULL, &policy, &error));
        assert_between(response_under(policy, scenario), 0,
                       0.5 * response_under(rule_find("random"), scenario));
        policy_free(policy);
        policy_file_free(file);
    }
    scenario_free(edge);
    scenario_free(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kept_policies_still_decide_well),
        cmocka_unit_test(kept_checkpoints_still_resume_halfway),
        cmocka_unit_test(a_checkpoint_edited_out_of_range_is_refused),
        cmocka_unit_test(every_agent_has_a_kept_policy_that_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
