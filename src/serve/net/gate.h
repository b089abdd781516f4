/* A TCP port that bounds how many connections it has, and how long each takes over a request. */
#pragma once

#include <event2/bufferevent.h>
#include <event2/listener.h>

#include "serve/net/loop.h"

enum { MOST_BUFFERED = 64 << 10 }; /* bytes each way, for each connection */

typedef struct {
    ListLink link;
    struct bufferevent *stream;
    bool is_asking; /* part of a request has come */
    double since;   /* when that began, or else when the last was answered */
} Guest;

static inline void guest_answered(Guest *guest, double now, bool has_more) {
    guest->is_asking = has_more;
    guest->since = now;
}

static inline void guest_asks(Guest *guest, double now) {
    guest->since = guest->is_asking ? guest->since : now;
    guest->is_asking = true;
}

/* Sends what was written to the stream without waiting for the loop to find the socket writable,
 * which spares two system calls and a turn of the loop. */
void guest_flush(Guest *guest);

typedef struct {
    Loop *loop;
    struct evconnlistener *listener;
    const char *too_slow; /* sent before a slow connection is closed, or NULL */
    List guests;
    int count;
} Gate;

/* `key` is the address's name in the configuration. `accept` may be NULL. */
Status gate_open(Gate *gate, Loop *loop, const Address *address, const char *key,
                 evconnlistener_cb accept, void *context, Error *error);

/* False if the port is full. A new guest is taken to have begun its first request. */
bool gate_admit(Gate *gate, Guest *guest, struct bufferevent *stream);
void gate_leave(Gate *gate, Guest *guest);

/* Shuts the sockets of slow and idle guests, whose owners then see them end. Call several times a
 * second. */
void gate_sweep(Gate *gate, double now);

/* For a bind that has just failed. */
Status refuse_address(const Address *address, const char *key, Error *error);
