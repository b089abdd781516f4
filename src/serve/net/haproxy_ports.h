/* The three ways in which HAProxy is heard. Each starts as {0} and must stay put; close it even if
 * it failed to open. */
#pragma once

#include "serve/net/gate.h"

/* Its questions, over TCP. */
Status spoe_port_open(Gate *gate, Loop *loop, Error *error);
void spoe_port_close(Gate *gate);

/* Its log lines, over UDP. */
typedef struct {
    Loop *loop;
    struct event *readable;
} LogPort;

Status log_port_open(LogPort *port, Loop *loop, Error *error);
void log_port_close(LogPort *port);

/* The state of its servers, asked for at its command socket. */
typedef struct {
    Loop *loop;
    struct event *timer;
    struct bufferevent *stream; /* while an answer is awaited */
    Error complaint;            /* the last warning, so that it is given once */
} StatePoll;

Status state_poll_open(StatePoll *poll, Loop *loop, Error *error);
void state_poll_close(StatePoll *poll);
