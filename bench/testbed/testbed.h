/* A pool to try the dispatcher on: backends that really queue, and a load that does not wait for
 * them. Both take their figures from a scenario, so the simulator can run the very same tasks. */
#pragma once

#include <event2/event.h>

#include "input/scenario.h"

/* The header that tells a backend a request's true work. */
#define WORK_HEADER "X-Work"

/* Serves each node on a free loopback port, and prints "NAME PORT" for each. Never returns unless
 * it fails. */
Status run_backends(struct event_base *base, const Model *model, Error *error);

/* Sends the scenario's tasks to each target, "LABEL=PORT" or "LABEL=PORT,hint", at the same
 * moments. Prints "LABEL sent failed mean p50 p99" for each, in seconds. */
Status run_load(struct event_base *base, const Model *model, uint64_t seed, char **targets,
                int count, Error *error);

void set_alarm(struct event *timer, double when); /* on the clock of wall_seconds */
