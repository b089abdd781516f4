/* What a training leaves: tensors, and sections of metadata that say how to use them. A checkpoint
 * is a policy file with the learner's state added. docs/policy-files.md gives the format. */
#pragma once

#include "input/settings.h"
#include "nn/tensor_file.h"

enum { POLICY_FORMAT_VERSION = 2 };

typedef struct PolicyFile {
    const char *path;  /* where it was read from, for messages; NULL if it was just trained */
    const char *agent; /* its name */
    int version;       /* of the format that its content is in */
    /* Each value is an object or array. By custom: "settings", "scaling", "cluster" (the counts
     * that it is tied to, if any) and "training" (how far it got). agent_train adds "provenance",
     * and checkpoint_write "checkpoint". */
    json_t *sections;
    TensorFile tensors;
} PolicyFile;

Status policy_file_create(const char *agent, PolicyFile **file, Error *error);
void policy_file_free(PolicyFile *file);

/* Takes over `value`, and reports a NULL one as a lack of memory:
 *     policy_file_set(file, "settings", fields_to_json(FIELDS, COUNT_OF(FIELDS), &s), error) */
Status policy_file_set(PolicyFile *file, const char *section, json_t *value, Error *error);
json_t *policy_file_section(const PolicyFile *file, const char *section); /* borrowed, or NULL */

/* Reads a section into `target` as setting_read does, with its checks. No FIELD_TEXT or branch. */
Status policy_file_get_fields(const PolicyFile *file, const char *section, const Field *fields,
                              int field_count, void *target, Error *error);

/* Copy a tensor in and out: policy_file_put(file, "weights", SHAPE(TENSOR_F32, 8, 16), w, error).
 * `get` refuses a tensor that is missing or has another shape. */
Status policy_file_put(PolicyFile *file, const char *name, Shape shape, const void *data,
                       Error *error);
Status policy_file_get(const PolicyFile *file, const char *name, Shape shape, void *data,
                       Error *error);

/* The same without the copy, so the shape can be checked before anything is allocated. */
Status policy_file_view(const PolicyFile *file, const char *name, Shape shape, const void **data,
                        Error *error);

/* Refuses a file that is damaged, is no policy file, or has a newer format version. The name of a
 * shipped policy serves as a path. */
Status policy_file_read(const char *path, PolicyFile **file, Error *error);
Status policy_file_write(const PolicyFile *file, const char *path, Error *error);

/* As `inspect` shows them. NULL if memory runs out. */
json_t *policy_file_facts(const PolicyFile *file);
