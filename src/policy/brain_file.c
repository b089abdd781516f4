#include "policy/brain_file.h"

#include <math.h>
#include <stdio.h>

#define COUNT(name, most)                                                                          \
    { #name, FIELD_INT, offsetof(Cluster, name), .min = 1, .max = (most), .required = true }

static const Field CLUSTER_FIELDS[] = {
    COUNT(nodes, MAX_MACHINES),
    COUNT(devices, MAX_MACHINES),
    COUNT(lanes, MAX_LANES),
    {"local", FIELD_BOOL, offsetof(Cluster, local), .required = true},
};

static bool is_scaled(const Brain *brain, Feature feature) {
    for (int i = 0; i < brain->feature_count; i++)
        if (brain->features[i] == feature)
            return true;
    return feature == FEATURE_LOAD && brain_is(brain, FOR_DEVICES);
}

Status brain_put(PolicyFile *file, const Brain *brain, Error *error) {
    Field fields[MAX_KIND_FIELDS];
    int count = design_fields(brain->design.kind, fields);
    TRY(policy_file_set(file, "design", fields_to_json(fields, count, &brain->design), error));
    TRY(policy_file_set(file, "cluster",
                        fields_to_json(CLUSTER_FIELDS, COUNT_OF(CLUSTER_FIELDS), &brain->cluster),
                        error));
    json_t *scaling = json_object();
    TRY(policy_file_set(file, "scaling", scaling, error));
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        const Scale *scale = &brain->scaling[feature];
        if (is_scaled(brain, feature) &&
            json_object_set_new(scaling, FEATURE_NAMES[feature],
                                json_pack("{s:f, s:f, s:f}", "unit", scale->unit, "mean",
                                          scale->mean, "deviation", scale->deviation)) != 0)
            return error_memory(error);
    }
    return STATUS_OK;
}

static Status get_scaling(const PolicyFile *file, Brain *brain, Error *error) {
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        Scale *scale = &brain->scaling[feature];
        if (is_scaled(brain, feature) &&
            (json_unpack(policy_file_section(file, "scaling"), "{s:{s:F, s:F, s:F}}",
                         FEATURE_NAMES[feature], "unit", &scale->unit, "mean", &scale->mean,
                         "deviation", &scale->deviation) != 0 ||
             scale->unit < 0 || scale->deviation <= 0))
            return error_at(error, file->path, 0, "this policy file has no usable scaling for '%s'",
                            FEATURE_NAMES[feature]);
    }
    return STATUS_OK;
}

Status brain_get(const PolicyFile *file, Brain *brain, Error *error) {
    int kind = names_find(NAMES_OF(BRAIN_NAMES), file->agent);
    if (kind < 0)
        return error_at(error, file->path, 0, "holds no Q-learning policy");
    *brain = (Brain){.design.kind = kind};
    Field fields[MAX_KIND_FIELDS];
    int count = design_fields(kind, fields);
    for (int i = 0; i < count; i++)
        fields[i].required = true;
    TRY(policy_file_get_fields(file, "design", fields, count, &brain->design, error));
    TRY(policy_file_get_fields(file, "cluster", CLUSTER_FIELDS, COUNT_OF(CLUSTER_FIELDS),
                               &brain->cluster, error));
    TRY(brain_build(brain, error));
    return get_scaling(file, brain, error);
}

typedef struct {
    char name[2 * BLOCK_NAME_SIZE];
    Shape shape;
    size_t size; /* values of one weight set */
} Stored;

static Stored stored_as(const char *prefix, const Brain *brain, const Block *block) {
    int64_t columns = (int64_t)block->groups * block->width;
    Stored stored = {.shape = SHAPE(TENSOR_F32, brain->weight_sets, block->rows, columns),
                     .size = block->rows * columns};
    snprintf(stored.name, sizeof stored.name, "%s%.*s", prefix, BLOCK_NAME_SIZE, block->name);
    return stored;
}

Status weights_put(PolicyFile *file, const char *prefix, const Brain *brain, const float *weights,
                   Error *error) {
    const Layout *layout = &brain->layout;
    for (const Block *block = layout->blocks; block < layout->blocks + layout->count; block++) {
        Stored stored = stored_as(prefix, brain, block);
        float *packed = tensor_file_add(&file->tensors, stored.name, stored.shape);
        if (!packed)
            return error_memory(error);
        for (int set = 0; set < brain->weight_sets; set++)
            block_pack(block, weights + set * layout->size, packed + set * stored.size);
    }
    return STATUS_OK;
}

Status weights_get(const PolicyFile *file, const char *prefix, const Brain *brain, float *weights,
                   Error *error) {
    const Layout *layout = &brain->layout;
    for (const Block *block = layout->blocks; block < layout->blocks + layout->count; block++) {
        Stored stored = stored_as(prefix, brain, block);
        const void *data = NULL;
        TRY(policy_file_view(file, stored.name, stored.shape, &data, error));
        const float *packed = data;
        for (size_t i = 0; weights && i < brain->weight_sets * stored.size; i++)
            if (!isfinite(packed[i]))
                return error_at(error, file->path, 0,
                                "the tensor '%s' holds a value that is not finite", stored.name);
        for (int set = 0; weights && set < brain->weight_sets; set++)
            block_unpack(block, packed + set * stored.size, weights + set * layout->size);
    }
    return STATUS_OK;
}
