#include "learn/checkpoint.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "learn/provenance.h"

static const char CURVE[] = "checkpoint.curve";

static bool differ(json_t *a, json_t *b, const char *key) {
    json_t *first = json_object_get(a, key), *second = json_object_get(b, key);
    return first != second && !json_equal(first, second);
}

/* What two trainings do not have in common, or NULL. Names and versions may differ. */
static const char *difference(json_t *then, json_t *now) {
    json_t *before = json_object_get(then, "trained_on");
    json_t *after = json_object_get(now, "trained_on");
    if (differ(then, now, "seed"))
        return "seed";
    if (differ(then, now, "from"))
        return "policy to start from";
    if (json_array_size(before) != json_array_size(after))
        return "set of scenarios";
    for (size_t i = 0; i < json_array_size(before); i++) {
        if (differ(json_array_get(before, i), json_array_get(after, i), "scenario"))
            return "scenario or settings";
        if (differ(json_array_get(before, i), json_array_get(after, i), "trace"))
            return "trace or holdout";
    }
    return NULL;
}

static Status check_same_training(const Training *training, const char *agent,
                                  const PolicyFile *file, Error *error) {
    if (!policy_file_section(file, "checkpoint"))
        return error_at(error, file->path, 0,
                        "is a finished policy, not a checkpoint; train on from it with --from");
    PolicyFile *now = NULL;
    TRY(policy_file_create(agent, &now, error));
    Status status = provenance_record(training, now, error);
    const char *other = strcmp(file->agent, agent) != 0
                            ? "agent"
                            : difference(policy_file_section(file, "provenance"),
                                         policy_file_section(now, "provenance"));
    if (status == STATUS_OK && other)
        status = error_at(error, file->path, 0,
                          "this checkpoint is from a training with another %s; repeat that "
                          "training's command, or start afresh without --resume",
                          other);
    policy_file_free(now);
    return status;
}

static Status keep_if_ok(Status status, PolicyFile **file) {
    if (status != STATUS_OK) {
        policy_file_free(*file);
        *file = NULL;
    }
    return status;
}

Status checkpoint_read(const Training *training, const char *agent, PolicyFile **file,
                       Error *error) {
    *file = NULL;
    if (!training->resume || !training->checkpoint ||
        (access(training->checkpoint, F_OK) != 0 && errno == ENOENT))
        return STATUS_OK;
    TRY(policy_file_read(training->checkpoint, file, error));
    return keep_if_ok(check_same_training(training, agent, *file, error), file);
}

Status checkpoint_write(const Training *training, PolicyFile *file, Error *error) {
    TRY(provenance_record(training, file, error));
    TRY(policy_file_set(file, "checkpoint", json_pack("{s:b}", "resumable", true), error));
    return policy_file_write(file, training->checkpoint, error);
}

Status starting_policy_read(const Training *training, const char *agent, PolicyFile **file,
                            Error *error) {
    *file = NULL;
    if (!training->from)
        return STATUS_OK;
    TRY(policy_file_read(training->from, file, error));
    if (strcmp((*file)->agent, agent) == 0)
        return STATUS_OK;
    return keep_if_ok(error_at(error, training->from, 0,
                               "holds a %s policy, which %s cannot start from; add --agent %s",
                               (*file)->agent, agent, (*file)->agent),
                      file);
}

Status checkpoint_put_curve(PolicyFile *file, const Curve *curve, Error *error) {
    return policy_file_put(file, CURVE,
                           SHAPE(TENSOR_F64, (int64_t)curve->row_count, curve->column_count),
                           curve->values, error);
}

Status checkpoint_get_curve(const PolicyFile *file, Curve *curve, Error *error) {
    const Tensor *tensor = tensor_file_find(&file->tensors, CURVE);
    int64_t rows = tensor ? tensor->shape.size[0] : 0;
    const void *values = NULL;
    TRY(policy_file_view(file, CURVE, SHAPE(TENSOR_F64, rows, curve->column_count), &values,
                         error));
    for (int64_t row = 0; row < rows; row++)
        TRY(curve_add(curve, (const double *)values + row * curve->column_count, error));
    return STATUS_OK;
}
