/* The tasks that a ranker holds, and the node that each of them is waiting for. */
#pragma once

#include "policy/ranker_features.h"

enum { MOST_PLANNED = 48 };

/* Times and sizes are in mean run times, but `due` is in seconds. */
typedef struct {
    int64_t task;
    int node;
    float size;
    float occupies; /* its run there, times its share of the node's cores */
    double due;     /* when it is dropped, which the policy is not told */
} Planned;

/* Starts as {0}. When it is full it keeps the smallest tasks, which are offered first. */
typedef struct {
    Planned tasks[MOST_PLANNED];
    int count;
    int twin;         /* the place on the slate that ANSWER_HOLD stands for there, or -1 */
    int passed;       /* tasks that were offered and held at `passed_at` */
    double passed_at; /* seconds */
} HoldPlan;

/* Adds the plan, and the ways to hold, to a listed slate. Gives the place to choose if the task
 * must be held anyway, or else -1. */
int hold_plan_show(HoldPlan *plan, Slate *slate, const Decision *decision);

/* Turns the place that was chosen into an answer. */
int hold_plan_answer(HoldPlan *plan, const Slate *slate, const Decision *decision, int at);
