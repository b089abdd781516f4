#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "support/check.h"

static double parsed(Quantity quantity, const char *text) {
    double value = NAN;
    if (!quantity_parse(quantity, text, &value))
        fail_msg("'%s' was refused", text);
    return value;
}

TEST(units_scale_to_the_base_unit) {
    static const struct {
        Quantity quantity;
        const char *text;
        double value;
    } CASES[] = {
        {QUANTITY_PLAIN, "1_000_000", 1e6},
        {QUANTITY_PLAIN, "010", 10},
        {QUANTITY_TIME, "2.5", 2.5},
        {QUANTITY_TIME, "100ms", 0.1},
        {QUANTITY_TIME, "100\u00a0ms", 0.1},
        {QUANTITY_TIME, "7 \u00b5s", 7e-6},
        {QUANTITY_TIME, "1.1 h", 3960},
        {QUANTITY_TIME, "1.5e-3 Days", 129.6},
        {QUANTITY_DATA, "10 MB", 8e7},
        {QUANTITY_DATA, "10 Mb", 1e7},
        {QUANTITY_DATA, "3 mbit", 3e6},
        {QUANTITY_DATA, "2 kilobytes", 16000},
        {QUANTITY_DATA, "1.5 GiB", 1.5 * 8 * 1073741824},
        {QUANTITY_DATA, "0", 0},
        {QUANTITY_DATA_RATE, "41.8 Mbit/s", 41800000},
        {QUANTITY_DATA_RATE, "10Gbps", 1e10},
        {QUANTITY_DATA_RATE, "5 MBps", 4e7},
        {QUANTITY_DATA_RATE, "60 kB / min", 8000},
        {QUANTITY_WORK, "0.297 Gcycles", 297000000},
        {QUANTITY_SPEED, "41.8 GHz", 41800000000},
        {QUANTITY_SPEED, "3 Mcycles/ms", 3e9},
        {QUANTITY_FREQUENCY, "300/min", 5},
        {QUANTITY_FREQUENCY, "20 Hz", 20},
        {QUANTITY_BANDWIDTH, "1.4 MHz", 1400000},
        {QUANTITY_POWER, "100 mW", 0.1},
        {QUANTITY_DISTANCE, "1.1 km", 1100},
        {QUANTITY_VELOCITY, "36 km/h", 10},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++)
        if (parsed(CASES[i].quantity, CASES[i].text) != CASES[i].value)
            fail_msg("'%s' gave %.17g", CASES[i].text, parsed(CASES[i].quantity, CASES[i].text));
}

TEST(decibels_become_ratios) {
    assert_near(parsed(QUANTITY_POWER, "0 dBm"), 1e-3, 1e-18);
    assert_near(parsed(QUANTITY_POWER, "23 dBm"), 0.19953, 1e-5);
    assert_near(parsed(QUANTITY_POWER_DENSITY, "-170 dBm/Hz"), 1e-20, 1e-34);
    assert_near(parsed(QUANTITY_GAIN, "-40 dB"), 1e-4, 1e-18);
}

TEST(a_scaled_number_is_rounded_once) {
    Random random = random_stream(1, STREAM_WORKLOAD, 0);
    for (int i = 0; i < 20000; i++) {
        int whole = random_below(&random, 1000), fraction = random_below(&random, 100000);
        char with_unit[40], with_exponent[40];
        snprintf(with_unit, sizeof with_unit, "%d.%05d ms", whole, fraction);
        snprintf(with_exponent, sizeof with_exponent, "%d.%05de-3", whole, fraction);
        assert_true(parsed(QUANTITY_TIME, with_unit) == strtod(with_exponent, NULL));
    }
}

TEST(wrong_missing_and_ambiguous_units_are_refused) {
    static const struct {
        Quantity quantity;
        const char *text;
    } CASES[] = {
        {QUANTITY_PLAIN, ""},       {QUANTITY_PLAIN, "nan"},
        {QUANTITY_PLAIN, ".inf"},   {QUANTITY_PLAIN, "1e999"},
        {QUANTITY_PLAIN, "0x10"},   {QUANTITY_PLAIN, "1,5"},
        {QUANTITY_PLAIN, "3 s"},    {QUANTITY_TIME, "0 Mbit"},
        {QUANTITY_TIME, "1e308 d"}, {QUANTITY_DATA, "3"},
        {QUANTITY_DATA, "3 mb"},    {QUANTITY_DATA, "3 Mbit/s"},
        {QUANTITY_DATA_RATE, "14"}, {QUANTITY_DATA_RATE, "14 MB"},
        {QUANTITY_POWER, "2 MW"},   {QUANTITY_POWER_DENSITY, "-174"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++)
        if (quantity_parse(CASES[i].quantity, CASES[i].text, &(double){0}))
            fail_msg("'%s' was accepted", CASES[i].text);
    assert_true(unit_factor(QUANTITY_TIME, "ms") == 0.001);
    assert_true(unit_factor(QUANTITY_TIME, "mbit") == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_scale_to_the_base_unit),
        cmocka_unit_test(decibels_become_ratios),
        cmocka_unit_test(a_scaled_number_is_rounded_once),
        cmocka_unit_test(wrong_missing_and_ambiguous_units_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
