/* GML, GraphML, RayCloudSim JSON, positions and position traces. Seed it with one of each. */
#include "fuzz.h"
#include "input/topology.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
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
