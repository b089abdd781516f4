#include "study/inspect.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/json_output.h"
#include "input/topology.h"
#include "policy/shipped.h"
#include "study/compare.h"
#include "study/digest.h"

enum { SNIFFED = 1 << 16 };

typedef enum { KIND_TRACE, KIND_SCENARIO, KIND_POLICY, KIND_TOPOLOGY } Kind;

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), size = strlen(ending);
    return length >= size && strcasecmp(text + length - size, ending) == 0;
}

static Kind kind_by_content(const char *path) {
    static const char *const SCENARIO_MARKS[] = {
        "\nextends:", "\nworkload:", "\"extends\":", "\"workload\":"};
    char start[SNIFFED + 2] = "\n";
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(start + 1, 1, SNIFFED, file) : 0;
    if (file)
        fclose(file);
    /* Safetensors: the header's length in eight bytes, then JSON. */
    if (size > 8 && memcmp(start + 5, "\0\0\0\0{", 5) == 0)
        return KIND_POLICY;
    for (int i = 0; i < COUNT_OF(SCENARIO_MARKS) && !ends_with(path, ".jsonl"); i++)
        if (strstr(start, SCENARIO_MARKS[i]))
            return KIND_SCENARIO;
    return topology_recognises(path) ? KIND_TOPOLOGY : KIND_TRACE;
}

static Kind kind_of(const ScenarioRequest *request) {
    const char *name = request->name;
    struct stat file;
    bool exists = stat(name, &file) == 0;
    if (!request->text && shipped_find(name))
        return KIND_POLICY;
    if (request->text || request->trace_count || names_find(scenario_builtins(), name) >= 0 ||
        ends_with(name, ".yaml") || ends_with(name, ".yml") ||
        (!exists && !strpbrk(name, "./") && strcmp(name, "-") != 0))
        return KIND_SCENARIO;
    if (ends_with(name, ".safetensors") || ends_with(name, ".checkpoint"))
        return KIND_POLICY;
    return exists && S_ISREG(file.st_mode) && !request->trace_format ? kind_by_content(name)
                                                                     : KIND_TRACE;
}

static json_t *scenario_facts(const Scenario *scenario, const Objective *objective) {
    const Model *model = &scenario->model;
    const Workload *workload = &model->workload;
    json_int_t cores = 0;
    for (int i = 0; i < model->node_count; i++)
        cores += model->nodes[i].cores;
    json_t *facts = json_pack(
        "{ss si sI so si si sI so so so so ss}", "kind", "scenario", "nodes", model->node_count,
        "cores", cores, "capacity", json_figure(model->capacity), "devices",
        model->has_devices ? model->device_count : 0, "directed_links", model->network.link_count,
        "tasks", (json_int_t)workload->expected_tasks, "tasks_per_s",
        json_figure(workload->task_rate), "mean_work", json_figure(workload->mean_work),
        "mean_run_time_s", json_figure(model->mean_run_time), "load",
        json_figure(workload->offered_load), "objective", objective->name);
    if (scenario->trace_file)
        facts = json_with_key(json_with_key(facts, "trace", trace_facts(scenario->trace_file)),
                              "trace_scale", json_figure(workload->trace_scale));
    return json_with_key(facts, "scenario", setting_to_json(scenario->root));
}

static Status inspect_scenario(const ScenarioRequest *request, const Control *control,
                               json_t **facts, Error *error) {
    Scenario *scenario = NULL;
    TRY(scenario_load(request, control, &scenario, error));
    Objective objective;
    Status status = objective_read(scenario, &objective, error);
    if (status == STATUS_OK)
        status = agents_check(scenario, error);
    if (status == STATUS_OK)
        *facts = scenario_facts(scenario, &objective);
    scenario_free(scenario);
    return status;
}

/* Loading finds the damage that reading alone does not, such as a missing tensor. */
static Status inspect_policy(const char *path, json_t **facts, Error *error) {
    PolicyFile *file = NULL;
    TRY(policy_file_read(path, &file, error));
    Policy *policy = NULL;
    Status status = agent_load(file, NULL, NULL, &policy, error);
    if (status == STATUS_OK)
        *facts = policy_file_facts(file);
    policy_free(policy);
    policy_file_free(file);
    return status;
}

static Status inspect_trace(const ScenarioRequest *request, const Control *control, Arena *arena,
                            json_t **facts, Error *error) {
    TraceRequest trace = {
        .paths = &request->name, .path_count = 1, .format = request->trace_format};
    TRY(trace_keys_from_options(request->overrides, request->override_count, arena, &trace.workload,
                                error));
    TraceFile *file = NULL;
    TRY(trace_read(&trace, control, &file, error));
    *facts = trace_facts(file);
    trace_free(file);
    return STATUS_OK;
}

static json_t *with_identity(json_t *facts, const char *path) {
    struct stat file;
    Digest digest;
    if (!digest_of_file(path, &digest) || stat(path, &file) != 0)
        return facts;
    return json_with_key(json_with_key(facts, "bytes", json_integer(file.st_size)), "sha256",
                         json_string(digest.hex));
}

Status inspect(const ScenarioRequest *request, const Control *control, json_t **facts,
               Error *error) {
    *facts = NULL;
    Kind kind = kind_of(request);
    if (request->override_count && kind != KIND_SCENARIO && kind != KIND_TRACE)
        return error_at(error, request->name, 0, "--set applies only to scenarios and traces");
    Arena arena = {0};
    Status status = kind == KIND_SCENARIO   ? inspect_scenario(request, control, facts, error)
                    : kind == KIND_POLICY   ? inspect_policy(request->name, facts, error)
                    : kind == KIND_TOPOLOGY ? topology_facts(request->name, control, facts, error)
                                            : inspect_trace(request, control, &arena, facts, error);
    arena_free(&arena);
    if (status == STATUS_OK && kind != KIND_SCENARIO)
        *facts = with_identity(*facts, request->name);
    return status == STATUS_OK && !*facts ? error_memory(error) : status;
}

void inspect_abridge(json_t *facts) {
    enum { MOST_IN_FULL = 8 };
    json_t *scenarios = json_object_get(json_object_get(facts, "provenance"), "trained_on");
    for (size_t i = 0; json_array_size(scenarios) > MOST_IN_FULL && i < json_array_size(scenarios);
         i++)
        json_array_set(scenarios, i, json_object_get(json_array_get(scenarios, i), "name"));
}
