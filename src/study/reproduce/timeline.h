/* Work rate and load balance over the course of a run, as the cloud paper plots them. The load
 * spread is the standard deviation, between nodes, of the CPU share of the task that each is
 * running, sampled twice a second. */
#pragma once

#include "learn/agent.h"

enum { WINDOW_TASKS = 1000 };

typedef struct {
    double begin; /* the first arrival */
    double tasks, work_rate;
} TaskWindow;

typedef struct {
    double shares, squares;
} LoadSample;

typedef struct {
    const Model *model;
    /* A row for each whole window of tasks, in order of arrival: "tasks" (so far),
     * "window_work_rate", "running_work_rate" and "window_load_spread". */
    Curve windows;
    double tasks, work_rate, samples, spread; /* sums over the episodes that have ended */
    bool failed;

    int64_t episode;
    double last_arrival;
    size_t window_count, window_capacity, sample_count, sample_capacity;
    TaskWindow *task_windows;
    LoadSample *load;
} Timeline;

typedef struct {
    double work_rate, load_spread;            /* over all of it */
    double best_work_rate, least_load_spread; /* of any whole window; NAN if there is none */
} TimelineFigures;

Timeline timeline_create(const Model *model);

/* Takes each task as it ends; `context` is a Timeline. Episodes follow each other. */
void timeline_add(void *context, int64_t episode, const Outcome *outcome);

/* False if memory ran out at any point. */
bool timeline_finish(Timeline *timeline, TimelineFigures *figures);
void timeline_free(Timeline *timeline);
