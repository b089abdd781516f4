/* Radio access and moving devices. */
#include <math.h>

#include "support/runs.h"

/* At 10 m the signal is 15 times the noise, which gives 4 bits a second for each hertz. */
static const char *cell(const char *radio) {
    return text_of("nodes: {a: {speed: 1e12, position: [0, 0]}}\ndevices: {d: {count: 2, position: "
                   "[6, 8], transmit_power: 1.5}}\n"
                   "network: {access: {radio: {bandwidth: 1, noise: 0.001, reference_gain: 1, "
                   "exponent: 2, %s}}}",
                   radio);
}

TEST(an_upload_goes_at_the_shannon_rate_and_a_band_is_shared) {
    const char *trace = "arrival,work,data,source\n0,1,8,0\n0,1,16,1\n";
    Run run = run_trace(cell(""), trace, "random");
    assert_finishes(run, 2, 4);
    run = run_trace(cell("shared: true"), trace, "random");
    assert_finishes(run, 4, 6);
}

TEST(fading_scales_the_gain_exponentially) {
    Run run =
        run_rule(scenario_from_text(text_of("%s\nworkload: {tasks: 20000, work: 1, data: 4 bit, "
                                            "arrivals: {process: periodic, every: 1000}}",
                                            cell("fading: true"))),
                 "random", 1);
    /* The median gain is ln 2 of the mean. */
    assert_near(METRIC(run, P50_RESPONSE), 4 / log2(1 + 15 * M_LN2), 0.02);
}

TEST(a_device_on_a_track_is_handed_over_halfway) {
    const char *track =
        scratch_file("track.csv", "device,time,x,y\nbus,0,0,0\nbus,10,100,0\nbus,20,0,0\n");
    Run run =
        run_trace(text_of("nodes: {n: {count: 2, speed: 1, positions: [[0, 0], [100, "
                          "0]]}}\ndevices: {bus: {position: [0, 0]}}\nmobility: {trace: '%s'}",
                          track),
                  "arrival,work\n4.9,1\n5.1,1\n14.9,1\n15.1,1\n99,1\n", "nearest");
    const int homes[] = {0, 1, 1, 0, 0};
    for (int i = 0; i < COUNT_OF(homes); i++)
        assert_int_equal(run.of[i].task.node, homes[i]);
}

/* On a line, random waypoint is at x with density 6x(1 - x), so 11/16 of the time in the middle
 * half. */
TEST(random_waypoint_keeps_to_the_middle) {
    Run run =
        run_rule(scenario_from_text("nodes: {n: {count: 3, speed: 1e6, positions: [[0, 0], [50, "
                                    "0], [100, 0]]}}\ndevices: {d: {count: 20, position: [0, 0]}}\n"
                                    "mobility: {model: random-waypoint, speed: 10}\nworkload: "
                                    "{tasks: 100000, work: 1, arrivals: {rate: 0.5}}"),
                 "nearest", 1);
    double middle = 0;
    for (size_t i = 0; i < run.count; i++)
        middle += (run.of[i].task.node == 1) / (double)run.count;
    assert_near(middle, 11.0 / 16, 0.015);
}

TEST(the_nearest_node_is_the_one_that_a_scan_finds) {
    Scenario *scenario = scenario_named("edge-direct", "nodes.edge.count=200",
                                        "devices.device.count=500", "area=[900, 400]", NULL);
    const Model *model = &scenario->model;
    for (const Device *device = model->devices; device < model->devices + model->device_count;
         device++) {
        Position at = device->position, home = model->nodes[device->home].position;
        for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++)
            assert_between(hypot(node->position.x - at.x, node->position.y - at.y),
                           hypot(home.x - at.x, home.y - at.y), INFINITY);
    }
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upload_goes_at_the_shannon_rate_and_a_band_is_shared),
        cmocka_unit_test(fading_scales_the_gain_exponentially),
        cmocka_unit_test(a_device_on_a_track_is_handed_over_halfway),
        cmocka_unit_test(random_waypoint_keeps_to_the_middle),
        cmocka_unit_test(the_nearest_node_is_the_one_that_a_scan_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
