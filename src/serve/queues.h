/* The nodes' queues, as far as placements and ends reveal them. Nobody reports a start, so each is
 * inferred from the node's discipline and passed on to the view. */
#pragma once

#include "base/pair_map.h"
#include "serve/flight.h"

typedef struct {
    const Model *model;
    View *view;
    Arena *arena;
    struct Sharing *sharing; /* [nodes + lanes] */
    int *held;               /* [nodes] */
    PairMap queue_of;        /* (station, sender) to Queue, made on first use */
    Queue *newest;
    bool failed; /* memory ran out */
} Queues;

/* How long a task had a core to itself, or the equal of that on a node that shares its cores. */
typedef struct {
    double seconds;
    bool is_doubtful;
} RunTime;

/* Check `arena->failed` afterwards. */
Queues queues_create(const Model *model, View *view, Arena *arena);
void queues_free(Queues *queues);

/* Books a flight on `flight->task.node`, which it reaches at `flight->ready`. Its
 * `expected` must be set. */
void queues_enter(Queues *queues, double now, Flight *flight);

/* Takes a booked flight off its node, which it left at `ended`, no later than `now`. */
RunTime queues_leave(Queues *queues, double now, Flight *flight, double ended, bool completed);

/* Takes off a booked flight that never was at that node. */
void queues_withdraw(Queues *queues, double now, Flight *flight);

/* A node with a lost end looks ever busier, gets no work, and so never shows that it is free. This
 * hides from the view a task that has run `tolerance` times as long as believed. A node that
 * completes nothing has no second task hidden, so one that hangs does not draw traffic. */
void queues_hide_overdue(Queues *queues, double now, double tolerance);

/* A task that was not booked on `task->node` completed there. */
RunTime queues_hear_stranger(Queues *queues, double now, const Task *task, double ended);
