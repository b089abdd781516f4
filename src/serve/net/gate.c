#include "serve/net/gate.h"

#include <errno.h>
#include <event2/buffer.h>
#include <netinet/tcp.h>

static const double LONGEST_IDLE = 300; /* seconds */

/* With no descriptor to spare, accepting would spin; the next sweep tries again. */
static void pause_listener(struct evconnlistener *listener, void *context) {
    (void)context;
    evconnlistener_disable(listener);
}

Status refuse_address(const Address *address, const char *key, Error *error) {
    return error_failed(error, "cannot listen on %s: %s; set %s to another address", address->text,
                        strerror(errno), key);
}

Status gate_open(Gate *gate, Loop *loop, const Address *address, const char *key,
                 evconnlistener_cb accept, void *context, Error *error) {
    gate->loop = loop;
    gate->listener =
        evconnlistener_new_bind(loop->base, accept, context,
                                LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
                                SOMAXCONN, &address->any, (int)address->length);
    if (!gate->listener)
        return refuse_address(address, key, error);
    evconnlistener_set_error_cb(gate->listener, pause_listener);
    return STATUS_OK;
}

bool gate_admit(Gate *gate, Guest *guest, struct bufferevent *stream) {
    if (gate->count >= loop_config(gate->loop)->limits.connections) {
        gate->loop->dispatcher->counters.refusals[REFUSAL_CONNECTION]++;
        return false;
    }
    setsockopt(bufferevent_getfd(stream), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    *guest = (Guest){.stream = stream, .is_asking = true, .since = loop_now(gate->loop)};
    list_append(&gate->guests, &guest->link);
    gate->count++;
    return true;
}

void gate_leave(Gate *gate, Guest *guest) {
    list_remove(&gate->guests, &guest->link);
    gate->count--;
}

void guest_flush(Guest *guest) {
    struct evbuffer *output = bufferevent_get_output(guest->stream);
    evbuffer_unfreeze(output, true);
    int sent = evbuffer_write(output, bufferevent_getfd(guest->stream));
    evbuffer_freeze(output, true);
    if (sent > 0 && !evbuffer_get_length(output)) {
        bufferevent_disable(guest->stream, EV_WRITE);
        bufferevent_trigger(guest->stream, EV_WRITE, BEV_TRIG_DEFER_CALLBACKS);
    } else {
        bufferevent_enable(guest->stream, EV_WRITE);
    }
}

void gate_sweep(Gate *gate, double now) {
    double patience = loop_config(gate->loop)->limits.request_time;
    for (ListLink *link = gate->guests.first; link; link = link->next) {
        Guest *guest = (Guest *)link;
        if (now - guest->since <= (guest->is_asking ? patience : LONGEST_IDLE))
            continue;
        int socket = bufferevent_getfd(guest->stream);
        if (guest->is_asking && gate->too_slow)
            send(socket, gate->too_slow, strlen(gate->too_slow), MSG_NOSIGNAL);
        shutdown(socket, SHUT_RDWR);
        gate->loop->dispatcher->counters.refusals[REFUSAL_SLOW] += guest->is_asking;
        guest_answered(guest, now, false);
    }
    evconnlistener_enable(gate->listener);
}
