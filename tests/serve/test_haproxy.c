/* The files of deploy/, behind a real HAProxy. */
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/live.h"
#include "support/serve.h"

static const char POOL[] =
    "nodes: {slow: {speed: 1000}, fast: {speed: 1e5}}\n"
    "workload: {tasks: 100, arrivals: {process: poisson, rate: 100}, work: 1}";

static struct {
    int front, api, spoe, log;
    pid_t haproxy, skedge, fast_backend;
} rig;

static void start_skedge(void) {
    rig.skedge = launch("skedge.log", "skedge serve dispatcher.yaml");
}

static double count_of(const char *name, const char *kind) {
    return metric(rig.api, text_of("%s_total{kind=\"%s\"}", name, kind));
}

/* Gives the name of the backend that answered. */
static const char *request(void) {
    const char *response = http(rig.front, "GET /things/7", "", "");
    assert_contains(response, "200 OK");
    return strstr(response, "\r\n\r\n") + 4;
}

static void await_asking(void) {
    await(metric(rig.api, "hears_haproxy") == 1);
    double before = count_of("placements", "as_advised") + count_of("placements", "elsewhere");
    await((request(),
           count_of("placements", "as_advised") + count_of("placements", "elsewhere") > before));
}

/* Each backend is a process of its own, so that one can be killed. `edit` is a shell command. */
static void start(const char *config, const char *edit) {
    if (shell("PATH=$PATH:/usr/sbin; command -v haproxy").code != 0) {
        print_message("skipped: haproxy is not installed\n");
        skip();
    }
    shell("rm -f *.log *.csv");
    scratch_file("pool.yaml", POOL);
    scratch_file("slow.yaml", "extends: pool.yaml\nnodes: {fast: null}");
    scratch_file("fast.yaml", "extends: pool.yaml\nnodes: {slow: null}");
    launch("slow.log", "testbed backends slow.yaml");
    rig.fast_backend = launch("fast.log", "testbed backends fast.yaml");
    await(log_has("slow.log", "\n") && log_has("fast.log", "\n"));
    scratch_file("dispatcher.yaml", text_of("scenario: pool.yaml\nlearn_speeds: no\n%s\n", config));
    Ran ran =
        shell("set -e; cat slow.log fast.log >backends; '%s/bench/testbed/configure.sh' '%s' .;"
              "cat sockets.yaml >>dispatcher.yaml; sed -i /nbthread/d haproxy.cfg; %s; cat ports",
              SOURCE_DIR, PROGRAM_DIR, edit);
    assert_int_equal(ran.code, 0);
    char *ports = (char *)ran.out;
    int *fields[] = {&rig.front, &rig.api, &rig.spoe, &rig.log};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = (int)strtol(ports, &ports, 10);
    start_skedge();
    await(log_has("skedge.log", "serving"));
    rig.haproxy = launch("haproxy.log", "haproxy -db -f haproxy.cfg");
    await(metric(rig.api, "hears_haproxy") == 1);
}

/* So that a busy machine does not make HAProxy give up on skedge. */
#define PATIENT                                                                                    \
    "sed -i s/25ms/20s/ skedge-spoe.conf; sed -i 's/500ms fall 1/500ms fall 99/' haproxy.cfg"

static void command(const char *line) {
    Address address;
    assert_true(address_of_path(scratch_path("admin.sock"), &address));
    int stream = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(connect(stream, &address.any, address.length), 0);
    send_text(stream, text_of("%s\n", line));
    assert_string_equal(read_to_end(stream), "\n");
}

/* A request that its backend never finishes. */
static int hold_request(void) {
    int stream = connect_to(rig.front);
    send_text(stream, "GET / HTTP/1.1\r\nHost: test\r\nX-Work: 1e11\r\nConnection: close\r\n\r\n");
    return stream;
}

static void assert_ends_in_step(void) {
    await(metric(rig.api, "in_flight") == 0);
    assert_near(metric(rig.api, "node_in_flight{node=\"fast\"}"), 0, 0);
    assert_near(metric(rig.api, "node_in_flight{node=\"slow\"}"), 0, 0);
    assert_int_equal(stop(rig.skedge, SIGTERM), 0);
}

/* Sends requests until skedge has steered `count` more. Gives how many of all went to `node`. */
static int steer(int count, const char *node) {
    double goal = count_of("decisions", "steered") + count;
    int found = 0;
    await((found += strcmp(request(), text_of("%s\n", node)) == 0,
           count_of("decisions", "steered") >= goal));
    return found;
}

TEST(haproxy_follows_the_advice_and_reports_each_end) {
    start("record: traffic.csv", PATIENT);
    await_asking();
    double followed = count_of("placements", "as_advised");
    assert_true(steer(10, "fast") >= 5);
    http(rig.front, "POST /upload", "", "12345");
    http(rig.front, "POST /upload", "X-Size-Hint: 2.5\r\n", "12345");
    await(count_of("placements", "as_advised") >= followed + 10);
    assert_near(count_of("placements", "elsewhere"), 0, 0);
    assert_ends_in_step();
    const char *traffic = file_content(scratch_path("traffic.csv"), NULL);
    assert_contains(traffic, ",/things/{id},");
    assert_contains(traffic, ",/upload,5,");
    assert_contains(traffic, ",/upload,2.5,");
}

TEST(the_loop_closes_from_haproxys_log_to_a_served_policy) {
    start("mode: off\nrecord: traffic.csv",
          PATIENT "; sed -i '/^global/a log stdout len 8192 format raw local0' haproxy.cfg");
    scratch_file("load.yaml", "extends: pool.yaml\nworkload: {tasks: 300, work: 10}");
    assert_int_equal(shell("testbed load load.yaml 1 all=%d", rig.front).code, 0);
    await(metric(rig.api, "in_flight") == 0);
    skedge_ok("init haproxy.log -o mine.yaml");
    skedge_ok(
        "train mine.yaml --agent fpi --time-limit 0.1 --no-score --threads 1 -o mine.safetensors");
    scratch_file("dispatcher.yaml", text_of("scenario: mine.yaml\npolicy: mine.safetensors\n%s",
                                            file_content(scratch_path("sockets.yaml"), NULL)));
    kill(rig.skedge, SIGHUP);
    await(count_of("reloads", "done") == 1);
    steer(10, "fast");
    assert_ends_in_step();
    assert_false(log_has("skedge.log", "no server called") || log_has("skedge.log", "not a node"));
    skedge_ok("train mine.yaml --trace traffic.csv --agent fpi --time-limit 0.1 --no-score "
              "--threads 1 -o "
              "next.safetensors");
}

TEST(a_draining_or_dead_backend_gets_no_new_work) {
    start("", PATIENT);
    await_asking();
    static const char *const CHANGES[][2] = {
        {"state drain", "state ready"}, {"weight 0", "weight 1"}, {"state maint", "state ready"}};
    for (int i = 0; i < COUNT_OF(CHANGES); i++) {
        command(text_of("set server pool/fast %s", CHANGES[i][0]));
        await(metric(rig.api, "node_up{node=\"fast\"}") == 0);
        assert_int_equal(steer(5, "fast"), 0);
        command(text_of("set server pool/fast %s", CHANGES[i][1]));
        await(strcmp(request(), "fast\n") == 0 && metric(rig.api, "node_up{node=\"fast\"}") == 1);
    }
    /* Until the health check notices, HAProxy retries elsewhere, and no request fails. */
    stop(rig.fast_backend, SIGKILL);
    await((request(), metric(rig.api, "node_up{node=\"fast\"}") == 0));
    await(metric(rig.api, "in_flight") == 0);
    double diverted = count_of("placements", "elsewhere");
    steer(5, "slow");
    await(metric(rig.api, "in_flight") == 0);
    assert_near(count_of("placements", "elsewhere"), diverted, 0);
    assert_ends_in_step();
}

TEST(killing_the_dispatcher_under_load_fails_no_request) {
    start("", "true");
    await_asking();
    scratch_file("load.yaml", "extends: pool.yaml\nworkload: {tasks: 400, work: 5}");
    pid_t load = launch("load.log", text_of("testbed load load.yaml 1 all=%d", rig.front));
    await(count_of("ends", "completed") > 50);
    stop(rig.skedge, SIGKILL);
    for (int i = 0; i < 10; i++)
        request();
    start_skedge();
    await_asking();
    /* A frozen one costs each request HAProxy's timeout, and no more. */
    kill(rig.skedge, SIGSTOP);
    for (int i = 0; i < 10; i++)
        request();
    kill(rig.skedge, SIGCONT);
    assert_int_equal(stop(load, 0), 0);
    assert_true(log_has("load.log", "all 400 0 "));
    await_asking();
    await(metric(rig.api, "in_flight") == 0);
    assert_near(count_of("ends", "expired"), 0, 0);
    assert_ends_in_step();
}

TEST(a_reload_of_haproxy_loses_no_end) {
    start("", PATIENT);
    await_asking();
    await(metric(rig.api, "in_flight") == 0);
    int held = hold_request();
    await(metric(rig.api, "node_in_flight{node=\"fast\"}") == 1);
    launch("haproxy.log", text_of("haproxy -db -f haproxy.cfg -x admin.sock -sf %d", rig.haproxy));
    await(log_has("haproxy.log", "stopped"));
    http(rig.api, "PUT /v1/nodes/fast", "", "{\"up\": false}");
    steer(3, "slow");
    assert_near(metric(rig.api, "node_in_flight{node=\"fast\"}"), 1, 0);
    /* The old process still has the request, and reports its failure. */
    stop(rig.fast_backend, SIGKILL);
    read_to_end(held);
    assert_ends_in_step();
}

TEST(timeouts_are_heard_and_ends_that_never_come_expire) {
    start("expire: 3 s", PATIENT "; sed -i 's/timeout server 1h/timeout server 1s/' haproxy.cfg");
    assert_contains(read_to_end(hold_request()), " 504 ");
    await(count_of("ends", "failed") + count_of("ends", "late") == 1);
    http(rig.api, "POST /v1/decide", "", "");
    await(count_of("ends", "expired") >= 1);
    assert_ends_in_step();
}

TEST(shadow_changes_nothing_but_sees_where_requests_go) {
    start("mode: shadow", PATIENT);
    await_asking();
    await(count_of("placements", "elsewhere") >= 3 || !request());
    await(metric(rig.api, "in_flight") == 0);
    int first = hold_request(), second = hold_request();
    await(metric(rig.api, "node_in_flight{node=\"slow\"}") == 1 &&
          metric(rig.api, "node_in_flight{node=\"fast\"}") == 1);
    assert_near(count_of("decisions", "steered"), 0, 0);
    close(first);
    close(second);
}

TEST(a_trial_reports_its_pairs) {
    start("mode: trial\ntrial: {block: 200 ms}", PATIENT);
    await((request(), metric(rig.api, "trial_pairs") >= 3));
    assert_true(count_of("decisions", "steered") > 0 && count_of("decisions", "abstained") > 0);
    assert_contains(http(rig.api, "GET /v1/status", "", ""), "\"incumbent\": {");
    assert_ends_in_step();
    assert_true(log_has("skedge.log", "trial: mean response"));
}

TEST(bad_and_slow_frames_do_not_disturb_haproxy) {
    start("limits: {request_time: 1 s}", PATIENT);
    int slow = connect_to(rig.spoe), wrong = connect_to(rig.spoe);
    send(slow, "\0\0\0\x10\1", 5, 0);
    send_text(wrong, "GET / HTTP/1.1\r\n\r\n");
    read_to_end(wrong);
    read_to_end(slow);
    assert_near(count_of("refusals", "request"), 1, 0);
    assert_true(count_of("refusals", "slow") >= 1);
    steer(3, "fast");
    assert_ends_in_step();
}

TEST(peers_off_the_allow_list_are_not_heard) {
    start("", "echo '  allow: [127.0.0.2]' >>dispatcher.yaml");
    assert_string_equal(read_to_end(connect_to(rig.spoe)), "");
    stop(rig.haproxy, SIGKILL);
    await(metric(rig.api, "hears_haproxy") == 0);
    await(log_has("skedge.log", "skedge abstains"));
    double refused = count_of("refusals", "connection");
    static const char LINE[] = "skedge=a,fast,200,--,0,1";
    struct sockaddr_in to = {AF_INET, htons((uint16_t)rig.log), {htonl(INADDR_LOOPBACK)}, {0}};
    int udp = socket(AF_INET, SOCK_DGRAM, 0);
    assert_true(sendto(udp, LINE, strlen(LINE), 0, (struct sockaddr *)&to, sizeof to) > 0);
    close(udp);
    await(count_of("refusals", "connection") == refused + 1);
    assert_near(count_of("ends", "unknown"), 0, 0);
    assert_ends_in_step();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(haproxy_follows_the_advice_and_reports_each_end, stop_all),
        cmocka_unit_test_teardown(the_loop_closes_from_haproxys_log_to_a_served_policy, stop_all),
        cmocka_unit_test_teardown(a_draining_or_dead_backend_gets_no_new_work, stop_all),
        cmocka_unit_test_teardown(killing_the_dispatcher_under_load_fails_no_request, stop_all),
        cmocka_unit_test_teardown(a_reload_of_haproxy_loses_no_end, stop_all),
        cmocka_unit_test_teardown(timeouts_are_heard_and_ends_that_never_come_expire, stop_all),
        cmocka_unit_test_teardown(shadow_changes_nothing_but_sees_where_requests_go, stop_all),
        cmocka_unit_test_teardown(a_trial_reports_its_pairs, stop_all),
        cmocka_unit_test_teardown(bad_and_slow_frames_do_not_disturb_haproxy, stop_all),
        cmocka_unit_test_teardown(peers_off_the_allow_list_are_not_heard, stop_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
