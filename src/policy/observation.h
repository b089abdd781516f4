/* What the Q-learning agents see of a decision, and how it is scaled. */
#pragma once

#include "nn/matrix.h"
#include "view/decision.h"

typedef enum {
    FEATURE_WORK,
    FEATURE_CPU_SHARE,
    FEATURE_DATA,
    FEATURE_TRANSFER,     /* to the nearest node */
    FEATURE_COMPUTE_WAIT, /* of the task's own lane */
    FEATURE_SEND_WAIT,
    FEATURE_SPEED,   /* of each candidate; 0 if it is not allowed */
    FEATURE_WAIT,    /* on each candidate */
    FEATURE_BACKLOG, /* of each node */
    FEATURE_LOAD,    /* of each node at each of the last ticks; it is in the frame */
    FEATURE_COUNT
} Feature;

extern const char *const FEATURE_NAMES[FEATURE_COUNT];

/* A value x is fed as (log(1 + x / unit) - mean) / deviation, or without the logarithm if `unit` is
 * 0. It is fitted before training, and never changes after. */
typedef struct {
    double unit, mean, deviation;
} Scale;

void scale_values(const Scale *scale, float *values, int count);

/* How many values a feature has for one task. */
int feature_width(Feature feature, int nodes, int candidates);

/* Writes them, unscaled. */
void feature_read(Feature feature, const Decision *decision, float *values);

/* One task as an agent saw it or, for a joint action, a slot for each lane of its device. After
 * the features come the candidates allowed, as bytes [slots][candidates]. */
typedef struct {
    int32_t frame; /* an index into the frames at hand */
    int32_t device;
    int32_t lane;     /* within the device */
    float features[]; /* [slots][StateShape.features] */
} State;

typedef struct {
    int slots, features, candidates;
} StateShape;

static inline size_t state_size(StateShape shape) {
    size_t allowed = ((size_t)shape.slots * shape.candidates + 3) / 4 * 4;
    return sizeof(State) + (size_t)shape.slots * shape.features * sizeof(float) + allowed;
}

static inline uint8_t *state_allowed(const State *state, StateShape shape, int slot) {
    return (uint8_t *)(state->features + (size_t)shape.slots * shape.features) +
           (size_t)slot * shape.candidates;
}

/* The allowed candidate of greatest value, or -1 if none is allowed. */
static inline int best_allowed(const float *values, const uint8_t *allowed, int count) {
    int best = 0;
    while (best < count && !allowed[best])
        best++;
    if (best == count)
        return -1;
    float greatest = values[best];
    for (int i = best + 1; i < count; i++) {
        float value = allowed[i] ? values[i] : greatest;
        best = value > greatest ? i : best;
        greatest = value > greatest ? value : greatest;
    }
    return best;
}

/* A frame is what all devices are told in one tick, so it is kept once for all of them. It starts
 * with the scaled load, [HISTORY_TICKS][padded(nodes)]. The rest are offsets of the graph's state.
 */
typedef struct {
    int node_use, device_use, access_use, link_use;
    int zero;  /* a value that is always 0 */
    int width; /* floats in all */
} FrameShape;

FrameShape frame_shape(const Model *model, bool with_graph);
void frame_fill(const FrameShape *shape, const Model *model, const Usage *usage, const Scale *load,
                float *frame);
