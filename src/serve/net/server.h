/* The dispatcher on its sockets. This folder alone uses libevent, and only the command links it. */
#pragma once

#include "serve/setup.h"

typedef struct {
    SetupRequest request; /* loaded again on SIGHUP */
    const Control *control;
    void (*tell)(const char *news); /* what an operator would want in the log */
} ServerOptions;

/* Call before loading the first setup, and before any thread starts. A SIGHUP then waits, and
 * reloads as soon as serving begins: the files may have changed since they were read. */
void server_defer_hangups(void);

/* Serves until `control` says to stop, which is a success. Takes over `setup`. */
Status server_run(Setup *setup, const ServerOptions *options, Error *error);
