/* The settings, policy files and checkpoints of an evolution. */
#include <math.h>
#include <stdlib.h>

#include "base/json_output.h"
#include "learn/checkpoint.h"
#include "learn/evolution.h"

#define SETTING(name, type) #name, type, offsetof(EvolutionSettings, name)
static const Field SETTINGS[] = {
    {SETTING(effort, FIELD_COUNT), .min = 0, .max = 1e13},
    {SETTING(episode_tasks, FIELD_COUNT), .min = 0, .max = 1e9},
    {SETTING(generations, FIELD_INT), .min = 1, .max = 1e6},
    {SETTING(noise, FIELD_NUMBER), .above_min = true, .max = 10},
    {SETTING(learning_rate, FIELD_NUMBER), .above_min = true, .max = 10},
    {SETTING(shortest_first, FIELD_BOOL), .min = 0},
    {SETTING(hold, FIELD_BOOL), .min = 0},
    {SETTING(from_general, FIELD_BOOL), .min = 0},
    {SETTING(specialise, FIELD_BOOL), .min = 0},
};

#define PRICE(name) #name, FIELD_NUMBER, offsetof(Prices, name), .required = true
static const Field PRICES[] = {
    {PRICE(second), .above_min = true},
    {PRICE(slowdown)},
    {PRICE(work_rate)},
    {PRICE(drop)},
    {PRICE(lost_second)},
    {PRICE(joule)},
    {PRICE(device_joule)},
    {PRICE(money)},
    {PRICE(tail)},
};

static const char *const VECTOR_NAMES[VECTOR_COUNT] = {"checkpoint.current", "checkpoint.average",
                                                       "checkpoint.start", "checkpoint.mean",
                                                       "checkpoint.square"};

static const char KINDS[] = "model_kinds";

#define SIZES_SHAPE SHAPE(TENSOR_F32, 2, SIZE_STEPS + 1)
#define PROGRESS_SHAPE SHAPE(TENSOR_F64, sizeof(Progress) / sizeof(double))

static int setting_count(const Species *species) {
    enum { RANKER_ONLY = 3 };
    return COUNT_OF(SETTINGS) - (species->policy->kind == POLICY_RULE ? RANKER_ONLY : 0);
}

Status evolution_read_settings(const Species *species, const Setting *map,
                               EvolutionSettings *settings, Error *error) {
    *settings = species->defaults;
    return setting_read(map, SETTINGS, setting_count(species), settings, error);
}

Status evolution_check(const Species *species, const Setting *settings, Error *error) {
    EvolutionSettings read;
    return evolution_read_settings(species, settings, &read, error);
}

static Status get_numbers(const PolicyFile *file, const char *name, Shape shape, float *values,
                          Error *error) {
    TRY(policy_file_get(file, name, shape, values, error));
    for (size_t i = tensor_file_find(&file->tensors, name)->bytes / sizeof *values; i-- > 0;)
        if (!isfinite(values[i]))
            return error_at(error, file->path, 0, "the tensor '%s' holds a value that is no number",
                            name);
    return STATUS_OK;
}

static Status get_vector(const Species *species, const PolicyFile *file, const char *name,
                         float *values, Error *error) {
    if (!species->size)
        return STATUS_OK;
    if (file->version > 1 || !species->migrate)
        return get_numbers(file, name, SHAPE(TENSOR_F32, species->size), values, error);
    float *first = malloc((size_t)species->first_size * sizeof *first);
    Status status =
        first ? get_numbers(file, name, SHAPE(TENSOR_F32, species->first_size), first, error)
              : error_memory(error);
    if (status == STATUS_OK)
        species->migrate(first, values);
    free(first);
    return status;
}

Status evolution_get_parameters(const Species *species, const PolicyFile *file, float *parameters,
                                Error *error) {
    return get_vector(species, file, "parameters", parameters, error);
}

uint64_t strange_kinds(const PolicyFile *file) {
    json_t *kinds = policy_file_section(file, KINDS);
    uint64_t strange = kinds ? UINT64_MAX : 0;
    for (size_t i = 0; i < json_array_size(kinds); i++)
        strange &=
            ~(UINT64_C(1) << (uint64_t)json_integer_value(json_array_get(kinds, i)) % MODEL_KINDS);
    return strange;
}

static json_t *kinds_of(uint64_t seen) {
    json_t *kinds = json_array();
    for (int kind = 0; kind < MODEL_KINDS; kind++)
        if (seen >> kind & 1)
            kinds = json_with_item(kinds, json_integer(kind));
    return kinds;
}

static Status get_policy(const Species *species, const PolicyFile *file, Setup *setup,
                         float *parameters, Error *error) {
    EvolutionSettings settings = species->defaults;
    settings.shortest_first = false; /* where format version 1 does not say */
    TRY(policy_file_get_fields(file, "settings", SETTINGS, setting_count(species), &settings,
                               error));
    setup->hold = settings.hold;
    setup->shortest_first = settings.shortest_first;
    setup->strange_kinds = strange_kinds(file);
    TRY(policy_file_get_fields(file, "prices", PRICES, COUNT_OF(PRICES), &setup->prices, error));
    if (species->has_bands)
        TRY(get_numbers(file, "sizes", SIZES_SHAPE, (float *)&setup->sizes, error));
    return evolution_get_parameters(species, file, parameters, error);
}

typedef struct {
    Policy policy;
    Tuning tuning;
    Setup setup;
    float parameters[];
} Loaded;

static void free_loaded(Policy *policy) {
    free(policy);
}

Status evolution_load(const Species *species, const PolicyFile *file, Policy **policy,
                      Error *error) {
    Loaded *loaded = calloc(1, sizeof *loaded + (size_t)species->size * sizeof(float));
    if (!loaded)
        return error_memory(error);
    Status status = get_policy(species, file, &loaded->setup, loaded->parameters, error);
    if (status != STATUS_OK) {
        free(loaded);
        return status;
    }
    loaded->tuning = (Tuning){&loaded->setup, loaded->parameters};
    loaded->policy = evolved_policy(species, &loaded->tuning);
    loaded->policy.free = free_loaded;
    *policy = &loaded->policy;
    return STATUS_OK;
}

Status evolution_policy_file(const Evolution *evolution, PolicyFile **file, Error *error) {
    const Species *species = evolution->species;
    const Progress *progress = &evolution->progress;
    TRY(policy_file_create(species->policy->name, file, error));
    TRY(policy_file_set(*file, "settings",
                        fields_to_json(SETTINGS, setting_count(species), &evolution->settings),
                        error));
    TRY(policy_file_set(*file, "prices",
                        fields_to_json(PRICES, COUNT_OF(PRICES), &evolution->setup.prices), error));
    TRY(policy_file_set(
        *file, "training",
        json_pack("{s:I, s:I, s:I, s:I, s:f}", "generations", (json_int_t)progress->generations,
                  "tasks", (json_int_t)progress->tasks, "validations", (json_int_t)progress->rounds,
                  "best_validation", (json_int_t)progress->best_round, "change_from_greedy",
                  progress->best.change),
        error));
    if (species->policy->kind != POLICY_RULE)
        TRY(policy_file_set(*file, KINDS, kinds_of(~evolution->setup.strange_kinds), error));
    if (species->has_bands)
        TRY(policy_file_put(*file, "sizes", SIZES_SHAPE, &evolution->setup.sizes, error));
    return species->size ? policy_file_put(*file, "parameters", SHAPE(TENSOR_F32, species->size),
                                           evolution->best, error)
                         : STATUS_OK;
}

static Status write_checkpoint(const Evolution *evolution, PolicyFile **file, Error *error) {
    TRY(evolution_policy_file(evolution, file, error));
    for (int i = 0; evolution->species->size && i < VECTOR_COUNT; i++)
        TRY(policy_file_put(*file, VECTOR_NAMES[i], SHAPE(TENSOR_F32, evolution->species->size),
                            evolution->vectors[i], error));
    TRY(policy_file_put(*file, "checkpoint.progress", PROGRESS_SHAPE, &evolution->progress, error));
    TRY(checkpoint_put_curve(*file, &evolution->curve, error));
    return checkpoint_write(evolution->training, *file, error);
}

Status evolution_save(const Evolution *evolution, Error *error) {
    PolicyFile *file = NULL;
    Status status = write_checkpoint(evolution, &file, error);
    policy_file_free(file);
    return status;
}

Status evolution_restore(Evolution *evolution, const PolicyFile *checkpoint, Error *error) {
    const Species *species = evolution->species;
    const Progress *progress = &evolution->progress;
    TRY(get_policy(species, checkpoint, &evolution->setup, evolution->best, error));
    evolution->settings.hold = evolution->setup.hold;
    evolution->settings.shortest_first = evolution->setup.shortest_first;
    for (int i = 0; i < VECTOR_COUNT; i++)
        TRY(get_vector(species, checkpoint, VECTOR_NAMES[i], evolution->vectors[i], error));
    TRY(policy_file_get(checkpoint, "checkpoint.progress", PROGRESS_SHAPE, &evolution->progress,
                        error));
    const double counts[] = {progress->generations, progress->tasks, progress->rounds,
                             progress->best_round};
    for (int i = 0; i < COUNT_OF(counts); i++)
        if (!(counts[i] >= 0 && counts[i] < 1e15))
            return error_at(error, checkpoint->path, 0,
                            "this checkpoint is damaged; start afresh without --resume");
    return checkpoint_get_curve(checkpoint, &evolution->curve, error);
}
