#include "learn/replay.h"

#include <string.h>

size_t transition_size(StateShape shape) {
    return sizeof(Transition) + shape.slots * sizeof(int32_t) + 2 * state_size(shape);
}

Replay replay_create(StateShape shape, int capacity, Arena *arena) {
    return (Replay){.shape = shape,
                    .state_size = state_size(shape),
                    .size = transition_size(shape),
                    .capacity = capacity,
                    .memory = arena_allocate(arena, capacity, transition_size(shape))};
}

void replay_add(Replay *replay, const Transition *transition) {
    memcpy(replay_at(replay, (int)(replay->added++ % replay->capacity)), transition, replay->size);
}

Batch batch_create(int size, Arena *arena) {
    return (Batch){size, ARENA_NEW(arena, const Transition *, size),
                   ARENA_NEW(arena, const State *, size), ARENA_NEW(arena, const State *, size)};
}

void replay_sample(const Replay *replay, bool by_lane, Random *random, Batch *batch) {
    enum { CACHE_LINE = 64, FETCHED = 5 * CACHE_LINE };
    const Transition **drawn = batch->transitions;
    for (int i = 0; i < batch->size; i++) {
        drawn[i] = replay_at(replay, random_below(random, replay_count(replay)));
        for (size_t at = 0; at < replay->size && at < FETCHED; at += CACHE_LINE)
            __builtin_prefetch((const char *)drawn[i] + at);
    }
    for (int i = 1; by_lane && i < batch->size; i++) {
        const Transition *moved = drawn[i];
        int lane = state_before(replay, moved)->lane, place = i;
        for (; place > 0 && state_before(replay, drawn[place - 1])->lane > lane; place--)
            drawn[place] = drawn[place - 1];
        drawn[place] = moved;
    }
    for (int i = 0; i < batch->size; i++) {
        batch->before[i] = state_before(replay, drawn[i]);
        batch->after[i] = state_after(replay, drawn[i]);
    }
}
