/* How fast each node turns out to be, from the run times of its tasks.
 *
 * A slow node and large tasks look alike, so what all the nodes have in common is put down to the
 * tasks, and the factors keep a geometric mean of 1. Each factor's logarithm has a Kalman filter:
 * it moves within tens of tasks where sizes are well known, and hundreds where they are not. */
#pragma once

#include "base/memory.h"

typedef struct {
    double log_factor, variance;
    double heard; /* the time of its last task */
} Speed;

typedef struct {
    int count;
    Speed *of;      /* [count] */
    double bias;    /* the mean of log(size as told / size as measured) */
    double noise;   /* its variance from task to task */
    double samples; /* behind those two */
} Speeds;

/* `of` is NULL if memory ran out. */
Speeds speeds_create(int count, Arena *arena);

/* A task ran for `measured` seconds, where its size as told and the node's stated speed gave
 * `told`. */
void speeds_learn(Speeds *speeds, int node, double now, double told, double measured);

/* Centres the factors, and lets those of nodes with no task for `patience` seconds return towards
 * 1, so that a node once found slow is tried again. `elapsed` is the time since the last call. */
void speeds_settle(Speeds *speeds, double now, double elapsed, double patience);

double speeds_factor(const Speeds *speeds, int node);
