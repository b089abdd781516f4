/* cmocka, and the assertions and scratch files that the tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

/* Unlike cmocka's assert_float_equal, these fail on NaN. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_between(actual, (expected) - (tolerance), (expected) + (tolerance), #actual, __FILE__,   \
                  __LINE__)
#define assert_between(actual, low, high)                                                          \
    check_between(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* These two read the `Error error` that is in scope. */
#define assert_ok(call) check_status(call, STATUS_OK, &error, __FILE__, __LINE__)
#define assert_refused(call, part)                                                                 \
    (check_status(call, STATUS_BAD_INPUT, &error, __FILE__, __LINE__),                             \
     assert_contains(error.message, part))

#define TEST(name) static void name(__attribute__((unused)) void **state)

void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_status(Status actual, Status expected, const Error *error, const char *file, int line);

/* Text that lives until the test program ends. */
PRINTF_LIKE(1) const char *text_of(const char *format, ...);

/* A path in a folder that is removed when the test program ends. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *content);

/* A file's bytes, followed by a NUL. `size` may be NULL. */
const char *file_content(const char *path, size_t *size);

/* A path under SKEDGE_TEST_DATA. Skips the test, saying so, if that is not set. */
const char *test_data(const char *path);
