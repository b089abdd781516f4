/* `extends`, overrides and trace options, and the resolved scenario that they leave. */
#include "support/scenario.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/check.h"

static Error error;

static Status load_file(const char *path) {
    Scenario *scenario = NULL;
    Status status = scenario_load(&(ScenarioRequest){.name = path}, NULL, &scenario, &error);
    scenario_free(scenario);
    return status;
}

static TaskClass first_class(Scenario *scenario) {
    TaskClass class = scenario->model.workload.classes[0];
    scenario_free(scenario);
    return class;
}

TEST(extends_merges_maps_and_replaces_distributions) {
    TaskClass class = first_class(scenario_from_text(
        "extends: cloud\nworkload: {work: {distribution: exponential, mean: 9}, cpu_share: {max: "
        "0.7}, data: null}"));
    assert_true(class.work.kind == DISTRIBUTION_EXPONENTIAL && class.work.min == 0);
    assert_true(class.cpu_share.mean == 0.6 && class.cpu_share.max == 0.7);
    assert_true(class.data.mean == 0 && class.tasks == 30000);
}

TEST(paths_are_relative_to_the_file_that_names_them) {
    assert_int_equal(mkdir(scratch_path("base"), 0700), 0);
    scratch_file("base/log.csv", "arrival,work\n0,1\n1,2\n2,3\n");
    scratch_file("base/base.yaml", "extends: pool\nworkload: {trace: log.csv}");
    Scenario *scenario = scenario_named(scratch_file("top.yaml", "extends: base/base.yaml"), NULL);
    assert_int_equal(scenario->model.workload.trace->count, 3);
    scenario_free(scenario);
    scratch_file("base/base.yaml", "extends: pool\nworkload:\n  trace: lost.csv");
    assert_refused(load_file(scratch_path("top.yaml")), "base/base.yaml:3: cannot open");
}

TEST(cycles_and_unknown_bases_are_refused) {
    scratch_file("one.yaml", "extends: two.yaml");
    scratch_file("two.yaml", "\nextends: ./one.yaml");
    assert_refused(load_file(scratch_path("one.yaml")),
                   "two.yaml:2: 'extends: ./one.yaml' makes a cycle");
    assert_refused(load_file("clod"), "did you mean 'cloud'?");
    assert_refused(load_file("lost.yaml"), "cannot open the scenario lost.yaml");
    assert_refused(scenario_try(NULL, &error, "extends: edg", NULL), "test.yaml:1: no file");
}

TEST(a_later_rate_replaces_a_load_and_the_reverse) {
    TaskClass class = first_class(scenario_named("poisson", "workload.arrivals.rate=10", NULL));
    assert_true(class.arrivals.rate == 10 && class.load == 0);
    class = first_class(
        scenario_named("poisson", "workload.arrivals.rate=10", "workload.load=0.3", NULL));
    assert_near(class.arrivals.rate, 0.3 * 4000 / 150, 1e-12);
    class = first_class(scenario_named("edge", "workload.arrivals.rate=2", NULL));
    assert_near(class.arrivals.probability, 0.2, 1e-15);
    class = first_class(scenario_named("edge", "workload.work=1 Gcycles", NULL));
    assert_true(class.work.mean == 1e9 && class.work_per_bit == 0);
}

TEST(setting_a_kind_keeps_only_the_keys_that_it_has) {
    TaskClass class = first_class(scenario_named("cloud", "workload.arrivals.process=poisson",
                                                 "workload.work.distribution=exponential", NULL));
    assert_true(class.arrivals.rate == 2 && class.arrivals.every == 0);
    assert_true(class.work.mean == 150 && class.work.min == 1 && class.work.shape == 0);
}

TEST(overrides_reach_into_lists_and_null_removes) {
    Scenario *scenario = NULL;
    assert_ok(scenario_try(&scenario, &error,
                           "nodes: {a: {count: 2, speed: [1, 2]}, b: {speed: 1}}\n"
                           "workload: [{name: x, tasks: 1, load: 0.1, work: 1}, {tasks: 2}]",
                           "nodes.a.speed[1]=7", "nodes.b=null", "nodes.b=null", "workload.1=null",
                           "workload.x.tasks=5", "workload.0.deadline=null",
                           "network.backbone.rate=null", "agents.dqn.steps=3", NULL));
    const Model *model = &scenario->model;
    assert_true(model->node_count == 2 && model->nodes[1].speed == 7);
    assert_true(model->workload.class_count == 1 && model->workload.classes[0].tasks == 5);
    assert_string_equal(setting_find(setting_find(scenario->agents, "dqn"), "steps")->file,
                        "--set agents.dqn.steps");
    scenario_free(scenario);
}

TEST(a_mistaken_override_is_refused) {
    static const char *const CASES[][2] = {
        {"workload.load", "KEY=VALUE"},
        {"workload..load=1", "KEY=VALUE"},
        {"workload.load=", "null removes a key"},
        {"workload.lod=null",
         "--set workload.lod: unknown key 'lod' in workload; did you mean 'load'?"},
        {"nodes.sever=null", "no such group"},
        {"nodes.server.speed.5=1", "a list of 5 with no item '5'"},
        {"workload.load=[", "not valid YAML"},
        {"extends=edge", "only be given in a file"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(scenario_try(NULL, &error, "extends: pool", CASES[i][0], NULL), CASES[i][1]);
}

static Scenario *on_trace(const char *yaml, const char *csv, bool replay) {
    const char *path = scratch_file("trace.csv", csv);
    Scenario *scenario = NULL;
    assert_ok(scenario_load(
        &(ScenarioRequest){.text = yaml, .traces = &path, .trace_count = 1, .replay = replay}, NULL,
        &scenario, &error));
    return scenario;
}

static const char TASK_LOG[] = "id,arrival,work,cores,node,start,finish,response,outcome\n"
                               "0,0,100,2,server0,0,1,1,completed\n"
                               "1,1,100,1,server1,1,2,1,completed\n";

TEST(a_trace_is_scaled_and_narrowed_unless_it_is_replayed) {
    Scenario *scenario = on_trace("extends: pool", TASK_LOG, false);
    assert_near(scenario->model.workload.offered_load, 0.8, 1e-12);
    assert_null(scenario->model.workload.trace->cores);
    assert_true(scenario->model.workload.classes[0].tasks == INT64_MAX);
    scenario_free(scenario);
    scenario = on_trace("extends: pool", TASK_LOG, true);
    assert_true(scenario->model.workload.trace_scale == 1);
    assert_int_equal(scenario->model.workload.trace->cores[0], 2);
    scenario_free(scenario);
}

TEST(measured_durations_are_not_known_on_arrival) {
    const char *csv = "arrival,duration\n0,1\n1,2\n";
    Scenario *scenario = on_trace("nodes: {a: {speed: 1}}", csv, false);
    assert_int_equal(scenario->model.observe.work, WORK_ESTIMATED);
    scenario_free(scenario);
    scenario = on_trace("extends: pool", csv, false);
    assert_int_equal(scenario->model.observe.work, WORK_EXACT);
    scenario_free(scenario);
    scenario = scenario_named("pool", "observe.work_error=0.3", NULL);
    assert_true(scenario->model.observe.work == WORK_NOISY &&
                scenario->model.observe.work_error == 0.3);
    scenario_free(scenario);
}

TEST(a_trace_says_what_it_overrules) {
    const char *trace =
        text_of("workload.0.trace=%s", scratch_file("trace.csv", "arrival,work\n0,1\n1,2\n"));
    const char *classes =
        "extends: poisson\nworkload: [{load: 0.2, work: 1}, {load: 0.3, work: 2}]";
    Scenario *scenario = NULL;
    assert_ok(scenario_try(&scenario, &error, classes, trace, "workload.0.tasks=1", NULL));
    assert_near(scenario->model.workload.offered_load, 0.5, 1e-12);
    assert_contains(scenario_warnings(), "--set workload.0.tasks has no effect");
    scenario_free(scenario);
    assert_refused(scenario_try(NULL, &error, classes, trace, "workload.1.deadline=1", NULL),
                   "workload[1].deadline cannot apply");
}

static const char *resolved(const Scenario *scenario) {
    json_t *json = setting_to_json(scenario->root);
    char *text = json_dumps(json, 0);
    const char *kept = text_of("%s", text);
    free(text);
    json_decref(json);
    return kept;
}

/* Saves the resolved scenario in another folder, and loads it from there. */
static void check_reloads(Scenario *first) {
    Scenario *second = scenario_named(scratch_file("resolved.json", resolved(first)), NULL);
    assert_string_equal(resolved(first), resolved(second));
    const Model *a = &first->model, *b = &second->model;
    assert_true(a->node_count == b->node_count && a->lane_count == b->lane_count);
    assert_true(a->capacity == b->capacity && a->workload.offered_load == b->workload.offered_load);
    assert_true(a->observe.work == b->observe.work && a->outages.count == b->outages.count);
    assert_int_equal(a->network.link_count, b->network.link_count);
    assert_string_equal(a->nodes[0].name, b->nodes[0].name);
    assert_true(a->devices[0].position.x == b->devices[0].position.x);
    scenario_free(first);
    scenario_free(second);
}

TEST(a_resolved_scenario_loads_again_as_the_same_model) {
    for (int i = 0; i < scenario_builtins().count; i++)
        check_reloads(scenario_named(names_at(scenario_builtins(), i), "workload.load=0.3", NULL));
    check_reloads(on_trace("extends: pool", TASK_LOG, true));
    check_reloads(on_trace("extends: pool", TASK_LOG, false));
    assert_int_equal(chdir(SOURCE_DIR), 0);
    glob_t examples;
    assert_int_equal(glob("examples/*.yaml", 0, NULL, &examples), 0);
    for (size_t i = 0; i < examples.gl_pathc; i++)
        if (!strstr(examples.gl_pathv[i], "dispatcher"))
            check_reloads(scenario_named(examples.gl_pathv[i], NULL));
    globfree(&examples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extends_merges_maps_and_replaces_distributions),
        cmocka_unit_test(paths_are_relative_to_the_file_that_names_them),
        cmocka_unit_test(cycles_and_unknown_bases_are_refused),
        cmocka_unit_test(a_later_rate_replaces_a_load_and_the_reverse),
        cmocka_unit_test(setting_a_kind_keeps_only_the_keys_that_it_has),
        cmocka_unit_test(overrides_reach_into_lists_and_null_removes),
        cmocka_unit_test(a_mistaken_override_is_refused),
        cmocka_unit_test(a_trace_is_scaled_and_narrowed_unless_it_is_replayed),
        cmocka_unit_test(measured_durations_are_not_known_on_arrival),
        cmocka_unit_test(a_trace_says_what_it_overrules),
        cmocka_unit_test(a_resolved_scenario_loads_again_as_the_same_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
