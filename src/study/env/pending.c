#include "study/env/pending.h"

#include <math.h>

#include "model/model.h"

_Static_assert(MAX_MACHINES < 1 << 24, "a device fits in an EndedTask");

bool pending_create(Pending *pending, int node_count, Arena *arena) {
    *pending = (Pending){.node_count = node_count,
                         .first_end = ARENA_NEW(arena, double, node_count),
                         .of = ARENA_NEW(arena, PendingQueue, node_count),
                         .pool = {arena, NULL}};
    for (int node = 0; !arena->failed && node < node_count; node++)
        pending->first_end[node] = INFINITY;
    return !arena->failed;
}

bool pending_add(Pending *pending, const EndedTask *task) {
    PendingQueue *queue = &pending->of[task->candidate];
    PendingTask *added = POOL_TAKE(&pending->pool, PendingTask);
    if (!added)
        return false;
    *added = (PendingTask){NULL, INFINITY, *task};
    *(queue->first ? &queue->last->next_end : &pending->first_end[task->candidate]) = task->finish;
    *(queue->first ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    pending->count++;
    return true;
}

static bool release_from(Pending *pending, int node, double now, EndedList *ended) {
    PendingQueue *queue = &pending->of[node];
    while (queue->first && pending->first_end[node] <= now) {
        PendingTask *taken = queue->first;
        if (!ended_add(ended, &taken->task))
            return false;
        queue->first = taken->next;
        pending->first_end[node] = taken->next_end;
        pool_give(&pending->pool, taken);
        pending->count--;
    }
    return true;
}

bool pending_release(Pending *pending, double now, EndedList *ended) {
    enum { AT_ONCE = 64 };
    /* A bit for each node, where a branch would be mispredicted. */
    for (int first = 0; first < pending->node_count; first += AT_ONCE) {
        uint64_t due = 0;
        for (int i = 0; i < AT_ONCE && first + i < pending->node_count; i++)
            due |= (uint64_t)(pending->first_end[first + i] <= now) << i;
        for (; due; due &= due - 1)
            if (!release_from(pending, first + __builtin_ctzll(due), now, ended))
                return false;
    }
    return true;
}
