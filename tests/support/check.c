#include "support/check.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static Arena texts;
static char *scratch_folder;

void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line) {
    if (actual >= low && actual <= high)
        return;
    print_error("%s is %.17g, outside [%.17g, %.17g]\n", what, actual, low, high);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("'%s' is not in: %.900s\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_status(Status actual, Status expected, const Error *error, const char *file, int line) {
    if (actual == expected)
        return;
    print_error("status %d, not %d: %.900s\n", actual, expected, actual ? error->message : "");
    _fail(file, line);
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    const char *copy = arena_copy_text(&texts, text, (size_t)length);
    free(text);
    return copy;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        const char *temporary = getenv("TMPDIR");
        scratch_folder = arena_printf(&texts, "%s/skedge-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch_folder);
    }
    return text_of("%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *content) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *file_content(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *content = arena_allocate(&texts, length + 1, 1);
    assert_int_equal(fread(content, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return content;
}

const char *test_data(const char *path) {
    const char *folder = getenv("SKEDGE_TEST_DATA");
    if (!folder || !*folder) {
        print_message("skipped: set SKEDGE_TEST_DATA to the folder that holds %s\n", path);
        skip();
    }
    return text_of("%s/%s", folder, path);
}
