#include "learn/q_settings.h"

_Static_assert(offsetof(QSettings, design) == 0, "the design's fields are read in place");

static const char *const EXPLORATIONS[] = {[EXPLORE_UCB_BOLTZMANN] = "ucb-boltzmann",
                                           [EXPLORE_UCB] = "ucb",
                                           [EXPLORE_BOLTZMANN] = "boltzmann",
                                           [EXPLORE_EPSILON_GREEDY] = "epsilon-greedy",
                                           NULL};
static const char *const OPTIMIZERS[] = {
    [OPTIMIZER_ADAM] = "adam", [OPTIMIZER_RMSPROP] = "rmsprop", NULL};

#define NAMED(name, type) #name, type, .offset = offsetof(QSettings, name)
#define EXPLORING(name) #name, FIELD_NUMBER, .offset = offsetof(QSettings, exploration.name)

static const KindField FIELDS[] = {
    {FOR_ALL, {NAMED(episodes, FIELD_COUNT), .max = 1e9}},
    {FOR_ALL, {NAMED(decisions, FIELD_COUNT), .max = 1e15}},
    {FOR_ALL, {NAMED(episode_tasks, FIELD_COUNT), .max = MAX_TASKS_IN_SYSTEM}},
    {FOR_ALL, {NAMED(validations, FIELD_INT)}},
    {FOR_ALL, {NAMED(warm_up, FIELD_COUNT)}},
    {FOR_ALL, {NAMED(update_every, FIELD_INT), .min = 1}},
    {FOR_ALL, {NAMED(updates, FIELD_INT), .min = 1, .max = 1000}},
    {FOR_ALL, {NAMED(target_every, FIELD_INT), .min = 1}},
    {FOR_ALL, {NAMED(replay, FIELD_INT), .min = 1}},
    {FOR_ALL, {NAMED(batch_size, FIELD_INT), .min = 1, .max = 4096}},
    {FOR_ALL, {NAMED(optimizer, FIELD_CHOICE), .choices = OPTIMIZERS}},
    {FOR_ALL, {NAMED(learning_rate, FIELD_NUMBER), .above_min = true}},
    {FOR_ALL, {NAMED(final_rate_share, FIELD_NUMBER), .max = 1}},
    {FOR_ALL, {NAMED(discount, FIELD_NUMBER), .max = 0.999}},
    {FOR_ALL, {NAMED(error_clip, FIELD_NUMBER)}},
    {FOR_Q_HEADS, {NAMED(double_q, FIELD_BOOL)}},
    {FOR_Q_HEADS,
     {"exploration", FIELD_CHOICE, offsetof(QSettings, exploration.kind), .choices = EXPLORATIONS}},
    {FOR_Q_HEADS, {EXPLORING(ucb_weight), .max = 1e6}},
    {FOR_Q_HEADS, {EXPLORING(temperature), .min = 1e-6, .max = 1e6}},
    {FOR_Q_HEADS, {NAMED(final_temperature, FIELD_NUMBER), .min = 1e-6, .max = 1e6}},
    {FOR_ALL, {EXPLORING(epsilon), .max = 1}},
    {FOR_ALL, {NAMED(final_epsilon, FIELD_NUMBER), .max = 1}},
    {FOR_ALL, {NAMED(explore_for, FIELD_NUMBER), .above_min = true, .max = 1}},
};

int q_settings_fields(BrainKind kind, Field fields[MAX_KIND_FIELDS]) {
    int count = design_fields(kind, fields);
    return count + kind_fields(kind, FIELDS, COUNT_OF(FIELDS), fields + count);
}

Status q_settings_read(const Setting *map, QSettings *settings, Error *error) {
    enum { SHARED_FACTOR = 16 };
    Field fields[MAX_KIND_FIELDS];
    int count = q_settings_fields(settings->design.kind, fields);
    if (setting_find(map, "episodes") || setting_find(map, "decisions"))
        settings->episodes = settings->decisions = 0;
    TRY(setting_read(map, fields, count, settings, error));
    /* One learner then takes in what all the devices see. */
    if (settings->design.shared_weights && !setting_find(map, "updates"))
        settings->updates *= SHARED_FACTOR;
    if (settings->design.shared_weights && !setting_find(map, "target_every"))
        settings->target_every *= SHARED_FACTOR;
    if (settings->design.shared_weights && !setting_find(map, "replay"))
        settings->replay *= SHARED_FACTOR;
    if (map && !settings->episodes && !settings->decisions)
        return setting_error(error, map, "%s needs 'episodes' or 'decisions' of at least 1",
                             map->path);
    if (map && settings->replay < settings->batch_size)
        return setting_error(error, map, "%s: 'replay' (%d) must be at least 'batch_size' (%d)",
                             map->path, settings->replay, settings->batch_size);
    return STATUS_OK;
}

/* Table 3 of the cloud paper, and our choices where it is silent. */
static QSettings cloud_defaults(void) {
    return (QSettings){
        .design = {.kind = BRAIN_DQN, .hidden = 32, .layers = 2},
        .decisions = 30000,
        .episode_tasks = 30000,
        .validations = 10,
        .warm_up = 600,
        .update_every = 1,
        .updates = 1,
        .target_every = 70,
        .replay = 15000,
        .batch_size = 32,
        .learning_rate = 0.004,
        .final_rate_share = 1,
        .discount = 0.7,
        .error_clip = 1,
        .exploration = {EXPLORE_UCB_BOLTZMANN, .ucb_weight = 2, .temperature = 1, .epsilon = 1},
        .final_temperature = 0.02,
        .final_epsilon = 0.01,
        .explore_for = 0.7,
    };
}

/* Tuned on `edge` and `edge-single`, starting from Tang and Wong's. */
static QSettings edge_defaults(BrainKind kind) {
    return (QSettings){
        .design = {.kind = kind, .hidden = 24, .layers = 2, .memory = 8},
        .episodes = 500,
        .validations = 20,
        .warm_up = 200,
        .update_every = 10,
        .updates = 1,
        .target_every = 100,
        .replay = 2000,
        .batch_size = 32,
        .learning_rate = 0.004,
        .final_rate_share = 0.1,
        .discount = 0.99,
        .exploration = {EXPLORE_EPSILON_GREEDY, .ucb_weight = 2, .temperature = 1, .epsilon = 1},
        .final_temperature = 0.02,
        .final_epsilon = 0.01,
        .explore_for = 0.3,
    };
}

QSettings q_settings_default(BrainKind kind) {
    QSettings settings = kind == BRAIN_DQN ? cloud_defaults() : edge_defaults(kind);
    Design *design = &settings.design;
    if (kind == BRAIN_GAT) {
        design->graph_width = 8;
        design->graph_layers = 2;
    } else if (kind == BRAIN_LSTM) {
        design->hidden = design->memory = 20;
        settings.double_q = true;
    } else if (kind == BRAIN_WOLPERTINGER) {
        design->nearest = 8;
    }
    return settings;
}
