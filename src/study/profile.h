/* A close look at one run, for a report's figures. Its size does not grow with the tasks. */
#pragma once

#include "sim/sim.h"

enum { PROFILE_ROWS = 20, PROFILE_BINS = 64, PROFILE_TASKS = 24, PROFILE_QUANTILES = 61 };

typedef struct {
    /* response[i] is exceeded by profile_tail_share(i) of the tasks; NAN past the last task. */
    double response[PROFILE_QUANTILES];

    /* Task-seconds spent at the nodes, from arrival to end, by group of nodes and time. */
    int node_count, row_count; /* row r holds the nodes from profile_first_node(r) */
    int bin_count;             /* in use */
    double start, bin_width;   /* seconds */
    double task_seconds[PROFILE_ROWS][PROFILE_BINS];

    /* Consecutive tasks from the middle of the run. */
    int64_t first_task;
    int task_count;
    Outcome tasks[PROFILE_TASKS];

    double *node_use; /* [nodes] busy share */
    double *link_use; /* [links] busy share */
} Profile;

/* NULL if memory runs out. `start` is no later than the first arrival. */
Profile *profile_create(const Model *model, double start, int64_t expected_tasks, Arena *arena);
void profile_add(Profile *profile, const Outcome *outcome);
void profile_finish(Profile *profile, const Model *model, const Sim *sim);

double profile_tail_share(int index);
int profile_first_node(const Profile *profile, int row);
