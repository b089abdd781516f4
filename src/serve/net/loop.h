/* What the ports of a server share. */
#pragma once

#include <event2/event.h>

#include "serve/dispatcher.h"

typedef struct {
    struct event_base *base;
    Dispatcher *dispatcher;
    double origin; /* wall_seconds at the dispatcher's time 0 */
    void (*tell)(const char *news);
} Loop;

static inline double loop_now(const Loop *loop) {
    return wall_seconds() - loop->origin;
}

static inline const ServeConfig *loop_config(const Loop *loop) {
    return &loop->dispatcher->setup->config;
}

static inline struct timeval timeval_of(double seconds) {
    return (struct timeval){(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)};
}
