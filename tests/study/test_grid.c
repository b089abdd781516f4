#include "study/grid.h"
#include "support/check.h"

static Error error;

/* Gives the values with a bar after each, or NULL if they are refused. */
static const char *values_of(const char *varied) {
    Arena arena = {0};
    Grid grid;
    const char *joined = grid_read(&grid, &varied, 1, &arena, &error) == STATUS_OK ? "" : NULL;
    for (int i = 0; joined && i < grid.cell_count; i++)
        joined = text_of("%s%s|", joined, grid.values[0][i]);
    arena_free(&arena);
    return joined;
}

TEST(lists_are_yaml_flow_sequences) {
    assert_string_equal(values_of("a=10Mbit/s, 14 Mbit/s"), "10Mbit/s|14 Mbit/s|");
    assert_string_equal(values_of("a=[1,2]"), "1|2|");
    assert_string_equal(values_of("a=[1,2],[3]"), "[1, 2]|[3]|");
    assert_string_equal(values_of("a={b: 1, c: null},null,'x,y'"), "{b: 1, c: null}|null|\"x,y\"|");
    assert_string_equal(values_of("a=../x.csv,../y.csv"), "../x.csv|../y.csv|");
}

TEST(ranges_include_their_end_and_keep_their_unit) {
    assert_string_equal(values_of("a=1..3,10"), "1|2|3|10|");
    assert_string_equal(values_of("a=0.1..0.4:0.1"), "0.1|0.2|0.3|0.4|");
    assert_string_equal(values_of("a=10..30:10ms"), "10ms|20ms|30ms|");
    assert_string_equal(values_of("a=1 Mbit/s..2 Mbit/s"), "1 Mbit/s|2 Mbit/s|");
    assert_string_equal(values_of("a=1..1000:x10"), "1|10|100|1000|");
    assert_string_equal(values_of("a=3..1:-1"), "3|2|1|");
    assert_string_equal(values_of("a=0.3..0:-0.1"), "0.3|0.2|0.1|0|");
}

TEST(what_is_no_list_or_range_is_refused) {
    const char *cases[][2] = {
        {"a", "KEY=VALUES"},           {"a=", "give some values"}, {"a=1,1", "twice"},
        {"a=3..1", "no range"},        {"a=0.5..0.9", "no range"}, {"a=1..3:0", "no range"},
        {"a=1ms..3s:1ms", "no range"}, {"a=0..8:x2", "no range"},  {"a=1..1e12", "at most"},
        {"a=[1", "--vary a"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_null(values_of(cases[i][0]));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_are_yaml_flow_sequences),
        cmocka_unit_test(ranges_include_their_end_and_keep_their_unit),
        cmocka_unit_test(what_is_no_list_or_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
