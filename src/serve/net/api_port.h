/* The API's port, on libevent's HTTP server. */
#pragma once

#include <stdio.h>

#include "serve/net/gate.h"

/* Starts as {0}, and must stay put. Close it even if it failed to open. */
typedef struct {
    Gate gate;
    struct evhttp *http;
    PairMap client_of; /* by socket */
    FILE *body;        /* of the response in hand, in `text` */
    char *text;
    size_t size;
    char date[40];
    double date_expires;
} ApiPort;

Status api_port_open(ApiPort *port, Loop *loop, Error *error);
void api_port_close(ApiPort *port);
