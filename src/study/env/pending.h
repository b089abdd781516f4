/* Tasks whose end a run has foreseen, kept back until that time comes. */
#pragma once

#include "base/pool.h"
#include "sim/outcome.h"

/* Packed so that a PendingTask is one cache line. */
typedef struct {
    int64_t id;
    int candidate; /* or -1 if it was never placed */
    unsigned device : 24;
    Ending ending : 8;
    double arrival, finish, response; /* as in Outcome */
    double reward;                    /* all that the task came to, over this and earlier steps */
} EndedTask;

/* Starts as {0}. */
typedef struct {
    size_t count, capacity;
    EndedTask *of; /* [count] */
} EndedList;

static inline bool ended_add(EndedList *list, const EndedTask *task) {
    if (!RESERVE(list->of, list->capacity, list->count + 1))
        return false;
    list->of[list->count++] = *task;
    return true;
}

typedef struct PendingTask {
    struct PendingTask *next;
    double next_end; /* INFINITY without a next; kept here so that one task is read at a time */
    EndedTask task;
} PendingTask;

/* A node's tasks end in the order in which they were placed, so each has a plain queue. */
typedef struct {
    PendingTask *first, *last;
} PendingQueue;

typedef struct {
    int64_t count;
    int node_count;
    double *first_end; /* [node_count] INFINITY for an empty queue */
    PendingQueue *of;  /* [node_count] */
    Pool pool;
} Pending;

/* Each gives false if memory runs out. */
bool pending_create(Pending *pending, int node_count, Arena *arena);
bool pending_add(Pending *pending, const EndedTask *task);

/* Moves the tasks that have ended by `now` to the list, node by node. */
bool pending_release(Pending *pending, double now, EndedList *ended);
