/* The native format, and other tables through workload.columns. */
#include "support/traces.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/number.h"
#include "base/random.h"

TEST(a_table_reads_the_same_however_it_was_saved) {
    const char *files[] = {
        "arrival,work,class\n0.5,1234.5,a\n2,3,b\n",
        "\ufeffArrival,WORK,Class\r\n0.5,1234.5,a\r\n\r\n,,\r\n2,3,b",
        "arrival,work,class\r0.5,1234.5,a\r2,3,b\r",
        "Tasks of March\n\narrival;work;class\n0,5;1234,5;a\n2;3;b\n;;\n",
        "sep=;\narrival;work;class\n0,5;1.234,5;a\n2;3;b\n",
        "arrival\twork\tclass\n0,5\t1\u00a0234,5\ta\n2\t3\tb\n",
        "\"arrival\",\"work\",\"class\"\n\"0.5\",\"1,234.5\",\"a\"\n\"2\",\"3\",\"b\"\n",
        "class , work , arrival , note,\na, 1.2345e3, 5E-1, \"x,\"\"y\"\"\n\nz\",\nb, 3, 2,,\n",
        "# arrival work class\n0.5   1234.5 a\n# a comment\n2 3 b\n",
        "arrival (ms),work,class\n500,1234.5,a\narrival (ms),work,class\n2000,3,b\n",
        "id,arrival,work,class\n1,0.5,1234.5,a\n2,2,3,b\nTotal,2.5,1237.5,\n",
        "arrival,work,class\nms,-,\n500,1234.5,a\n2000,3,b\n",
        "arrival_ms;work;class\n[ms];cycles;name\n500;1234,5;a\n2000;3;b\n",
        "```csv\narrival,work,class\n0.5,1234.5,a\n2,3,b\n```\n",
        ("```\n// two tasks\n{\"\\u0061rrival\": 0.5, \"work\": 1234.5, \"class\": \"a\"}\n"
         "# the other\n{\"arrival\": 2, \"work\": 3, \"class\": \"b\"}\n```\n"),
        "arrival,work,class\n2,3,b\n500 ms,1234.5,a\n",
        ("{\"arrival\": 0.5, \"work\": 1234.5, \"class\": \"\\u0061\", \"x\": [\"]\", {}]}\n"
         "{\"class\":\"b\",\"work\":\"3\",\"arrival\":2}\n"),
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        const Trace *trace = trace_of(files[i], NULL);
        assert_int_equal(trace->count, 2);
        assert_column(trace->arrival, 0.5, 2);
        assert_column(trace->size, 1234.5, 3);
        assert_string_equal(trace->class_name[trace->class_id[0]], "a");
        assert_string_equal(trace->class_name[trace->class_id[1]], "b");
        assert_null(trace->deadline);
    }
}

TEST(a_bad_native_row_is_refused_by_its_line) {
    const char *rows[][2] = {
        {"1,-5,1,1\n", "trace:3: work is '-5'"},
        {"1,NaN,1,1\n", "trace:3: work is 'NaN'"},
        {"1,inf,1,1\n", "trace:3: work is 'inf'"},
        {"1,,1,1\n", "trace:3: work is missing"},
        {"-1,5,1,1\n", "trace:3: arrival is '-1'"},
        {"1,5,0,1\n", "trace:3: cpu_share is '0'"},
        {"1,5,1,1.5\n", "trace:3: cores is '1.5'"},
        {"1,5\n2,5,1,1\n", "trace:3: the row has 2 fields, and the header has 4"},
        {"1,5,5,1,1\n", "trace:3: the row has 5 fields"},
        {"1,5", "trace:3: the file is cut off"},
        {"1,5,1,\"1\n", "trace:3: a quote is opened"},
        {"2023-02-29 10:00:00,5,1,1\n", "trace:3: arrival is '2023-02-29"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++)
        assert_contains(
            trace_refusal(text_of("arrival,work,cpu_share,cores\n0,1,1,1\n%s", rows[i][0]), NULL),
            rows[i][1]);
    assert_contains(trace_refusal("", NULL), "trace: the trace is empty");
    assert_contains(trace_refusal("arrival,work\n", NULL), "no tasks");
    assert_contains(trace_refusal("arrival,work,Work\n0,1,2\n", NULL), "'Work' repeats");
    assert_contains(trace_refusal("{\"arrival\":0,\"work\":1}\n{\"arrival\":0,\"wo", NULL),
                    "trace:2: the file is cut off");
}

TEST(an_unknown_header_is_shown_with_how_to_map_it) {
    const char *message = trace_refusal("Report\nts,latency\n0,1\n", NULL);
    assert_contains(message, "trace:2: ");
    assert_contains(message, "'ts', 'latency'");
    assert_contains(message, "workload.columns");
    assert_contains(trace_refusal("arrival,wrok\n0,1\n", NULL), "'wrok'");
    assert_contains(trace_refusal("ts,ms\n0,1\n", "columns: {arrival: ts, duration: took}"),
                    "no column 'took'");
    assert_contains(trace_refusal("ts,ms\n0,1\n", "columns: {arival: ts}"), "mean 'arrival'");
}

TEST(headers_name_units) {
    const Trace *trace = trace_of(
        "Arrival [min],duration_ms,data_mbit,result data (kB),Deadline (s)\n2,9,4.5,1,\n", NULL);
    assert_column(trace->arrival, 120);
    assert_column(trace->size, 0.009);
    assert_true(trace->size_is_duration);
    assert_column(trace->data, 4.5e6);
    assert_column(trace->result_data, 8000);
    assert_column(trace->deadline, INFINITY);
    assert_contains(trace_refusal("arrival (ticks),work\n0,1\n", NULL), "'arrival (ticks)'");
    assert_contains(trace_refusal("arrival,work,data_mb\n0,1,1\n", NULL), "unclear");
}

TEST(what_is_ambiguous_is_refused_with_the_key_that_settles_it) {
    const char *dates = "arrival,work\n01/02/2024 00:00,1\n02/02/2024 00:00,1\n";
    assert_contains(trace_refusal(dates, NULL), "trace:2: arrival '01/02/2024 00:00'");
    assert_contains(trace_refusal(dates, NULL), "workload.date_order");
    assert_column(trace_of(dates, "date_order: day-first")->arrival, 0, 86400);
    assert_column(trace_of(dates, "date_order: month-first")->arrival, 0, 31 * 86400);
    assert_column(trace_of(text_of("%s13/02/2024,1\n", dates), NULL)->arrival, 0, 86400);

    const char *marks = "arrival,work\n0,\"1,234\"\n";
    assert_contains(trace_refusal(marks, NULL), "workload.decimal");
    assert_column(trace_of(marks, "decimal: point")->size, 1234);
    assert_column(trace_of(marks, "decimal: comma")->size, 1.234);
    assert_column(trace_of("arrival;work\n0;1,234\n", NULL)->size, 1.234);
    assert_contains(trace_refusal("arrival;work\n0;1.234\n0,5;2\n", NULL), "workload.decimal");
    assert_contains(trace_refusal("arrival;work\n0;4.808\n", NULL), "workload.decimal");
    assert_column(trace_of("arrival;work\n0.5;4.808\n", NULL)->size, 4.808);
    assert_contains(trace_refusal("TIMESTAMP,ContextTokens,GeneratedTokens\n45246.76,1,1\n", NULL),
                    "day numbers");
    assert_contains(trace_refusal("arrival,work\n1700000000000,1\n", NULL), "arrival_ms");
}

TEST(dates_are_read_in_their_common_spellings) {
    const char *dates[] = {"2023-11-14T22:13:20.25Z",
                           "2023/11/14 22:13:20.250",
                           "2023-11-15 00:13:20,25+02:00",
                           "14.11.2023 22:13:20.25",
                           "11/14/23 10:13:20.25 PM",
                           "14/Nov/2023:17:13:20.25 -0500",
                           "Nov 14, 2023 22:13:20.25 UTC",
                           "14 November 2023 22:13:20.25",
                           "Tue, 14 Nov 2023 22:13:20.25 GMT",
                           "Tuesday, November 14, 2023 10:13:20.25 PM",
                           "2023-11-14 23:13:20.25 +0100 CET",
                           "1700000000.25",
                           "1.70000000025e9"};
    for (int i = 0; i < COUNT_OF(dates); i++) {
        const Trace *trace = trace_of(text_of("arrival,work\n\"%s\",1\n", dates[i]), NULL);
        assert_int_equal(trace->origin, 1700000000);
        assert_column(trace->arrival, 0.25);
    }
}

TEST(dates_agree_with_the_c_library) {
    Random random = random_stream(1, STREAM_WORKLOAD, 0);
    for (int i = 0; i < 200; i++) {
        time_t second = 100000 + (time_t)(random_uniform(&random) * 5e9);
        char text[64];
        struct tm parts;
        strftime(text, sizeof text, "arrival,work\n%Y-%m-%d %H:%M:%S,1\n",
                 gmtime_r(&second, &parts));
        assert_int_equal(trace_of(text, NULL)->origin, second);
    }
}

TEST(a_large_clock_does_not_swallow_short_times) {
    const Trace *trace = trace_of("arrival,work\n1700000000,1\n1700000000.0000001,1\n", NULL);
    assert_int_equal(trace->origin, 1700000000);
    assert_column(trace->arrival, 0, 1e-7);
    assert_column(trace_of("arrival_ns,work\n1700000000000000001,1\n", NULL)->arrival, 1e-9);
    trace = trace_of("arrival,work\n200000,1\n99999,2\n", NULL);
    assert_int_equal(trace->origin, 0);
    assert_column(trace->arrival, 99999, 200000);
}

TEST(times_written_after_an_origin_read_back_exactly) {
    enum { COUNT = 2000 };
    double times[COUNT] = {0.9999999999999};
    Random random = random_stream(2, STREAM_WORKLOAD, 0);
    char *text, time[NUMBER_TEXT_SIZE];
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("arrival,work\n", stream);
    for (int i = 0; i < COUNT; i++) {
        times[i] = i ? times[i - 1] * (1 + 0.02 * random_uniform(&random)) : times[0];
        number_format_time(1700000000, times[i], time);
        fprintf(stream, "%s,1\n", time);
    }
    fclose(stream);
    assert_memory_equal(trace_of(text, NULL)->arrival, times, sizeof times);
    free(text);
}

TEST(records_are_sorted_stably) {
    Random random = random_stream(3, STREAM_WORKLOAD, 0);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("arrival,work,cores\n", stream);
    for (int i = 0; i < 5001; i++) {
        int arrival = random_below(&random, 300);
        fprintf(stream, "%d,%d,%d\n", arrival, i, arrival + 1);
    }
    fclose(stream);
    const Trace *trace = trace_of(text, NULL);
    free(text);
    assert_int_equal(trace->count, 5001);
    for (int i = 1; i < trace->count; i++) {
        double gap = trace->arrival[i] - trace->arrival[i - 1];
        assert_true(gap > 0 || (gap == 0 && trace->size[i] > trace->size[i - 1]));
        assert_near(trace->cores[i], trace->arrival[i] + 1, 0);
    }
}

TEST(any_table_can_be_mapped) {
    const char *cases[][2] = {
        {"ts,latency_ms\n1,250\n", "columns: {arrival: ts, duration: latency_ms}"},
        {"ts,took\n1000,250\n", "columns: {arrival_ms: ts, duration: {column: took, unit: ms}}"},
        {"x,1,0.25\n", "columns: {arrival: 2, duration: 3}"},
        {"id,at,took\nx,1,0.25\n", "columns: {arrival: 2, duration: 3}"},
        {"x,1,250\n", "columns: [id, arrival, duration_ms]"},
        {"a,b\n1,1.25\n", "columns: {start: a, finish: b}"},
        {"done,duration\n1.25,0.25\n", "columns: {finish: done}"},
        {"arrival,took,state\n0,1,failed\n1,0.25,OK\n",
         "columns: {duration: took, status: {column: state, keep: ok}}"},
        {"{\"t\": 1, \"reply\": {\"ms\": 250}}\n", "columns: {arrival: t, duration: reply.ms}"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Trace *trace = trace_of(cases[i][0], cases[i][1]);
        assert_int_equal(trace->count, 1);
        assert_column(trace->arrival, 1);
        assert_column(trace->size, 0.25);
    }
}

TEST(a_key_that_first_appears_late_in_json_lines_is_read) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < 2000; i++)
        fprintf(stream, "{\"arrival\": %d, \"work\": 1}\n", i);
    fputs("{\"arrival\": 2000, \"work\": 1, \"deadline\": 3, \"class\": \"late\"}\n", stream);
    fclose(stream);
    const Trace *trace = trace_of(text, NULL);
    free(text);
    assert_column(trace->deadline + 1999, INFINITY, 3);
    assert_string_equal(trace->class_name[trace->class_id[0]], "");
    assert_string_equal(trace->class_name[trace->class_id[2000]], "late");
}

TEST(columns_in_memory_get_the_same_checks) {
    Error error;
    TraceFile *file;
    double arrival[] = {1700000002, 1700000000.5}, work[] = {3, 4}, deadline[] = {NAN, 250};
    const char *class[] = {"b", NULL};
    TraceColumn columns[] = {{"Arrival", .numbers = arrival},
                             {"work", .numbers = work},
                             {"deadline_ms", .numbers = deadline},
                             {"class", .texts = class}};
    assert_ok(trace_from_columns("frame", columns, 4, 2, NULL, NULL, &file, &error));
    const Trace *trace = trace_observations(file).trace;
    assert_int_equal(trace->origin, 1700000000);
    assert_column(trace->arrival, 0.5, 2);
    assert_column(trace->deadline, 0.25, INFINITY);
    assert_string_equal(trace->class_name[trace->class_id[1]], "b");
    trace_free(file);
    work[1] = -4;
    assert_refused(trace_from_columns("frame", columns, 4, 2, NULL, NULL, &file, &error),
                   "frame:2: work is '-4'");
    assert_refused(trace_from_columns("frame", columns + 1, 3, 2, NULL, NULL, &file, &error),
                   "workload.columns");
}

TEST(durations_are_read_as_pandas_and_python_write_them) {
    assert_column(trace_of("arrival,duration\n0,0 days 00:00:01.500000\n0,\"1 day, "
                           "0:01:00\"\n0,\"2 days, 1:00:00\"\n",
                           NULL)
                      ->size,
                  1.5, 86460, 176400);
}

TEST(times_that_would_be_misread_are_refused) {
    assert_column(trace_of("arrival,work\n09:00:01,1\n09:00:00,1\n", NULL)->arrival, 32400, 32401);
    assert_contains(trace_refusal("arrival,work\n23:59:59,1\n00:00:01,1\n", NULL),
                    "trace:3: the time of day goes back");
    assert_contains(trace_refusal("arrival,work,deadline\n1700000000,1,1700000005\n", NULL),
                    "trace:2: the deadline looks like a time on the clock");
}

TEST(a_row_of_units_applies_to_mapped_columns_and_must_suit_them) {
    const char *columns = "columns: {arrival: at, duration: took}";
    assert_column(trace_of("at,took\ns,ms\n1,250\n", columns)->size, 0.25);
    assert_string_equal(trace_warnings(), "");
    assert_contains(trace_refusal("at,took\ns,ticks\n1,250\n", columns),
                    "trace:2: the unit 'ticks'");
    assert_contains(trace_refusal("arrival_s,work\nms,\n1,2\n", NULL), "trace:2: the unit 'ms'");
    assert_contains(trace_refusal("arrival,work\nsoon,much\n1,2\n", NULL), "arrival is 'soon'");
}

TEST(gigabits_are_refused_where_gigabytes_may_have_been_meant) {
    assert_contains(trace_refusal("Arrival,Work,Data Mb\n0,1,2\n", NULL), "'Data Mb' has a unit");
    assert_contains(trace_refusal("arrival,work,memory (Gb)\n0,1,2\n", NULL), "is unclear");
    assert_column(trace_of("arrival,work,data_Mb\n0,1,2\n", NULL)->data, 2e6);
    assert_column(trace_of("Arrival,Work,Data (Mb)\n0,1,2\n", NULL)->data, 2e6);
    assert_column(trace_of("Arrival,Work,Data MB\n0,1,2\n", NULL)->data, 16e6);
}

TEST(a_spreadsheets_day_numbers_are_not_taken_for_seconds) {
    const char *days = "45364.375,1\n45364.3750231481,1\n45365.6458449074,1\n";
    assert_contains(trace_refusal(text_of("arrival,work\n%s", days), NULL), "day numbers");
    assert_column(trace_of(text_of("arrival_s,work\n%s", days), NULL)->arrival, 45364.375);
    assert_int_equal(trace_of("arrival,work\n45364.375,1\n45365,1\n45365.005,1\n", NULL)->count, 3);
    assert_int_equal(trace_of("arrival,work\n45364.1234567,1\n45365,1\n45366,1\n", NULL)->count, 3);
}

TEST(a_day_or_hour_that_does_not_exist_is_refused) {
    const char *times[] = {"2023-02-29", "2024-04-31",          "2024-13-01",
                           "2024-03-00", "2024-03-13 25:00 AM", "2024-03-13 13:00 AM"};
    for (int i = 0; i < COUNT_OF(times); i++)
        assert_contains(
            trace_refusal(text_of("arrival,work\n2024-02-29,1\n%s,1\n", times[i]), NULL),
            "trace:3: arrival is");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_bad_native_row_is_refused_by_its_line),
        cmocka_unit_test(an_unknown_header_is_shown_with_how_to_map_it),
        cmocka_unit_test(headers_name_units),
        cmocka_unit_test(what_is_ambiguous_is_refused_with_the_key_that_settles_it),
        cmocka_unit_test(dates_are_read_in_their_common_spellings),
        cmocka_unit_test(dates_agree_with_the_c_library),
        cmocka_unit_test(a_large_clock_does_not_swallow_short_times),
        cmocka_unit_test(times_written_after_an_origin_read_back_exactly),
        cmocka_unit_test(records_are_sorted_stably),
        cmocka_unit_test(any_table_can_be_mapped),
        cmocka_unit_test(a_key_that_first_appears_late_in_json_lines_is_read),
        cmocka_unit_test(columns_in_memory_get_the_same_checks),
        cmocka_unit_test(durations_are_read_as_pandas_and_python_write_them),
        cmocka_unit_test(times_that_would_be_misread_are_refused),
        cmocka_unit_test(a_row_of_units_applies_to_mapped_columns_and_must_suit_them),
        cmocka_unit_test(gigabits_are_refused_where_gigabytes_may_have_been_meant),
        cmocka_unit_test(a_spreadsheets_day_numbers_are_not_taken_for_seconds),
        cmocka_unit_test(a_day_or_hour_that_does_not_exist_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
