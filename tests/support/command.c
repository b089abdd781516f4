#include "support/command.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Declares `text`, made from the calling function's `format` and arguments. */
#define FORMAT_INTO(text)                                                                          \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *text = formatted(format, arguments);                                               \
    va_end(arguments)

__attribute__((format(printf, 1, 0))) static const char *formatted(const char *format,
                                                                   va_list arguments) {
    char *text = NULL;
    assert_true(vasprintf(&text, format, arguments) >= 0);
    const char *copy = text_of("%s", text);
    free(text);
    return copy;
}

static Started start(const char *line) {
    static int count;
    count++;
    Started started = {.out_path = scratch_path(text_of(".out%d", count)),
                       .err_path = scratch_path(text_of(".err%d", count))};
    const char *script =
        text_of("cd '%s'; exec </dev/null >'%s' 2>'%s'; PATH='%s':$PATH\n%s", scratch_path(""),
                started.out_path, started.err_path, PROGRAM_DIR, line);
    started.pid = fork();
    assert_true(started.pid >= 0);
    if (started.pid == 0) {
        signal(SIGINT, SIG_DFL); /* a shell ignores it for tests that run in the background */
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    return started;
}

static const char *content_or_empty(const char *path) {
    return access(path, R_OK) == 0 ? file_content(path, NULL) : "";
}

Ran wait_for(Started started) {
    int status = 0;
    struct rusage usage;
    assert_int_equal(wait4(started.pid, &status, 0, &usage), started.pid);
    return (Ran){.code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                 .out = content_or_empty(started.out_path),
                 .err = content_or_empty(started.err_path),
                 .peak_kilobytes = usage.ru_maxrss};
}

Ran shell(const char *format, ...) {
    FORMAT_INTO(line);
    return wait_for(start(line));
}

Started skedge_start(const char *format, ...) {
    FORMAT_INTO(words);
    return start(text_of("exec skedge %s", words));
}

const char *skedge_ok(const char *format, ...) {
    FORMAT_INTO(words);
    Ran ran = shell("skedge %s", words);
    if (ran.code != 0)
        fail_msg("skedge %s: exit code %d: %.800s", words, ran.code, ran.err);
    return ran.out;
}

const json_t *skedge_json(const char *format, ...) {
    static json_t *kept;
    FORMAT_INTO(words);
    json_error_t problem;
    json_t *json = json_loads(skedge_ok("%s --format json", words), 0, &problem);
    if (!json)
        fail_msg("skedge %s: line %d of its JSON: %s", words, problem.line, problem.text);
    kept = kept ? kept : json_array();
    json_array_append_new(kept, json);
    return json;
}

void skedge_refuses(const char *part, const char *format, ...) {
    FORMAT_INTO(words);
    Ran ran = shell("skedge %s", words);
    if (ran.code != 2 || *ran.out || !strstr(ran.err, part))
        fail_msg("skedge %s: wanted exit code 2 and '%s', but got %d and: %.200s%.500s", words,
                 part, ran.code, ran.out, ran.err);
}

static const json_t *item_of(const json_t *list, const char *key) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *policy = json_string_value(json_object_get(item, "policy"));
        if (strcmp(key, text_of("%zu", i)) == 0 || (policy && strcmp(key, policy) == 0))
            return item;
    }
    return NULL;
}

const json_t *json_at(const json_t *json, const char *path) {
    for (const char *rest = path; *rest; rest += *rest == '.') {
        const char *key = text_of("%.*s", (int)strcspn(rest, "."), rest);
        json = json_is_array(json) ? item_of(json, key) : json_object_get(json, key);
        if (!json)
            fail_msg("the JSON has no '%s' of %s", key, path);
        rest += strlen(key);
    }
    return json;
}

double number_at(const json_t *json, const char *path) {
    if (!json_is_number(json_at(json, path)))
        fail_msg("%s is not a number", path);
    return json_number_value(json_at(json, path));
}

const char *string_at(const json_t *json, const char *path) {
    if (!json_is_string(json_at(json, path)))
        fail_msg("%s is not a string", path);
    return json_string_value(json_at(json, path));
}
