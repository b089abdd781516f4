#include <unistd.h>

#include "serve/haproxy.h"
#include "serve/net/haproxy_ports.h"

enum { LONGEST_LINE = 64 << 10, LINES_PER_TURN = 64, RECEIVE_BUFFER = 8 << 20 };

static void on_lines(evutil_socket_t socket, short events, void *context) {
    (void)events;
    Loop *loop = ((LogPort *)context)->loop;
    char line[LONGEST_LINE];
    for (int i = 0; i < LINES_PER_TURN; i++) {
        Address peer = {.length = sizeof peer.v6};
        ssize_t length = recvfrom(socket, line, sizeof line, 0, &peer.any, &peer.length);
        if (length < 0)
            return;
        if (allow_list_admits(&loop_config(loop)->haproxy.allow, &peer.any))
            haproxy_hear_log(loop->dispatcher, loop_now(loop), (Span){line, line + length});
        else
            loop->dispatcher->counters.refusals[REFUSAL_CONNECTION]++;
    }
}

Status log_port_open(LogPort *port, Loop *loop, Error *error) {
    const Address *address = &loop_config(loop)->haproxy.log;
    int udp = socket(address->any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (udp < 0)
        return refuse_address(address, "haproxy.log", error);
    port->loop = loop;
    if (!(port->readable = event_new(loop->base, udp, EV_READ | EV_PERSIST, on_lines, port))) {
        close(udp);
        return error_memory(error);
    }
    /* A line that finds the buffer full is lost. The system may grant less than this. */
    setsockopt(udp, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BUFFER}, sizeof(int));
    if (bind(udp, &address->any, address->length) != 0)
        return refuse_address(address, "haproxy.log", error);
    return event_add(port->readable, NULL) == 0 ? STATUS_OK : error_memory(error);
}

void log_port_close(LogPort *port) {
    if (!port->readable)
        return;
    int udp = event_get_fd(port->readable);
    event_free(port->readable);
    close(udp);
}
