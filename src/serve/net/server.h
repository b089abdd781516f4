/* The dispatcher on its sockets. This folder alone uses libevent, and only the command links it. */
#pragma once

#include "serve/setup.h"

typedef struct {
    SetupRequest request; /* loaded again on SIGHUP */
    const Control *control;
    void (*tell)(const char *news); /* what an operator would want in the log */
} ServerOptions;

/* Serves until `control` says to stop, which is a success. Takes over `setup`. */
Status server_run(Setup *setup, const ServerOptions *options, Error *error);
