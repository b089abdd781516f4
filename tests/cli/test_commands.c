/* compare, run, train, inspect and list, as a user runs them. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "support/command.h"

#define SMALL "--set workload.tasks=3000 "
#define QUICK_DQN "--set agents.dqn.decisions=1500 "

static const char *const FORMATS[] = {"table", "json", "csv", "markdown", "latex"};

TEST(json_has_the_documented_shape) {
    const json_t *json =
        skedge_json("compare pool " SMALL QUICK_DQN "--seeds 3 --seed 5 --policies "
                    "'shortest-queue, central-sjf,dqn' --policies earliest-finish");
    assert_string_equal(string_at(json, "version"), SKEDGE_VERSION);
    assert_string_equal(string_at(json, "objective"), "mean_response");
    assert_near(number_at(json, "scenario.workload.tasks"), 3000, 0);
    assert_near(number_at(json, "seeds.2"), 7, 0);
    assert_string_equal(string_at(json, "results.dqn.kind"), "agent");
    assert_string_equal(string_at(json, "results.0.kind"), "late-binding");
    assert_string_equal(string_at(json, "results.0.vs_best_rule.rule"), "earliest-finish");
    double best = number_at(json, "results.0.metrics.mean_response.mean");
    double rule = number_at(json, "results.earliest-finish.metrics.mean_response.mean");
    assert_near(number_at(json, "results.0.vs_best_rule.change"), best / rule - 1, 1e-12);
    assert_between(number_at(json, "results.0.metrics.mean_response.ci95.1"), best, 2 * best);
    assert_null(json_object_get(json_at(json, "results.0"), "timing"));
}

TEST(a_baseline_is_added_and_measured_from) {
    const json_t *json =
        skedge_json("compare pool " SMALL "--policies earliest-finish --baseline Random --timing");
    assert_string_equal(string_at(json, "results.0.vs_best_rule.rule"), "random");
    assert_between(number_at(json, "results.0.vs_best_rule.change"), -1, -0.5);
    assert_between(number_at(json, "results.0.timing.tasks_per_second"), 1, INFINITY);
}

TEST(the_table_marks_the_best_and_says_what_was_scored) {
    const char *table = skedge_ok("compare cloud " SMALL "--policies random,earliest-finish");
    assert_contains(table, "cloud: 10 runs of 3,000 tasks (seeds 1 to 10), on 10 nodes");
    assert_contains(table, "\n* earliest-finish");
    assert_contains(table, "best rule");
    assert_contains(table, "Upper bound");
    assert_null(strchr(table, '\033'));
}

TEST(equal_policies_are_said_to_tie) {
    assert_contains(skedge_ok("compare poisson " SMALL "--set nodes.server.count=1"),
                    "tie for best");
}

TEST(an_overloaded_run_is_marked_unstable) {
    const json_t *json = skedge_json("compare poisson --set workload.tasks=20000 --seeds 2 "
                                     "--policies round-robin,earliest-finish");
    assert_true(json_is_true(json_at(json, "results.round-robin.unstable")));
    assert_true(json_is_false(json_at(json, "results.earliest-finish.unstable")));
}

TEST(output_is_the_same_bytes_on_any_number_of_threads) {
    const char *line = "compare cloud " SMALL QUICK_DQN "--policies random,dqn --train-seeds 2 "
                       "--seeds 3 --format json --threads";
    const char *one = skedge_ok("%s 1", line);
    assert_contains(one, "\"trainings\": 2");
    assert_string_equal(one, skedge_ok("%s 2", line));
    assert_string_equal(one, skedge_ok("%s 5", line));
}

TEST(every_command_writes_every_format) {
    const char *lines[][2] = {
        {"compare poisson " SMALL "--seeds 2", "earliest-finish"},
        {"run poisson " SMALL "--policy random", "random"},
        {"train cloud " SMALL QUICK_DQN "--agent dqn -o p.bin --seeds 2 --policies random",
         "p.bin"},
        {"inspect p.bin", "dqn"},
        {"inspect edge", "ring-with-chords"},
        {"list", "round-robin"},
    };
    const char *marks[] = {"   ", "{\n", ",", "|---", "\\toprule"};
    for (int i = 0; i < COUNT_OF(lines); i++)
        for (int f = 0; f < COUNT_OF(FORMATS); f++) {
            const char *out = skedge_ok("%s --format %s", lines[i][0], FORMATS[f]);
            assert_contains(out, lines[i][1]);
            assert_contains(out, marks[f]);
        }
}

TEST(the_task_log_of_a_hand_worked_trace) {
    scratch_file("one.yaml", "nodes: {n: {speed: 10, discipline: sjf}}\nworkload: {trace: t.csv}");
    scratch_file("t.csv", "arrival,work,deadline,class\n1700000000,10,,a\n1700000000.5,40,2,=1+1\n"
                          "1700000000.75,5,,a\n");
    assert_string_equal(
        skedge_ok("run one.yaml --policy random --tasks -"),
        "id,arrival,work,data,result_data,source,lane,deadline,cpu_share,cores,memory,class,hint,"
        "node,start,finish,response,outcome,held_for\n"
        "0,1700000000,10,0,0,,,,1,1,0,a,,n,1700000000,1700000001,1,completed,\n"
        "1,1700000000.5,40,0,0,,,2,1,1,0,'=1+1,,n,1700000001.5,1700000002.5,2,deadline,\n"
        "2,1700000000.75,5,0,0,,,,1,1,0,a,,n,1700000001,1700000001.5,0.75,completed,\n");
}

static void check_replay(const char *scenario, const char *tasks, const char *policy) {
    skedge_ok("run %s %s --policy %s --tasks first.csv", scenario, tasks, policy);
    skedge_ok("run %s --trace first.csv --policy recorded --tasks again.csv", scenario);
    Ran ran =
        shell("diff first.csv again.csv | head -c 700; diff first.csv again.csv | grep -m1 '>'");
    if (*ran.out)
        fail_msg("%s %s under %s replays otherwise:\n%s", scenario, tasks, policy, ran.out);
}

TEST(a_task_log_replays_to_the_same_bytes) {
    check_replay("cloud", SMALL, "earliest-finish");
    check_replay("pool", SMALL, "two-choices");
    check_replay("pool", SMALL, "central-sjf");
    check_replay("pool --set workload.deadline=0.5", SMALL, "central-fifo");
    check_replay("pool --set nodes.server.discipline=ps", SMALL "--set workload.load=0.001",
                 "random");
    check_replay("edge", "--set workload.duration=2", "random");
    check_replay("edge-direct --set slot=null --set workload.arrivals.every=0.1", "", "random");
}

TEST(the_task_log_of_a_real_trace_replays_to_the_same_bytes) {
    check_replay("pool", text_of("--trace %s", test_data("data/swf/NASA-iPSC-1993-3.1-cln.swf.gz")),
                 "earliest-finish");
    check_replay("pool",
                 text_of("--trace %s", test_data("data/azure_llm/AzureLLMInferenceTrace_code.csv")),
                 "shortest-queue");
}

TEST(the_task_log_is_streamed) {
    const char *line = "exec skedge run poisson --policy random-by-speed --tasks /dev/null --set";
    Ran few = shell("%s workload.tasks=5000", line), many = shell("%s workload.tasks=400000", line);
    assert_int_equal(many.code, 0);
    assert_between(many.peak_kilobytes - few.peak_kilobytes, -INFINITY, 8000);
}

TEST(a_real_trace_is_scored_on_its_last_part) {
    const char *trace = test_data("data/swf/NASA-iPSC-1993-3.1-cln.swf.gz");
    const json_t *json = skedge_json("compare pool --trace %s " QUICK_DQN "--policies "
                                     "shortest-queue,earliest-finish,dqn",
                                     trace);
    assert_near(number_at(json, "trace.records"), 18066, 0);
    assert_near(number_at(json, "results.dqn.metrics.tasks.mean"), 0.4 * 18066, 1);
    json = skedge_json("run pool --trace %s --policy random", trace);
    assert_near(number_at(json, "results.0.metrics.tasks.mean"), 18066, 0);
    assert_near(number_at(json, "load"), 0.8, 1e-9);
}

TEST(inspect_gives_the_known_facts_of_every_shared_file) {
    json_t *known = json_load_file(test_data("data/facts.json"), 0, NULL), *facts = NULL;
    const char *name = NULL;
    json_object_foreach(known, name, facts) {
        if (strncmp(name, "wfcommons/", 10) == 0)
            continue;
        const json_t *found = skedge_json("inspect %s/%s", test_data("data"), name);
        assert_string_equal(string_at(found, "kind"), string_at(facts, "kind"));
        assert_string_equal(string_at(found, "sha256"), string_at(facts, "sha256"));
        assert_near(number_at(found, "bytes"), number_at(facts, "bytes"), 0);
    }
    json_decref(known);
}

TEST(a_table_names_the_scenarios_of_a_large_mix_and_json_gives_them_whole) {
    const char *table = skedge_ok("inspect ranker-general");
    assert_contains(table, "pool, edge");
    assert_null(strstr(table, "workload.load"));
    assert_contains(skedge_ok("inspect ranker-general --format json"), "lognormal");
}

TEST(one_policy_trains_on_several_scenarios_and_is_scored_on_each) {
    const json_t *json =
        skedge_json("train pool cloud " SMALL
                    "--set agents.ranker.effort=100000 -o mix --policies random --seeds 2");
    assert_string_equal(string_at(json, "policy.agent"), "ranker");
    assert_string_equal(string_at(json, "comparisons.0.objective"), "mean_response");
    assert_string_equal(string_at(json, "comparisons.1.objective"), "work_rate");
    assert_string_equal(string_at(json, "comparisons.1.results.0.policy"), "mix");
}

TEST(a_saved_policy_scores_as_train_said) {
    const json_t *trained = skedge_json("train cloud " SMALL QUICK_DQN "--agent dqn -o saved "
                                        "--curve curve.csv --seeds 2 --policies random");
    const json_t *again = skedge_json("compare cloud " SMALL "--policies saved --seeds 2");
    assert_near(number_at(trained, "comparisons.0.results.saved.objective.mean"),
                number_at(again, "results.0.objective.mean"), 0);
    assert_contains(file_content(scratch_path("curve.csv"), NULL), "loss");
    assert_int_not_equal(shell("ls saved.*").code, 0);
    skedge_ok("train cloud " SMALL QUICK_DQN "--agent dqn -o more --from saved --no-score");
    skedge_refuses("skedge: saved: this", "run cloud --policy saved --set nodes.vm.count=3");
}

TEST(a_saved_policy_is_not_scored_on_what_it_has_seen) {
    skedge_ok("run pool --set workload.tasks=1000 --policy random --tasks seen.csv");
    skedge_ok("run pool --set workload.tasks=1000 --policy random --tasks other.csv --seed 2");
    const char *line = "pool --trace seen.csv --set agents.dice.effort=0";
    skedge_ok("train %s --agent dice --holdout 0.2 -o most --no-score", line);
    const char *cause = "first 800 of this trace's 1000 tasks, and those from 601 on are for "
                        "scoring; use a holdout of at most 0.2";
    skedge_refuses(cause, "compare %s --policies most", line);
    skedge_refuses(cause,
                   "compare %s --policies most --set workload.load=0.5 --set nodes.server.speed=7",
                   line);
    skedge_refuses(
        cause, "sweep %s --policies random --baseline most --vary workload.load=0.5 --out s", line);
    skedge_refuses(cause, "train %s --agent dice --from most -o next", line);
    assert_near(number_at(skedge_json("compare %s --policies most --holdout 0.2", line),
                          "trace.first_scored"),
                800, 0);
    skedge_ok("compare pool --trace other.csv --policies most");
    assert_contains(shell("skedge run %s --policy most", line).err, "trained on its first 800");
    skedge_refuses("leaves none", "compare %s --policies random --holdout 1e-12", line);
}

TEST(a_replay_is_unscaled_unless_an_option_sets_the_load) {
    skedge_ok("run pool --set workload.tasks=300 --policy random --tasks logged.csv");
    scratch_file("listed.yaml",
                 "extends: pool\nworkload: {trace: logged.csv}\npolicies: [recorded]");
    assert_near(number_at(skedge_json("compare listed.yaml"), "trace.scale"), 1, 0);
    assert_near(
        number_at(skedge_json("run listed.yaml --policy recorded --set workload.load=0.3"), "load"),
        0.3, 1e-9);
}

TEST(of_policies_that_tie_the_quicker_ranks_first) {
    const json_t *json = skedge_json(
        "compare pool " SMALL
        "--set objective=drop_rate --seeds 1 --policies random,shortest-queue,earliest-finish");
    assert_string_equal(string_at(json, "results.0.policy"), "earliest-finish");
    assert_string_equal(string_at(json, "results.2.policy"), "random");
}

TEST(a_policy_saved_under_the_name_of_a_rule_is_scored) {
    assert_contains(
        skedge_ok("train pool " SMALL
                  "--agent dice --set agents.dice.effort=0 -o random --policies random --seeds 1"),
        "./random");
}

TEST(a_policy_is_not_scored_on_what_it_saw_of_a_log_that_has_grown) {
    skedge_ok("run pool --set workload.tasks=1200 --policy random --tasks grown.csv");
    shell("head -n 1001 grown.csv > young.csv");
    skedge_ok("train pool --trace young.csv --agent dice --set agents.dice.effort=0 --holdout "
              "0 -o young");
    skedge_refuses("first 1000 of this trace's 1200 tasks",
                   "compare pool --trace grown.csv --policies young");
    skedge_ok("compare pool --trace grown.csv --policies young --holdout 0.16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_the_documented_shape),
        cmocka_unit_test(a_baseline_is_added_and_measured_from),
        cmocka_unit_test(the_table_marks_the_best_and_says_what_was_scored),
        cmocka_unit_test(equal_policies_are_said_to_tie),
        cmocka_unit_test(an_overloaded_run_is_marked_unstable),
        cmocka_unit_test(output_is_the_same_bytes_on_any_number_of_threads),
        cmocka_unit_test(every_command_writes_every_format),
        cmocka_unit_test(the_task_log_of_a_hand_worked_trace),
        cmocka_unit_test(a_task_log_replays_to_the_same_bytes),
        cmocka_unit_test(the_task_log_of_a_real_trace_replays_to_the_same_bytes),
        cmocka_unit_test(the_task_log_is_streamed),
        cmocka_unit_test(a_real_trace_is_scored_on_its_last_part),
        cmocka_unit_test(inspect_gives_the_known_facts_of_every_shared_file),
        cmocka_unit_test(a_table_names_the_scenarios_of_a_large_mix_and_json_gives_them_whole),
        cmocka_unit_test(one_policy_trains_on_several_scenarios_and_is_scored_on_each),
        cmocka_unit_test(a_saved_policy_scores_as_train_said),
        cmocka_unit_test(a_saved_policy_is_not_scored_on_what_it_has_seen),
        cmocka_unit_test(a_replay_is_unscaled_unless_an_option_sets_the_load),
        cmocka_unit_test(of_policies_that_tie_the_quicker_ranks_first),
        cmocka_unit_test(a_policy_saved_under_the_name_of_a_rule_is_scored),
        cmocka_unit_test(a_policy_is_not_scored_on_what_it_saw_of_a_log_that_has_grown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
