/* The tasks of one run, in arrival order: generated, or read from the trace, a few at a time. */
#pragma once

#include "base/calendar.h"
#include "sim/sim.h"

typedef struct Source Source;

typedef struct {
    /* The tasks still to come. There is one beyond the next instant, unless the workload is over.
     */
    Task *next, *end;
    Task *tasks; /* [capacity] */
    size_t capacity;
    const Model *model;
    double work_scale;
    Source *sources; /* [classes] */
    Calendar next_of_class;
    int64_t record, record_end;
    int *next_lane; /* [devices] for a trace that names sources and no lanes */
    int64_t made;
} Feed;

Status feed_create(Feed *feed, const Model *model, const Episode *episode, Arena *arena,
                   Error *error);
void feed_free(Feed *feed);

/* Makes more tasks, so that all those of the next instant are there. It moves those not taken. */
Status feed_fill(Feed *feed, Error *error);

static inline bool feed_has_more(const Feed *feed) {
    return feed->next < feed->end;
}

static inline double feed_next_time(const Feed *feed) {
    return feed_has_more(feed) ? feed->next->arrival : INFINITY;
}

/* Takes the tasks of the next instant, which stay put until the next call. */
static inline Status feed_take(Feed *feed, const Task **tasks, int *count, Error *error) {
    if (UNLIKELY(feed->end[-1].arrival <= feed->next->arrival))
        TRY(feed_fill(feed, error));
    Task *first = feed->next, *next = first + 1;
    for (*count = 1; next < feed->end && next->arrival <= first->arrival; next++)
        ++*count;
    *tasks = first;
    feed->next = next;
    return STATUS_OK;
}
