/* Loading scenarios: the keys, and what is refused. */
#include "support/scenario.h"

#include <math.h>

#include "support/check.h"

#define NODES "nodes: {a: {speed: 10}, b: {speed: 10}}\n"
#define WORKLOAD "workload: {tasks: 1, load: 0.5, work: 5}\n"
#define DEVICES "devices: {d: {count: 2}}\n"

TEST(cloud_has_the_values_of_its_paper) {
    Scenario *scenario = scenario_named("cloud", NULL);
    const Model *model = &scenario->model;
    const TaskClass *class = model->workload.classes;
    assert_int_equal(model->node_count, 10);
    assert_string_equal(model->nodes[7].name, "vm7");
    assert_true(model->nodes[7].speed == 400 && model->nodes[7].price_per_work == 1);
    assert_true(!model->has_devices && model->devices[0].access_rate == 3e8);
    assert_true(model->network.reserve && !model->network.access_is_fifo);
    assert_int_equal(class->arrivals.process, ARRIVALS_BATCHES);
    assert_true(class->tasks == 30000 && class->arrivals.rate == 2 && class->arrivals.every == 1);
    assert_true(class->data.mean == 1e8 && class->data.shape == 1e7 && isinf(class->data.max));
    assert_true(class->cpu_share.min == 0.1 && class->cpu_share.max == 0.9);
    assert_true(isinf(class->deadline.mean) && model->observe.own_dispatches);
    assert_string_equal(scenario->objective->text, "work_rate");
    scenario_free(scenario);
}

TEST(edge_single_builds_on_edge) {
    Scenario *scenario = scenario_named("edge-single", NULL);
    const Model *model = &scenario->model;
    const TaskClass *class = model->workload.classes;
    assert_true(model->slot == 0.1 && class->arrivals.every == 0.1);
    assert_true(model->lane_count == 80 && class->lane_count == 80);
    assert_true(model->devices[79].speed == 2.5e9 && model->devices[79].home == 9);
    assert_int_equal(model->network.link_count, 30);
    assert_true(model->network.links[0].rate == 41.8e6 && model->network.access_is_fifo);
    assert_true(class->work_per_bit == 297 && class->data.step == 1e5);
    scenario_free(scenario);
}

TEST(lists_are_dealt_out_in_turn) {
    Scenario *scenario = scenario_from_text(
        "nodes:\n"
        "  s: {count: 3, speed: [1, 2], discipline: [ps, edf, sjf, fifo], cores: 4}\n"
        "  none: {count: 0, speed: 1}\n"
        "  far: {speed: 9, link: {rate: 1 Gbit/s, latency: 30 ms}}\n"
        "devices:\n"
        "  d: {count: 3, lanes: [1, 2], home: [s2, 1], access: {rate: [1 Mbit/s, 2 Mbit/s]}}\n"
        "  e: {shared_queue: true, speed: 3}\n"
        "network: {access: {rate: 5 Mbit/s, latency: 1 ms}}\n"
        "workload: [{tasks: 1, load: 0.1, work: 1, devices: e}, {tasks: 1, load: 0.1, work: 1}]");
    const Model *model = &scenario->model;
    const Node *nodes = model->nodes;
    const Device *devices = model->devices;
    assert_true(nodes[1].speed == 2 && nodes[2].speed == 1 && nodes[2].cores == 4);
    assert_int_equal(nodes[2].discipline, DISCIPLINE_SJF);
    assert_string_equal(nodes[3].name, "far");
    assert_true(nodes[3].remote && nodes[3].remote_latency == 0.03 && !nodes[2].remote);
    assert_true(devices[0].home == 2 && devices[1].home == 1 && devices[2].home == 2);
    assert_true(devices[1].access_rate == 2e6 && devices[1].access_latency == 0.001);
    assert_true(devices[3].access_rate == 5e6 && devices[3].shared_queue);
    const TaskClass *classes = model->workload.classes;
    assert_true(classes[0].first_lane == 4 && classes[0].lane_count == 1);
    assert_true(classes[1].first_lane == 0 && classes[1].lane_count == 5);
    scenario_free(scenario);
}

TEST(listed_links_go_both_ways_unless_one_way) {
    Scenario *scenario = scenario_from_text(
        "nodes: {n: {count: 3, speed: 1}}\n" WORKLOAD "network: {backbone: {rate: 1 Mbit/s, links: "
        "[[n0, n1], {from: 2, to: n1, latency: 2 ms, one_way: true}]}}");
    const Network *network = &scenario->model.network;
    assert_int_equal(network->link_count, 3);
    const Link *last = &network->links[2];
    assert_true(last->from == 2 && last->to == 1 && last->latency == 0.002 && last->rate == 1e6);
    assert_false(network->connected);
    scenario_free(scenario);
}

TEST(nodes_take_limits_power_and_speed_tables) {
    Scenario *scenario = scenario_from_text(
        "nodes:\n"
        "  gpu: {speed: 10, throughput: [1, 1.5], max_in_flight: 4, power: {idle: 50}}\n"
        "  cpu: {speed: 10, memory: 1 GB, class_speed: {v: 30}, power: {busy: 0.2 kW}}\n"
        "workload: {name: v, tasks: 1, load: 0.5, work: 5, memory: 1 MB}");
    const Node *gpu = &scenario->model.nodes[0], *cpu = gpu + 1;
    assert_true(gpu->discipline == DISCIPLINE_PS && gpu->throughput[1] == 1.5);
    assert_true(gpu->max_in_flight == 4 && gpu->idle_power == 50 && gpu->busy_power == 50);
    assert_true(cpu->memory == 8e9 && cpu->speed_of_class[0] == 30 && cpu->busy_power == 200);
    assert_true(scenario->model.workload.classes[0].memory.mean == 8e6);
    scenario_free(scenario);
}

TEST(radio_noise_is_thermal_over_the_band) {
    Scenario *scenario =
        scenario_named("edge-direct", "network.access.radio.bandwidth=10 MHz", "area=[100, 100]",
                       "devices.device.transmit_power=20 dBm", NULL);
    assert_near(10 * log10(scenario->model.network.radio.noise) + 30, -104, 1e-9);
    assert_near(scenario->model.devices[0].transmit_power, 0.1, 1e-15);
    scenario_free(scenario);
}

TEST(outage_events_name_groups_nodes_and_links) {
    Scenario *scenario = scenario_named(
        "edge",
        "outages={tasks: lose, events: [{nodes: [edge, edge3], start: 1, end: 3, factor: 0.5}, "
        "{link: [edge0, edge5], start: 2}, "
        "{links: all, time_between_failures: 1 min, time_to_repair: 1}]}",
        NULL);
    const Outage *outages = scenario->model.outages.outages;
    assert_true(scenario->model.outages.count == 4 && scenario->model.outages.retries == 0);
    assert_true(outages[0].node_count == 10 && outages[0].duration == 2 &&
                outages[0].factor == 0.5);
    assert_true(outages[1].first_node == 3 && outages[1].node_count == 1 && !outages[1].on_links);
    assert_true(outages[2].on_links && outages[2].to == 5 && isinf(outages[2].duration));
    assert_true(outages[3].from == NO_NODE && outages[3].mean_up == 60);
    scenario_free(scenario);
}

TEST(a_large_group_is_numbered_throughout) {
    Scenario *scenario = scenario_named("poisson", "nodes.server.count=200000", NULL);
    assert_string_equal(scenario->model.nodes[199999].name, "server199999");
    scenario_free(scenario);
}

TEST(a_mistake_in_a_file_is_refused_by_line) {
    static const char *const CASES[][2] = {
        {"", "test.yaml:1: the file is empty"},
        {"arrival,work\n0,1", "this is no scenario"},
        {"version: 2\nnew_key: 1", "test.yaml:1: this scenario has format version 2"},
        {NODES "worklod: {}", "test.yaml:2: unknown key 'worklod'; did you mean 'workload'?"},
        {WORKLOAD, "needs at least one node"},
        {NODES, "needs a workload"},
        {"nodes: {count: 3, speed: 1}", "nodes.count must be a named group"},
        {"nodes:\n  s:\n", "test.yaml:2: nodes.s is empty"},
        {"nodes: {s: {count: 2}}", "nodes.s needs 'speed'"},
        {"nodes: {s: {speed: [1, 2]}}", "add 'count: 2'"},
        {"nodes: {s: {count: 1, speed: [1, -2]}}", "nodes.s.speed[1] must be above 0"},
        {"nodes:\n  s: {count: 11, speed: 1}\n  s1: {count: 1, speed: 1}",
         "test.yaml:3: the name 's10' is used twice"},
        {"nodes: {s7: {speed: 1}, s: {count: 8, speed: 1}}", "the name 's7' is used twice"},
        {"nodes: {local: {speed: 1}}", "no node can be called 'local'"},
        {"nodes: {s: {count: 999999, speed: 1}, t: {count: 2, speed: 1}}", "at most 1000000 nodes"},
        {"nodes: {s: {speed: 1, power: {idle: 9, busy: 5}}}", "at least power.idle"},
        {"nodes: {s: {speed: 1, throughput: [1], discipline: fifo}}", "must be ps"},
        {NODES "devices: {d: {count: 5, lanes: 1000000}}", "at most 4000000 lanes"},
        {NODES "devices: {d: {home: c}}", "test.yaml:2: devices.d.home names the unknown node 'c'"},
        {NODES WORKLOAD "devices: {mute: {access: {rate: 0}}}", "'mute' reaches no node"},
        {NODES "network:\n  backbone:\n    links:\n    - [a, b]\n    - [a, bb]",
         "test.yaml:6: network.backbone.links[1][1] names the unknown node 'bb'; did you mean "
         "'b'?"},
        {NODES "network: {backbone: {links: [[a, a]]}}", "joins 'a' to itself"},
        {NODES "network: {backbone: {links: [a, b]}}", "must name two nodes"},
        {NODES "network: {backbone: {topology: ring, links: []}}", "cannot both be given"},
        {NODES "network: {backbone: {rate: 1 Mbit/s}}", "needs a 'topology'"},
        {NODES "workload: {load: 0.5, work: 5}", "when arrivals stop"},
        {NODES "workload: {tasks: 1, work: 5}", "how often tasks come"},
        {NODES "workload: {tasks: 1, load: 0.5}", "needs 'work'"},
        {NODES "workload: {tasks: 1, load: 0.5, work_per_bit: 1}", "needs 'data'"},
        {NODES "workload:\n  load: 0.5\n  work: 1\n  arrivals: {rate: 1}",
         "test.yaml:5: workload.load and workload.arrivals.rate cannot both be given"},
        {NODES "workload:\n- {name: x, tasks: 1, load: 1, work: 1}\n"
               "- {name: x, tasks: 1, load: 1, work: 1}",
         "test.yaml:4: two classes are called 'x'"},
        {NODES WORKLOAD "outages: {events: [{nodes: a}]}", "needs either 'start'"},
        {NODES WORKLOAD "outages: {events: [{start: 1}]}", "needs one of 'nodes: NAME'"},
        {NODES WORKLOAD "outages: {events: [{nodes: a, start: 2, end: 1}]}", "after its start"},
        {NODES WORKLOAD DEVICES "mobility: {speed: [2, 1]}", "[least, most]"},
        {NODES WORKLOAD DEVICES "mobility: {speed: 1}", "needs the positions"},
    };
    Error error;
    for (int i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(scenario_try(NULL, &error, CASES[i][0], NULL), CASES[i][1]);
}

TEST(a_wrong_value_is_refused_by_its_key) {
    static const char *const CASES[][2] = {
        {"workload.deadline=50 ms",
         "--set workload.deadline: workload.deadline is shorter than a slot"},
        {"workload.deadline={distribution: exponential, mean: 1}", "make its 'min' at least 0.1 s"},
        {"workload.work=-1", "at least 0"},
        {"workload.work=.nan", "an amount of work"},
        {"workload.work=1e400", "an amount of work"},
        {"workload.data=3", "a size with its unit"},
        {"workload.data.min=11 Mbit", "min above its max"},
        {"workload.data.sd=1 Mbit", "does not go with 'distribution: uniform'"},
        {"workload.work={mean: 1}", "needs 'distribution'"},
        {"workload.work={distribution: pareto, mean: 1}", "needs 'alpha'"},
        {"workload.work={distribution: pareto, mean: 1, alpha: 1}", "above 1"},
        {"workload.cpu_share={distribution: normal, mean: 0.5, sd: 0.1}", "needs a 'min' above 0"},
        {"workload.cpu_share=1.5", "at most 1"},
        {"workload.cores=1.5", "whole number"},
        {"workload.devices=devices", "did you mean 'device'?"},
        {"workload.arrivals.probability=1.1", "at most 1"},
        {"network.access.rate=14 Mbit", "a rate with its unit"},
        {"network.backbone.topology=net.gml", "network.backbone.file"},
        {"observe.work=noisy", "needs 'work_error'"},
        {"slot=null", "needs 'every'"},
    };
    Error error;
    for (int i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(scenario_try(NULL, &error, "extends: edge", CASES[i][0], NULL), CASES[i][1]);
    assert_ok(scenario_try(NULL, &error, "extends: edge", "workload.deadline=100 ms", NULL));
}

TEST(numbered_nodes_are_found_by_their_exact_names) {
    const char *yaml =
        "nodes: {s: {count: 10, speed: 1}, s1: {count: 2, speed: 1}, s07: {speed: 1}}\n"
        "devices: {d: {count: 4, home: [s9, s11, s07, 10]}}\n"
        "workload: {tasks: 1, load: 0.5, work: 1}";
    Scenario *scenario = scenario_from_text(yaml);
    const int homes[] = {9, 11, 12, 10};
    for (int i = 0; i < COUNT_OF(homes); i++)
        assert_int_equal(scenario->model.devices[i].home, homes[i]);
    scenario_free(scenario);
    Error error;
    assert_refused(scenario_try(NULL, &error, yaml, "devices.d.home=s08", NULL), "unknown node");
    assert_refused(scenario_try(NULL, &error, yaml, "devices.d.home=s12", NULL), "unknown node");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloud_has_the_values_of_its_paper),
        cmocka_unit_test(edge_single_builds_on_edge),
        cmocka_unit_test(lists_are_dealt_out_in_turn),
        cmocka_unit_test(listed_links_go_both_ways_unless_one_way),
        cmocka_unit_test(nodes_take_limits_power_and_speed_tables),
        cmocka_unit_test(radio_noise_is_thermal_over_the_band),
        cmocka_unit_test(outage_events_name_groups_nodes_and_links),
        cmocka_unit_test(a_large_group_is_numbered_throughout),
        cmocka_unit_test(a_mistake_in_a_file_is_refused_by_line),
        cmocka_unit_test(a_wrong_value_is_refused_by_its_key),
        cmocka_unit_test(numbered_nodes_are_found_by_their_exact_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
