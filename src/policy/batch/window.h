/* The tasks of one instant as a problem to solve: where each could go, and what a plan for all of
 * them would cost. Times are seconds from now. */
#pragma once

#include "view/decision.h"

/* A window is the tasks planned at once. Its options grow with the cluster, so it shrinks. */
enum {
    FEW_NODES = 16,
    WIDE_WINDOW = 128,
    NARROW_WINDOW = 32,
    POOLED_NODES = 2 * NARROW_WINDOW,
    MOST_OPTIONS = POOLED_NODES + 2, /* with the task's own best node, and its device */
    ALL_OPTIONS = WIDE_WINDOW * (FEW_NODES + 2),
    MOST_STAGES = 6,
    SHORTLIST_PER_TASK = 32,
};
_Static_assert(ALL_OPTIONS >= NARROW_WINDOW * MOST_OPTIONS, "room for either window's options");

/* Cores that free at the same time. */
typedef struct {
    double at;
    int count;
} Cores;

/* A station that tasks of the batch may meet at, and what the plan in hand has put on it. */
typedef struct {
    int station, cores;
    Discipline discipline;
    int room;       /* tasks that it may still take */
    Cores early;    /* before the plan: the cores that free first */
    double late_at; /* and about when the others do */

    uint64_t plan; /* the rest holds only if this is the window's */
    int taken, last_sender;
    double busy_from, busy_until; /* with one core: its last unbroken spell of work */
    int free_count;
    Cores *free; /* [free_count] with more: soonest last */
} Queue;

/* A task's stay at a station, were it the only task of the batch. */
typedef struct {
    Queue *queue;
    int sender, cores;
    double reach, start, seconds;
} Stage;

typedef struct {
    int candidate, stage_count;
    double finish; /* were it the only task of the batch */
    const Stage *stages;
} Option;

typedef struct {
    int index; /* in the decision's batch */
    int option_count;
    Option *options; /* [option_count] soonest finish first */
    double deadline;
    double first_reach; /* when it would come to its first station */
} Member;

typedef struct {
    int count;
    Member members[WIDE_WINDOW]; /* [count] by `first_reach`, then as offered */
    bool overtakes;              /* a task that reaches a station first is served first */
    uint64_t plan;               /* counts the plans begun */

    int option_count, stage_count, queue_count, cores_used;
    Option options[ALL_OPTIONS];
    Stage stages[ALL_OPTIONS * MOST_STAGES];
    Queue *queues;
    int *queue_of; /* [stations] an index into `queues`, if that queue names the station */
    Cores cores[(POOLED_NODES + NARROW_WINDOW) * (NARROW_WINDOW + 2)];
} Window;

/* Each member's choice among its options. */
typedef struct {
    uint8_t choice[WIDE_WINDOW];
    double cost;
} Plan;

Window *window_create(const Model *model, Arena *arena); /* NULL if memory runs out */

static inline int window_size(const Model *model) {
    return model->node_count <= FEW_NODES ? WIDE_WINDOW : NARROW_WINDOW;
}

/* Takes in the tasks at these indexes of the decision's batch, at most a window of them. It leaves
 * out any that could meet its deadline nowhere, and the decision showing the first task again. */
void window_gather(Window *window, const Decision *decision, const int *indexes, int count,
                   Random *random);

/* Fills `plan->cost`: the sum of the responses, a dropped task counting twice its deadline. */
void plan_evaluate(Window *window, Plan *plan);

/* For building a plan a task at a time. Each gives what the choice would add to the cost if the
 * task came after those already added; `add` also makes the choice. */
static inline void plan_begin(Window *window) {
    window->plan++;
}
double plan_peek(Window *window, int member, int choice);
double plan_add(Window *window, int member, int choice);
