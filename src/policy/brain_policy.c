#include "policy/brain_policy.h"

#include <string.h>

#include "policy/actor.h"
#include "policy/brain_file.h"

static Status begin(PolicyRun *run, const Model *model, Error *error) {
    const TrainedBrain *trained = run->policy->data;
    TRY(brain_check_cluster(trained->brain, trained->path, model, error));
    run->state = ARENA_NEW(&run->arena, Actor, 1);
    if (!run->state)
        return error_memory(error);
    return actor_begin(run->state, trained->brain, model, &run->arena, error);
}

static int choose(PolicyRun *run, const Decision *decision) {
    const TrainedBrain *trained = run->policy->data;
    const Brain *brain = trained->brain;
    const float *weights =
        trained->weights + weight_set_of(brain, decision->source) * brain->layout.size;
    return actor_choose(run->state, weights, decision);
}

Policy brain_policy(TrainedBrain *trained) {
    return (Policy){.name = BRAIN_NAMES[trained->brain->design.kind],
                    .summary = "a trained Q network, acting greedily",
                    .kind = POLICY_AGENT,
                    .needs = trained->brain->needs,
                    .begin = begin,
                    .choose = choose,
                    .data = trained};
}

typedef struct {
    Policy policy;
    TrainedBrain trained;
    Brain brain;
    Arena arena; /* holds this struct too */
} Loaded;

static void free_loaded(Policy *policy) {
    Arena arena = ((Loaded *)policy)->arena;
    arena_free(&arena);
}

static Status load_into(const PolicyFile *file, Loaded *loaded, Arena *arena, Error *error) {
    Brain *brain = &loaded->brain;
    TRY(brain_get(file, brain, error));
    TRY(weights_get(file, "", brain, NULL, error));
    float *weights = ARENA_NEW(arena, float, brain->weight_sets * brain->layout.size);
    const char *path = file->path ? arena_copy_text(arena, file->path, strlen(file->path)) : NULL;
    if (arena->failed)
        return error_memory(error);
    loaded->trained = (TrainedBrain){brain, weights, path};
    loaded->policy = brain_policy(&loaded->trained);
    loaded->policy.free = free_loaded;
    loaded->arena = *arena;
    return weights_get(file, "", brain, weights, error);
}

Status brain_policy_load(const PolicyFile *file, Policy **policy, Error *error) {
    Arena arena = {0};
    Loaded *loaded = ARENA_NEW(&arena, Loaded, 1);
    Status status = loaded ? load_into(file, loaded, &arena, error) : error_memory(error);
    if (status == STATUS_OK)
        *policy = &loaded->policy;
    else
        arena_free(&arena);
    return status;
}
