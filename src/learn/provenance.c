#include "learn/provenance.h"

#include <string.h>
#include <zlib.h>

#include "learn/evolution.h"

enum { VIEW_TEXT_SIZE = 256 };

static const char *view_text(const Observe *observe, char text[VIEW_TEXT_SIZE]) {
    static const char *const WORK[] = {
        [WORK_EXACT] = "exact", [WORK_NOISY] = "noisy", [WORK_ESTIMATED] = "estimated"};
    int length = snprintf(text, VIEW_TEXT_SIZE, "%s work", WORK[observe->work]);
    if (observe->work == WORK_NOISY)
        length += snprintf(text + length, VIEW_TEXT_SIZE - length, " (%g)", observe->work_error);
    if (observe->refresh > 0)
        length += snprintf(text + length, VIEW_TEXT_SIZE - length, ", reports every %g s",
                           observe->refresh);
    if (observe->delay > 0)
        length +=
            snprintf(text + length, VIEW_TEXT_SIZE - length, ", reports %g s late", observe->delay);
    snprintf(text + length, VIEW_TEXT_SIZE - length, "%s%s",
             observe->own_dispatches ? "" : ", without own dispatches",
             observe->device_scope ? ", device scope" : "");
    return text;
}

static uLong add_column(uLong crc, const double *column, int64_t count) {
    return column ? crc32_z(crc, (const Bytef *)column, count * sizeof *column) : crc;
}

/* Tells a trace from another at the same path. */
static json_t *trace_identity(const Trace *trace, TraceSplit split) {
    uLong crc = add_column(0, trace->arrival, trace->count);
    crc = add_column(add_column(crc, trace->size, trace->count), trace->data, trace->count);
    return json_pack("{s:I, s:I, s:I, s:o}", "records", (json_int_t)trace->count, "learned_from",
                     (json_int_t)split.learn_end, "validated_on",
                     (json_int_t)(split.validate_end - split.learn_end), "checksum",
                     json_sprintf("%08lx", crc));
}

static json_t *nodes_identity(const Model *model) {
    uLong crc = 0;
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++)
        crc = add_column(crc, (double[]){node->speed, node->cores}, 2);
    return json_sprintf("%08lx", crc);
}

/* A path need not be UTF-8, as JSON must. */
static json_t *label(const char *text) {
    json_t *value = json_string(text);
    return value ? value : json_string("?");
}

static Status describe(const Scenario *scenario, double holdout, json_t *list, Error *error) {
    const Model *model = &scenario->model;
    Objective objective;
    TraceSplit split;
    TRY(objective_read(scenario, &objective, error));
    TRY(trace_split(model, holdout, &split, error));
    char view[VIEW_TEXT_SIZE];
    json_t *entry =
        json_pack("{s:o, s:o, s:s, s:s, s:o}", "name", label(scenario->name), "nodes",
                  nodes_identity(model), "objective", objective.name, "view",
                  view_text(&model->observe, view), "scenario", setting_to_json(scenario->root));
    if (json_array_append_new(list, entry) != 0 ||
        (model->workload.trace &&
         json_object_set_new(entry, "trace", trace_identity(model->workload.trace, split)) != 0))
        return error_memory(error);
    return STATUS_OK;
}

Status provenance_record(const Training *training, PolicyFile *file, Error *error) {
    json_t *scenarios = json_array();
    TRY(policy_file_set(file, "provenance",
                        json_pack("{s:s, s:I, s:o*, s:o}", "version", SKEDGE_VERSION, "seed",
                                  (json_int_t)training->seed, "from",
                                  training->from ? label(training->from) : NULL, "trained_on",
                                  scenarios),
                        error));
    for (int i = 0; i < training->scenario_count; i++)
        TRY(describe(training->scenarios[i], training->holdout, scenarios, error));
    return STATUS_OK;
}

static json_t *trained_on(const PolicyFile *file) {
    return json_object_get(policy_file_section(file, "provenance"), "trained_on");
}

/* Only of a policy that is tied to a cluster. One for another count of nodes is refused later. */
static void warn_of_other_nodes(const PolicyFile *file, const Model *model,
                                const Control *control) {
    json_t *count = json_object_get(policy_file_section(file, "cluster"), "nodes");
    json_t *then = json_object_get(json_array_get(trained_on(file), 0), "nodes");
    json_t *now = nodes_identity(model);
    if (json_integer_value(count) == model->node_count && then && !json_equal(then, now))
        control_warn(control,
                     "%s was trained on nodes of other speeds or cores; 'skedge train --from' "
                     "adapts it to these",
                     file->path ? file->path : file->agent);
    json_decref(now);
}

static void warn_unless_trained(const PolicyFile *file, const char *key, const char *now,
                                const Control *control) {
    json_t *scenarios = trained_on(file);
    const char *then = NULL;
    for (size_t i = json_array_size(scenarios); i-- > 0;) {
        then = json_string_value(json_object_get(json_array_get(scenarios, i), key));
        if (then && strcmp(then, now) == 0)
            return;
    }
    if (then)
        control_warn(control, "%s was trained for the %s '%s', but this scenario has '%s'",
                     file->path ? file->path : file->agent, key, then, now);
}

Status provenance_warn(const PolicyFile *file, const Scenario *scenario, const Control *control,
                       Error *error) {
    Objective objective;
    TRY(objective_read(scenario, &objective, error));
    char view[VIEW_TEXT_SIZE];
    warn_unless_trained(file, "objective", objective.name, control);
    warn_unless_trained(file, "view", view_text(&scenario->model.observe, view), control);
    warn_of_other_nodes(file, &scenario->model, control);
    if (strange_kinds(file) >> model_kind(&scenario->model) & 1)
        control_warn(
            control,
            "%s was trained on no scenario with this one's mix of devices, network, "
            "deadlines, slots and class speeds, so it acts as earliest-finish here; 'skedge "
            "train' makes a policy for it",
            file->path ? file->path : file->agent);
    return STATUS_OK;
}
