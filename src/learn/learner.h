/* One set of weights, all that it learns from, and one update of it. Learners share nothing that
 * they change, so any number can update at once. */
#pragma once

#include "learn/q_settings.h"
#include "learn/replay.h"
#include "policy/joint_network.h"
#include "policy/q_network.h"

typedef enum {
    REPLAY_TASKS, /* a transition for each task: the Q heads learn from these */
    REPLAY_STEPS, /* one for all that a device places at once: the graph agent, or the critic */
    REPLAY_KINDS
} ReplayKind;

/* Sums over updates of means over a batch. */
typedef struct {
    double updates, loss, value;
    double graph_updates, graph_loss;
} Lessons;

typedef struct {
    float *weights, *target; /* [layout.size] */
    Optimizer optimizer;
    Replay replays[REPLAY_KINDS];
    int64_t *picks; /* [candidates] */
    Random random;
    Lessons lessons; /* since the trainer last took them */
} Learner;

/* What an update reads, and the memory that it works in: one for each thread. */
typedef struct {
    const Brain *brain;
    const QSettings *settings;
    const Surroundings *surroundings;
    Batch batches[REPLAY_KINDS];
    float *gradient, *scratch;
    QTape q;
    JointTape joint;
    int *next_action;           /* [batch_size] */
    const int32_t **next_joint; /* [batch_size] */
    float *targets;             /* [batch_size], or [batch_size][graph_width] */
} Desk;

/* Whether a brain has a replay of that kind, and the shape of its states. */
bool replay_shape(const Brain *brain, ReplayKind kind, StateShape *shape);

Desk desk_create(const Brain *brain, const QSettings *settings, const Surroundings *surroundings,
                 Arena *arena);

/* Learns from one batch of each replay; does nothing until each holds a batch. */
void learner_update(Learner *learner, Desk *desk, double learning_rate);

/* The parts of an update. Each adds to the desk's gradient from the desk's batch. */
void q_gradient(Learner *learner, Desk *desk);
void graph_gradient(Learner *learner, Desk *desk);
void wolpertinger_gradient(Learner *learner, Desk *desk);

/* Squared error, which beyond ±clip (unless that is 0) goes on as a straight line. Returns the
 * slope, and adds the loss to `total`. */
static inline float huber_slope(float error, float clip, float *total) {
    float clipped = clip > 0 && error > clip ? clip : clip > 0 && error < -clip ? -clip : error;
    *total += clipped * (2 * error - clipped);
    return 2 * clipped;
}
