#include "input/trace/file.h"

#include <stdlib.h>

static void machines_free(Machines *machines) {
    dictionary_free(&machines->names);
    free(machines->mentions);
}

void trace_free(TraceFile *file) {
    if (!file)
        return;
    store_free(&file->store);
    dictionary_free(&file->classes);
    dictionary_free(&file->backends);
    machines_free(&file->sources);
    machines_free(&file->nodes);
    arena_free(&file->arena);
    free(file);
}

bool trace_is_hindsight(const TraceFile *file) {
    return file->size_is_duration || file->roles & HAS(OUTPUT_TOKENS);
}

bool trace_is_task_log(const TraceFile *file) {
    return file->is_task_log;
}

TraceObservations trace_observations(const TraceFile *file) {
    void *const *column = file->store.column;
    return (TraceObservations){
        .trace = &file->trace,
        .server = file->trace.node ? NULL : column[ROLE_NODE],
        .servers = dictionary_names(&file->nodes.names),
        .ready = column[ROLE_READY],
        .queued = column[ROLE_QUEUED],
        .response = column[ROLE_RESPONSE],
        .pool_count = file->backends.count,
        .arrival_is_end = file->arrival_is_end,
    };
}
