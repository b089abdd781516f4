#include <math.h>

#include "base/random.h"
#include "base/statistics.h"
#include "support/check.h"

enum { TRIALS = 4000, SAMPLES = 10, TRAININGS = 3 };

static Observations observed(const double *values, int trainings, int samples) {
    return (Observations){mean_of_numbers(values, trainings * samples), values, trainings, samples,
                          false};
}

TEST(t_agrees_with_the_printed_tables) {
    assert_near(student_t95(1), 12.706, 1e-3);
    assert_near(student_t95(9), 2.262, 1e-3);
    assert_near(student_t95(11), 2.201, 1e-3);
    assert_near(student_t95(30), 2.042, 1e-3);
    assert_near(student_t95(120), 1.980, 1e-3);
}

TEST(a_hand_worked_interval) {
    const double values[] = {1, 2, 3, 4, 5};
    Observations five = observed(values, 1, 5), one = observed(values, 1, 1);
    assert_near(estimate_mean(&five).high, 3 + 2.776445 * sqrt(2.5 / 5), 1e-6);
    assert_true(isnan(estimate_mean(&one).low));
}

TEST(equal_values_have_an_exact_mean_and_no_width) {
    const double values[] = {0.1, 0.1, 0.1};
    Observations equal = observed(values, 1, 3);
    assert_near(estimate_mean(&equal).low, 0.1, 0);
    assert_near(estimate_change(&equal, &equal).high, 0, 0);
}

TEST(a_paired_change_is_covered_and_far_tighter_than_its_parts) {
    Random random = random_stream(1, STREAM_LEARNER, 0);
    double covered = 0, width = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double a[SAMPLES], b[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            b[i] = 10 + 2 * random_normal(&random);
            a[i] = 0.8 * b[i] + 0.1 * random_normal(&random);
        }
        Observations of_a = observed(a, 1, SAMPLES), of_b = observed(b, 1, SAMPLES);
        Estimate change = estimate_change(&of_a, &of_b);
        covered += change.low <= -0.2 && -0.2 <= change.high;
        width += change.high - change.low;
    }
    assert_between(covered / TRIALS, 0.935, 0.965);
    assert_between(width / TRIALS, 0.01, 0.02);
}

TEST(intervals_cover_the_luck_of_training) {
    Random random = random_stream(2, STREAM_LEARNER, 0);
    double covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double values[TRAININGS * SAMPLES], by_sample[SAMPLES];
        for (int s = 0; s < SAMPLES; s++)
            by_sample[s] = random_normal(&random);
        for (int t = 0; t < TRAININGS; t++) {
            double luck = random_normal(&random);
            for (int s = 0; s < SAMPLES; s++)
                values[t * SAMPLES + s] = luck + by_sample[s] + 0.3 * random_normal(&random);
        }
        Observations all = observed(values, TRAININGS, SAMPLES);
        Estimate mean = estimate_mean(&all);
        covered += mean.low <= 0 && 0 <= mean.high;
    }
    assert_between(covered / TRIALS, 0.93, 0.98);
}

TEST(correlated_blocks_have_no_interval) {
    const double rising[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    Observations blocks = observed(rising, 1, SAMPLES);
    blocks.consecutive = true;
    assert_true(isnan(estimate_mean(&blocks).low));

    Random random = random_stream(3, STREAM_LEARNER, 0);
    double alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double values[SAMPLES];
        for (int i = 0; i < SAMPLES; i++)
            values[i] = random_normal(&random);
        blocks = observed(values, 1, SAMPLES);
        blocks.consecutive = true;
        alarms += isnan(estimate_mean(&blocks).low) != 0;
    }
    assert_between(alarms / TRIALS, 0.035, 0.065);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(t_agrees_with_the_printed_tables),
        cmocka_unit_test(a_hand_worked_interval),
        cmocka_unit_test(equal_values_have_an_exact_mean_and_no_width),
        cmocka_unit_test(a_paired_change_is_covered_and_far_tighter_than_its_parts),
        cmocka_unit_test(intervals_cover_the_luck_of_training),
        cmocka_unit_test(correlated_blocks_have_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
