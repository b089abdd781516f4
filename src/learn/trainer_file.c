#include <math.h>
#include <string.h>

#include "learn/checkpoint.h"
#include "learn/trainer.h"
#include "policy/brain_file.h"

#define KEPT(key, member, type)                                                                    \
    {                                                                                              \
        key, type, offsetof(Standing, member), .min = (type) == FIELD_NUMBER ? -INFINITY : 0,      \
                                               .required = true                                    \
    }

/* A finished policy has only the first few. */
enum { TRAINING_FIELDS = 4 };
static const Field STANDING_FIELDS[] = {
    KEPT("episodes", episodes, FIELD_COUNT),
    KEPT("decisions", decisions, FIELD_COUNT),
    KEPT("best_at_decision", best_at, FIELD_COUNT),
    KEPT("reward_scale", reward_scale, FIELD_NUMBER),
    KEPT("planned", planned, FIELD_COUNT),
    KEPT("steps", steps, FIELD_COUNT),
    KEPT("worst_cost", worst_cost, FIELD_NUMBER),
    KEPT("largest_reward", largest_reward, FIELD_NUMBER),
    KEPT("validations", validations, FIELD_INT),
    KEPT("has_best", has_best, FIELD_BOOL),
    KEPT("best_loss", best_loss, FIELD_NUMBER),
    KEPT("best_drops", best_drops, FIELD_NUMBER),
    KEPT("updates", lessons.updates, FIELD_NUMBER),
    KEPT("loss", lessons.loss, FIELD_NUMBER),
    KEPT("q", lessons.value, FIELD_NUMBER),
    KEPT("graph_updates", lessons.graph_updates, FIELD_NUMBER),
    KEPT("graph_loss", lessons.graph_loss, FIELD_NUMBER),
    KEPT("tasks", tasks, FIELD_NUMBER),
    KEPT("reward", reward, FIELD_NUMBER),
    KEPT("dropped", dropped, FIELD_NUMBER),
    KEPT("timed", timed, FIELD_NUMBER),
    KEPT("response", response, FIELD_NUMBER),
};

Status trainer_policy_file(const Trainer *trainer, PolicyFile **file, Error *error) {
    Standing standing = trainer->standing;
    if (!standing.has_best)
        standing.best_at = standing.decisions;
    Field fields[MAX_KIND_FIELDS];
    int count = q_settings_fields(trainer->brain.design.kind, fields);
    TRY(policy_file_create(trainer->name, file, error));
    TRY(brain_put(*file, &trainer->brain, error));
    TRY(policy_file_set(*file, "settings", fields_to_json(fields, count, &trainer->settings),
                        error));
    TRY(policy_file_set(*file, "training",
                        fields_to_json(STANDING_FIELDS, TRAINING_FIELDS, &standing), error));
    return weights_put(*file, "", &trainer->brain,
                       standing.has_best ? trainer->best : trainer->weights, error);
}

/* A row of the tensor "checkpoint.learners", which the learner's picks follow. */
typedef struct {
    Random random;
    int64_t updates, added[REPLAY_KINDS];
    int64_t picks[];
} Counts;

static const char COUNTS[] = "checkpoint.learners", FRAMES[] = "checkpoint.frames";
static const char *const REPLAYS[] = {"checkpoint.task_replay", "checkpoint.step_replay"};
static const char *const BUFFERS[] = {"checkpoint.online.", "checkpoint.target.",
                                      "checkpoint.mean.", "checkpoint.square."};

static float *buffer_at(const Trainer *trainer, int index) {
    return (float *[]){trainer->weights, trainer->target, trainer->mean, trainer->square}[index];
}

static int64_t counts_width(const Trainer *trainer) {
    return (int64_t)(sizeof(Counts) / sizeof(int64_t)) + trainer->brain.state.candidates;
}

/* The transitions of every learner in turn. */
static Shape replay_tensor(const Trainer *trainer, int kind) {
    int64_t count = 0;
    for (int set = 0; set < trainer->brain.weight_sets; set++)
        count += replay_count(&trainer->learners[set].replays[kind]);
    return SHAPE(TENSOR_U8, count, (int64_t)trainer->learners->replays[kind].size);
}

static Status put_learners(const Trainer *trainer, PolicyFile *file, Error *error) {
    const int sets = trainer->brain.weight_sets;
    int64_t *rows =
        tensor_file_add(&file->tensors, COUNTS, SHAPE(TENSOR_I64, sets, counts_width(trainer)));
    char *stored[REPLAY_KINDS];
    for (int kind = 0; kind < REPLAY_KINDS; kind++)
        stored[kind] = tensor_file_add(&file->tensors, REPLAYS[kind], replay_tensor(trainer, kind));
    if (!rows || !stored[REPLAY_TASKS] || !stored[REPLAY_STEPS])
        return error_memory(error);
    for (int set = 0; set < sets; set++) {
        const Learner *learner = &trainer->learners[set];
        Counts *counts = (Counts *)(rows + set * counts_width(trainer));
        counts->random = learner->random;
        counts->updates = learner->optimizer.steps;
        memcpy(counts->picks, learner->picks, trainer->brain.state.candidates * sizeof(int64_t));
        for (int kind = 0; kind < REPLAY_KINDS; kind++) {
            const Replay *replay = &learner->replays[kind];
            counts->added[kind] = replay->added;
            stored[kind] =
                mempcpy(stored[kind], replay->memory, replay_count(replay) * replay->size);
        }
    }
    return STATUS_OK;
}

static Status write_checkpoint(const Trainer *trainer, PolicyFile **file, Error *error) {
    TRY(trainer_policy_file(trainer, file, error));
    TRY(policy_file_set(
        *file, "training",
        fields_to_json(STANDING_FIELDS, COUNT_OF(STANDING_FIELDS), &trainer->standing), error));
    for (int i = 0; i < COUNT_OF(BUFFERS); i++)
        TRY(weights_put(*file, BUFFERS[i], &trainer->brain, buffer_at(trainer, i), error));
    TRY(put_learners(trainer, *file, error));
    TRY(policy_file_put(
        *file, FRAMES,
        SHAPE(TENSOR_F32, (int64_t)trainer->frame_count, trainer->surroundings.frame.width),
        trainer->frames, error));
    TRY(checkpoint_put_curve(*file, &trainer->curve, error));
    return checkpoint_write(trainer->training, *file, error);
}

Status trainer_save(Trainer *trainer, Error *error) {
    TRY(trainer_sweep_frames(trainer, error));
    PolicyFile *file = NULL;
    Status status = write_checkpoint(trainer, &file, error);
    policy_file_free(file);
    return status;
}

static Status unusable(const PolicyFile *file, const char *part, Error *error) {
    return error_at(error, file->path, 0,
                    "'%s' in this checkpoint is out of range; start afresh without --resume", part);
}

static bool is_below(int64_t value, int64_t end) {
    return value >= 0 && value < end;
}

static bool state_fits(const Trainer *trainer, const State *state) {
    const Brain *brain = &trainer->brain;
    return is_below(state->frame, brain_is(brain, FOR_DQN) ? 1 : (int64_t)trainer->frame_count) &&
           is_below(state->device, brain->cluster.devices) &&
           is_below(state->lane, brain->cluster.lanes);
}

static bool replay_fits(const Trainer *trainer, const Replay *replay, int least_action) {
    for (int i = 0; i < replay_count(replay); i++) {
        const Transition *transition = replay_at(replay, i);
        if (!state_fits(trainer, state_before(replay, transition)) ||
            !state_fits(trainer, state_after(replay, transition)))
            return false;
        for (int slot = 0; slot < replay->shape.slots; slot++)
            if (transition->action[slot] < least_action ||
                transition->action[slot] >= replay->shape.candidates)
                return false;
    }
    return true;
}

static Status get_counts(Trainer *trainer, const PolicyFile *file, Error *error) {
    const int sets = trainer->brain.weight_sets, candidates = trainer->brain.state.candidates;
    const int64_t width = counts_width(trainer), end = INT64_MAX / 2 / width;
    const void *rows = NULL;
    TRY(policy_file_view(file, COUNTS, SHAPE(TENSOR_I64, sets, width), &rows, error));
    for (int set = 0; set < sets; set++) {
        const int64_t *row = (const int64_t *)rows + set * width;
        for (int i = offsetof(Counts, updates) / sizeof *row; i < width; i++)
            if (!is_below(row[i], end))
                return unusable(file, COUNTS, error);
        const Counts *counts = (const Counts *)row;
        Learner *learner = &trainer->learners[set];
        learner->random = counts->random;
        learner->optimizer.steps = counts->updates;
        memcpy(learner->picks, counts->picks, candidates * sizeof(int64_t));
        for (int kind = 0; kind < REPLAY_KINDS; kind++)
            learner->replays[kind].added = counts->added[kind];
    }
    return STATUS_OK;
}

static Status get_replays(Trainer *trainer, const PolicyFile *file, int kind, Error *error) {
    const void *stored = NULL;
    TRY(policy_file_view(file, REPLAYS[kind], replay_tensor(trainer, kind), &stored, error));
    for (int set = 0; set < trainer->brain.weight_sets; set++) {
        Replay *replay = &trainer->learners[set].replays[kind];
        memcpy(replay->memory, stored, replay_count(replay) * replay->size);
        stored = (const char *)stored + replay_count(replay) * replay->size;
        if (!replay_fits(trainer, replay, kind == REPLAY_TASKS ? 0 : -1))
            return unusable(file, REPLAYS[kind], error);
    }
    return STATUS_OK;
}

static Status get_frames(Trainer *trainer, const PolicyFile *file, Error *error) {
    const Tensor *tensor = tensor_file_find(&file->tensors, FRAMES);
    const int width = trainer->surroundings.frame.width;
    const int64_t count = tensor && width ? tensor->shape.size[0] : 0;
    if (tensor && !RESERVE(trainer->frames, trainer->frame_capacity, tensor->bytes / sizeof(float)))
        return error_memory(error);
    trainer->frame_count = trainer->frames_kept = count;
    return policy_file_get(file, FRAMES, SHAPE(TENSOR_F32, count, width), trainer->frames, error);
}

Status trainer_restore(Trainer *trainer, const PolicyFile *checkpoint, Error *error) {
    const QSettings *settings = &trainer->settings;
    TRY(policy_file_get_fields(checkpoint, "training", STANDING_FIELDS, COUNT_OF(STANDING_FIELDS),
                               &trainer->standing, error));
    if (settings->decisions ? trainer->standing.planned >= settings->decisions
                            : !settings->episodes)
        return unusable(checkpoint, "training", error);
    TRY(weights_get(checkpoint, "", &trainer->brain, trainer->best, error));
    for (int i = 0; i < COUNT_OF(BUFFERS); i++)
        TRY(weights_get(checkpoint, BUFFERS[i], &trainer->brain, buffer_at(trainer, i), error));
    TRY(get_frames(trainer, checkpoint, error));
    TRY(get_counts(trainer, checkpoint, error));
    for (int kind = 0; kind < REPLAY_KINDS; kind++)
        TRY(get_replays(trainer, checkpoint, kind, error));
    trainer->checkpoint_due = wall_seconds();
    return checkpoint_get_curve(checkpoint, &trainer->curve, error);
}
