#include "policy/policy_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "policy/shipped.h"

static const char FORMAT[] = "skedge-policy";

enum { CHECKSUM_TEXT_SIZE = 16 };

static const char *keep_text(PolicyFile *file, const char *text) {
    return arena_copy_text(&file->tensors.arena, text, strlen(text));
}

Status policy_file_create(const char *agent, PolicyFile **file, Error *error) {
    PolicyFile *made = calloc(1, sizeof *made);
    if (!made || !(made->sections = json_object()) || !(made->agent = keep_text(made, agent))) {
        policy_file_free(made);
        return error_memory(error);
    }
    made->version = POLICY_FORMAT_VERSION;
    *file = made;
    return STATUS_OK;
}

void policy_file_free(PolicyFile *file) {
    if (!file)
        return;
    json_decref(file->sections);
    tensor_file_free(&file->tensors);
    free(file);
}

Status policy_file_set(PolicyFile *file, const char *section, json_t *value, Error *error) {
    return json_object_set_new(file->sections, section, value) == 0 ? STATUS_OK
                                                                    : error_memory(error);
}

json_t *policy_file_section(const PolicyFile *file, const char *section) {
    return json_object_get(file->sections, section);
}

Status policy_file_get_fields(const PolicyFile *file, const char *section, const Field *fields,
                              int field_count, void *target, Error *error) {
    json_t *value = policy_file_section(file, section);
    if (!value)
        return error_at(error, file->path, 0, "this policy file lacks '%s'", section);
    char *text = json_dumps(value, JSON_COMPACT);
    if (!text)
        return error_memory(error);
    Arena arena = {0};
    Setting *root = NULL;
    Status status = settings_parse(text, strlen(text), file->path ? file->path : file->agent,
                                   &arena, &root, error);
    if (status == STATUS_OK)
        status = setting_read(root, fields, field_count, target, error);
    if (status == STATUS_BAD_INPUT)
        error_append(error, " (in '%s' of this policy file)", section);
    arena_free(&arena);
    free(text);
    return status;
}

Status policy_file_put(PolicyFile *file, const char *name, Shape shape, const void *data,
                       Error *error) {
    void *copy = tensor_file_add(&file->tensors, name, shape);
    if (!copy)
        return error_memory(error);
    size_t bytes = file->tensors.tensors[file->tensors.count - 1].bytes;
    if (bytes)
        memcpy(copy, data, bytes);
    return STATUS_OK;
}

Status policy_file_view(const PolicyFile *file, const char *name, Shape shape, const void **data,
                        Error *error) {
    const Tensor *tensor = tensor_file_find(&file->tensors, name);
    if (!tensor)
        return error_at(error, file->path, 0, "this policy file lacks the tensor '%s'", name);
    char found[SHAPE_TEXT_SIZE], needed[SHAPE_TEXT_SIZE];
    if (!shape_equal(tensor->shape, shape))
        return error_at(error, file->path, 0, "the tensor '%s' is %s, but %s needs %s", name,
                        shape_text(tensor->shape, found), file->agent, shape_text(shape, needed));
    *data = tensor->data;
    return STATUS_OK;
}

Status policy_file_get(const PolicyFile *file, const char *name, Shape shape, void *data,
                       Error *error) {
    const void *stored = NULL;
    TRY(policy_file_view(file, name, shape, &stored, error));
    size_t bytes = tensor_file_find(&file->tensors, name)->bytes;
    if (bytes)
        memcpy(data, stored, bytes);
    return STATUS_OK;
}

static const char *checksum_text(const TensorFile *tensors, char text[CHECKSUM_TEXT_SIZE]) {
    snprintf(text, CHECKSUM_TEXT_SIZE, "%08" PRIx32, tensor_file_checksum(tensors, "checksum"));
    return text;
}

static const char *metadata_text(const PolicyFile *file, const char *key) {
    const char *text = json_string_value(json_object_get(file->tensors.metadata, key));
    return text ? text : "";
}

static Status check_whole(PolicyFile *file, const char *path, Error *error) {
    if (strcmp(metadata_text(file, "format"), FORMAT) != 0)
        return error_at(error, path, 0,
                        "holds tensors, but is not a policy file or is damaged; "
                        "'skedge train' makes one");
    long version = strtol(metadata_text(file, "format_version"), NULL, 10);
    if (version > POLICY_FORMAT_VERSION)
        return error_at(error, path, 0,
                        "has policy format version %ld, but skedge " SKEDGE_VERSION
                        " reads up to version %d; upgrade skedge",
                        version, POLICY_FORMAT_VERSION);
    char checksum[CHECKSUM_TEXT_SIZE];
    if (version < 1 ||
        strcmp(metadata_text(file, "checksum"), checksum_text(&file->tensors, checksum)) != 0)
        return error_at(error, path, 0,
                        "this policy file is damaged: its content does not match its checksum; "
                        "make or copy it again");
    file->version = (int)version;
    return STATUS_OK;
}

static Status read_into(PolicyFile *file, const char *path, Error *error) {
    const ShippedPolicy *shipped = shipped_find(path);
    Status status = shipped ? tensor_file_parse(shipped->bytes, shipped->size, path, "policy file",
                                                &file->tensors, error)
                            : tensor_file_read(path, "policy file", &file->tensors, error);
    /* A newer format may have tensors that this release cannot read, and is no less named. */
    if (status != STATUS_OK &&
        strtol(metadata_text(file, "format_version"), NULL, 10) <= POLICY_FORMAT_VERSION)
        return status;
    TRY(check_whole(file, path, error));
    file->path = keep_text(file, path);
    file->agent = metadata_text(file, "agent");
    file->sections = json_object();
    if (!file->path || !file->sections)
        return error_memory(error);
    const char *key;
    json_t *value;
    json_object_foreach(file->tensors.metadata, key, value) {
        const char *text = json_string_value(value);
        if (*text != '{' && *text != '[')
            continue;
        json_t *section = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
        if (!section)
            return error_at(error, path, 0, "this policy file is damaged: '%s' is not JSON", key);
        TRY(policy_file_set(file, key, section, error));
    }
    return STATUS_OK;
}

Status policy_file_read(const char *path, PolicyFile **file, Error *error) {
    PolicyFile *made = calloc(1, sizeof *made);
    Status status = made ? read_into(made, path, error) : error_memory(error);
    if (status == STATUS_OK)
        *file = made;
    else
        policy_file_free(made);
    return status;
}

/* Safetensors allows only text in its metadata, so each section is stored as JSON text. */
static bool fill_metadata(const PolicyFile *file, TensorFile *stored) {
    stored->metadata = json_pack("{s:s, s:o, s:s}", "format", FORMAT, "format_version",
                                 json_sprintf("%d", file->version), "agent", file->agent);
    const char *key;
    json_t *value;
    json_object_foreach(file->sections, key, value) {
        char *text = json_dumps(value, JSON_COMPACT);
        int failed = json_object_set_new(stored->metadata, key, json_string(text));
        free(text);
        if (failed)
            return false;
    }
    char checksum[CHECKSUM_TEXT_SIZE];
    return json_object_set_new(stored->metadata, "checksum",
                               json_string(checksum_text(stored, checksum))) == 0;
}

Status policy_file_write(const PolicyFile *file, const char *path, Error *error) {
    TensorFile stored = file->tensors;
    Status status = fill_metadata(file, &stored) ? tensor_file_write(&stored, path, error)
                                                 : error_memory(error);
    json_decref(stored.metadata);
    return status;
}

json_t *policy_file_facts(const PolicyFile *file) {
    json_t *shapes = json_object();
    bool whole = true;
    for (size_t i = 0; i < file->tensors.count; i++) {
        const Tensor *tensor = &file->tensors.tensors[i];
        char text[SHAPE_TEXT_SIZE];
        whole &= json_object_set_new(shapes, tensor->name,
                                     json_string(shape_text(tensor->shape, text))) == 0;
    }
    json_t *facts = json_pack("{s:s, s:i, s:s}", "format", FORMAT, "format_version", file->version,
                              "agent", file->agent);
    whole &= json_object_update_new(facts, json_deep_copy(file->sections)) == 0;
    whole &= json_object_set_new(facts, "tensors", shapes) == 0;
    if (whole)
        return facts;
    json_decref(facts);
    return NULL;
}
