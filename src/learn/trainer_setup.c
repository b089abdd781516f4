#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "learn/calibration.h"
#include "learn/checkpoint.h"
#include "learn/trainer.h"
#include "policy/brain_file.h"

/* Roughly: the widest things that one row of a batch puts on the tapes. */
static double floats_per_row(const Trainer *trainer) {
    const Brain *brain = &trainer->brain;
    const Design *design = &brain->design;
    double critic =
        2.0 * design->nearest * (brain->critic.layers[0].inputs + design->layers * design->hidden);
    double graph = 5.0 * design->graph_layers * padded(design->graph_width) *
                   trainer->surroundings.neighbourhoods.most_edges;
    return critic + graph + 16.0 * brain->cluster.nodes + 100.0 * design->memory;
}

static Status check_memory(const Trainer *trainer, Error *error) {
    const double copies = 5;
    const Brain *brain = &trainer->brain;
    double each = copies * (double)(brain->layout.size * sizeof(float));
    for (int kind = 0; kind < REPLAY_KINDS; kind++) {
        StateShape shape;
        if (replay_shape(brain, kind, &shape))
            each += (double)transition_size(shape) * trainer->settings.replay;
    }
    double bytes = each * brain->weight_sets +
                   floats_per_row(trainer) * trainer->settings.batch_size * sizeof(float);
    if (bytes <= TRAINER_MEMORY)
        return STATUS_OK;
    return error_input(error,
                       "%s would need %.1f GB on this cluster, and the limit is %.0f GB; lower "
                       "agents.%s.replay or batch_size%s, or use ranker",
                       trainer->name, bytes / 1e9, TRAINER_MEMORY / 1e9, trainer->name,
                       brain->weight_sets > 1 ? ", set shared_weights" : "");
}

static void create_learner(Trainer *trainer, int index) {
    const Brain *brain = &trainer->brain;
    const size_t size = brain->layout.size, at = index * size;
    Learner *learner = &trainer->learners[index];
    *learner = (Learner){
        .weights = trainer->weights + at,
        .target = trainer->target + at,
        .optimizer = {trainer->settings.optimizer, size, trainer->mean + at, trainer->square + at,
                      0},
        .picks = ARENA_NEW(&trainer->arena, int64_t, brain->state.candidates),
        .random = random_stream(trainer->training->seed, STREAM_LEARNER, index),
    };
    for (int kind = 0; kind < REPLAY_KINDS; kind++) {
        StateShape shape;
        bool used = replay_shape(brain, kind, &shape);
        learner->replays[kind] =
            replay_create(shape, used ? trainer->settings.replay : 0, &trainer->arena);
    }
}

static Status allocate(Trainer *trainer, Error *error) {
    const Brain *brain = &trainer->brain;
    const Model *model = trainer->curriculum.model;
    Arena *arena = &trainer->arena;
    TRY(actor_begin(&trainer->actor, brain, model, arena, error));
    trainer->surroundings = trainer->actor.surroundings;
    TRY(check_memory(trainer, error));
    trainer->curve = trainer_empty_curve(brain);

    int threads = control_threads(trainer->training->control);
    trainer->control.threads = threads < brain->weight_sets ? threads : brain->weight_sets;
    float **buffers[] = {&trainer->weights, &trainer->target, &trainer->mean, &trainer->square,
                         &trainer->best};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        *buffers[i] = ARENA_NEW(arena, float, brain->weight_sets * brain->layout.size);
    trainer->learners = ARENA_NEW(arena, Learner, brain->weight_sets);
    trainer->desks = ARENA_NEW(arena, Desk, trainer->control.threads);
    trainer->stepped_at = ARENA_NEW(arena, double, model->device_count);
    trainer->scratch = ARENA_NEW(arena, float, brain->state.candidates);
    trainer->journals[REPLAY_TASKS] =
        journal_create(brain_is(brain, FOR_DQN) ? 1 : model->lane_count, arena);
    trainer->journals[REPLAY_STEPS] = journal_create(model->device_count, arena);
    for (int i = 0; !arena->failed && i < brain->weight_sets; i++)
        create_learner(trainer, i);
    for (int i = 0; !arena->failed && i < trainer->control.threads; i++)
        trainer->desks[i] = desk_create(brain, &trainer->settings, &trainer->surroundings, arena);
    return arena->failed ? error_memory(error) : STATUS_OK;
}

/* A policy brings its design and scaling with it. */
static Status adopt_brain(Trainer *trainer, const PolicyFile *file, Error *error) {
    TRY(brain_get(file, &trainer->brain, error));
    trainer->settings.design = trainer->brain.design;
    return brain_check_cluster(&trainer->brain, file->path, trainer->curriculum.model, error);
}

static Status resume(Trainer *trainer, const PolicyFile *checkpoint, Error *error) {
    /* The settings as they were, should a default have changed since. */
    Field fields[MAX_KIND_FIELDS];
    int count = q_settings_fields(trainer->settings.design.kind, fields);
    TRY(policy_file_get_fields(checkpoint, "settings", fields, count, &trainer->settings, error));
    TRY(curriculum_plan(trainer->training, trainer->name, trainer->settings.episode_tasks,
                        &trainer->curriculum, error));
    TRY(adopt_brain(trainer, checkpoint, error));
    TRY(allocate(trainer, error));
    return trainer_restore(trainer, checkpoint, error);
}

static Status check_same_design(const Trainer *trainer, const PolicyFile *from, Error *error) {
    Field fields[MAX_KIND_FIELDS];
    int count = design_fields(trainer->brain.design.kind, fields);
    for (int i = 0; i < count; i++)
        if (memcmp((const char *)&trainer->settings.design + fields[i].offset,
                   (const char *)&trainer->brain.design + fields[i].offset,
                   fields[i].type == FIELD_BOOL ? sizeof(bool) : sizeof(int)) != 0)
            return error_at(error, from->path, 0,
                            "has another '%s' than agents.%s asks for; a policy keeps its shape, "
                            "so remove that setting",
                            fields[i].key, trainer->name);
    return STATUS_OK;
}

static Status start(Trainer *trainer, const PolicyFile *from, Error *error) {
    const Training *training = trainer->training;
    Brain *brain = &trainer->brain;
    if (from)
        TRY(adopt_brain(trainer, from, error));
    TRY(q_settings_read(setting_find(training->scenarios[0]->agents, trainer->name),
                        &trainer->settings, error));
    TRY(curriculum_plan(training, trainer->name, trainer->settings.episode_tasks,
                        &trainer->curriculum, error));
    if (from) {
        TRY(check_same_design(trainer, from, error));
    } else {
        brain->design = trainer->settings.design;
        brain->cluster = cluster_of(trainer->curriculum.model);
        TRY(brain_build(brain, error));
    }
    TRY(allocate(trainer, error));

    Scale unused[FEATURE_COUNT];
    TRY(calibrate_brain(&trainer->curriculum, brain, training->control,
                        from ? unused : brain->scaling, &trainer->standing.reward_scale, error));
    for (int i = 0; !from && i < brain->weight_sets; i++)
        layout_initialize(&brain->layout, trainer->learners[i].weights,
                          &trainer->learners[i].random);
    if (from)
        TRY(weights_get(from, "", brain, trainer->weights, error));
    memcpy(trainer->target, trainer->weights,
           brain->weight_sets * brain->layout.size * sizeof(float));
    double value;
    return from && trainer->settings.validations ? trainer_validate(trainer, &value, error)
                                                 : STATUS_OK;
}

Status trainer_begin(Trainer *trainer, QSettings defaults, const Training *training, Error *error) {
    *trainer = (Trainer){
        .training = training,
        .name = BRAIN_NAMES[defaults.design.kind],
        .settings = defaults,
        .curriculum.model = &training->scenarios[0]->model,
        .deadline = training->time_limit > 0 ? wall_seconds() + training->time_limit : INFINITY,
        .stop_by = INFINITY,
    };
    PolicyFile *checkpoint = NULL, *from = NULL;
    TRY(checkpoint_read(training, trainer->name, &checkpoint, error));
    if (!checkpoint)
        TRY(starting_policy_read(training, trainer->name, &from, error));
    Status status = checkpoint ? resume(trainer, checkpoint, error) : start(trainer, from, error);
    policy_file_free(checkpoint);
    policy_file_free(from);
    return status;
}

void trainer_free(Trainer *trainer) {
    for (int kind = 0; kind < REPLAY_KINDS; kind++)
        journal_free(&trainer->journals[kind]);
    free(trainer->frames);
    free(trainer->receipts);
    free(trainer->last_receipt);
    free(trainer->curve.values);
    arena_free(&trainer->arena);
}

Status q_agent_check(QSettings defaults, const Setting *settings, Error *error) {
    return q_settings_read(settings, &defaults, error);
}

Status q_agent_train(QSettings defaults, const Training *training, PolicyFile **file, Curve *curve,
                     Error *error) {
    Trainer trainer;
    Status status = trainer_begin(&trainer, defaults, training, error);
    if (status == STATUS_OK)
        status = trainer_run(&trainer, error);
    if (status == STATUS_OK)
        status = trainer_policy_file(&trainer, file, error);
    if (status == STATUS_OK && curve) {
        *curve = trainer.curve;
        trainer.curve.values = NULL;
    }
    trainer_free(&trainer);
    return status;
}
