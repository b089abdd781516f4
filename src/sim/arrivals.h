/* The tasks of one run, in arrival order: generated, or read from the trace, a few at a time. */
#pragma once

#include "sim/sim.h"

typedef struct Source Source;

typedef struct {
    const Model *model;
    double work_scale;
    Source *sources; /* [classes] */
    int64_t record, record_end;
    int *next_lane; /* [devices] for a trace that names sources and no lanes */
    int64_t made;
    /* Tasks `at` to `count` are still to come. There is one more, unless the workload is over. */
    Task *tasks;
    size_t at, count, capacity;
} Feed;

Status feed_create(Feed *feed, const Model *model, const Episode *episode, Arena *arena,
                   Error *error);
void feed_free(Feed *feed);

/* Makes more tasks, so that all those of the next instant are there. It moves those not taken. */
Status feed_fill(Feed *feed, Error *error);

static inline double feed_next_time(const Feed *feed) {
    return feed->at < feed->count ? feed->tasks[feed->at].arrival : INFINITY;
}

/* Takes the tasks of the next instant, which stay put until the next call. */
static inline Status feed_take(Feed *feed, const Task **tasks, int *count, Error *error) {
    double time = feed->tasks[feed->at].arrival;
    if (UNLIKELY(feed->tasks[feed->count - 1].arrival == time))
        TRY(feed_fill(feed, error));
    size_t first = feed->at++;
    while (feed->at < feed->count && feed->tasks[feed->at].arrival == time)
        feed->at++;
    *tasks = &feed->tasks[first];
    *count = (int)(feed->at - first);
    return STATUS_OK;
}
