#include <errno.h>
#include <event2/buffer.h>

#include "serve/haproxy.h"
#include "serve/net/haproxy_ports.h"

enum { LONGEST_ANSWER = 16 << 20, PATIENCE_SECONDS = 2 };

static void end_poll(StatePoll *poll, const Error *complaint) {
    if (strcmp(complaint->message, poll->complaint.message) != 0) {
        if (complaint->message[0])
            control_warn(poll->loop->dispatcher->control, "%s", complaint->message);
        else
            poll->loop->tell("HAProxy's servers now match the nodes");
        poll->complaint = *complaint;
    }
    if (poll->stream)
        bufferevent_free(poll->stream);
    poll->stream = NULL;
    struct timeval pause = timeval_of(loop_config(poll->loop)->haproxy.poll);
    evtimer_add(poll->timer, &pause);
}

static void fail_poll(StatePoll *poll, const char *cause) {
    const HaproxyConfig *config = &loop_config(poll->loop)->haproxy;
    Error complaint = poll->complaint;
    /* One missed answer, as in a reload of HAProxy, is no news. */
    if (loop_now(poll->loop) >= poll->loop->dispatcher->states_expire)
        (void)error_failed(&complaint,
                           "cannot ask HAProxy at %s about backend %s: %s; until that works, "
                           "skedge abstains",
                           config->socket.text, config->backend, cause);
    end_poll(poll, &complaint);
}

static void on_event(struct bufferevent *stream, short events, void *context) {
    StatePoll *poll = context;
    if (events == BEV_EVENT_CONNECTED)
        return;
    if (!(events & BEV_EVENT_EOF)) {
        fail_poll(poll, events & BEV_EVENT_TIMEOUT ? "it did not answer" : strerror(errno));
        return;
    }
    struct evbuffer *input = bufferevent_get_input(stream);
    const char *text = (const char *)evbuffer_pullup(input, -1);
    Span answer = text ? (Span){text, text + evbuffer_get_length(input)} : EMPTY_SPAN;
    Error mismatch, error;
    if (haproxy_hear_states(poll->loop->dispatcher, loop_now(poll->loop), answer, &mismatch,
                            &error) == STATUS_OK)
        end_poll(poll, &mismatch);
    else
        fail_poll(poll, error.message);
}

static void on_too_much(struct bufferevent *stream, void *poll) {
    (void)stream;
    fail_poll(poll, "its answer is too long");
}

static void begin_poll(evutil_socket_t unused, short events, void *context) {
    (void)unused, (void)events;
    StatePoll *poll = context;
    const HaproxyConfig *config = &loop_config(poll->loop)->haproxy;
    struct bufferevent *stream = poll->stream =
        bufferevent_socket_new(poll->loop->base, -1, BEV_OPT_CLOSE_ON_FREE);
    /* The callbacks are set afterwards, so that a failure is handled once. */
    if (!stream ||
        bufferevent_socket_connect(stream, &config->socket.any, (int)config->socket.length) != 0) {
        fail_poll(poll, strerror(errno));
        return;
    }
    struct timeval patience = timeval_of(PATIENCE_SECONDS);
    bufferevent_set_timeouts(stream, &patience, &patience);
    bufferevent_setwatermark(stream, EV_READ, LONGEST_ANSWER, 0);
    bufferevent_setcb(stream, on_too_much, NULL, on_event, poll);
    evbuffer_add_printf(bufferevent_get_output(stream), "show servers state %s\n", config->backend);
    bufferevent_enable(stream, EV_READ);
}

Status state_poll_open(StatePoll *poll, Loop *loop, Error *error) {
    poll->loop = loop;
    if (!(poll->timer = evtimer_new(loop->base, begin_poll, poll)))
        return error_memory(error);
    event_active(poll->timer, EV_TIMEOUT, 0);
    return STATUS_OK;
}

void state_poll_close(StatePoll *poll) {
    if (poll->stream)
        bufferevent_free(poll->stream);
    if (poll->timer)
        event_free(poll->timer);
}
