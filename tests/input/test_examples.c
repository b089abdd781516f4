/* Each scenario under examples/ runs, and the feature that it shows changes the result. */
#include <math.h>

#include "policy/policy.h"
#include "support/check.h"
#include "support/scenario.h"

typedef enum { LOWERS = -1, CHANGES, RAISES } Effect;

static const struct {
    const char *name;
    Effect effect;
    Metric metric;
    const char *without[2]; /* the overrides that take the feature away */
} EXAMPLES[] = {
    {"batching-gpus",
     LOWERS,
     METRIC_MEAN_RESPONSE,
     {"nodes.gpu.throughput=[1]", "workload.load=3.36"}},
    {"class-speeds", LOWERS, METRIC_MEAN_RESPONSE, {"nodes.gpu.class_speed=null"}},
    {"cloud-tier", LOWERS, METRIC_PENALIZED_RESPONSE, {"nodes.cloud=null"}},
    {"continuous-edge", LOWERS, METRIC_MEAN_RESPONSE, {"slot=0.1"}},
    {"energy", RAISES, METRIC_DEVICE_ENERGY, {"devices.phone.transmit_power=0"}},
    {"links", RAISES, METRIC_MEAN_RESPONSE, {"network.backbone=null"}},
    {"outages", RAISES, METRIC_MEAN_RESPONSE, {"outages=null"}},
    {"position-trace",
     CHANGES,
     METRIC_MEAN_RESPONSE,
     {"mobility=null", "devices.bus.positions=[[0, 0], [1000, 5]]"}},
    {"prices", RAISES, METRIC_COST, {"nodes.rented.price_per_second=0"}},
    {"radio", RAISES, METRIC_MEAN_RESPONSE, {"network.access.radio.exponent=0"}},
    {"random-waypoint", CHANGES, METRIC_MEAN_RESPONSE, {"mobility=null"}},
    {"shared-queue", RAISES, METRIC_PENALIZED_RESPONSE, {"devices.device.shared_queue=false"}},
    {"stale-reports", RAISES, METRIC_PENALIZED_RESPONSE, {"observe=null"}},
    {"topology-file", RAISES, METRIC_MEAN_RESPONSE, {"network.backbone=null"}},
    {"unlike-devices", RAISES, METRIC_MEAN_RESPONSE, {"devices.sensor.access=null"}},
    {"wide-tasks", LOWERS, METRIC_DROP_RATE, {"nodes.big.memory=16 GB"}},
};

static Metrics run(const char *path, const char *first, const char *second) {
    Error error;
    Metrics metrics;
    Scenario *scenario = scenario_named(path, first, second, NULL);
    assert_ok(policy_simulate(rule_find("earliest-finish"), &scenario->model,
                              &(RunOptions){.episode.seed = 1}, &metrics, NULL, &error));
    scenario_free(scenario);
    assert_true(metrics.value[METRIC_COMPLETED] > 100);
    return metrics;
}

TEST(each_example_shows_its_feature) {
    for (int i = 0; i < COUNT_OF(EXAMPLES); i++) {
        const char *path = text_of(SOURCE_DIR "/examples/%s.yaml", EXAMPLES[i].name);
        const char *const *overrides = EXAMPLES[i].without;
        double with = run(path, NULL, NULL).value[EXAMPLES[i].metric];
        double without = run(path, overrides[0], overrides[1]).value[EXAMPLES[i].metric];
        double change = with - without;
        if (!((EXAMPLES[i].effect == CHANGES ? fabs(change) : change * EXAMPLES[i].effect) > 0))
            fail_msg("%s gives %g, and %g without its feature", EXAMPLES[i].name, with, without);
    }
}

TEST(edge_runs_on_geant_and_on_melbourne) {
    const char *data = test_data("data");
    run(scratch_file("geant.yaml", text_of("extends: edge-single\nnetwork: {backbone: {file: "
                                           "%s/topology_zoo/Geant2012.graphml}}",
                                           data)),
        NULL, NULL);
    run(scratch_file("melbourne.yaml",
                     text_of("extends: edge-single\n"
                             "nodes: {edge: {positions: %s/eua/site-optus-melbCBD.csv}}\n"
                             "devices: {device: {positions: %s/eua/users-melbcbd-generated.csv}}",
                             data, data)),
        "workload.duration=1 s", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_shows_its_feature),
        cmocka_unit_test(edge_runs_on_geant_and_on_melbourne),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
