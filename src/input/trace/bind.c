/* Where a trace's names meet a model's machines. */
#include "input/trace/file.h"

#include <stdlib.h>

enum { UNKNOWN = -3 };

typedef struct {
    TraceFile *file;
    const Model *model;
    Dictionary nodes, devices;
    int32_t *index; /* of each name in the column being bound */
    int *resident;  /* [nodes] 1 + the first device at home there, or 0 */
    bool must_know; /* otherwise a node column with an unknown name is left unused */
    Error *error;
} Binding;

/* By name, or by an index from 0, which a spreadsheet or pandas may have written as 3.0. */
static int find_machine(const Dictionary *machines, int count, Span name) {
    int found = dictionary_find(machines, name);
    if (found >= 0)
        return found;
    unsigned long long index = 0;
    bool numeric = span_take_digits(&name, 9, &index) > 0;
    if (span_take(&name, '.'))
        while (span_take(&name, '0'))
            continue;
    return numeric && span_is_empty(name) && index < (unsigned)count ? (int)index : UNKNOWN;
}

static Status refuse(const Binding *binding, const Machines *machines, int number, const char *role,
                     const Dictionary *known) {
    Place place = machines->mentions[number].first;
    const char *name = machines->names.entries[number].name;
    Status status = error_at(binding->error, place.file, place.line,
                             "unknown %s '%s': the scenario's are numbered 0 to %d", role, name,
                             known->count - 1);
    if (!is_digit(*name))
        names_suggest(dictionary_names(known), name, binding->error);
    return status;
}

static int32_t *renumber(const Binding *binding, Role role) {
    int32_t *column = binding->file->store.column[role];
    for (int64_t i = 0; i < binding->file->store.count; i++)
        if (column[i] != binding->index[column[i]]) /* untouched zeros take no memory */
            column[i] = binding->index[column[i]];
    return column;
}

/* A column that is empty throughout is as good as none. */
static bool names_any(const TraceFile *file, Role role, const Machines *machines) {
    return file->roles >> role & 1 &&
           (machines->names.count > 1 || machines->names.entries[0].length > 0);
}

static Status bind_nodes(Binding *binding) {
    TraceFile *file = binding->file;
    const Model *model = binding->model;
    for (int i = 0; i < file->nodes.names.count; i++) {
        Span name = dictionary_at(&file->nodes.names, i);
        int node = find_machine(&binding->nodes, model->node_count, name);
        if (node == UNKNOWN && span_is_empty(name))
            node = NO_NODE;
        else if (node == UNKNOWN && span_is(name, "local"))
            node = LOCAL_NODE;
        else if (node == UNKNOWN)
            return binding->must_know ? refuse(binding, &file->nodes, i, "node", &binding->nodes)
                                      : STATUS_OK;
        binding->index[i] = node;
    }
    file->trace.node = renumber(binding, ROLE_NODE);
    return STATUS_OK;
}

/* A source that names a node, as RayCloudSim's do, is the first device at home there. */
static int device_at(const Binding *binding, Span name) {
    int node = dictionary_find(&binding->nodes, name);
    return node >= 0 && binding->resident[node] ? binding->resident[node] - 1 : UNKNOWN;
}

static Status bind_sources(Binding *binding) {
    TraceFile *file = binding->file;
    const Model *model = binding->model;
    bool named = names_any(file, ROLE_SOURCE, &file->sources);
    for (int i = 0; i < file->sources.names.count; i++) {
        Span name = dictionary_at(&file->sources.names, i);
        int device = named ? find_machine(&binding->devices, model->device_count, name) : 0;
        device = device == UNKNOWN ? device_at(binding, name) : device;
        if (device == UNKNOWN)
            return refuse(binding, &file->sources, i, "source", &binding->devices);
        binding->index[i] = device;
        const Mention *mention = &file->sources.mentions[i];
        for (int d = device; d < (named ? device + 1 : model->device_count); d++)
            if (mention->lane >= model->devices[d].lanes)
                return error_at(binding->error, mention->lane_place.file, mention->lane_place.line,
                                "there is no lane %d: those of %s are numbered 0 to %d",
                                mention->lane, model->devices[d].name, model->devices[d].lanes - 1);
    }
    if (named)
        renumber(binding, ROLE_SOURCE);
    return STATUS_OK;
}

static Status bind_names(Binding binding, const Machines *machines, Status (*bind)(Binding *)) {
    const Model *model = binding.model;
    int names = machines->names.count;
    binding.index = calloc((size_t)names + 1, sizeof *binding.index);
    bool failed = !binding.index, of_devices = machines == &binding.file->sources;
    for (int i = 0; names > 0 && i < model->node_count; i++)
        failed |= dictionary_add(&binding.nodes, span_of(model->nodes[i].name)) < 0;
    for (int i = 0; names > 0 && of_devices && i < model->device_count; i++)
        failed |= dictionary_add(&binding.devices, span_of(model->devices[i].name)) < 0;
    Status status = failed ? error_memory(binding.error) : bind(&binding);
    dictionary_free(&binding.nodes);
    dictionary_free(&binding.devices);
    free(binding.index);
    return status;
}

Status trace_bind(TraceFile *file, const Model *model, bool replay, Trace **trace, Error *error) {
    Place place = file->shortest_deadline_place;
    if (model->slot > 0 && file->shortest_deadline / model->slot + 1e-9 < 1)
        return error_at(error, place.file, place.line,
                        "the deadline of %g s is shorter than a slot of %g s; lengthen it, or "
                        "shorten the slot",
                        file->shortest_deadline, model->slot);
    /* Without devices, every task starts at the dispatcher. */
    if (model->has_devices && names_any(file, ROLE_SOURCE, &file->sources))
        file->trace.source = file->store.column[ROLE_SOURCE];
    if (model->has_devices && file->count[ROLE_LANE] > 0)
        file->trace.lane = file->store.column[ROLE_LANE];
    *trace = &file->trace;
    Binding binding = {file, model, .must_know = replay && file->strict, .error = error};
    return file->roles & HAS(NODE) ? bind_names(binding, &file->nodes, bind_nodes) : STATUS_OK;
}

Status trace_bind_sources(TraceFile *file, const Model *model, Error *error) {
    Binding binding = {file, model, .error = error};
    if (!model->has_devices)
        return STATUS_OK;
    if (!(binding.resident = calloc((size_t)model->node_count, sizeof *binding.resident)))
        return error_memory(error);
    for (int i = model->device_count; i > 0; i--)
        if (model->devices[i - 1].home >= 0)
            binding.resident[model->devices[i - 1].home] = i;
    Status status = bind_names(binding, &file->sources, bind_sources);
    free(binding.resident);
    return status;
}
