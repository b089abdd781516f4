/* GML, GraphML, RayCloudSim JSON, positions and position traces. */
#include "fuzz.h"
#include "input/topology/graph.h"

static bool is_wanted(const uint8_t *data, size_t size) {
    const GraphFormat *const formats[] = {&GML_FORMAT, &GRAPHML_FORMAT, &RAYCLOUDSIM_FORMAT};
    char *text = fuzz_text(data, size);
    const char *format = "positions";
    for (int i = 0; i < COUNT_OF(formats); i++)
        format = formats[i]->recognises(text) ? formats[i]->name : format;
    free(text);
    return !fuzz_format() || strcmp(format, fuzz_format()) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!is_wanted(data, size))
        return 0;
    const char *path = fuzz_file(data, size);
    Error error;
    json_t *facts = NULL;
    fuzz_require(topology_facts(path, NULL, &facts, &error) != STATUS_FAILED);
    json_decref(facts);
    Arena arena = {0};
    fuzz_require(places_read(path, true, NULL, &arena, &(Places){0}, &error) != STATUS_FAILED);
    arena_free(&arena);
    return 0;
}
