/* All that HAProxy sends: the input is taken as frames, as log lines and as the servers' state. */
#include "fuzz.h"
#include "serve/haproxy.h"
#include "serve/spoe.h"

static Dispatcher *make_dispatcher(void) {
    static const char CONFIG[] = "scenario: pool\nhaproxy: {backend: pool, socket: /none}\n";
    SetupRequest request = {.path = fuzz_file((const uint8_t *)CONFIG, strlen(CONFIG))};
    Error error;
    Setup *setup = NULL;
    Dispatcher *dispatcher = NULL;
    fuzz_require(setup_load(&request, NULL, &setup, &error) == STATUS_OK &&
                 dispatcher_create(setup, NULL, &dispatcher, &error) == STATUS_OK);
    return dispatcher;
}

static void converse(Dispatcher *dispatcher, double now, SpoeSession session, Span input) {
    for (SpopWriter reply; spoe_answer(&session, dispatcher, now, &input, &reply);) {
        SpopReader sent = {{reply.bytes, reply.bytes + reply.size}, false};
        fuzz_require(!reply.size ||
                     (!reply.failed && spop_read_word(&sent) == reply.size - SPOP_LENGTH_BYTES));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Dispatcher *dispatcher;
    static double now;
    dispatcher = dispatcher ? dispatcher : make_dispatcher();
    Span input = {(const char *)data, (const char *)data + size};
    Error error, mismatch;
    dispatcher->states_expire = INFINITY;
    converse(dispatcher, now, (SpoeSession){0}, input);
    converse(dispatcher, now, (SpoeSession){.frame_limit = SPOP_GREATEST_FRAME}, input);
    for (Span lines = input; !span_is_empty(lines);)
        haproxy_hear_log(dispatcher, now += 0.1, span_take_until(&lines, '\n'));
    (void)haproxy_hear_states(dispatcher, now, input, &mismatch, &error);

    now += dispatcher->setup->config.expire + 1;
    fuzz_require(dispatcher_tick(dispatcher, now, &error) == STATUS_OK &&
                 !dispatcher->flight_of.count);
    for (int i = 0; i < dispatcher->cluster->model.node_count; i++) {
        fuzz_require(dispatcher->cluster->queues.held[i] == 0);
        cluster_set_down(dispatcher->cluster, now, i, DOWN_BY_HAPROXY, false);
    }
    return 0;
}
