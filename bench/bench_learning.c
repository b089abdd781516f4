/* Times an update and a decision of a Q-learning agent, part of the way through a real training.
 *
 *     bench_learning AGENT [FILE]
 *
 * Prints microseconds as JSON. FILE gets one update, its batch and its result, which
 * peers/torch_learning.py repeats. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "learn/trainer.h"
#include "policy/brain_file.h"
#include "policy/brain_policy.h"

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* The devices take turns, as in training, so their weights are not kept warm in the cache. */
static double update_seconds(Trainer *trainer) {
    enum { ROUNDS = 15, UPDATES = 320 };
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds();
        for (int i = 0; i < UPDATES; i++)
            learner_update(&trainer->learners[i % trainer->brain.weight_sets], trainer->desks,
                           trainer->learning_rate);
        times[round] = (cpu_seconds() - start) / UPDATES;
    }
    return median(times, ROUNDS);
}

/* From the view to the answer. Every task pays for a whole forward pass, although in use the tasks
 * of a device share most of it. */
static Status time_decisions(Trainer *trainer, double *seconds, Error *error) {
    enum { DECISIONS = 8000 };
    double times[DECISIONS];
    const Brain *brain = &trainer->brain;
    Actor *actor = &trainer->actor;
    Sim *sim = NULL;
    TRY(sim_create(trainer->curriculum.model, &(RunOptions){.needs = brain->needs}, &sim, error));
    actor_reset(actor);
    int count = 0;
    for (const Decision *decision; count < DECISIONS && (decision = sim_next(sim)); count++) {
        double start = wall_seconds();
        const float *weights = trainer->learners[weight_set_of(brain, decision->source)].weights;
        actor->context_device = -1;
        int answer = actor_choose(actor, weights, decision);
        times[count] = wall_seconds() - start;
        sim_answer(sim, answer);
    }
    sim_free(sim);
    *seconds = median(times, count);
    return STATUS_OK;
}

static float *add_table(PolicyFile *file, const char *prefix, const char *name, int rows,
                        int columns) {
    char label[BLOCK_NAME_SIZE];
    snprintf(label, sizeof label, "%s.%s", prefix, name);
    float *table = tensor_file_add(&file->tensors, label, SHAPE(TENSOR_F32, rows, columns));
    if (!table)
        abort();
    return table;
}

static void put_states(PolicyFile *file, const char *prefix, const Trainer *trainer, int features,
                       const State *const *states) {
    const int rows = trainer->settings.batch_size, width = trainer->surroundings.frame.width;
    float *own = add_table(file, prefix, "features", rows, features);
    float *frames = add_table(file, prefix, "frame", rows, width);
    float *lanes = add_table(file, prefix, "lane", rows, 1);
    for (ptrdiff_t i = 0; i < rows; i++) {
        memcpy(own + i * features, states[i]->features, features * sizeof(float));
        if (width)
            memcpy(frames + i * width, frame_of(&trainer->surroundings, states[i]),
                   width * sizeof(float));
        lanes[i] = (float)states[i]->lane;
    }
}

static void put_batch(PolicyFile *file, const Trainer *trainer, ReplayKind kind) {
    static const char *const NAMES[][3] = {{"tasks", "tasks.before", "tasks.after"},
                                           {"steps", "steps.before", "steps.after"}};
    const Batch *batch = &trainer->desks->batches[kind];
    StateShape shape;
    if (!replay_shape(&trainer->brain, kind, &shape))
        return;
    float *rewards = add_table(file, NAMES[kind][0], "reward", batch->size, 1);
    float *actions = add_table(file, NAMES[kind][0], "action", batch->size, shape.slots);
    for (int i = 0; i < batch->size; i++) {
        rewards[i] = batch->transitions[i]->reward;
        for (int slot = 0; slot < shape.slots; slot++)
            *actions++ = (float)batch->transitions[i]->action[slot];
    }
    put_states(file, NAMES[kind][1], trainer, shape.slots * shape.features, batch->before);
    put_states(file, NAMES[kind][2], trainer, shape.slots * shape.features, batch->after);
}

static void put_topology(PolicyFile *file, const Model *model) {
    float *homes = add_table(file, "topology", "home", model->device_count, 1);
    float *ends = add_table(file, "topology", "links", model->network.link_count, 2);
    for (int device = 0; device < model->device_count; device++)
        homes[device] = (float)model->devices[device].home;
    for (int link = 0; link < model->network.link_count; link++) {
        *ends++ = (float)model->network.links[link].from;
        *ends++ = (float)model->network.links[link].to;
    }
}

/* One update of the first device. */
static Status record_update(Trainer *trainer, PolicyFile **file, Error *error) {
    Learner *learner = trainer->learners;
    Brain one = trainer->brain;
    one.weight_sets = 1;
    TRY(trainer_policy_file(trainer, file, error));
    TRY(policy_file_set(*file, "update",
                        json_pack("{s:I, s:f}", "steps", (json_int_t)learner->optimizer.steps,
                                  "learning_rate", trainer->learning_rate),
                        error));
    TRY(weights_put(*file, "online.", &one, learner->weights, error));
    TRY(weights_put(*file, "target.", &one, learner->target, error));
    TRY(weights_put(*file, "mean.", &one, learner->optimizer.mean, error));
    TRY(weights_put(*file, "square.", &one, learner->optimizer.square, error));
    learner_update(learner, trainer->desks, trainer->learning_rate);
    put_batch(*file, trainer, REPLAY_TASKS);
    put_batch(*file, trainer, REPLAY_STEPS);
    put_topology(*file, trainer->curriculum.model);
    TRY(weights_put(*file, "new_mean.", &one, learner->optimizer.mean, error));
    return weights_put(*file, "new_online.", &one, learner->weights, error);
}

static Status measure(Trainer *trainer, const char *path, Error *error) {
    TRY(trainer_run(trainer, error));
    trainer->surroundings.frames = trainer->frames;
    if (path) {
        PolicyFile *file = NULL;
        Status status = record_update(trainer, &file, error);
        if (status == STATUS_OK)
            status = policy_file_write(file, path, error);
        policy_file_free(file);
        TRY(status);
    }
    double decision = NAN;
    TRY(time_decisions(trainer, &decision, error));
    printf("{\"update_us\": %.3f, \"decision_us\": %.3f}\n", 1e6 * update_seconds(trainer),
           1e6 * decision);
    return STATUS_OK;
}

static Status run(const char *agent, const char *path, Error *error) {
    int kind = names_find(NAMES_OF(BRAIN_NAMES), agent);
    if (kind < 0)
        return error_input(error, "usage: bench_learning AGENT [FILE]");
    QSettings settings = q_settings_default(kind);
    settings.episodes = kind == BRAIN_DQN ? 0 : 10;
    settings.validations = 0;
    Control control = {.threads = 1};
    Scenario *scenario = NULL;
    TRY(scenario_load(&(ScenarioRequest){.name = kind == BRAIN_DQN ? "cloud" : "edge"}, &control,
                      &scenario, error));
    Training training = {.scenarios = (const Scenario *[]){scenario},
                         .scenario_count = 1,
                         .seed = 1,
                         .control = &control};
    Trainer trainer;
    Status status = trainer_begin(&trainer, settings, &training, error);
    if (status == STATUS_OK)
        status = measure(&trainer, path, error);
    trainer_free(&trainer);
    scenario_free(scenario);
    return status;
}

int main(int argc, char **argv) {
    cpu_flush_denormals();
    Error error;
    Status status = run(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : NULL, &error);
    if (status != STATUS_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)status;
}
