/* Runs the skedge program as a user would, in the scratch folder. */
#pragma once

#include <jansson.h>
#include <sys/types.h>

#include "support/check.h"

/* Its texts live until the test program ends. */
typedef struct {
    int code; /* the exit code, or 128 plus the signal that ended it */
    const char *out, *err;
    long peak_kilobytes;
} Ran;

/* `format` gives a line for sh, in which `skedge` is the program under test:
 *     Ran ran = shell("skedge run cloud --policy %s | head -1", name); */
PRINTF_LIKE(1) Ran shell(const char *format, ...);

/* Each gives only the program's arguments: skedge_ok("run cloud --policy random"). The first
 * fails the test unless the exit code is 0, and gives stdout. The second adds --format json, and
 * what it gives lives until the test program ends. */
PRINTF_LIKE(1) const char *skedge_ok(const char *format, ...);
PRINTF_LIKE(1) const json_t *skedge_json(const char *format, ...);

/* Fails the test unless the exit code is 2, stdout is empty and the message holds `part`. */
PRINTF_LIKE(2) void skedge_refuses(const char *part, const char *format, ...);

/* Starts the program and returns at once, so that the test can send it signals. */
typedef struct {
    pid_t pid;
    const char *out_path, *err_path;
} Started;
PRINTF_LIKE(1) Started skedge_start(const char *format, ...);
Ran wait_for(Started started);

/* The value at a path such as "results.0.metrics.tasks.mean"; fails the test if there is none. In
 * a list of results, a policy's name may stand for its index. */
const json_t *json_at(const json_t *json, const char *path);
double number_at(const json_t *json, const char *path);
const char *string_at(const json_t *json, const char *path);
