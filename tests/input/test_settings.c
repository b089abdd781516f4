#include "input/settings.h"

#include <stdlib.h>
#include <string.h>

#include "support/check.h"

static Arena arena;
static Error error;
static Setting *root;

static Status parse(const char *text) {
    arena_free(&arena);
    return settings_parse(text, strlen(text), "a.yaml", &arena, &root, &error);
}

static const char *dumped(json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    const char *kept = text_of("%s", text);
    free(text);
    json_decref(json);
    return kept;
}

static const char *as_json(const char *yaml) {
    assert_ok(parse(yaml));
    return dumped(setting_to_json(root));
}

TEST(values_remember_their_line_and_path) {
    assert_ok(parse("# title\na:\n  b:\n    - 1\n    - 2\n  c: null\n"));
    const Setting *a = setting_find(root, "a"), *second = setting_find(a, "b")->items[1];
    assert_int_equal(a->line, 2);
    assert_int_equal(second->line, 5);
    assert_string_equal(second->path, "a.b[1]");
    assert_null(setting_find(a, "c"));
}

TEST(json_keeps_types_and_reads_back) {
    const char *json = as_json("{a: 1, b: '1', c: 010, d: true, e: 'null', f: [0.5, 3 ms], g: ~}");
    assert_string_equal(
        json, "{\"a\":1,\"b\":\"1\",\"c\":\"010\",\"d\":true,\"e\":\"null\",\"f\":[0.5,\"3 ms\"]}");
    assert_string_equal(as_json(json), json);
}

TEST(aliases_and_merge_keys_give_separate_copies) {
    assert_string_equal(as_json("a: &x {p: [1], q: 2}\nb: *x\nc: {q: 3, <<: *x}"),
                        "{\"a\":{\"p\":[1],\"q\":2},\"b\":{\"p\":[1],\"q\":2},"
                        "\"c\":{\"q\":3,\"p\":[1]}}");
    assert_string_equal(setting_find(setting_find(root, "a"), "p")->items[0]->path, "a.p[0]");
    assert_string_equal(setting_find(setting_find(root, "b"), "p")->items[0]->path, "b.p[0]");
    assert_string_equal(setting_find(setting_find(root, "c"), "p")->items[0]->path, "c.p[0]");
}

TEST(text_saved_on_windows_reads_the_same) {
    assert_string_equal(as_json("\xef\xbb\xbf---\r\na:\r\n  b: 1\r\n...\r\n"), "{\"a\":{\"b\":1}}");
    static const char UTF16[] = "\xff\xfe"
                                "a\0:\0 \0"
                                "1\0";
    assert_ok(settings_parse(UTF16, sizeof UTF16 - 1, "a.yaml", &arena, &root, &error));
    assert_string_equal(setting_find(root, "a")->text, "1");
}

TEST(bad_yaml_is_refused_by_line) {
    assert_refused(parse("a: 1\nb: 2\na: 3"), "a.yaml:3: duplicate key 'a', first given on line 1");
    assert_refused(parse("a:\n\tb: 1"), "indent with spaces");
    assert_refused(parse("a: 1\nb:\u00a02\nc: 3"), "no-break space");
    assert_refused(parse("```yaml\na: 1\n```"), "backticks");
    assert_refused(parse("a: [1, 2\nb: 3"), "a.yaml:2: not valid YAML");
    assert_refused(parse("a: 1\n# caf\xe9 au lait\n"), "a.yaml:2: not YAML text");
    assert_refused(parse("a: 1\n---\nb: 2"), "a.yaml:3: a second YAML document");
    assert_refused(parse("a: &x [*x]"), "the alias *x");
    assert_refused(parse("a: \"x\\0y\""), "NUL");
    assert_refused(parse("[a]: 1"), "a key must be a plain name");
    assert_refused(parse("a:\n- 1\n-\n"), "a.yaml:3: a list has an empty item");
}

static const char *nested(int depth, const char *inner) {
    return depth ? text_of("[%s]", nested(depth - 1, inner)) : inner;
}

TEST(nesting_is_limited_with_aliases_expanded) {
    assert_ok(parse(nested(32, "1")));
    assert_refused(parse(nested(33, "1")), "more than 32 levels");
    assert_ok(parse(text_of("a: &x %s\nb: %s", nested(16, "1"), nested(15, "*x"))));
    assert_refused(parse(text_of("a: &x %s\nb: %s", nested(16, "1"), nested(16, "*x"))),
                   "a.yaml:2: nested more than 32 levels");
}

TEST(an_alias_bomb_and_a_huge_text_are_refused) {
    const char *bomb = "a0: &a0 [[]]\n";
    for (int i = 1; i < 28; i++)
        bomb = text_of("%sa%d: &a%d [*a%d, *a%d, *a%d]\n", bomb, i, i, i - 1, i - 1, i - 1);
    assert_refused(parse(bomb), "too large");
    assert_refused(parse(text_of("a: 1%*s", MAX_SETTINGS_BYTES, "")), "at most 16 MB");
}

typedef struct {
    double rate, unset;
    int size, mode;
    int64_t steps;
    bool on;
    const char *name;
} Sample;

static const char *const MODES[] = {"fast", "careful", NULL};
static const Field FIELDS[] = {
    {"rate", FIELD_NUMBER, offsetof(Sample, rate), .quantity = QUANTITY_DATA_RATE,
     .required = true},
    {"unset", FIELD_NUMBER, offsetof(Sample, unset), .above_min = true},
    {"size", FIELD_INT, offsetof(Sample, size), .min = 1, .max = 64},
    {"mode", FIELD_CHOICE, offsetof(Sample, mode), .choices = MODES},
    {"steps", FIELD_COUNT, .offset = offsetof(Sample, steps)},
    {"on", FIELD_BOOL, .offset = offsetof(Sample, on)},
    {"name", FIELD_TEXT, .offset = offsetof(Sample, name)},
};

static Status read_sample(const char *text, Sample *sample) {
    *sample = (Sample){.size = 8};
    TRY(parse(text));
    return setting_read(root, FIELDS, COUNT_OF(FIELDS), sample, &error);
}

TEST(fields_survive_a_trip_through_json) {
    Sample sample;
    assert_ok(read_sample("{rate: 1 MB/s, mode: Careful, steps: 3e9, on: yes, name: x}", &sample));
    assert_ok(read_sample(dumped(fields_to_json(FIELDS, COUNT_OF(FIELDS), &sample)), &sample));
    assert_true(sample.rate == 8e6 && sample.unset == 0 && sample.on);
    assert_int_equal(sample.size, 8);
    assert_int_equal(sample.mode, 1);
    assert_int_equal(sample.steps, 3000000000);
    assert_string_equal(sample.name, "x");
}

TEST(a_wrong_field_says_what_is_wanted) {
    static const char *const CASES[][2] = {
        {"size: 1", "needs the key 'rate'"},
        {"rate: 5", "a.yaml:1: rate must be a rate with its unit, such as '14 Mbit/s', not '5'"},
        {"rate: -1 bit/s", "at least 0"},
        {"rate: 0\nsiz: 1", "a.yaml:2: unknown key 'siz'; did you mean 'size'?"},
        {"rate: 0\nSize: 1", "did you mean 'size'?"},
        {"rate: 0\nsiz:", "unknown key 'siz'"},
        {"{rate: 0, size:1}", "put a space after the colon"},
        {"rate: 0\nsize: 1.5", "a whole number"},
        {"rate: 0\nsize: 65", "at most 64"},
        {"rate: 0\nsize: [1]", "not a list"},
        {"rate: 0\nunset: 0", "above 0"},
        {"rate: 0\nunset: .nan", "must be a number"},
        {"rate: 0\nsteps: 1e30", "at most"},
        {"rate: 0\nmode: carful", "did you mean 'careful'?"},
        {"rate: 0\non: 2", "true or false"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(read_sample(CASES[i][0], &(Sample){0}), CASES[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_remember_their_line_and_path),
        cmocka_unit_test(json_keeps_types_and_reads_back),
        cmocka_unit_test(aliases_and_merge_keys_give_separate_copies),
        cmocka_unit_test(text_saved_on_windows_reads_the_same),
        cmocka_unit_test(bad_yaml_is_refused_by_line),
        cmocka_unit_test(nesting_is_limited_with_aliases_expanded),
        cmocka_unit_test(an_alias_bomb_and_a_huge_text_are_refused),
        cmocka_unit_test(fields_survive_a_trip_through_json),
        cmocka_unit_test(a_wrong_field_says_what_is_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
