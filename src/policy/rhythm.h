/* How tasks have been arriving, over spans from a sixteenth of a mean run time to a thousand. What
 * came in the last span is the best guess at what will come in the next. */
#pragma once

#include <stdint.h>

enum { SPANS = 8 };

/* Starts as {0}. Times and sizes are in mean run times. Each sum fades over its span. */
typedef struct {
    float tasks[SPANS], work[SPANS]; /* of the instants before the latest */
    float usual_tasks[SPANS];        /* the mean of `tasks` as the last few hundred tasks met it */
    float new_tasks, new_work;       /* of the latest instant */
    double latest;                   /* seconds */
    int64_t arrivals;
} Rhythm;

typedef struct {
    float tasks, usual_tasks;
    float load; /* work for each unit of time */
} Followers;

/* `now` and `unit`, the mean run time, are in seconds. */
void rhythm_note(Rhythm *rhythm, double now, double unit, float size);
Followers rhythm_followers(const Rhythm *rhythm, float span);
