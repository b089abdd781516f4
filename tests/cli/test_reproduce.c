#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "support/browser.h"
#include "support/command.h"

/* Each paper is run once, into the folder that has its name. */
static const json_t *quick(const char *paper) {
    return skedge_json("reproduce %s --quick --out %s --threads 1", paper, paper);
}

static const json_t *row_of(const json_t *json, const char *table, const char *measure,
                            const char *policy) {
    const json_t *rows = json_at(json, text_of("tables.%s.rows", table));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!strcmp(string_at(row, "measure"), measure) &&
            !strcmp(string_at(row, "policy"), policy))
            return row;
    }
    fail_msg("%s has no %s for %s", table, measure, policy);
    return NULL;
}

static void assert_same_estimate(const json_t *ours, const json_t *expected, const char *key) {
    assert_near(number_at(ours, key), number_at(expected, key), 1e-9);
    assert_near(number_at(ours, "ci95.1"), number_at(expected, "ci95.1"), 1e-9);
}

static const char *saved(const char *name) {
    return file_content(scratch_path(name), NULL);
}

TEST(the_cloud_table_holds_what_compare_gives_in_each_view) {
    const json_t *json = quick("cloud");
    const char *same = "cloud --policies random-idle,dqn --seeds 3 --train-seeds 2 "
                       "--set workload.tasks=3000 "
                       "--set 'agents.dqn={decisions: 3000, update_every: 4, validations: 0}'";
    const json_t *fresh = skedge_json("compare %s", same);
    const json_t *frozen =
        skedge_json("compare %s --set 'observe={refresh: 1 s, own_dispatches: false}'", same);
    const json_t *row = row_of(json, "table-4", "work_rate", "random-idle");
    assert_same_estimate(json_at(row, "ours"),
                         json_at(frozen, "results.random-idle.metrics.work_rate"), "mean");
    assert_string_equal(string_at(row, "method"), "Earliest");
    assert_near(number_at(row, "paper"), 145.1, 0);
    assert_near(number_at(row, "gap"), number_at(row, "ours.mean") / 145.1 - 1, 1e-12);
    row = row_of(json, "table-4-fresh", "work_rate", "dqn, greedy");
    assert_same_estimate(json_at(row, "ours"), json_at(fresh, "results.dqn.metrics.work_rate"),
                         "mean");

    double greedy = number_at(row, "ours.mean");
    double random = number_at(row_of(json, "table-4-fresh", "work_rate", "random"), "ours.mean");
    row = row_of(json, "table-4-fresh", "work_rate", "dqn, learning");
    assert_between(number_at(row, "ours.mean"), random + 5, greedy - 5);
    assert_near(number_at(row_of(json, "table-4", "load_spread", "random"), "ours.mean"), 0.18,
                0.01);
}

TEST(the_edge_table_holds_what_compare_gives_and_both_drop_rates) {
    const json_t *json = quick("edge");
    const json_t *expected =
        skedge_json("compare edge --policies gat-dqn,gru-dqn,local --baseline gru-dqn --seeds 3 "
                    "--train-seeds 2 "
                    "--set devices.device.count=8 --set workload.duration=4 "
                    "--set 'agents.gat-dqn={episodes: 6, warm_up: 60, validations: 0}' "
                    "--set 'agents.gru-dqn={episodes: 6, warm_up: 60, validations: 0}'");
    const json_t *row = row_of(json, "graph-agent", "penalized_response", "gat-dqn, four tasks");
    assert_same_estimate(json_at(row, "against"), json_at(expected, "results.gat-dqn.vs_best_rule"),
                         "change");
    double drops = number_at(expected, "results.local.metrics.drop_rate.mean");
    assert_true(drops > 0.1);
    row = row_of(json, "table-2-edge", "drop_rate", "local");
    assert_near(number_at(row, "ours.mean"), drops, 1e-12);
    assert_near(number_at(row, "paper"), 0.731, 1e-12);
    row = row_of(json, "table-2-edge", "slot_drop_rate", "local");
    assert_near(number_at(row, "ours.mean"), 0.3 * drops, 1e-12);
    assert_near(number_at(row, "paper"), 0.2193, 1e-12);

    double response = number_at(expected, "results.local.metrics.mean_response.mean");
    const char *point = strstr(saved("edge/edge-figure-5a.csv"), "\nlocal,8,");
    assert_non_null(point);
    assert_near(strtod(point + strlen("\nlocal,8,"), NULL), response, 1e-9);
}

TEST(decision_times_are_shown_only_when_asked_for) {
    assert_null(strstr(skedge_ok("reproduce edge --quick --out edge --format csv"), "decision"));
    assert_contains(saved("edge/edge-timings.csv"), "decision_seconds,DRL,lstm-dqn,0.00063,");
    const json_t *json = skedge_json("reproduce edge --quick --out edge --timing");
    const json_t *row = row_of(json, "table-2-edge", "decision_seconds", "gat-dqn");
    assert_true(number_at(row, "ours.mean") > 0);
}

TEST(every_figure_is_drawn_and_every_format_saved) {
    static const char *const FIGURES[][2] = {
        {"cloud", "figure-3"}, {"cloud", "figure-4"},       {"cloud", "figure-5"},
        {"cloud", "figure-6"}, {"cloud", "figure-7"},       {"cloud", "explorations"},
        {"edge", "figure-4a"}, {"edge", "figure-4b"},       {"edge", "figure-5a"},
        {"edge", "figure-5b"}, {"edge", "figure-5c"},       {"edge", "figure-5d"},
        {"edge", "figure-6a"}, {"edge", "figure-6b"},       {"edge", "figure-6c"},
        {"edge", "figure-6d"}, {"cloud", "figure-5-fresh"},
    };
    skedge_ok("reproduce cloud --quick --out cloud --report cloud.html");
    skedge_ok("reproduce edge --quick --out edge --report edge.html");
    for (int i = 0; i < COUNT_OF(FIGURES); i++) {
        const char *paper = FIGURES[i][0], *stem = text_of("%s/%s-%s", paper, paper, FIGURES[i][1]);
        const char *svg = saved(text_of("%s.svg", stem));
        assert_contains(svg, "<path");
        assert_non_null(strstr(saved(text_of("%s.html", paper)), svg));
        assert_true(strtol(shell("wc -l < %s.csv", stem).out, NULL, 10) > 12);
    }
    static const char *const FORMATS[][3] = {
        {"table", "txt", "Table 4"},
        {"json", "json", "\"paper\": 150.5"},
        {"csv", "csv", "table-4,work_rate,RR,round-robin,146.9,"},
        {"markdown", "md", "| Earliest"},
        {"latex", "tex", "\\toprule"}};
    for (int i = 0; i < COUNT_OF(FORMATS); i++) {
        const char *out =
            skedge_ok("reproduce cloud --quick --out cloud --format %s", FORMATS[i][0]);
        assert_contains(out, FORMATS[i][2]);
        assert_string_equal(out, saved(text_of("cloud/cloud-tables.%s", FORMATS[i][1])));
    }
}

TEST(both_reports_are_legible_in_a_browser) {
    Browser browser;
    browser_open(&browser);
    check_page(&browser, scratch_path("cloud.html"));
    check_page(&browser, scratch_path("edge.html"));
    browser_close(&browser);
}

static void assert_trials(const char *options, const char *tally) {
    Ran ran = shell("skedge reproduce edge --quick --out again %s", options);
    assert_int_equal(ran.code, 0);
    assert_contains(ran.err, tally);
}

TEST(a_rerun_does_only_what_is_missing_or_changed) {
    const json_t *json = quick("edge");
    assert_int_equal(shell("cp -r edge again").code, 0);
    assert_trials("", "trials: 0 run");
    const char *cell = string_at(json, "trials.0.cell");
    shell("truncate -s 100 again/cells/*/%s.json && echo junk > again/%s.checkpoint", cell,
          string_at(json, "trials.0.file"));
    assert_trials("", "trials: 1 run");
    assert_string_equal(saved("again/edge-tables.json"), saved("edge/edge-tables.json"));
    /* Two trainings at 8 devices, and one each at 6 and at 10. */
    assert_trials("--set agents.lstm-dqn.discount=0.5", "trials: 4 run");
    assert_trials("--episodes 1 --train-seeds 1 --set workload.duration=1", " run, 0 reused");
    assert_trials("--episodes 1 --train-seeds 1 --set workload.duration=1 --seeds 1",
                  " run, 0 reused");
}

TEST(an_interrupted_run_ends_as_one_left_alone) {
    const char *command =
        "reproduce edge --quick --seeds 1 --train-seeds 1 --set workload.duration=2";
    skedge_ok("%s --out alone --threads 1", command);
    const int signals[] = {SIGINT, SIGKILL, SIGTERM};
    for (int i = 0; i < COUNT_OF(signals); i++) {
        Started started = skedge_start("%s --out stopped --threads 2", command);
        shell("for i in $(seq 3000); do [ $(ls stopped/policies | wc -l) -gt %d ] && break; "
              "sleep 0.01; done",
              4 * i + 2);
        kill(started.pid, signals[i]);
        wait_for(started);
    }
    Ran ran = shell("skedge %s --out stopped --threads 2", command);
    assert_int_equal(ran.code, 0);
    assert_null(strstr(ran.err, " 0 reused"));
    assert_int_equal(
        shell("diff -r -x cells -x '*timings*' -x '*.tmp' -x '*.checkpoint' alone stopped").code,
        0);
}

TEST(a_training_that_diverges_leaves_a_blank_and_the_rest_go_on) {
    quick("cloud");
    Ran ran = shell("cp -r cloud wild && skedge reproduce cloud --quick --out wild --format csv "
                    "--set agents.dqn.learning_rate=1e9");
    assert_int_equal(ran.code, 1);
    assert_contains(ran.err, "diverged");
    assert_contains(ran.err, "16 of the trials failed");
    assert_contains(ran.out, "\"dqn, greedy\",150.5,,,,");
    assert_contains(ran.out, "round-robin,146.9,14");
}

TEST(bad_requests_are_refused_before_anything_is_made) {
    skedge_refuses("did you mean 'cloud'", "reproduce clod --out none");
    skedge_refuses("--out", "reproduce cloud");
    skedge_refuses("for the edge paper", "reproduce cloud --episodes 5 --out none");
    skedge_refuses("batch_size", "reproduce edge --set agents.lstm-dqn.batch_size=0 --out none");
    scratch_file("tasks.csv", "arrival,work\n0,1\n1,2\n");
    skedge_refuses("takes no trace", "reproduce cloud --set workload.trace=tasks.csv --out none");
    assert_int_not_equal(access(scratch_path("none"), F_OK), 0);
    skedge_refuses("tasks.csv", "reproduce cloud --quick --out tasks.csv");
    skedge_refuses("no/page.html", "reproduce cloud --quick --out some --report no/page.html");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cloud_table_holds_what_compare_gives_in_each_view),
        cmocka_unit_test(the_edge_table_holds_what_compare_gives_and_both_drop_rates),
        cmocka_unit_test(decision_times_are_shown_only_when_asked_for),
        cmocka_unit_test(every_figure_is_drawn_and_every_format_saved),
        cmocka_unit_test(both_reports_are_legible_in_a_browser),
        cmocka_unit_test(a_rerun_does_only_what_is_missing_or_changed),
        cmocka_unit_test(an_interrupted_run_ends_as_one_left_alone),
        cmocka_unit_test(a_training_that_diverges_leaves_a_blank_and_the_rest_go_on),
        cmocka_unit_test(bad_requests_are_refused_before_anything_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
