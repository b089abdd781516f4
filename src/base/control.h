/* How a caller steers long work: threads, stopping, progress and warnings. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/error.h"

/* Every field may be zero, and every function here takes a NULL Control. The callbacks may be
 * called from any worker thread, but never from two at once. */
typedef struct {
    int threads;            /* 0 for all cores */
    const atomic_int *stop; /* set nonzero, from any thread or a signal handler, to interrupt */
    void (*progress)(void *context, const char *activity, double fraction);
    void (*warn)(void *context, const char *message);
    void *context;
} Control;

static inline bool control_stopped(const Control *control) {
    return control && control->stop && atomic_load_explicit(control->stop, memory_order_relaxed);
}

int control_threads(const Control *control);
void control_progress(const Control *control, const char *activity, double fraction);
PRINTF_LIKE(2) void control_warn(const Control *control, const char *format, ...);

/* Seconds on a clock that never steps back. */
double wall_seconds(void);

/* `worker` is below control_threads(), and no two jobs have the same one at a time. */
typedef Status ParallelJob(void *context, int index, int worker, Error *error);

/* Runs jobs 0 to count - 1 on the threads, with denormals flushed. Inside another parallel_for it
 * runs them in turn. Gives the error of the lowest job that failed. */
Status parallel_for(const Control *control, int count, ParallelJob *job, void *context,
                    Error *error);
