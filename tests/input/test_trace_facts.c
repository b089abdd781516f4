#include "support/check.h"

#include <math.h>
#include <string.h>

#include "input/trace.h"

static json_t *facts_of(const char *path) {
    Error error;
    TraceFile *file;
    assert_ok(trace_read(&(TraceRequest){.paths = &path, .path_count = 1}, NULL, &file, &error));
    json_t *facts = trace_facts(file);
    trace_free(file);
    return facts;
}

static double fact(const json_t *facts, const char *key) {
    const json_t *value = json_object_get(facts, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

TEST(every_public_trace_has_its_reference_figures) {
    json_t *reference = json_load_file(test_data("data/facts.json"), 0, NULL), *expected, *value;
    const char *name, *key;
    int traces = 0;
    json_object_foreach(reference, name, expected) {
        if (!json_object_get(expected, "span_s"))
            continue;
        json_t *facts = facts_of(test_data(text_of("data/%s", name)));
        json_object_foreach(expected, key, value) {
            bool of_any_file = strcmp(key, "bytes") == 0 || strcmp(key, "sha256") == 0;
            if (!of_any_file && !json_equal(value, json_object_get(facts, key)))
                fail_msg("%s: %s is %.17g", name, key, fact(facts, key));
        }
        json_decref(facts);
        traces++;
    }
    assert_true(traces >= 17);
    json_decref(reference);
}

TEST(rate_burstiness_and_quantiles_are_those_worked_by_hand) {
    /* Gaps of 1, 1 and 4: mean 2, deviation sqrt(2). */
    json_t *facts = facts_of(scratch_file("t.csv", "arrival,work\n0,10\n2,30\n1,20\n6,400\n"));
    assert_near(fact(facts, "rate_per_s"), 0.5, 0);
    assert_near(fact(facts, "burstiness"), sqrt(2) / 2, 1e-6);
    assert_near(fact(facts, "out_of_order_rows"), 1, 0);
    assert_near(fact(facts, "mean_work"), 115, 0);
    assert_near(fact(facts, "p50_work"), 20, 0.2);
    assert_near(fact(facts, "max_work"), 400, 0);
    json_decref(facts);
}

TEST(tasks_of_one_instant_have_no_rate) {
    json_t *facts = facts_of(scratch_file("t.csv", "arrival,work\n5,1\n5,1\n"));
    assert_true(json_is_null(json_object_get(facts, "rate_per_s")));
    json_decref(facts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_public_trace_has_its_reference_figures),
        cmocka_unit_test(rate_burstiness_and_quantiles_are_those_worked_by_hand),
        cmocka_unit_test(tasks_of_one_instant_have_no_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
