/* How long a server worked on each request, from when its requests came and went. */
#pragma once

#include "base/agenda.h"
#include "model/model.h"

/* One request's stay at a server. Times are in seconds. */
typedef struct {
    AgendaItem item;
    double enter, leave;
    double work;    /* as logged, over its cpu_share; 1 if the log has none */
    double service; /* recovered: how long it would have taken alone */
    int32_t row;    /* in the trace */
    int32_t server; /* in the fit */
    int32_t found;  /* the requests that were there when it came */
    bool held;      /* it had waited in the balancer's queue */
} Visit;

typedef struct {
    const char *name;
    Visit *visits; /* [count] in order of entering */
    int64_t count;
    double resolution; /* seconds within which the log's times cannot be told apart */
    Discipline discipline;
    int cores;
    double speed;
} Server;

/* How well a discipline and a number of cores explain some servers' requests. Starts as {0}. */
typedef struct {
    int64_t requests;
    int64_t waited;     /* under fifo, for a core */
    int64_t impossible; /* under fifo, they ended before a core was free */
    double xx, xy, yy;  /* sums of products of crowding (x) and recovered size (y) */
} Evidence;

/* Each of these two gives false if memory runs out. */

/* Sorts the visits, and fills `found`. */
bool server_prepare(Server *server);

/* Fills `service` under the server's discipline (fifo or ps) and cores. */
bool server_recover(Server *server, Evidence *evidence);

/* How recovered size grows with crowding. A request's size does not depend on how many others it
 * meets, so this is 0 for the right number of cores; too few make it negative. */
double evidence_slope(const Evidence *evidence);
double evidence_slope_error(const Evidence *evidence);
