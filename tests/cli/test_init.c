/* `init` and `calibrate`, on logs that the simulator wrote. */
#include "support/command.h"

#include <string.h>

#include "base/memory.h"

static const double SPEEDS[] = {200, 300, 400, 500, 600};

/* A task log as HAProxy would have logged it: no work, whole milliseconds, and a Tr that stops
 * half way. If `queued` is 1, the wait for a core is spent in HAProxy's own queue. */
static void log_as_haproxy(int queued) {
    scratch_file(
        "haproxy.awk",
        "NR > 1 { a = int($2 * 1000); w = queued * (int($15 * 1000) - a); t = int($16 * 1000) - a\n"
        "  printf \"10.0.0.1:5 [01/Mar/2024:%02d:%02d:%02d.%03d] www app/%s 0/%d/0/%d/%d 200 9 - - "
        "---- 1/1/1/1/0 0/0 \\\"GET / HTTP/1.1\\\"\\n\", a / 3600000, a / 60000 % 60, a / 1000 % "
        "60,"
        " a % 1000, $14, w, (t - w) / 2, t }\n");
    assert_int_equal(
        shell("awk -F, -v queued=%d -f haproxy.awk tasks.csv >haproxy.log", queued).code, 0);
}

static const char *simulate(const char *discipline, const char *cores, const char *policy) {
    const char *truth = text_of("pool --set workload.tasks=40000 --set nodes.server.count=5 --set "
                                "nodes.server.discipline=%s --set nodes.server.cores=%s",
                                discipline, cores);
    skedge_ok("run %s --policy %s --tasks tasks.csv", truth, policy);
    return truth;
}

static double mean_response(const char *scenario, const char *policy) {
    return number_at(skedge_json("run %s --policy %s", scenario, policy),
                     "results.0.metrics.mean_response.mean");
}

static const json_t *fitted_nodes(const char *arguments) {
    skedge_ok("init %s -o mine.yaml --force", arguments);
    return json_at(skedge_json("inspect mine.yaml"), "scenario.nodes");
}

static void expect_nodes(const json_t *nodes, const char *discipline, int cores, double unit) {
    for (int i = 0; i < COUNT_OF(SPEEDS); i++) {
        const json_t *node = json_at(nodes, text_of("server%d", i));
        assert_near(number_at(node, "speed") * unit / SPEEDS[i], 1, 0.1);
        assert_near(number_at(node, "cores"), cores, 0);
        assert_string_equal(string_at(node, "discipline"), discipline);
    }
}

static void expect_fit(const char *discipline, int cores) {
    const char *truth = simulate(discipline, text_of("%d", cores), "shortest-queue");
    double expected = mean_response(truth, "weighted-shortest-queue");
    expect_nodes(fitted_nodes("tasks.csv"), discipline, cores, 1);
    assert_near(mean_response("mine.yaml", "weighted-shortest-queue") / expected, 1, 0.15);
    log_as_haproxy(0);
    expect_nodes(fitted_nodes("haproxy.log"), discipline, cores, 400);
    assert_near(mean_response("mine.yaml", "weighted-shortest-queue") / expected, 1, 0.15);
}

TEST(fifo_servers_are_recovered_and_predict_another_policy) {
    expect_fit("fifo", 1);
}

TEST(ps_servers_are_recovered_and_predict_another_policy) {
    expect_fit("ps", 2);
}

TEST(a_queue_in_the_balancer_is_fitted_as_fifo) {
    simulate("fifo", "3", "random-by-speed");
    log_as_haproxy(1);
    expect_nodes(fitted_nodes("haproxy.log"), "fifo", 3, 400);
}

TEST(a_balancer_that_goes_by_size_is_noticed) {
    simulate("fifo", "1", "earliest-finish");
    log_as_haproxy(0);
    assert_contains(shell("skedge init haproxy.log -o mine.yaml --force").err, "by size");
}

static const char MAPPED[] = "log.csv --set 'workload.columns={duration: took, node: host}'";

TEST(work_is_the_time_alone_on_a_core_under_the_stated_discipline) {
    scratch_file("log.csv", "arrival,took,host\n0,12,a\n4,4,a\n");
    skedge_ok("init %s -o ps.yaml --discipline ps --cores 1", MAPPED);
    assert_string_equal(shell("cat ps.tasks.csv").out,
                        "arrival,work,node,response\n0,10,a,12\n4,2,a,4\n");
    scratch_file("log.csv", "arrival,took,host\n0,3,a\n1,6,a\n2,3,a\n");
    skedge_ok("init %s -o fifo.yaml --discipline fifo --cores 2", MAPPED);
    assert_contains(shell("cat fifo.tasks.csv").out, "0,3,a,3\n1,6,a,6\n2,2,a,3\n");
}

TEST(servers_are_compared_on_requests_of_the_same_class) {
    /* Both are equally fast, but one gets most of the large requests. */
    shell("awk 'BEGIN { print \"arrival,took,host,class\"; for (i = 0; i < 4000; i++) {"
          " large = i %% 10 < (i %% 2 ? 8 : 2); print i * 10 \",\" (large ? 9 : 1) \",s\" i %% 2"
          " \",\" large } }' >log.csv");
    const json_t *nodes = fitted_nodes(MAPPED);
    assert_near(number_at(nodes, "s0.speed"), 1, 0.01);
    assert_near(number_at(nodes, "s1.speed"), 1, 0.01);
}

TEST(nginx_times_are_when_requests_ended) {
    scratch_file("access.log",
                 "::1 - - [14/Nov/2023:22:13:20 +0000] \"GET /a HTTP/1.1\" 200 5 0.750 10.0.0.2:80 "
                 "1700000000.500\n");
    skedge_ok("init access.log -o nginx.yaml");
    assert_contains(shell("cat nginx.tasks.csv").out, "\n1699999999.75,0.75,10.0.0.2:80,0.75,/a\n");
}

TEST(calibrate_shows_simulated_beside_observed) {
    /* At speed 10, fifo gives responses of 1 and 3. */
    scratch_file("seen.csv", "arrival,work,node,response\n0,10,a,1\n0,20,a,4\n");
    scratch_file("one.yaml",
                 "nodes: {a: {speed: 10}, b: {speed: 1}}\nworkload: {trace: seen.csv}\n");
    const json_t *result = skedge_json("calibrate one.yaml");
    assert_near(number_at(result, "metrics.mean_response.observed"), 2.5, 0);
    assert_near(number_at(result, "metrics.mean_response.simulated"), 2, 0);
    assert_near(number_at(result, "nodes.0.change"), -0.2, 1e-12);
    assert_near(number_at(result, "task_error"), 0.2, 1e-12);
    assert_true(json_is_null(json_at(result, "nodes.1.observed")));
    assert_contains(skedge_ok("calibrate one.yaml --format csv"), "a,mean_response,2,2.5,2,-0.2\n");
    assert_contains(skedge_ok("calibrate one.yaml"), "-20.0%");
    assert_contains(skedge_ok("calibrate one.yaml --format markdown"), "| observed");
    assert_contains(skedge_ok("calibrate one.yaml --format latex"), "mean\\_response");
    skedge_refuses("no trace", "calibrate pool");
    scratch_file("seen.csv", "arrival,work,node\n0,10,a\n");
    skedge_refuses("no response column", "calibrate one.yaml");
}

TEST(calibrate_exposes_the_wrong_concurrency) {
    simulate("ps", "1", "random-by-speed");
    log_as_haproxy(0);
    skedge_ok("init haproxy.log -o mine.yaml --force");
    assert_near(number_at(skedge_json("calibrate mine.yaml"), "busy_work_ratio"), 1, 0.1);
    skedge_ok("init haproxy.log -o mine.yaml --force --discipline ps --cores 4");
    assert_between(number_at(skedge_json("calibrate mine.yaml"), "busy_work_ratio"), 1.3, 10);
}

TEST(a_starting_scenario_runs_and_is_never_overwritten_unasked) {
    skedge_ok("init -o start.yaml");
    skedge_ok("run start.yaml --policy least-wait --set workload.tasks=100");
    skedge_refuses("--force", "init -o start.yaml");
    scratch_file("a: \"b\".csv", "t,ms\n0,5\n1,7\n");
    shell("mkdir sub");
    skedge_ok("init 'a: \"b\".csv' -o sub/t.yaml --set 'workload.columns={arrival: t, "
              "duration_ms: ms}'");
    assert_near(number_at(skedge_json("inspect sub/t.yaml"), "tasks"), 2, 0);
    skedge_refuses("cannot open", "init absent.log -o other.yaml");
    assert_int_not_equal(shell("test -e other.yaml").code, 0);
}

TEST(real_web_logs_are_fitted_and_replayed) {
    const char *logs[] = {"haproxy/nagiosplugin_haproxy.log", "nginx/ingress_nginx.log"};
    for (int i = 0; i < COUNT_OF(logs); i++) {
        skedge_ok("init %s -o real.yaml --force", test_data(text_of("data/%s", logs[i])));
        assert_between(number_at(skedge_json("calibrate real.yaml"), "task_error"), 0, 0.01);
    }
}

TEST(a_fitted_scenario_can_lose_a_server) {
    scratch_file("log.csv", "arrival,took,host\n0,2,a\n1,2,b\n");
    skedge_ok("init %s -o two.yaml --discipline fifo --cores 1", MAPPED);
    const json_t *result = skedge_json("run two.yaml --set nodes.b=null --policy least-wait");
    assert_near(number_at(result, "results.0.metrics.mean_response.mean"), 2.5, 1e-9);
    skedge_refuses("two.tasks.csv:3: unknown node 'b'",
                   "run two.yaml --set nodes.b=null --policy recorded");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fifo_servers_are_recovered_and_predict_another_policy),
        cmocka_unit_test(ps_servers_are_recovered_and_predict_another_policy),
        cmocka_unit_test(a_queue_in_the_balancer_is_fitted_as_fifo),
        cmocka_unit_test(a_balancer_that_goes_by_size_is_noticed),
        cmocka_unit_test(work_is_the_time_alone_on_a_core_under_the_stated_discipline),
        cmocka_unit_test(servers_are_compared_on_requests_of_the_same_class),
        cmocka_unit_test(nginx_times_are_when_requests_ended),
        cmocka_unit_test(calibrate_shows_simulated_beside_observed),
        cmocka_unit_test(calibrate_exposes_the_wrong_concurrency),
        cmocka_unit_test(a_starting_scenario_runs_and_is_never_overwritten_unasked),
        cmocka_unit_test(real_web_logs_are_fitted_and_replayed),
        cmocka_unit_test(a_fitted_scenario_can_lose_a_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
