/* Replays, through the command, the cases that other simulators computed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"

static const char *next_line(const char *line) {
    line = strchr(line, '\n');
    return line && line[1] ? line + 1 : NULL;
}

static const char *field(const char *line, int index) {
    while (index--)
        line = strchr(line, ',') + 1;
    return line;
}

static double number(const char *line, int index) {
    return strtod(field(line, index), NULL);
}

static int column(const char *table, const char *name) {
    int index = 0;
    for (const char *end = strstr(table, text_of(",%s", name)); table <= end; table++)
        index += *table == ',';
    return index;
}

static const char *replay(const char *trace) {
    skedge_ok("run case.yaml --trace '%s' --policy recorded --tasks out.csv", trace);
    return file_content(scratch_path("out.csv"), NULL);
}

TEST(finish_times_match_simgrid) {
    for (int i = 1; i <= 4; i++) {
        const char *folder = test_data(text_of("conformance/simgrid/case%d", i)),
                   *yaml = "nodes:\n";
        for (const char *line = file_content(text_of("%s/nodes.csv", folder), NULL);
             (line = next_line(line));)
            yaml = text_of("%s  n%g: {speed: %.17g, cores: %g, discipline: %s}\n", yaml,
                           number(line, 0), number(line, 1), number(line, 2),
                           *field(line, 3) == 'p' ? "ps" : "fifo");
        scratch_file("case.yaml", yaml);
        const char *trace = text_of("%s/tasks.csv", folder), *ours = replay(trace);
        int finish = column(ours, "finish"), rows = 0;
        for (const char *theirs = file_content(trace, NULL); (theirs = next_line(theirs)); rows++) {
            assert_non_null(ours = next_line(ours));
            assert_near(number(ours, finish), number(theirs, 3), 1e-9 * fmax(1, number(theirs, 3)));
        }
        assert_int_equal(rows, 1500);
    }
}

static void write_slotted_case(const json_t *params, const char *tasks) {
    double slot = number_at(params, "slot_s");
    scratch_file("case.yaml",
                 text_of("slot: %g\ndevices: {device: {count: %g, speed: %g GHz}}\n"
                         "nodes: {edge: {count: %g, speed: %g GHz, discipline: per-sender}}\n"
                         "network: {access: {rate: %g Mbit/s, discipline: fifo}}\n"
                         "workload: {work_per_bit: %g, deadline: %g}\n",
                         slot, number_at(params, "devices"), number_at(params, "device_ghz"),
                         number_at(params, "edges"), number_at(params, "edge_ghz"),
                         number_at(params, "uplink_mbps"),
                         1000 * number_at(params, "gcycles_per_mbit"),
                         slot * number_at(params, "deadline_slots")));
    FILE *trace = fopen(scratch_path("case.csv"), "w");
    assert_non_null(trace);
    fputs("arrival,source,data_mbit,node\n", trace);
    while ((tasks = next_line(tasks)))
        fprintf(trace, "%.17g,%g,%g,%s\n", number(tasks, 0) * slot, number(tasks, 1),
                number(tasks, 2),
                number(tasks, 3) > 0 ? text_of("%g", number(tasks, 3) - 1) : "local");
    assert_int_equal(fclose(trace), 0);
}

TEST(every_slotted_row_matches_tang_and_wong) {
    static const int ROWS[] = {1492, 906, 1207, 2552, 1071};
    for (int i = 0; i < 5; i++) {
        const char *folder = test_data(text_of("conformance/slotted/case%d", i + 1));
        const char *theirs = file_content(text_of("%s/tasks.csv", folder), NULL);
        json_t *params = json_load_file(text_of("%s/params.json", folder), 0, NULL);
        double slot = number_at(params, "slot_s");
        write_slotted_case(params, theirs);
        json_decref(params);
        const char *ours = replay("case.csv");
        int response = column(ours, "response"), outcome = column(ours, "outcome"), rows = 0;
        for (; (theirs = next_line(theirs)); rows++) {
            assert_non_null(ours = next_line(ours));
            assert_near(number(ours, response) / slot, number(theirs, 4), 1e-9);
            assert_int_equal(*field(ours, outcome) != 'c', number(theirs, 5));
        }
        assert_int_equal(rows, ROWS[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finish_times_match_simgrid),
        cmocka_unit_test(every_slotted_row_matches_tang_and_wong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
