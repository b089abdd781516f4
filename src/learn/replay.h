/* The last so many transitions, to learn from at random. */
#pragma once

#include "base/memory.h"
#include "policy/observation.h"

/* After the actions come the state, and the next state. */
typedef struct {
    float reward;
    int32_t action[]; /* [slots] a candidate, or -1 for a lane without a task */
} Transition;

typedef struct {
    StateShape shape;
    size_t state_size, size; /* bytes of a state, and of a whole transition */
    int capacity;            /* 0 for a replay that is not used */
    int64_t added;
    char *memory; /* [capacity][size] */
} Replay;

size_t transition_size(StateShape shape);
Replay replay_create(StateShape shape, int capacity, Arena *arena);

static inline int replay_count(const Replay *replay) {
    return replay->added < replay->capacity ? (int)replay->added : replay->capacity;
}

static inline Transition *replay_at(const Replay *replay, int index) {
    return (Transition *)(replay->memory + index * replay->size);
}

static inline State *state_before(const Replay *replay, const Transition *transition) {
    return (State *)(transition->action + replay->shape.slots);
}

static inline State *state_after(const Replay *replay, const Transition *transition) {
    return (State *)((char *)state_before(replay, transition) + replay->state_size);
}

void replay_add(Replay *replay, const Transition *transition);

typedef struct {
    int size;
    const Transition **transitions; /* [size] */
    const State **before, **after;  /* [size] */
} Batch;

Batch batch_create(int size, Arena *arena);

/* Draws with replacement. `by_lane` puts the transitions of a lane together. */
void replay_sample(const Replay *replay, bool by_lane, Random *random, Batch *batch);

/* What a Q value is regressed towards. No state is terminal: an episode's end is only a cut. */
static inline float td_target(const Transition *transition, float discount, float next_value) {
    return transition->reward + discount * next_value;
}
