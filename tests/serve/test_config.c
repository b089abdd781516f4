#include <arpa/inet.h>

#include "support/serve.h"

#define HAPROXY "haproxy: {backend: pool, socket: h.sock"

TEST(every_port_is_on_loopback_by_default) {
    Setup *setup = setup_of(TWO_NODES, HAPROXY "}");
    const ServeConfig *config = &setup->config;
    const Address *addresses[] = {&config->api.listen, &config->haproxy.spoe, &config->haproxy.log};
    for (int i = 0; i < COUNT_OF(addresses); i++) {
        assert_int_equal(addresses[i]->v4.sin_addr.s_addr, htonl(INADDR_LOOPBACK));
        assert_int_equal(ntohs(addresses[i]->v4.sin_port), 7700 + i);
    }
    assert_string_equal(config->haproxy.socket.local.sun_path, scratch_path("h.sock"));
    assert_near(config->expire, 300 * 0.4, 1e-9);
    setup_free(setup);
}

TEST(bad_configurations_are_refused_by_line) {
    static const char *const CASES[][2] = {
        {"api: {listen: '0.0.0.0:7700'}", ":2: 0.0.0.0:7700 is not a loopback address"},
        {"api: {listen: '[::]:7700'}", "needs a token"},
        {"api: {listen: 'example:7700'}", ":2: api.listen must be an IP address and a port"},
        {"api: {listen: 70000}", "must be an IP address and a port"},
        {"api: {token_file: short}", "at least 16"},
        {"api: {token_file: absent}", "absent"},
        {HAPROXY ", spoe: '0.0.0.0:7701'}", "haproxy.spoe is not a loopback address"},
        {HAPROXY ", log: '0.0.0.0:7702'}", "haproxy.allow must list"},
        {HAPROXY ", log: '0.0.0.0:7702', allow: []}", "must list IP addresses"},
        {HAPROXY ", allow: [127.0.0.0/33]}", "must list IP addresses"},
        {"haproxy: {backend: 'a; help', socket: h.sock}", "may hold only letters"},
        {"haproxy: {backend: pool}", "needs the key 'socket'"},
        {"mode: shadw", "did you mean 'shadow'"},
        {"polcy: random", "did you mean 'policy'"},
        {"policy: earliest-finnish", "did you mean 'earliest-finish'"},
        {"policy: central-sjf", "holds tasks back"},
        {"policy: short.safetensors", "short.safetensors"},
        {"limits: {in_flight: 0}", "at least 1"},
    };
    scratch_file("short", "secret\n");
    scratch_file("short.safetensors", "cut");
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Error error;
        Setup *setup = NULL;
        assert_refused(setup_try(TWO_NODES, CASES[i][0], &setup, &error), CASES[i][1]);
        assert_null(setup);
    }
}

TEST(a_token_and_an_allow_list_open_other_addresses) {
    scratch_file("token", " 0123456789abcdef\r\n");
    Setup *setup = setup_of(TWO_NODES, "api: {listen: '0.0.0.0:80', token_file: token}\n" HAPROXY
                                       ", spoe: '[::]:81', allow: 127.0.0.2}");
    assert_string_equal(setup->config.api.token, "0123456789abcdef");
    assert_int_equal(setup->config.haproxy.allow.count, 1);
    setup_free(setup);
}

TEST(a_scenario_given_as_the_configuration_is_named_as_one) {
    Error error;
    Setup *setup = NULL;
    SetupRequest request = {.path = scratch_file("mine.yaml", TWO_NODES)};
    assert_refused(setup_load(&request, NULL, &setup, &error), "this is a scenario");
}

TEST(the_shipped_configuration_reads) {
    Error error;
    Arena arena = {0};
    ServeConfig config;
    assert_ok(serve_config_read(SOURCE_DIR "/deploy/dispatcher.yaml", &arena, &config, &error));
    assert_int_equal(config.mode, MODE_SHADOW);
    arena_free(&arena);
}

static bool admits(const char *range, const char *peer) {
    Subnet subnet;
    Address address;
    assert_true(subnet_parse(range, &subnet));
    assert_true(address_parse(peer, &address));
    return allow_list_admits(&(AllowList){1, &subnet}, &address.any);
}

TEST(ranges_match_to_the_bit) {
    assert_true(admits("127.0.4.0/22", "127.0.7.255:1"));
    assert_false(admits("127.0.4.0/22", "127.0.8.0:1"));
    assert_true(admits("127.0.0.2", "[::ffff:127.0.0.2]:1"));
    assert_false(admits("127.0.0.2", "localhost:1"));
    assert_true(admits("::1", "[::1]:1"));
    assert_false(admits("0.0.0.0/0", "[::1]:1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_port_is_on_loopback_by_default),
        cmocka_unit_test(bad_configurations_are_refused_by_line),
        cmocka_unit_test(a_token_and_an_allow_list_open_other_addresses),
        cmocka_unit_test(a_scenario_given_as_the_configuration_is_named_as_one),
        cmocka_unit_test(the_shipped_configuration_reads),
        cmocka_unit_test(ranges_match_to_the_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
