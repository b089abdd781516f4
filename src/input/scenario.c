#include "input/scenario.h"

#include <stdlib.h>
#include <string.h>

#include "input/scenario/reader.h"

static const Field ROOT_FIELDS[] = {
    NESTED("nodes"),
    NESTED("workload"),
    NESTED("devices"),
    NESTED("network"),
    POSITIVE(Model, slot, "slot", .quantity = QUANTITY_TIME),
    NESTED("area"),
    NESTED("mobility"),
    NESTED("outages"),
    NESTED("observe"),
    NESTED("objective"),
    NESTED("policies"),
    NESTED("agents"),
    NESTED("extends"),
    NESTED("version"),
};

typedef struct {
    Observe observe;
    int scope;
} Observation;

static const char *const SCOPES[] = {"global", "device", NULL};

/* In the order of WorkKnowledge. */
static const char *const KNOWLEDGE[] = {"exact", "noisy", "estimated", NULL};

static const Field OBSERVE_FIELDS[] = {
    NUMBER(Observation, observe.refresh, "refresh", .quantity = QUANTITY_TIME),
    NUMBER(Observation, observe.delay, "delay", .quantity = QUANTITY_TIME),
    FLAG(Observation, observe.own_dispatches, "own_dispatches"),
    CHOICE(Observation, scope, "scope", SCOPES),
    CHOICE(Observation, observe.work, "work", KNOWLEDGE),
    NUMBER(Observation, observe.work_error, "work_error", .max = 10),
};

static Status read_observe(Reader *reader) {
    Setting *map = setting_child(reader->root, "observe");
    const TraceFile *trace = reader->scenario->trace_file;
    Observation read = {.observe = {.own_dispatches = true}};
    if (setting_find(map, "work_error"))
        read.observe.work = WORK_NOISY;
    else if (trace && trace_is_hindsight(trace))
        read.observe.work = WORK_ESTIMATED;
    TRY(read_fields(reader, map, FIELDS_OF(OBSERVE_FIELDS), &read));
    read.observe.device_scope = read.scope == 1;
    if (read.observe.work == WORK_NOISY) {
        TRY(require_key(reader, map, "work_error", "0.5"));
    } else {
        /* work_error alone means noisy work, so it is a rival to the other kinds. */
        TRY(settle_rivals(reader, map, "work", map, "work_error"));
        if (setting_find(map, "work_error"))
            read.observe.work = WORK_NOISY;
        else
            read.observe.work_error = 0;
    }
    reader->model->observe = read.observe;
    return STATUS_OK;
}

static Status build_model(Reader *reader) {
    Error cause;
    Status status = model_build(reader->model, reader->control, reader->arena, &cause);
    if (status != STATUS_OK)
        error_write(reader->error, status, reader->scenario->name, 0, "%s", cause.message);
    return status;
}

static Status read_scenario(Reader *reader) {
    Scenario *scenario = reader->scenario;
    const char *name = reader->request->name ? reader->request->name : "scenario";
    scenario->name = arena_copy_text(reader->arena, name, strlen(name));
    if (!scenario->name)
        return error_memory(reader->error);
    TRY(read_layers(reader));
    TRY(read_fields(reader, reader->root, FIELDS_OF(ROOT_FIELDS), reader->model));
    TRY(read_access(reader));
    TRY(read_backbone(reader));
    TRY(read_nodes(reader));
    TRY(read_devices(reader));
    TRY(read_links(reader));
    TRY(read_workload(reader));
    TRY(read_mobility(reader));
    TRY(read_positions(reader));
    TRY(read_outages(reader));
    TRY(read_observe(reader));
    scenario->root = reader->root;
    scenario->objective = setting_find(reader->root, "objective");
    scenario->policies = setting_find(reader->root, "policies");
    scenario->agents = setting_find(reader->root, "agents");
    TRY(build_model(reader));
    return scenario->trace_file
               ? trace_bind_sources(scenario->trace_file, reader->model, reader->error)
               : STATUS_OK;
}

static void free_groups(Groups *groups) {
    name_index_free(&groups->groups);
    name_index_free(&groups->names);
}

Status scenario_load(const ScenarioRequest *request, const Control *control, Scenario **scenario,
                     Error *error) {
    *scenario = NULL;
    Scenario *loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return error_memory(error);
    Reader reader = {.request = request,
                     .control = control,
                     .scenario = loaded,
                     .model = &loaded->model,
                     .arena = &loaded->arena,
                     .error = error};
    Status status = read_scenario(&reader);
    free_groups(&reader.nodes);
    free_groups(&reader.devices);
    arena_free(&reader.scratch);
    if (status == STATUS_OK)
        *scenario = loaded;
    else
        scenario_free(loaded);
    return status;
}

void scenario_free(Scenario *scenario) {
    if (!scenario)
        return;
    if (scenario->trace_file)
        trace_free(scenario->trace_file);
    free(scenario->inputs);
    arena_free(&scenario->arena);
    free(scenario);
}
