/* The command itself, over its HTTP port. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/live.h"
#include "support/serve.h"

static int port;
static pid_t server;

static void configure(const char *scenario, const char *api, const char *lines) {
    scratch_file("served.yaml", scenario);
    scratch_file("dispatcher.yaml",
                 text_of("scenario: served.yaml\napi: {listen: %d%s}\n%s", port, api, lines));
}

static void serve(const char *scenario, const char *api, const char *lines) {
    port = free_port();
    configure(scenario, api, lines);
    scratch_file("skedge.log", "");
    server = launch("skedge.log", "skedge serve dispatcher.yaml --threads 1 --time-limit 0.1");
    await(log_has("skedge.log", "serving"));
}

/* Under the sanitizers, this also finds leaks. */
static void assert_stops_cleanly(void) {
    if (stop(server, SIGTERM) != 0)
        fail_msg("%s", file_content(scratch_path("skedge.log"), NULL));
}

static const char *call(const char *method_and_path, const char *body) {
    return http(port, method_and_path, "", body);
}

TEST(a_job_queue_decides_reports_and_marks_nodes) {
    serve(TWO_NODES, "", "record: jobs.csv");
    assert_contains(call("POST /v1/decide", "{\"id\": \"a\\\"b\", \"class\": \"x\", \"hint\": 3}"),
                    "{\"id\":\"a\\\"b\",\"node\":\"fast\",\"advice\":\"fast\"}");
    assert_contains(call("PUT /v1/nodes/f%61st", "{\"up\": false}"), "{\"up\":false}");
    const char *second = call("POST /v1/decide", "");
    assert_contains(second, "\"node\":\"slow\"");
    const char *id = text_of("%.16s", strstr(second, "\"id\":\"") + 6);
    assert_contains(call("POST /v1/decide", "{\"id\": \"a\\\"b\"}"), "\"node\":\"fast\"");
    assert_near(metric(port, "in_flight"), 2, 0);
    assert_contains(call("POST /v1/place", text_of("{\"id\": \"%s\", \"node\": \"fast\"}", id)),
                    "200 OK");
    assert_near(metric(port, "node_in_flight{node=\"fast\"}"), 2, 0);
    assert_contains(call("POST /v1/end", "{\"id\": \"a\\\"b\", \"duration\": 5, \"response\": 7}"),
                    "\"completed\"");
    assert_contains(call("POST /v1/end", "{\"id\": \"a\\\"b\"}"), "\"late\"");
    assert_contains(call("POST /v1/end", text_of("{\"id\": \"%s\", \"ok\": false}", id)),
                    "\"failed\"");
    assert_near(metric(port, "in_flight"), 0, 0);
    assert_near(metric(port, "response_seconds_bucket{le=\"5\"}"), 0, 0);
    assert_near(metric(port, "response_seconds_bucket{le=\"10\"}"), 1, 0);
    assert_stops_cleanly();
    assert_contains(file_content(scratch_path("jobs.csv"), NULL), ",8,x,3,fast,fast,7\n");
}

TEST(an_absurd_response_spoils_neither_the_metrics_nor_the_recording) {
    serve(TWO_NODES, "", "record: absurd.csv\nmode: shadow\nexpire: 90");
    call("POST /v1/decide", "{\"id\": \"a\"}");
    call("POST /v1/end", "{\"id\": \"a\", \"node\": \"fast\", \"response\": 1e300}");
    assert_near(metric(port, "response_seconds_sum"), 90, 0);
    assert_stops_cleanly();
    assert_contains(file_content(scratch_path("absurd.csv"), NULL), ",fast,fast,90\n");
}

TEST(an_edge_gateway_names_the_device_and_may_keep_the_task) {
    serve("nodes: {edge: {speed: 100}}\ndevices: {phone: {count: 2, speed: 10}}\n"
          "network: {access: {rate: 1 Mbit/s}}\n"
          "workload: {tasks: 9, arrivals: {process: poisson, rate: 1}, work: 10, data: 1 kbit}",
          "", "");
    assert_contains(call("POST /v1/decide", "{\"source\": \"phone1\", \"data\": 5e6}"),
                    "\"node\":\"local\"");
    assert_contains(call("POST /v1/decide", "{\"source\": \"phone0\"}"), "\"node\":\"edge\"");
    assert_contains(call("POST /v1/decide", "{}"), "'source' is missing");
    assert_stops_cleanly();
}

TEST(bad_requests_are_told_their_fault) {
    static const char *const CASES[][4] = {
        {"POST /v1/decide", "{", "400", "not JSON"},
        {"POST /v1/decide", "{\"class\": \"\xff\"}", "400", "not JSON"},
        {"POST /v1/decide", "[]", "400", "must be a JSON object"},
        {"POST /v1/decide", "{\"hnit\": 1}", "400", "did you mean 'hint'"},
        {"POST /v1/decide", "{\"hint\": \"1\"}", "400", "'hint' must be a number"},
        {"POST /v1/decide", "{\"hint\": -1}", "400", "at least 0"},
        {"POST /v1/decide", "{\"cores\": 1.5}", "400", "whole number"},
        {"POST /v1/decide", "{\"class\": \"a\\nb\"}", "400", "one line"},
        {"POST /v1/decide", "{\"source\": \"x\"}", "400", "no device called 'x'"},
        {"POST /v1/decide", "{\"cores\": 2}", "200", "\"node\":null"},
        {"POST /v1/end", "{}", "400", "'id' is missing"},
        {"POST /v1/end", "{\"id\": 7}", "400", "'id' must be"},
        {"POST /v1/place", "{\"id\": \"x\", \"node\": \"fast\"}", "404", "no task"},
        {"PUT /v1/nodes/none", "{\"up\": true}", "404", "no node called 'none'"},
        {"PUT /v1/nodes/%ff", "{\"up\": true}", "404", "no node called"},
        {"PUT /v1/nodes/fast", "{\"up\": 1}", "400", "true or false"},
        {"GET /v1/decide", "", "405", "Allow: POST"},
        {"GET /", "", "404", "no such path"},
    };
    serve(TWO_NODES, "", "");
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        const char *response = call(CASES[i][0], CASES[i][1]);
        assert_contains(response, text_of("HTTP/1.1 %s ", CASES[i][2]));
        assert_contains(response, CASES[i][3]);
    }
    assert_contains(http(port, "POST /v1/decide", "Origin: null\r\n", ""), " 403 ");
    assert_near(metric(port, "in_flight"), 1, 0);
    assert_stops_cleanly();
}

static const char *raw(const char *request) {
    int stream = connect_to(port);
    send_text(stream, request);
    return read_to_end(stream);
}

TEST(without_a_token_only_an_address_or_a_short_name_may_be_called) {
    serve(TWO_NODES, "", "");
    const char *cases[][2] = {{"site.example:80", " 403 "},
                              {"127.0.0.1:80", " 200 "},
                              {"localhost", " 200 "},
                              {"[::1]:80", " 200 "}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(
            raw(text_of("GET /v1/status HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n",
                        cases[i][0])),
            cases[i][1]);
    assert_stops_cleanly();
}

TEST(oversized_malformed_and_slow_requests_do_not_disturb_others) {
    serve(TWO_NODES, "", "limits: {request_time: 1 s}");
    int patient = connect_to(port), silent = connect_to(port), dripping = connect_to(port);
    send_text(patient, "GET /health HTTP/1.1\r\n\r\n");
    assert_contains(raw("POST /v1/decide HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n"), " 413 ");
    assert_contains(raw(text_of("GET /health HTTP/1.1\r\nX: %09000d\r\n\r\n", 0)), " 400 ");
    assert_contains(raw("\1\2 nonsense\r\n\r\n"), " 400 ");
    send_text(dripping, "GET /health HTTP/1.1\r\n");
    await((send_text(dripping, "X"), metric(port, "refusals_total{kind=\"slow\"}") >= 2));
    assert_contains(read_to_end(silent), " 408 ");
    read_to_end(dripping);
    /* It has been idle for longer than a request may take, and now sends two at once. */
    send_text(patient,
              "GET /health HTTP/1.1\r\n\r\nGET /v1/status HTTP/1.1\r\nConnection: close\r\n\r\n");
    assert_contains(read_to_end(patient), "\"mode\": \"live\"");
    assert_stops_cleanly();
}

TEST(a_client_that_never_reads_is_not_buffered_for) {
    serve(TWO_NODES, "", "");
    static char requests[1 << 16];
    static const char REQUEST[] = "GET /metrics HTTP/1.1\r\nA: bc\r\n\r\n";
    for (size_t i = 0; i < sizeof requests; i++)
        requests[i] = REQUEST[i % (sizeof REQUEST - 1)];
    int greedy = connect_to(port);
    setsockopt(greedy, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 1},
               sizeof(struct timeval));
    size_t total = 0;
    for (ssize_t sent; total < 1 << 28; total += (size_t)sent) {
        size_t at = total % sizeof requests;
        if ((sent = send(greedy, requests + at, sizeof requests - at, MSG_NOSIGNAL)) < 0)
            break;
    }
    assert_true(total < 1 << 26); /* no more than the kernel's buffers hold */
    await(metric(port, "refusals_total{kind=\"slow\"}") >= 1);
    close(greedy);
    assert_stops_cleanly();
}

TEST(connections_are_bounded) {
    serve(TWO_NODES, "", "limits: {connections: 2, request_time: 10 min}");
    int first = connect_to(port), second = connect_to(port);
    assert_contains(read_to_end(connect_to(port)), " 503 ");
    send_text(first, "GET /health HTTP/1.1\r\nConnection: close\r\n\r\n");
    assert_contains(read_to_end(first), "200 OK");
    await(metric(port, "refusals_total{kind=\"connection\"}") >= 1);
    assert_stops_cleanly();
    close(second);
}

TEST(with_a_token_only_health_is_open) {
    scratch_file("token", "0123456789abcdef\n");
    serve(TWO_NODES, ", token_file: token", "");
    assert_contains(call("GET /health", ""), "200 OK");
    assert_contains(call("GET /metrics", ""), "WWW-Authenticate: Bearer");
    assert_contains(http(port, "POST /v1/decide", "Authorization: Bearer 0123456789abcdeX\r\n", ""),
                    " 401 ");
    assert_contains(http(port, "POST /v1/decide", "Authorization: Bearer 0123456789abcde\r\n", ""),
                    " 401 ");
    assert_contains(http(port, "POST /v1/decide", "Authorization: Bearer 0123456789abcdef\r\n", ""),
                    "\"fast\"");
    assert_stops_cleanly();
}

static void reload(const char *counter, int count) {
    kill(server, SIGHUP);
    await(metric(port, text_of("reloads_total{kind=\"%s\"}", counter)) == count);
}

TEST(sighup_reloads_and_a_bad_file_leaves_the_old_one_running) {
    serve(TWO_NODES, "", "");
    skedge_ok("train served.yaml --agent fpi --time-limit 0.1 --no-score --threads 1 -o "
              "tuned.safetensors");
    call("POST /v1/decide", "{\"id\": \"kept\"}");
    configure(TWO_NODES, "", "policy: tuned.safetensors\nmode: shadow");
    reload("done", 1);
    assert_contains(call("GET /v1/status", ""), "tuned.safetensors");

    scratch_file("tuned.safetensors", "cut short");
    reload("failed", 1);
    configure(TWO_NODES, "", "mode: [");
    reload("failed", 2);
    configure("nodes: {a: {speed: -1}}", "", "");
    reload("failed", 3);
    configure(TWO_NODES, "", "haproxy: {backend: pool, socket: h.sock}");
    reload("failed", 4);
    await(log_has("skedge.log", "needs a restart"));
    assert_contains(call("POST /v1/decide", ""), "\"node\":null,\"advice\":\"");

    configure(TWO_NODES, "", "policy: fpi\nmode: trial");
    reload("done", 2);
    assert_contains(call("POST /v1/end", "{\"id\": \"kept\"}"), "\"completed\"");
    assert_stops_cleanly();
    assert_true(log_has("skedge.log", "the trial was too short"));
}

TEST(a_port_in_use_is_named) {
    serve(TWO_NODES, "", "");
    Ran second = shell("skedge serve dispatcher.yaml");
    assert_int_equal(second.code, 1);
    assert_contains(second.err, text_of("cannot listen on %d: Address already in use", port));
}

TEST(node_names_stay_text) {
    serve("extends: pool\nnodes: {server: null, 'a\"b\\c': {speed: 1}}", "", "");
    assert_contains(call("POST /v1/decide", ""), "\"node\":\"a\\\"b\\\\c\"");
    assert_near(metric(port, "node_in_flight{node=\"a\\\"b\\\\c\"}"), 1, 0);
    assert_stops_cleanly();
}

static const Setting *setting_at(const Setting *setting, const char *path) {
    for (Span rest = span_of(path), key; !span_is_empty(key = span_take_until(&rest, ' '));)
        setting = setting_find(setting, text_of("%.*s", SPAN_SHOWN(key)));
    return setting;
}

/* The example's body has every key that the schema has, and so has the answer. */
static void check_operation(const char *path, const Setting *operation) {
    const Setting *asked =
        setting_at(operation, "requestBody content application/json schema properties");
    json_t *example = json_object();
    for (int i = 0; asked && i < asked->count; i++)
        json_object_set_new(example, asked->items[i]->key,
                            setting_to_json(setting_find(asked->items[i], "example")));
    char body[1000] = "", method[8] = "";
    assert_true(json_dumpb(example, body, sizeof body - 1, 0) < sizeof body);
    json_decref(example);
    for (int i = 0; operation->key[i]; i++)
        method[i] = (char)(operation->key[i] - 'a' + 'A');
    const char *response = call(
        text_of("%s %s", method, strchr(path, '{') ? "/v1/nodes/edge" : path), asked ? body : "");
    assert_contains(response, "200 OK");
    const Setting *told =
        setting_at(operation, "responses 200 content application/json schema properties");
    json_t *answer = json_loads(strstr(response, "\r\n\r\n"), 0, NULL);
    assert_int_equal(json_object_size(answer), told ? told->count : 0);
    for (int i = 0; told && i < told->count; i++)
        assert_non_null(json_object_get(answer, told->items[i]->key));
    json_decref(answer);
}

TEST(the_openapi_file_describes_the_server) {
    Error error;
    Arena arena = {0};
    Setting *root = NULL;
    assert_ok(settings_parse_file(SOURCE_DIR "/deploy/openapi.yaml", &arena, &root, &error));
    serve("extends: pool\nnodes: {server: null, edge: {speed: 1}}\ndevices: {phone: {speed: 1}}",
          "", "");
    const Setting *paths = setting_find(root, "paths");
    assert_int_equal(paths->count, 7);
    for (int i = 0; i < paths->count; i++)
        check_operation(paths->items[i]->key, paths->items[i]->items[0]);
    arena_free(&arena);
    assert_stops_cleanly();
}

TEST(a_sighup_during_the_first_load_reloads_once_it_serves) {
    port = free_port();
    configure(TWO_NODES, "", "mode: shadow");
    shell("rm -f first.yaml && mkfifo first.yaml");
    server = launch("skedge.log", "skedge serve first.yaml --threads 1");
    int loading = -1;
    await((loading = open(scratch_path("first.yaml"), O_WRONLY | O_NONBLOCK)) >= 0);
    assert_int_equal(rename(scratch_path("dispatcher.yaml"), scratch_path("first.yaml")), 0);
    kill(server, SIGHUP);
    const char *old = text_of("scenario: served.yaml\napi: {listen: %d}\n", port);
    assert_int_equal(write(loading, old, strlen(old)), strlen(old));
    close(loading);
    await(metric(port, "mode{mode=\"shadow\"}") == 1);
    assert_stops_cleanly();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_job_queue_decides_reports_and_marks_nodes, stop_all),
        cmocka_unit_test_teardown(an_absurd_response_spoils_neither_the_metrics_nor_the_recording,
                                  stop_all),
        cmocka_unit_test_teardown(an_edge_gateway_names_the_device_and_may_keep_the_task, stop_all),
        cmocka_unit_test_teardown(bad_requests_are_told_their_fault, stop_all),
        cmocka_unit_test_teardown(without_a_token_only_an_address_or_a_short_name_may_be_called,
                                  stop_all),
        cmocka_unit_test_teardown(oversized_malformed_and_slow_requests_do_not_disturb_others,
                                  stop_all),
        cmocka_unit_test_teardown(a_client_that_never_reads_is_not_buffered_for, stop_all),
        cmocka_unit_test_teardown(connections_are_bounded, stop_all),
        cmocka_unit_test_teardown(with_a_token_only_health_is_open, stop_all),
        cmocka_unit_test_teardown(sighup_reloads_and_a_bad_file_leaves_the_old_one_running,
                                  stop_all),
        cmocka_unit_test_teardown(a_port_in_use_is_named, stop_all),
        cmocka_unit_test_teardown(node_names_stay_text, stop_all),
        cmocka_unit_test_teardown(the_openapi_file_describes_the_server, stop_all),
        cmocka_unit_test_teardown(a_sighup_during_the_first_load_reloads_once_it_serves, stop_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
