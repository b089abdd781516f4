/* The HTML reports, in a real browser. */
#include <math.h>
#include <string.h>

#include "report/chart.h"
#include "support/browser.h"
#include "support/command.h"

#define QUICK_DQN "--set agents.dqn.decisions=3000 "

static Browser browser;

static void check_report(const char *name) {
    if (!browser.pid)
        browser_open(&browser);
    check_page(&browser, scratch_path(name));
}

static const char *page_says(void) {
    return browser_evaluate(&browser, "document.body.innerText");
}

TEST(a_comparison_opens_with_its_answer_and_has_every_figure) {
    skedge_ok("compare pool --set workload.tasks=20000 --seeds 3 " QUICK_DQN "--report pool.html "
              "--policies two-choices,shortest-queue,earliest-finish,central-sjf,dqn");
    const char *files = shell("ls pool-figures").out;
    const char *names[] = {"ranking",          "response-distribution", "response-by-size",
                           "load-rank1",       "timeline-rank1",        "network-rank1",
                           "dqn-learning-loss"};
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_contains(files, text_of("%s.csv\n%s.svg\n", names[i], names[i]));
    assert_contains(file_content(scratch_path("pool-figures/ranking.svg"), NULL),
                    "mean response (");
    check_report("pool.html");
    assert_contains(browser_evaluate(&browser, "document.querySelector('p').innerText"),
                    "central-sjf is best");
    assert_contains(page_says(), "skedge compare pool --set workload.tasks=20000");
    assert_contains(page_says(), "\"sigma\": 1.5");
    browser_visit(&browser, scratch_path("pool-figures/response-distribution.svg"), 800);
    assert_string_equal(browser_evaluate(&browser, "`${document.querySelector('parsererror')}`"),
                        "null");
}

TEST(a_policy_keeps_its_colour_across_figures) {
    skedge_ok("compare cloud --set workload.tasks=500 --policies random,earliest-finish "
              "--report colours.html");
    const char *figures[] = {"ranking", "response-by-size", "timeline-rank1"};
    for (int i = 0; i < COUNT_OF(figures); i++)
        assert_contains(shell("cat colours-figures/%s.svg", figures[i]).out, "#d55e00");
    assert_null(strstr(shell("cat colours-figures/timeline-rank1.svg").out, "#0072b2"));
    assert_contains(shell("cat colours-figures/timeline-rank2.svg").out, "#0072b2");
}

TEST(edge_networks_large_clusters_and_lone_tasks_are_laid_out) {
    skedge_ok("compare edge --seeds 2 --set workload.duration=2 --policies "
              "local,nearest,random,earliest-finish --report edge.html");
    check_report("edge.html");
    skedge_ok("compare pool --seeds 2 --set nodes.server.count=3000 --set workload.tasks=20000 "
              "--policies random,two-choices --report large.html");
    check_report("large.html");
    skedge_ok("compare pool --seeds 1 --set workload.tasks=1 --policies random --report lone.html");
    check_report("lone.html");
}

TEST(training_and_sweep_reports_are_laid_out) {
    skedge_ok("train cloud --agent dqn -o p.safetensors --seeds 2 --set workload.tasks=3000 "
              "--policies random,earliest-finish " QUICK_DQN "--report train.html");
    check_report("train.html");
    assert_contains(page_says(), "loss while training");
    skedge_ok("sweep poisson --set workload.tasks=2000 --vary workload.load=0.5..0.9:0.1 --vary "
              "nodes.server.discipline=fifo,ps --out study --report sweep.html");
    check_report("sweep.html");
    assert_contains(shell("cat sweep-figures/objective-2.svg").out, "opacity");
    assert_contains(shell("cat sweep-figures/objective-2.csv").out, "\nearliest-finish,0.9,");
    skedge_ok("sweep poisson --set workload.tasks=500 --vary nodes.server.discipline="
              "fifo,sjf,edf,ps,per-sender --out kinds --report kinds.html");
    check_report("kinds.html");
}

TEST(users_names_stay_text) {
    scratch_file("<i>.yaml", "nodes:\n  '<script>alert(1)</script>': {count: 2, speed: 1}\n"
                             "  WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW: {speed: 2}\n"
                             "  '=1+1': {speed: 3}\n"
                             "workload: {tasks: 900, load: 0.5, arrivals: {process: poisson}, "
                             "work: 1}\n");
    skedge_ok("train '<i>.yaml' --agent dqn " QUICK_DQN "-o '<img src=x>' --policies random "
              "--report names.html");
    assert_contains(shell("cat names-figures/network-rank1.csv").out, "node,'=1+1,");
    check_report("names.html");
    assert_contains(page_says(), "<img src=x>");
    assert_contains(page_says(), "<script>alert(1)</script>");
}

/* Seeded values of every size and sign, so that no range of ticks is left untried. */
TEST(charts_of_any_values_are_laid_out) {
    enum { POINTS = 5 };
    Random random = random_stream(1, STREAM_LEARNER, 0);
    Page *page = page_create("charts");
    for (int i = 0; i < 150; i++) {
        double values[2][POINTS];
        Axis axes[2];
        for (int a = 0; a < 2; a++) {
            double scale = pow(10, 30 * random_uniform(&random) - 12);
            double spread = i % 7 ? pow(10, 8 * random_uniform(&random) - 7) : 0;
            axes[a] = (Axis){"value", random_below(&random, SHOW_JOULES + 1),
                             .logarithmic = random_below(&random, 3) == 0};
            for (int p = 0; p < POINTS; p++)
                values[a][p] =
                    axes[a].logarithmic ? scale * exp(spread * p) : scale * (1 + spread * (p - 2));
        }
        values[1][i % POINTS] = i % 2 ? NAN : values[1][i % POINTS];
        Series series = {"series", POINTS, .x = values[0], .y = values[1]};
        const char *name = text_of("chart%d", i);
        page_lines(page, &(LineChart){{name, name, NULL}, axes[0], axes[1], &series, 1});
    }
    Error error;
    assert_ok(page_save(page, scratch_path("charts.html"), NULL, &error));
    page_free(page);
    check_report("charts.html");
}

TEST(the_check_sees_the_faults_that_it_looks_for) {
    check_report("charts.html");
    browser_visit(&browser,
                  scratch_file("faulty.html", "<img src=gone.png><svg width=99 height=50><title/>"
                                              "<text y=20>one</text><text y=22>two</text>"
                                              "<text x=90 y=45>far out</text></svg>"),
                  1366);
    const char *faults = browser_evaluate(
        &browser,
        text_of("%s(1366)", file_content(SOURCE_DIR "/tests/support/layout_faults.js", NULL)));
    assert_contains(faults, "'two' overlaps 'one'");
    assert_contains(faults, "'far out' is clipped");
    assert_int_equal(browser.requests, 2);
    assert_contains(browser.complaints, "ERR_FILE_NOT_FOUND");
}

TEST(a_report_does_not_grow_with_the_tasks) {
    size_t few = 0, many = 0;
    const char *line = "compare poisson --seeds 1 --policies random-by-speed --report size.html";
    skedge_ok("%s --set workload.tasks=10000", line);
    file_content(scratch_path("size.html"), &few);
    skedge_ok("%s --set workload.tasks=1000000", line);
    file_content(scratch_path("size.html"), &many);
    assert_between((double)many, 0, 2.0 * (double)few);
    assert_between((double)many, 0, 1e5);
}

TEST(a_report_clears_the_last_ones_figures_and_leaves_the_users_files) {
    const char *line = "compare cloud --set workload.tasks=300 --seeds 2 --report again.html";
    skedge_ok("%s --policies random,round-robin", line);
    shell("cd again-figures && cp load-rank2.svg mine.svg && cp load-rank2.csv mine.csv");
    skedge_ok("%s --policies random", line);
    assert_string_equal(shell("cd again-figures && ls *rank2* mine* load*").out,
                        "load-rank1.csv\nload-rank1.svg\nmine.csv\nmine.svg\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_comparison_opens_with_its_answer_and_has_every_figure),
        cmocka_unit_test(a_policy_keeps_its_colour_across_figures),
        cmocka_unit_test(edge_networks_large_clusters_and_lone_tasks_are_laid_out),
        cmocka_unit_test(training_and_sweep_reports_are_laid_out),
        cmocka_unit_test(users_names_stay_text),
        cmocka_unit_test(charts_of_any_values_are_laid_out),
        cmocka_unit_test(the_check_sees_the_faults_that_it_looks_for),
        cmocka_unit_test(a_report_does_not_grow_with_the_tasks),
        cmocka_unit_test(a_report_clears_the_last_ones_figures_and_leaves_the_users_files),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (browser.pid)
        browser_close(&browser);
    return failed;
}
