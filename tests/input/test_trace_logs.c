/* The formats of other programs and of public data sets. */
#include "support/traces.h"

static const char *class_of(const Trace *trace, int task) {
    return trace->class_name[trace->class_id[task]];
}

TEST(swf_placeholders_are_not_run_times) {
    const Trace *trace = trace_of("; a comment\n"
                                  "1 0 0 10 4 -1 2 4 60 -1 1 7 1 1 1 1 -1 -1\n"
                                  "2 1 0 -1 4 -1 -1 4 60 -1 5 7 1 1 1 1 -1 -1\n"
                                  "3 2 0 20 -1 -1 -1 8 -1 -1 1 9 1 1 1 1 -1 -1\n",
                                  NULL);
    assert_int_equal(trace->count, 2);
    assert_column(trace->size, 10, 20);
    assert_column(trace->cores, 4, 8);
    assert_column(trace->hint, 60, 0);
    assert_column(trace->memory, 4 * 2 * 1024 * 8, 0);
    assert_string_equal(class_of(trace, 1), "9");
    assert_contains(trace_warnings(), "trace:3: skipped 1 row: its run time is unknown");
    assert_contains(trace_refusal("1 0 0 10 4 -1 2 4 60 -1 1 7 1 1 1 1 -1 -1\n2 1 0 1", NULL),
                    "trace:2: the file is cut off");
}

TEST(sacct_steps_and_unfinished_jobs_are_not_tasks) {
    const Trace *trace = trace_of(
        "JobID|State|Submit|Start|End|NCPUS|ReqMem|Timelimit\n"
        "7|COMPLETED|2024-01-01T00:00:00|2024-01-01T00:00:05|2024-01-01T00:01:05|2|1Gc|"
        "1-00:00:00\n"
        "7.batch|COMPLETED|2024-01-01T00:00:05|2024-01-01T00:00:05|2024-01-01T00:01:05|2||\n"
        "8|CANCELLED by 1000|2024-01-01T00:00:01|None|2024-01-01T00:00:09|1|1G|10:00\n"
        "9|RUNNING|2024-01-01T00:00:02|2024-01-01T00:00:03|Unknown|1|1G|UNLIMITED\n",
        NULL);
    assert_int_equal(trace->count, 1);
    assert_column(trace->size, 60);
    assert_column(trace->memory, 0x1p34);
    assert_column(trace->hint, 86400);
    assert_near(trace_fact("step_rows"), 1, 0);
    assert_near(trace_fact("skipped_rows"), 2, 0);
    assert_contains(trace_warnings(), "trace:4: skipped 1 row: the job never started");
    assert_contains(trace_warnings(), "trace:5: skipped 1 row: the job has not ended");
}

TEST(sacct_names_may_hold_bars_and_line_ends) {
    const Trace *trace = trace_of("JobID|JobName|Elapsed|NCPUS\n"
                                  "7|a|b|1-00:00:30|2\n"
                                  "8|c\nd|e\n\nf|00:10|3\n"
                                  "9|cut\n"
                                  "10|g|01:00:00|4\n",
                                  NULL);
    assert_int_equal(trace->count, 3);
    assert_column(trace->size, 86430, 10, 3600);
    assert_column(trace->cores, 2, 3, 4);
    assert_string_equal(class_of(trace, 0), "a|b");
    assert_string_equal(class_of(trace, 1), "c d|e  f");
    assert_contains(trace_warnings(), "trace:7: skipped 1 row: it has too few fields");
}

TEST(an_ambiguous_sacct_row_is_reported_by_its_line) {
    const Trace *trace = trace_of("JobID|JobName|Elapsed|Comment\n"
                                  "1|a|b|00:10|c|d\n"
                                  "2|a|00:10|00:20|c\n",
                                  NULL);
    assert_int_equal(trace->count, 1);
    assert_contains(trace_warnings(), "trace:3: skipped 1 row: it is ambiguous");
}

TEST(sacct_is_read_with_listed_columns_a_last_bar_or_as_csv) {
    const char *cases[][2] = {
        {"7|1700000000|00:01:30\n", "columns: [JobID, Submit, Elapsed]"},
        {"7|2023-11-14T22:13:20|90|\n", "columns: jobid,submit,elapsedraw"},
        {"JobID|Submit|Elapsed|\n7|2023-11-14T22:13:20|01:30|\n", NULL},
        {"\"Submit\"|\"Elapsed\"\n\"1700000000\"|\"01:30\"\n", NULL},
        {"JobID,JobName,Submit,Elapsed\n7,\"a,b\",2023-11-14 22:13:20,00:01:30\n", NULL},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Trace *trace = trace_of(cases[i][0], cases[i][1]);
        assert_int_equal(trace->origin, 1700000000);
        assert_column(trace->size, 90);
    }
    assert_contains(trace_refusal("JobID   Submit  Elapsed\n------- ------- -------\n", NULL),
                    "--parsable2");
    assert_contains(trace_refusal("JobID|JobName|State\n7|a|COMPLETED\n", NULL), "--format=");
}

static const char *haproxy_line(const char *server, const char *timers, const char *path) {
    return text_of("[::1]:5 [14/Nov/2023:22:13:20.500] www~ app/%s %s 200 9 - - ---- 1/1/1/1/0 0/0 "
                   "{a|b} \"GET %s HTTP/1.1\"\n",
                   server, timers, path);
}

TEST(haproxy_requests_have_a_class_and_a_server) {
    const char *path =
        scratch_file("trace", text_of("Proxy www started.\n%s%s%s%s",
                                      haproxy_line("s1", "2/3/1/40/+60", "/users/42/photo?size=9"),
                                      haproxy_line("s2", "0/0/0/0/0", "https://example.com/a"),
                                      haproxy_line("<NOSRV>", "0/-1/-1/-1/0", "/"),
                                      haproxy_line("s1", "0/0/7", "/")));
    Error error;
    TraceFile *file;
    assert_ok(
        try_trace_request((TraceRequest){&path, 1, .observations = true}, NULL, &file, &error));
    TraceObservations seen = trace_observations(file);
    assert_int_equal(seen.trace->count, 2);
    assert_column(seen.trace->size, 0.04, 0);
    assert_string_equal(class_of(seen.trace, 0), "/users/{id}/photo");
    assert_string_equal(class_of(seen.trace, 1), "/a");
    assert_int_equal(seen.servers.count, 2);
    assert_string_equal(names_at(seen.servers, seen.server[1]), "s2");
    assert_column(seen.ready, 0.003);
    assert_column(seen.queued, 0.003);
    assert_column(seen.response, 0.057);
    assert_true(trace_is_hindsight(file));
    assert_contains(trace_warnings(), "trace:4: skipped 1 row: no server answered");
    assert_contains(trace_warnings(), "trace:5: skipped 1 row: it is a TCP session");
}

TEST(a_mostly_unreadable_log_is_refused) {
    const char *message =
        trace_refusal(text_of("%sone\ntwo\n", haproxy_line("s", "0/0/0/1/1", "/")), NULL);
    assert_contains(message, "trace:2: only 1 of 3 rows are usable as haproxy");
}

TEST(nginx_request_times_are_found_in_the_usual_log_formats) {
    const char *combined = "::1 - - [14/Nov/2023:23:13:20 +0100] \"GET /a HTTP/1.1\" 200 5 \"-\" "
                           "\"agent 9.999 [x] rt=1.000\"";
    const char *endings[] = {
        "0.250 10.0.0.2:80",
        "89 0.250 [web] [] 10.0.0.1:80, 10.0.0.2:80 0, 59 0.100, 0.150 502, 200 5f3a",
        "\"-\" uct=\"0.001\" rt=0.250 ua=\"10.0.0.1:80, 10.0.0.2:80\" urt=\"0.200\"",
        "1700000000.123 upstream_addr=10.0.0.2:80 request_time=0.250",
    };
    for (int i = 0; i < COUNT_OF(endings); i++) {
        Error error;
        TraceFile *file;
        assert_ok(try_trace(text_of("%s %s\n", combined, endings[i]), NULL, &file, &error));
        TraceObservations seen = trace_observations(file);
        assert_int_equal(seen.trace->origin, 1700000000);
        assert_column(seen.trace->size, 0.25);
        assert_string_equal(names_at(seen.servers, seen.server[0]), "10.0.0.2:80");
    }
    assert_contains(trace_refusal(combined, NULL), "$request_time");
}

TEST(alibaba_batch_tasks_need_no_header) {
    const char *files[] = {"M1,1,j_1,1,Unheard,5,0,100,0.2\n"
                           "M2,1,j_1,1,Terminated,0,9,100,0.2\n"
                           "M3,1,j_1,1,Terminated,20,50,250,\n",
                           "5,0,3,4,1,Waiting,,\n-7,9,3,5,1,Terminated,50,0.01\n"
                           "20,50,3,6,1,Terminated,250,0.01\n"};
    for (int i = 0; i < COUNT_OF(files); i++) {
        const Trace *trace = trace_of(files[i], NULL);
        assert_int_equal(trace->count, 1);
        assert_column(trace->arrival, 20);
        assert_column(trace->size, 30);
        assert_column(trace->cores, 3);
        assert_near(trace_fact("rows"), 3, 0);
    }
}

TEST(tokens_become_work_by_adjustable_weights) {
    const char *text = "{\"timestamp\": 1500, \"input_length\": 100, \"output_length\": 3}\n";
    const Trace *trace = trace_of(text, NULL);
    assert_column(trace->arrival, 1.5);
    assert_column(trace->size, 160);
    assert_column(trace->hint, 100);
    assert_column(trace_of(text, "tokens: {output: 50}")->size, 250);
}

TEST(a_function_that_began_before_zero_moves_the_origin) {
    const Trace *trace = trace_of("app,func,end_timestamp,duration\na,f,1,0.5\nb,f,2,2.25\n", NULL);
    assert_int_equal(trace->origin, -1);
    assert_column(trace->arrival, 0.75, 1.5);
    assert_int_equal(trace->class_count, 2);
}

TEST(a_format_can_be_named) {
    Error error;
    TraceFile *file;
    const char *path = scratch_file("t", "TIMESTAMP,ContextTokens,GeneratedTokens\n0,1,1\n");
    assert_ok(
        try_trace_request((TraceRequest){&path, 1, .format = "azure_llm"}, NULL, &file, &error));
    assert_refused(
        try_trace_request((TraceRequest){&path, 1, .format = "alibaba"}, NULL, &file, &error),
        "not the columns of alibaba");
    assert_refused(
        try_trace_request((TraceRequest){&path, 1, .format = "swf"}, NULL, &file, &error),
        "usable as swf");
    assert_refused(
        try_trace_request((TraceRequest){&path, 1, .format = "ngnix"}, NULL, &file, &error),
        "did you mean 'nginx'");
}

TEST(a_long_name_is_cut_between_characters) {
    const Trace *trace =
        trace_of("app,func,end_timestamp,duration\n123456789012345\u00e9,f,1,1\n", NULL);
    assert_string_equal(class_of(trace, 0), "123456789012345/f");
}

TEST(a_sacct_job_with_unreadable_cpus_is_not_taken_for_a_narrow_one) {
    assert_int_equal(trace_of("JobID|Elapsed|NCPUS\n1|00:10|#N/A\n2|00:10|4\n", NULL)->count, 1);
    assert_contains(trace_warnings(), "trace:2: skipped 1 row: cores is not valid");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swf_placeholders_are_not_run_times),
        cmocka_unit_test(sacct_steps_and_unfinished_jobs_are_not_tasks),
        cmocka_unit_test(sacct_names_may_hold_bars_and_line_ends),
        cmocka_unit_test(an_ambiguous_sacct_row_is_reported_by_its_line),
        cmocka_unit_test(sacct_is_read_with_listed_columns_a_last_bar_or_as_csv),
        cmocka_unit_test(haproxy_requests_have_a_class_and_a_server),
        cmocka_unit_test(a_mostly_unreadable_log_is_refused),
        cmocka_unit_test(nginx_request_times_are_found_in_the_usual_log_formats),
        cmocka_unit_test(alibaba_batch_tasks_need_no_header),
        cmocka_unit_test(tokens_become_work_by_adjustable_weights),
        cmocka_unit_test(a_function_that_began_before_zero_moves_the_origin),
        cmocka_unit_test(a_format_can_be_named),
        cmocka_unit_test(a_long_name_is_cut_between_characters),
        cmocka_unit_test(a_sacct_job_with_unreadable_cpus_is_not_taken_for_a_narrow_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
