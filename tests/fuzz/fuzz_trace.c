/* Every trace format, plain or packed. */
#include <math.h>

#include "fuzz.h"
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(data, size);
    TraceRequest request = {
        .paths = &path, .path_count = 1, .format = fuzz_format(), .observations = size % 2};
    Error error;
    TraceFile *file;
    Status status = trace_read(&request, NULL, &file, &error);
    fuzz_require(status != STATUS_FAILED);
    if (status == STATUS_OK)
        check(file);
    trace_free(file);
    return 0;
}
