#include "study/reproduce/timeline.h"

#include <math.h>
#include <stdlib.h>

static const double SAMPLES_PER_SECOND = 2;

/* Samples stop here, after 97 days of simulated time, however long a run's tasks are. */
static const double MOST_SAMPLES = 1 << 24;

enum { TASKS, WORK_RATE, RUNNING_WORK_RATE, LOAD_SPREAD, COLUMN_COUNT };
static const char *const COLUMNS[] = {"tasks", "window_work_rate", "running_work_rate",
                                      "window_load_spread"};

Timeline timeline_create(const Model *model) {
    return (Timeline){model, .windows = {.column_count = COLUMN_COUNT, .columns = COLUMNS}};
}

/* The first sample taken at or after a time. */
static size_t sample_from(double time) {
    return (size_t)lesser(ceil(time * SAMPLES_PER_SECOND), MOST_SAMPLES);
}

static double spread_over(const Timeline *timeline, size_t from, size_t to) {
    double sum = 0, nodes = timeline->model->node_count;
    for (size_t i = from; i < to && i < timeline->sample_count; i++) {
        double mean = timeline->load[i].shares / nodes;
        sum += sqrt(greater(timeline->load[i].squares / nodes - mean * mean, 0));
    }
    return sum;
}

/* A window's samples run from its first arrival to the next window's. */
static void end_episode(Timeline *timeline) {
    for (size_t i = 0; i < timeline->window_count; i++) {
        const TaskWindow *window = &timeline->task_windows[i];
        size_t from = sample_from(window->begin);
        size_t to = i + 1 < timeline->window_count ? sample_from(window[1].begin)
                                                   : sample_from(timeline->last_arrival) + 1;
        double spread = spread_over(timeline, from, to), samples = (double)to - (double)from;
        timeline->tasks += window->tasks;
        timeline->work_rate += window->work_rate;
        timeline->samples += samples;
        timeline->spread += spread;
        double row[] = {timeline->tasks, window->work_rate / window->tasks,
                        timeline->work_rate / timeline->tasks, spread / samples};
        Error no_memory;
        if (window->tasks == WINDOW_TASKS)
            timeline->failed |= curve_add(&timeline->windows, row, &no_memory) != STATUS_OK;
    }
    timeline->window_count = timeline->sample_count = 0;
    timeline->last_arrival = 0;
}

static bool add_load(Timeline *timeline, const Outcome *outcome) {
    if (outcome->task.node < 0 || isnan(outcome->start))
        return true;
    size_t to = sample_from(outcome->finish);
    if (!RESERVE(timeline->load, timeline->sample_capacity, to))
        return false;
    while (timeline->sample_count < to)
        timeline->load[timeline->sample_count++] = (LoadSample){0};
    double share = outcome->task.cpu_share;
    for (size_t i = sample_from(outcome->start); i < to; i++) {
        timeline->load[i].shares += share;
        timeline->load[i].squares += share * share;
    }
    return true;
}

static bool add_task(Timeline *timeline, const Outcome *outcome) {
    size_t index = (size_t)(outcome->task.id / WINDOW_TASKS);
    if (!RESERVE(timeline->task_windows, timeline->window_capacity, index + 1))
        return false;
    while (timeline->window_count <= index)
        timeline->task_windows[timeline->window_count++] = (TaskWindow){.begin = INFINITY};
    TaskWindow *window = &timeline->task_windows[index];
    window->begin = lesser(window->begin, outcome->task.arrival);
    window->tasks++;
    window->work_rate += metric_of_task(METRIC_WORK_RATE, outcome, timeline->model->mean_speed);
    timeline->last_arrival = greater(timeline->last_arrival, outcome->task.arrival);
    return true;
}

void timeline_add(void *context, int64_t episode, const Outcome *outcome) {
    Timeline *timeline = context;
    if (episode != timeline->episode)
        end_episode(timeline);
    timeline->episode = episode;
    timeline->failed |= !add_task(timeline, outcome) || !add_load(timeline, outcome);
}

bool timeline_finish(Timeline *timeline, TimelineFigures *figures) {
    end_episode(timeline);
    *figures = (TimelineFigures){timeline->work_rate / timeline->tasks,
                                 timeline->spread / timeline->samples, NAN, NAN};
    for (size_t i = 0; i < timeline->windows.row_count; i++) {
        const double *row = &timeline->windows.values[i * COLUMN_COUNT];
        figures->best_work_rate = fmax(figures->best_work_rate, row[WORK_RATE]);
        figures->least_load_spread = fmin(figures->least_load_spread, row[LOAD_SPREAD]);
    }
    return !timeline->failed;
}

void timeline_free(Timeline *timeline) {
    free(timeline->windows.values);
    free(timeline->task_windows);
    free(timeline->load);
}
