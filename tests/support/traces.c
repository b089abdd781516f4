#include "support/traces.h"

#include <math.h>
#include <string.h>

static TraceFile *latest;
static const char *warnings = "";

static void collect_warning(void *context, const char *message) {
    (void)context;
    warnings = text_of("%s%s\n", warnings, message);
}

Status try_trace_request(TraceRequest request, const char *workload, TraceFile **file,
                         Error *error) {
    Arena arena = {0};
    Setting *settings = NULL;
    if (workload)
        assert_int_equal(
            settings_parse(workload, strlen(workload), "scenario", &arena, &settings, error), 0);
    request.workload = settings;
    warnings = "";
    trace_free(latest);
    Status status = trace_read(&request, &(Control){.warn = collect_warning}, &latest, error);
    arena_free(&arena);
    *file = latest;
    return status;
}

Status try_trace(const char *text, const char *workload, TraceFile **file, Error *error) {
    const char *path = scratch_file("trace", text);
    return try_trace_request((TraceRequest){.paths = &path, .path_count = 1}, workload, file,
                             error);
}

const Trace *trace_of(const char *text, const char *workload) {
    Error error;
    TraceFile *file;
    assert_ok(try_trace(text, workload, &file, &error));
    return trace_observations(file).trace;
}

double trace_fact(const char *key) {
    json_t *facts = trace_facts(latest), *value = json_object_get(facts, key);
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    json_decref(facts);
    return number;
}

const char *trace_warnings(void) {
    return warnings;
}

const char *trace_refusal(const char *text, const char *workload) {
    Error error;
    TraceFile *file;
    assert_int_equal(try_trace(text, workload, &file, &error), STATUS_BAD_INPUT);
    return text_of("%s", error.message);
}

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

void skip_unless_memory_is_plain(void) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) &&                             \
    !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
    if (strcmp(PROGRAM_DIR, BUILD_DIR) == 0)
        return;
#endif
    print_message("memory cannot be capped or measured under a sanitizer or an emulator\n");
    skip();
}
