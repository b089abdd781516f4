/* Packing, encodings, several files and the limits. */
#include "support/traces.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <zlib.h>
#include <zstd.h>

static const char *write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    FILE *stream = fopen(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    fclose(stream);
    return path;
}

static Status try_path(const char *path, const Trace **trace, Error *error) {
    TraceFile *file;
    TRY(try_trace_request((TraceRequest){.paths = &path, .path_count = 1}, NULL, &file, error));
    *trace = trace_observations(file).trace;
    return STATUS_OK;
}

enum { ROWS = 200000 }; /* more than one buffer */

static char *long_trace(size_t *size) {
    char *text;
    FILE *stream = open_memstream(&text, size);
    fputs("arrival,work\n", stream);
    for (int i = 0; i < ROWS; i++)
        fprintf(stream, "%d,%d\n", i, i % 1000);
    fclose(stream);
    return text;
}

static void expect_long_trace(const char *path) {
    Error error;
    const Trace *trace = &(Trace){0};
    assert_ok(try_path(path, &trace, &error));
    assert_int_equal(trace->count, ROWS);
    for (int i = 0; i < trace->count; i++)
        assert_true(trace->arrival[i] == i && trace->size[i] == i % 1000);
}

static void expect_damage_refused(const char *path) {
    Error error;
    const Trace *trace;
    size_t size;
    char *bytes = (char *)file_content(path, &size);
    assert_refused(try_path(write_bytes("cut", bytes, size - 3), &trace, &error), "is cut off");
    bytes[size - 4] ^= 1;
    assert_refused(try_path(write_bytes("bad", bytes, size), &trace, &error), "is corrupt");
}

TEST(gzip_is_read_across_members_and_checked) {
    size_t size;
    char *text = long_trace(&size);
    const char *path = scratch_path("t.gz");
    for (size_t at = 0; at < size; at += 700001) {
        gzFile member = gzopen(path, "ab1");
        gzwrite(member, text + at, (unsigned)(size - at < 700001 ? size - at : 700001));
        gzclose(member);
    }
    free(text);
    expect_long_trace(path);
    expect_damage_refused(path);
}

static const char *write_zstd(const char *text, size_t size) {
    size_t room = ZSTD_compressBound(size);
    char *packed = malloc(room);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    const char *path = write_bytes("t", packed, ZSTD_compress2(context, packed, room, text, size));
    ZSTD_freeCCtx(context);
    free(packed);
    return path;
}

TEST(zstd_is_read_and_checked) {
    size_t size;
    char *text = long_trace(&size);
    const char *path = write_zstd(text, size);
    free(text);
    expect_long_trace(path);
    expect_damage_refused(path);
}

TEST(utf16_is_read) {
    size_t size;
    char *text = long_trace(&size), *wide = calloc(size + 1, 2);
    wide[0] = (char)0xff;
    wide[1] = (char)0xfe;
    for (size_t i = 0; i < size; i++)
        wide[2 + 2 * i] = text[i];
    expect_long_trace(write_bytes("wide", wide, 2 + 2 * size));
    free(text);
    free(wide);
}

TEST(a_bomb_and_an_endless_line_are_refused) {
    Error error;
    const Trace *trace;
    size_t size = 40 << 20;
    char *text = malloc(size);
    memset(text, ' ', size);
    size_t start = (size_t)snprintf(text, size, "arrival,work\n0,1\n");
    text[start] = ' ';
    assert_refused(try_path(write_zstd(text, size), &trace, &error), ":3: the line is longer");
    for (size_t i = start; i < size; i += 1000)
        text[i] = '\n';
    assert_refused(try_path(write_zstd(text, size), &trace, &error), "200 times its size");
    text[start] = '"';
    assert_refused(try_path(write_bytes("t", text, 3 << 20), &trace, &error), ":3: a quote");
    free(text);
}

TEST(what_is_not_a_trace_is_named) {
    Error error;
    const Trace *trace;
    assert_refused(try_path(scratch_path("absent"), &trace, &error), "absent: cannot open it");
    assert_refused(try_path(scratch_path("."), &trace, &error), "directory");
    assert_contains(trace_refusal("PK\x03\x04", NULL), "save the sheet as CSV");
    assert_contains(trace_refusal("[\n {\n \"arrival\": 1\n }\n]\n", NULL), "JSON Lines");
}

TEST(several_files_and_standard_input_make_one_trace) {
    Error error;
    TraceFile *file;
    const char *paths[] = {scratch_file("a", "arrival,work\n1700000005,1\n"), "-",
                           scratch_file("c", "arrival,duration\n1700000009,1\n")};
    assert_non_null(freopen(scratch_file("b", "work;arrival\n2;1700000001,5\n"), "r", stdin));
    assert_ok(try_trace_request((TraceRequest){paths, .path_count = 2}, NULL, &file, &error));
    const Trace *trace = trace_observations(file).trace;
    assert_int_equal(trace->origin, 1700000001);
    assert_column(trace->arrival, 0.5, 4);
    assert_column(trace->size, 2, 1);
    paths[1] = paths[2];
    assert_refused(try_trace_request((TraceRequest){paths, .path_count = 2}, NULL, &file, &error),
                   "c:2: this task's size");
}

static double peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024;
}

/* It runs first, while the peak is still low. */
TEST(a_wide_unsorted_trace_takes_at_most_64_bytes_a_record) {
    skip_unless_memory_is_plain();
    enum { COUNT = 1000000 };
    const char *path = scratch_path("wide.csv");
    FILE *stream = fopen(path, "w");
    fputs("arrival,work,data,deadline,cores,class,node,hint,cpu_share,lane\n", stream);
    for (int i = 0; i < COUNT; i++)
        fprintf(stream, "%d,5,8,9,2,%d,%d,3,1,0\n", i ^ 0x5555, i % 7, i % 10);
    fclose(stream);
    Error error;
    const Trace *trace;
    double before = peak_bytes();
    assert_ok(try_path(path, &trace, &error));
    assert_between((peak_bytes() - before) / COUNT, 40, 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_unsorted_trace_takes_at_most_64_bytes_a_record),
        cmocka_unit_test(gzip_is_read_across_members_and_checked),
        cmocka_unit_test(zstd_is_read_and_checked),
        cmocka_unit_test(utf16_is_read),
        cmocka_unit_test(a_bomb_and_an_endless_line_are_refused),
        cmocka_unit_test(what_is_not_a_trace_is_named),
        cmocka_unit_test(several_files_and_standard_input_make_one_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
