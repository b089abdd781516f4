/* All that HAProxy sends: the input is taken as frames, as log lines and as the servers' state. */
#include "fuzz_dispatcher.h"
#include "serve/haproxy.h"
#include "serve/spoe.h"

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
    dispatcher = dispatcher ? dispatcher : fuzz_dispatcher();
    Span input = {(const char *)data, (const char *)data + size};
    Error error, mismatch;
    dispatcher->states_expire = INFINITY;
    converse(dispatcher, now, (SpoeSession){0}, input);
    converse(dispatcher, now, (SpoeSession){.frame_limit = SPOP_GREATEST_FRAME}, input);
    for (Span lines = input; !span_is_empty(lines);)
        haproxy_hear_log(dispatcher, now += 0.1, span_take_until(&lines, '\n'));
    (void)haproxy_hear_states(dispatcher, now, input, &mismatch, &error);
    fuzz_drain(dispatcher, &now, DOWN_BY_HAPROXY);
    return 0;
}
