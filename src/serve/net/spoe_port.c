#include <event2/buffer.h>
#include <stdlib.h>
#include <unistd.h>

#include "serve/net/haproxy_ports.h"
#include "serve/spoe.h"

typedef struct {
    Guest guest;
    Gate *gate;
    SpoeSession session;
} Engine;

static void drop_engine(Engine *engine) {
    gate_leave(engine->gate, &engine->guest);
    bufferevent_free(engine->guest.stream);
    free(engine);
}

static void on_end(struct bufferevent *stream, short events, void *engine) {
    (void)stream, (void)events;
    drop_engine(engine);
}

static void on_last_reply_sent(struct bufferevent *stream, void *engine) {
    (void)stream;
    drop_engine(engine);
}

static void on_input(struct bufferevent *stream, void *context) {
    Engine *engine = context;
    Loop *loop = engine->gate->loop;
    double now = loop_now(loop);
    struct evbuffer *input = bufferevent_get_input(stream);
    const char *bytes = (const char *)evbuffer_pullup(input, -1);
    /* A peer that does not read its replies is dropped. */
    if (!bytes || evbuffer_get_length(bufferevent_get_output(stream)) > MOST_BUFFERED) {
        drop_engine(engine);
        return;
    }
    Span rest = {bytes, bytes + evbuffer_get_length(input)};
    for (SpopWriter reply; spoe_answer(&engine->session, loop->dispatcher, now, &rest, &reply);)
        bufferevent_write(stream, reply.bytes, reply.size);
    if (rest.at > bytes)
        guest_answered(&engine->guest, now, !span_is_empty(rest));
    else
        guest_asks(&engine->guest, now);
    evbuffer_drain(input, (size_t)(rest.at - bytes));
    if (engine->session.is_over) {
        bufferevent_disable(stream, EV_READ);
        bufferevent_setcb(stream, NULL, on_last_reply_sent, on_end, engine);
    }
    if (evbuffer_get_length(bufferevent_get_output(stream)))
        guest_flush(&engine->guest);
}

static void on_connection(struct evconnlistener *listener, evutil_socket_t socket,
                          struct sockaddr *peer, int length, void *context) {
    (void)listener, (void)length;
    Gate *gate = context;
    bool is_allowed = allow_list_admits(&loop_config(gate->loop)->haproxy.allow, peer);
    gate->loop->dispatcher->counters.refusals[REFUSAL_CONNECTION] += !is_allowed;
    struct bufferevent *stream =
        is_allowed ? bufferevent_socket_new(gate->loop->base, socket, BEV_OPT_CLOSE_ON_FREE) : NULL;
    if (!stream) {
        close(socket);
        return;
    }
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine || !gate_admit(gate, &engine->guest, stream)) {
        free(engine);
        bufferevent_free(stream);
        return;
    }
    engine->gate = gate;
    bufferevent_setcb(stream, on_input, NULL, on_end, engine);
    bufferevent_enable(stream, EV_READ);
}

Status spoe_port_open(Gate *gate, Loop *loop, Error *error) {
    return gate_open(gate, loop, &loop_config(loop)->haproxy.spoe, "haproxy.spoe", on_connection,
                     gate, error);
}

void spoe_port_close(Gate *gate) {
    for (ListLink *link = gate->guests.first, *next; link; link = next) {
        next = link->next;
        drop_engine((Engine *)link);
    }
    if (gate->listener)
        evconnlistener_free(gate->listener);
}
