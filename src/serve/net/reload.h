/* Loads a setup on a thread of its own, so that reading a trace or training holds up no request. */
#pragma once

#include <pthread.h>

#include "serve/setup.h"

/* Starts as {request}, and must stay put. */
typedef struct {
    const SetupRequest *request;
    bool is_wanted, is_running;
    pthread_t thread;
    Control control;
    atomic_int is_done, stop;
    Setup *setup; /* NULL if it failed */
    Error error;
} Reload;

/* Starts a wanted reload unless one is running. True when one has ended: the caller then takes
 * `setup`, or else reads `error`. */
bool reload_step(Reload *reload, const Control *control);

void reload_abandon(Reload *reload);

/* Refuses a configuration that would need other sockets. */
Status reload_check(const ServeConfig *running, const ServeConfig *next, Error *error);
