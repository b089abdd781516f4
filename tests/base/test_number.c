#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/random.h"

static void expect_same_as_strtod(const char *text) {
    double value = NAN;
    assert_int_equal(number_parse(text, strlen(text), &value), strlen(text));
    if (value != strtod(text, NULL))
        fail_msg("%s was read as %.17g", text, value);
}

static void parsing_rounds_as_strtod_does(void **state) {
    (void)state;
    expect_same_as_strtod("9007199254740993");
    expect_same_as_strtod("9007199254740993.00000000000000000000000000001");
    expect_same_as_strtod("0.000000000000000000000000000000000000000");
    expect_same_as_strtod("4.9e-324");
    expect_same_as_strtod("1e-999999999999999999999");
    Random random = random_stream(1, STREAM_WORKLOAD, 0);
    for (int i = 0; i < 200000; i++) {
        char text[64];
        int length = 1 + random_below(&random, 24);
        for (int j = 0; j <= length; j++)
            text[j] = (char)('0' + random_below(&random, 10));
        text[random_below(&random, length + 1)] = '.';
        snprintf(text + length + 1, 16, "e%d", random_below(&random, 70) - 35);
        expect_same_as_strtod(text);
    }
}

static void parsing_takes_only_a_finite_decimal(void **state) {
    (void)state;
    const char *refused[] = {"", "-", ".", "nan", "inf", "e5", " 1", "1e999"};
    double value;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_int_equal(number_parse(refused[i], strlen(refused[i]), &value), 0);
    assert_int_equal(number_parse("0x10", 4, &value), 1);
    assert_int_equal(number_parse("12e+", 4, &value), 2);
    assert_int_equal(number_parse("-1.25", 4, &value), 4);
    assert_true(value == -1.2);
}

static void formatting_is_short_and_reads_back(void **state) {
    (void)state;
    const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {0.1, "0.1"},
                 {-1500, "-1500"},
                 {1e-7, "1e-7"},
                 {1.25e20, "1.25e20"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {1e15, "1000000000000000"},
                 {5e-324, "5e-324"},
                 {0.00025, "0.00025"}};
    char text[NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(number_format(cases[i].value, text), strlen(cases[i].text));
        assert_string_equal(text, cases[i].text);
    }
    Random random = random_stream(2, STREAM_WORKLOAD, 0);
    for (int i = 0; i < 200000; i++) {
        double value = exp(random_normal(&random) * (i % 10 ? 15 : 100));
        number_format(value, text);
        if (strtod(text, NULL) != value)
            fail_msg("%.17g was written as %s", value, text);
    }
}

static void times_keep_every_digit_after_a_large_origin(void **state) {
    (void)state;
    char text[NUMBER_TEXT_SIZE];
    number_format_time(1700000000, 1e-7, text);
    assert_string_equal(text, "1700000000.0000001");
    number_format_time(1700000000, 12, text);
    assert_string_equal(text, "1700000012");
    number_format_time(-3, 0.25, text);
    assert_string_equal(text, "-2.75");
    number_format_time(-1, 0.999, text);
    assert_string_equal(text, "-0.001");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsing_rounds_as_strtod_does),
        cmocka_unit_test(parsing_takes_only_a_finite_decimal),
        cmocka_unit_test(formatting_is_short_and_reads_back),
        cmocka_unit_test(times_keep_every_digit_after_a_large_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
