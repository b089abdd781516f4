/* Energy and money. */
#include "support/runs.h"

TEST(idle_nodes_draw_power_and_the_right_node_pays) {
    Run run = run_trace("nodes: {n: {count: 2, speed: 10, discipline: ps, power: {idle: 100, busy: "
                        "200}, price_per_second: [9, 0.5]}}",
                        "arrival,work,node\n0,20,1\n0,20,1\n10,0,0\n", "recorded");
    assert_near(METRIC(run, ENERGY), 1000 + 1400, 1e-9);
    assert_near(run.of[0].expense.energy, 200, 1e-9);
    assert_near(METRIC(run, COST), 2, 1e-12);
}

TEST(a_killed_task_has_still_drawn_its_energy) {
    Run run = run_trace("nodes: {a: {speed: 10, power: {idle: 0, busy: 10}}}",
                        "arrival,work,deadline\n0,100,3\n0,10,99\n", "random");
    assert_near(METRIC(run, ENERGY), 40, 1e-12);
}

/* The figures are what bench/simgrid_energy.cpp prints with SimGrid 3.32. */
TEST(energy_agrees_with_simgrids_plugin) {
    const char *trace = "arrival,work,node\n";
    for (int i = 0; i < 200; i++)
        trace = text_of("%s%g,%d,%d\n", trace, 0.75 * i, 1 + i * 37 % 61, i * i % 7 % 3);
    Run run = run_trace("nodes:\n  a: {speed: 10, discipline: ps, power: {idle: 100, busy: 200}}\n"
                        "  b: {speed: 6, cores: 4, discipline: ps, power: {idle: 80, busy: 240}}\n"
                        "  c: {speed: 20, cores: 2, discipline: ps, power: {idle: 30, busy: 45}}",
                        trace, "recorded");
    assert_near(METRIC(run, MAKESPAN), 153.104166667, 1e-6);
    assert_near(METRIC(run, ENERGY), 65538.791667, 1e-4);
}

static Expense predicted[2];

static int choose_predicting(PolicyRun *run, const Decision *decision) {
    int candidate = rule_find("recorded")->choose(run, decision);
    predicted[decision->task->id] = decision_expense(decision, candidate);
    return candidate;
}

TEST(a_device_pays_for_its_cycles_and_its_sending) {
    const char *accesses[] = {"discipline: fifo", "discipline: parallel", "reserve: true"};
    const Policy predicting = {"predicting", .needs = NEED_TIMES, .choose = choose_predicting};
    for (int i = 0; i < COUNT_OF(accesses); i++) {
        Scenario *scenario = scenario_with_trace(
            text_of("nodes: {a: {speed: 4 GHz, power: {idle: 1, busy: 9}, price_per_second: "
                    "3}}\ndevices: {d: {speed: 2 GHz, kappa: 1e-27, transmit_power: 0.5}}\n"
                    "network: {access: {rate: 1 Mbit/s, latency: 1, %s}}",
                    accesses[i]),
            "arrival,work,data,node\n0,1e9,3e6,local\n0,1e9,3e6,a\n");
        Run run = run_policy(&scenario->model, &predicting, 1);
        assert_near(METRIC(run, DEVICE_ENERGY), (4 + 1.5) / 2, 1e-9);
        assert_near(METRIC(run, ENERGY), 4 + 1.5 + 8 * 0.25 + 4.25, 1e-9);
        for (int task = 0; task < 2; task++) {
            assert_near(predicted[task].energy, run.of[task].expense.energy, 1e-9);
            assert_near(predicted[task].cost, run.of[task].expense.cost, 1e-9);
        }
        scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_nodes_draw_power_and_the_right_node_pays),
        cmocka_unit_test(a_killed_task_has_still_drawn_its_energy),
        cmocka_unit_test(energy_agrees_with_simgrids_plugin),
        cmocka_unit_test(a_device_pays_for_its_cycles_and_its_sending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
