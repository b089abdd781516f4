/* skedge.h, as a program outside the project would use it. */
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "skedge.h"
#include "support/command.h"

#define assert_done(call) assert_int_equal(call, SKEDGE_OK)

static const char *const SHORT[] = {"workload.tasks=3000"};

static skedge_scenario *load(const char *name) {
    skedge_scenario *scenario = NULL;
    skedge_scenario_options options = {.overrides = SHORT, .override_count = 1};
    assert_done(skedge_scenario_load(name, &options, NULL, &scenario, NULL));
    return scenario;
}

static skedge_policy *policy_of(skedge_callbacks callbacks) {
    skedge_policy *policy = NULL;
    assert_done(skedge_policy_new(&callbacks, &policy, NULL));
    return policy;
}

static int in_turn(void *context, void *state, const skedge_decision *decision) {
    if (context)
        assert_true(pthread_equal(*(pthread_t *)context, pthread_self()));
    return (*(int *)state)++ % decision->count;
}

static int least_finish(void *context, void *state, const skedge_decision *decision) {
    (void)context, (void)state;
    const double *finish = skedge_decision_forecasts(decision).finish;
    int best = 0;
    for (int i = 1; i < decision->count; i++)
        best = finish[i] < finish[best] ? i : best;
    return best;
}

static int always(void *context, void *state, const skedge_decision *decision) {
    (void)state, (void)decision;
    return *(int *)context;
}

TEST(own_policies_score_as_the_rules_that_they_copy) {
    skedge_scenario *scenario = load("pool");
    pthread_t caller = pthread_self();
    skedge_policy *greedy = policy_of((skedge_callbacks){.choose = least_finish});
    skedge_policy *turns = policy_of((skedge_callbacks){
        .choose = in_turn, .context = &caller, .state_size = sizeof(int), .serial = true});
    skedge_entrant entrants[] = {{"earliest-finish", NULL, 0},
                                 {"round-robin", NULL, 0},
                                 {"greedy", &greedy, 1},
                                 {"turns", &turns, 1}};
    skedge_comparison *result = NULL;
    assert_done(skedge_compare(scenario,
                               &(skedge_compare_options){.policies = entrants, .policy_count = 4},
                               NULL, &result, NULL));
    for (int i = 0; i < 2; i++) {
        double rule = skedge_comparison_figure(result, entrants[i].name, "mean_response").mean;
        assert_near(skedge_comparison_figure(result, entrants[i + 2].name, "objective").mean, rule,
                    1e-9 * rule);
    }
    assert_true(isnan(skedge_comparison_figure(result, "nobody", "objective").mean));
    assert_null(skedge_comparison_policy(result, 4));
    skedge_comparison_free(result);
    skedge_policy_free(greedy);
    skedge_policy_free(turns);
    skedge_scenario_free(scenario);
}

TEST(the_library_and_the_command_print_the_same) {
    skedge_scenario *scenario = load("poisson");
    skedge_comparison *result = NULL;
    char *text = NULL;
    assert_done(skedge_compare(scenario, NULL, NULL, &result, NULL));
    assert_done(skedge_comparison_text(result, "json", &text, NULL));
    assert_string_equal(text, skedge_ok("compare poisson --set %s --format json", SHORT[0]));
    skedge_text_free(text);
    assert_int_equal(skedge_comparison_text(result, "xml", &text, NULL), SKEDGE_BAD_INPUT);
    skedge_comparison_free(result);
    skedge_scenario_free(scenario);
}

TEST(a_pulled_run_meets_the_tasks_of_the_command) {
    skedge_scenario *scenario = load("pool");
    skedge_run *run = NULL;
    int turn = 0;
    assert_done(skedge_run_new(scenario, 7, &run, NULL));
    for (const skedge_decision *decision; (decision = skedge_run_next(run));)
        skedge_run_answer(run, in_turn(NULL, &turn, decision));
    assert_done(skedge_run_status(run, NULL));
    const json_t *json = skedge_json("run pool --policy round-robin --seed 7 --set %s", SHORT[0]);
    assert_near(skedge_run_metric(run, "mean_response"),
                number_at(json, "results.0.metrics.mean_response.mean"), 1e-9);
    skedge_run_answer(run, 0);
    assert_int_equal(skedge_run_status(run, NULL), SKEDGE_BAD_INPUT);
    skedge_run_free(run);
    skedge_scenario_free(scenario);
}

TEST(a_wrong_answer_or_a_stop_ends_the_call_with_its_cause) {
    skedge_scenario *scenario = load("pool");
    int answers[] = {10, -7, SKEDGE_ABORT};
    skedge_error error;
    skedge_comparison *result = NULL;
    for (int i = 0; i < 3; i++) {
        skedge_policy *policy =
            policy_of((skedge_callbacks){.choose = always, .context = &answers[i]});
        skedge_compare_options options = {.policies = &(skedge_entrant){"bad", &policy, 1},
                                          .policy_count = 1};
        assert_int_not_equal(skedge_compare(scenario, &options, NULL, &result, &error), SKEDGE_OK);
        assert_null(result);
        assert_contains(error.message, "task");
        skedge_policy_free(policy);
    }
    skedge_control *control = skedge_control_new(NULL);
    skedge_control_stop(control);
    assert_int_equal(skedge_compare(scenario, NULL, control, &result, &error), SKEDGE_INTERRUPTED);
    skedge_control_free(control);
    skedge_scenario_free(scenario);
    assert_int_equal(skedge_scenario_load("pol", NULL, NULL, &scenario, &error), SKEDGE_BAD_INPUT);
    assert_contains(error.message, "did you mean 'pool'");
}

TEST(a_trained_policy_scores_the_same_once_saved_and_loaded) {
    skedge_scenario *scenario = load("cloud");
    skedge_policy *trained = NULL, *loaded = NULL;
    assert_done(skedge_train(scenario, &(skedge_train_options){.agent = "dqn", .time_limit = 0.2},
                             NULL, &trained, NULL));
    assert_done(skedge_policy_save(trained, scratch_path("p.safetensors"), NULL));
    assert_done(skedge_policy_load(scratch_path("p.safetensors"), &loaded, NULL));
    skedge_entrant entrants[] = {{"trained", &trained, 1}, {"loaded", &loaded, 1}};
    skedge_compare_options options = {
        .policies = entrants, .policy_count = 2, .baseline = "trained", .seeds = 2};
    skedge_comparison *result = NULL;
    assert_done(skedge_compare(scenario, &options, NULL, &result, NULL));
    assert_near(skedge_comparison_figure(result, "loaded", "change").high, 0, 0);
    skedge_comparison_free(result);
    skedge_policy_free(trained);
    skedge_policy_free(loaded);
    skedge_scenario_free(scenario);
}

TEST(cells_computed_elsewhere_merge_to_the_commands_results) {
    const char *vary[] = {"workload.load=0.5,0.6,0.7"};
    skedge_sweep_options options = {
        .vary = vary, .vary_count = 1, .scenario = {.overrides = SHORT, .override_count = 1}};
    skedge_sweep *planner = NULL, *worker = NULL;
    assert_done(skedge_sweep_new("poisson", &options, &planner, NULL));
    assert_done(skedge_sweep_new("poisson", &options, &worker, NULL));
    assert_int_equal(skedge_sweep_merge(planner, NULL, NULL), SKEDGE_BAD_INPUT);
    assert_done(skedge_sweep_plan(planner, scratch_path("spread"), NULL, NULL));
    for (int cell = 2; cell >= 0; cell--) {
        char *text = NULL;
        assert_false(skedge_sweep_has(planner, cell));
        assert_done(skedge_sweep_compute(worker, cell, NULL, &text, NULL));
        assert_int_equal(skedge_sweep_store(planner, (cell + 1) % 3, text, NULL, NULL),
                         SKEDGE_BAD_INPUT);
        assert_done(skedge_sweep_store(planner, cell, text, NULL, NULL));
        skedge_text_free(text);
    }
    assert_done(skedge_sweep_merge(planner, NULL, NULL));
    assert_string_equal(
        file_content(scratch_path("spread/results.csv"), NULL),
        skedge_ok("sweep poisson --vary %s --set %s --out here --format csv", vary[0], SHORT[0]));
    skedge_sweep_free(planner);
    skedge_sweep_free(worker);
}

TEST(the_example_runs_and_its_policy_wins) {
    Ran ran = shell("example_own_policy");
    assert_int_equal(ran.code, 0);
    assert_contains(ran.out, "\n* avoid-long-runs");
    assert_null(strstr(ran.out, "noise"));
}

TEST(the_shared_library_exports_just_what_the_header_declares) {
    const char *exported =
        shell("nm -D --defined-only " BUILD_DIR "/libskedge.so | awk '{print $3}' | sort").out;
    const char *declared =
        shell("cat " SOURCE_DIR "/include/*.h | grep -o 'skedge_[a-z_]*(' | tr -d '(' | sort -u")
            .out;
    assert_contains(exported, "skedge_compare\n");
    assert_string_equal(exported, declared);
}

TEST(an_installed_library_links_through_pkg_config) {
#ifdef PLAIN_CC_CANNOT_LINK
    skip();
#endif
    Ran ran = shell("set -e; cmake --install " BUILD_DIR " --prefix $PWD/installed >/dev/null\n"
                    "export PKG_CONFIG_PATH=$(dirname $(find $PWD/installed -name skedge.pc))\n"
                    "cc -std=c99 -Wall -Werror " SOURCE_DIR "/examples/own_policy.c -o own "
                    "$(pkg-config --cflags --libs skedge)\n"
                    "./own; installed/bin/skedge --version");
    assert_string_equal(ran.err, "");
    assert_contains(ran.out, "avoid-long-runs");
    assert_contains(ran.out, skedge_version());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_policies_score_as_the_rules_that_they_copy),
        cmocka_unit_test(the_library_and_the_command_print_the_same),
        cmocka_unit_test(a_pulled_run_meets_the_tasks_of_the_command),
        cmocka_unit_test(a_wrong_answer_or_a_stop_ends_the_call_with_its_cause),
        cmocka_unit_test(a_trained_policy_scores_the_same_once_saved_and_loaded),
        cmocka_unit_test(cells_computed_elsewhere_merge_to_the_commands_results),
        cmocka_unit_test(the_example_runs_and_its_policy_wins),
        cmocka_unit_test(the_shared_library_exports_just_what_the_header_declares),
        cmocka_unit_test(an_installed_library_links_through_pkg_config),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
