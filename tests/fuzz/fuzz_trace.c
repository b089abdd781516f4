/* Every trace format, plain or packed. In the format "mapped", the first line holds the keys of a
 * workload, such as `columns`. */
#include <math.h>

#include "fuzz.h"
#include "input/span.h"
#include "input/trace.h"

static void check(TraceFile *file) {
    Node nodes[] = {{.name = "a"}, {.name = "b"}};
    Device devices[] = {{"a", .lanes = 1, .home = NO_NODE}, {"b", .lanes = 3, .home = NO_NODE}};
    Model model = {.node_count = 2,
                   .nodes = nodes,
                   .device_count = 2,
                   .devices = devices,
                   .has_devices = true};
    json_t *facts = trace_facts(file);
    fuzz_require(facts != NULL);
    json_decref(facts);
    Error error;
    Trace *trace;
    if (trace_bind(file, &model, true, &trace, &error) != STATUS_OK ||
        trace_bind_sources(file, &model, &error) != STATUS_OK)
        return;
    for (int64_t i = 0; i < trace->count; i++) {
        fuzz_require(isfinite(trace->arrival[i]));
        fuzz_require(trace->arrival[i] >= (i ? trace->arrival[i - 1] : 0));
        fuzz_require(!trace->size || (trace->size[i] >= 0 && isfinite(trace->size[i])));
        fuzz_require(!trace->cores || trace->cores[i] >= 1);
        fuzz_require(!trace->class_id || trace->class_id[i] < trace->class_count);
        fuzz_require(!trace->node || trace->node[i] < model.node_count);
        fuzz_require(!trace->source || !trace->lane ||
                     trace->lane[i] < devices[trace->source[i]].lanes);
    }
}

static void read_and_check(Span text, const char *format, const Setting *workload) {
    const char *path = fuzz_file((const uint8_t *)text.at, span_length(text));
    TraceRequest request = {&path, 1, format, workload, .observations = span_length(text) % 2};
    Error error;
    TraceFile *file;
    Status status = trace_read(&request, NULL, &file, &error);
    fuzz_require(status != STATUS_FAILED);
    if (status == STATUS_OK)
        check(file);
    trace_free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Span text = {(const char *)data, (const char *)data + size};
    if (!fuzz_format() || strcmp(fuzz_format(), "mapped") != 0) {
        read_and_check(text, fuzz_format(), NULL);
        return 0;
    }
    Span keys = span_take_until(&text, '\n');
    Arena arena = {0};
    Setting *workload;
    Error error;
    if (settings_parse(keys.at, span_length(keys), NULL, &arena, &workload, &error) == STATUS_OK)
        read_and_check(text, NULL, workload);
    arena_free(&arena);
    return 0;
}
