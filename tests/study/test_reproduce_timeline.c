#include <math.h>

#include "study/reproduce/timeline.h"
#include "support/runs.h"

/* One task a second on node 0, each running over the samples at its arrival and half a second on.
 * Shares of s and 0 on two nodes have a standard deviation of s / 2. */
static void add_tasks(Timeline *timeline, int64_t episode, int first, int count, double share,
                      double work) {
    for (int id = first + count - 1; id >= first; id--) {
        Outcome outcome = {{.id = id, .arrival = id, .work = work, .cpu_share = share},
                           .start = id,
                           .finish = id + 0.8,
                           .response = 0.8};
        timeline_add(timeline, episode, &outcome);
    }
}

TEST(windows_go_by_arrival_and_only_whole_ones_can_be_best) {
    Scenario *scenario = scenario_named("cloud", "nodes.vm={count: 2, speed: 1}", NULL);
    Timeline timeline = timeline_create(&scenario->model);
    add_tasks(&timeline, 0, 1000, 1000, 0.4, 16);
    add_tasks(&timeline, 0, 0, 1000, 0.8, 8);
    add_tasks(&timeline, 0, 2000, 500, 0.1, 80);
    add_tasks(&timeline, 1, 0, 1000, 0.6, 4);
    TimelineFigures figures;
    assert_true(timeline_finish(&timeline, &figures));

    const double rows[][4] = {{1000, 10, 10, 0.4}, {2000, 20, 15, 0.2}, {3500, 5, 85 / 3.5, 0.3}};
    assert_int_equal(timeline.windows.row_count, COUNT_OF(rows));
    for (int i = 0; i < 4 * COUNT_OF(rows); i++)
        assert_near(timeline.windows.values[i], rows[i / 4][i % 4], 1e-9);
    assert_near(figures.work_rate, 85 / 3.5, 1e-9);
    assert_near(figures.best_work_rate, 20, 1e-9);
    assert_near(figures.least_load_spread, 0.2, 1e-9);
    assert_near(figures.load_spread, (400 + 200 + 25 + 300) / 3500.0, 1e-4);
    timeline_free(&timeline);
    scenario_free(scenario);
}

TEST(a_run_shorter_than_a_window_has_no_best_one) {
    Scenario *scenario = scenario_named("cloud", NULL);
    Timeline timeline = timeline_create(&scenario->model);
    add_tasks(&timeline, 0, 0, 999, 0.5, 8);
    TimelineFigures figures;
    assert_true(timeline_finish(&timeline, &figures));
    assert_true(isnan(figures.best_work_rate) && isnan(figures.least_load_spread));
    assert_near(figures.load_spread, 0.5 * sqrt(0.1 * 0.9), 1e-9);
    timeline_free(&timeline);
    scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_go_by_arrival_and_only_whole_ones_can_be_best),
        cmocka_unit_test(a_run_shorter_than_a_window_has_no_best_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
