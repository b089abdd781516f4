/* The dispatcher that the server's targets keep from one input to the next. */
#pragma once

#include "fuzz.h"
#include "serve/dispatcher.h"

static inline Dispatcher *fuzz_dispatcher(void) {
    static const char CONFIG[] = "scenario: pool\nhaproxy: {backend: pool, socket: /none}\n";
    SetupRequest request = {.path = fuzz_file((const uint8_t *)CONFIG, strlen(CONFIG))};
    Error error;
    Setup *setup = NULL;
    Dispatcher *dispatcher = NULL;
    fuzz_require(setup_load(&request, NULL, &setup, &error) == STATUS_OK &&
                 dispatcher_create(setup, NULL, &dispatcher, &error) == STATUS_OK);
    return dispatcher;
}

/* Whatever was said, every task must expire and leave its node. Nodes are then no longer down for
 * `reason`. */
static inline void fuzz_drain(Dispatcher *dispatcher, double *now, DownReason reason) {
    Error error;
    *now += dispatcher->setup->config.expire + 1;
    fuzz_require(dispatcher_tick(dispatcher, *now, &error) == STATUS_OK &&
                 !dispatcher->flight_of.count);
    for (int i = 0; i < dispatcher->cluster->model.node_count; i++) {
        fuzz_require(dispatcher->cluster->queues.held[i] == 0);
        cluster_set_down(dispatcher->cluster, *now, i, reason, false);
    }
}
