#include "serve/net/api_port.h"

#include <event2/buffer.h>
#include <event2/http.h>
#include <stdlib.h>

#include "serve/api.h"

enum { LONGEST_HEAD = 8 << 10, LONGEST_BODY = 4 << 10 };

#define LAST_WORD(status) "HTTP/1.1 " status "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
static const char TOO_SLOW[] = LAST_WORD("408 Request Timeout");
static const char TOO_MANY[] = LAST_WORD("503 Service Unavailable");

typedef struct {
    Guest guest;
    ApiPort *port;
} Client;

static void note_input(struct evbuffer *input, const struct evbuffer_cb_info *change,
                       void *context) {
    Client *client = context;
    if (!change->n_added)
        return;
    guest_asks(&client->guest, loop_now(client->port->gate.loop));
    /* A limit slows every read, so only a client that runs far ahead of its answers is given one.
     */
    if (evbuffer_get_length(input) > MOST_BUFFERED)
        bufferevent_setwatermark(client->guest.stream, EV_READ, 0, MOST_BUFFERED);
}

static void forget_client(struct evhttp_connection *connection, void *context) {
    (void)connection;
    Client *client = context;
    struct bufferevent *stream = client->guest.stream;
    evbuffer_remove_cb(bufferevent_get_input(stream), note_input, client);
    pair_map_remove(&client->port->client_of, bufferevent_getfd(stream), 0);
    gate_leave(&client->port->gate, &client->guest);
    free(client);
}

/* libevent 2.1 tells of a connection only by asking for its stream. By the time this runs, before
 * the first read, the stream has its socket, and the connection as its callbacks' argument. */
static void admit_client(evutil_socket_t unused, short events, void *context) {
    (void)unused, (void)events;
    Client *client = context;
    ApiPort *port = client->port;
    struct bufferevent *stream = client->guest.stream;
    void *connection = NULL;
    bufferevent_getcb(stream, NULL, NULL, NULL, &connection);
    int socket = bufferevent_getfd(stream);
    bool is_in = connection && gate_admit(&port->gate, &client->guest, stream);
    if (is_in && evbuffer_add_cb(bufferevent_get_input(stream), note_input, client) &&
        pair_map_add(&port->client_of, socket, 0, client)) {
        evhttp_connection_set_closecb(connection, forget_client, client);
    } else {
        if (is_in)
            gate_leave(&port->gate, &client->guest);
        evbuffer_remove_cb(bufferevent_get_input(stream), note_input, client);
        free(client);
        if (connection) {
            send(socket, TOO_MANY, strlen(TOO_MANY), MSG_NOSIGNAL);
            evhttp_connection_free(connection);
        }
    }
    bufferevent_decref(stream);
}

static struct bufferevent *make_stream(struct event_base *base, void *port) {
    struct bufferevent *stream = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    Client *client = stream ? malloc(sizeof *client) : NULL;
    if (client)
        *client = (Client){{.stream = stream}, port};
    if (client && event_base_once(base, -1, EV_TIMEOUT, admit_client, client, NULL) == 0)
        bufferevent_incref(stream);
    else
        free(client);
    return stream;
}

static const char *method_of(const struct evhttp_request *request) {
    switch (evhttp_request_get_command(request)) {
    case EVHTTP_REQ_GET:
        return "GET";
    case EVHTTP_REQ_POST:
        return "POST";
    case EVHTTP_REQ_PUT:
        return "PUT";
    default:
        return "";
    }
}

static ApiResponse ask_api(ApiPort *port, struct evhttp_request *request, double now) {
    struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    char *decoded = path && strchr(path, '%') ? evhttp_uridecode(path, 0, NULL) : NULL;
    const char *body = (const char *)evbuffer_pullup(input, -1);
    ApiRequest asked = {.method = method_of(request),
                        .path = decoded ? decoded
                                : path  ? path
                                        : "",
                        .authorization = evhttp_find_header(headers, "Authorization"),
                        .host = evhttp_find_header(headers, "Host"),
                        .has_origin = evhttp_find_header(headers, "Origin"),
                        .body =
                            body ? (Span){body, body + evbuffer_get_length(input)} : EMPTY_SPAN};
    rewind(port->body);
    ApiResponse response = api_answer(port->gate.loop->dispatcher, now, &asked, port->body);
    free(decoded);
    return response;
}

/* libevent would format it anew for every response. */
static const char *date_header(ApiPort *port, double now) {
    if (now >= port->date_expires) {
        evutil_date_rfc1123(port->date, sizeof port->date, NULL);
        port->date_expires = now + 0.5;
    }
    return port->date;
}

static void answer(struct evhttp_request *request, void *context) {
    ApiPort *port = context;
    double now = loop_now(port->gate.loop);
    struct bufferevent *stream =
        evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
    Client *client = pair_map_get(&port->client_of, bufferevent_getfd(stream), 0);
    if (client)
        guest_answered(&client->guest, now, evbuffer_get_length(bufferevent_get_input(stream)));
    ApiResponse response = ask_api(port, request, now);
    if (!client || fflush(port->body) != 0 ||
        evbuffer_add(evhttp_request_get_output_buffer(request), port->text, port->size) != 0) {
        evhttp_send_error(request, HTTP_SERVUNAVAIL, NULL);
        return;
    }
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", response.content_type);
    evhttp_add_header(headers, "Date", date_header(port, now));
    if (response.allow)
        evhttp_add_header(headers, "Allow", response.allow);
    if (response.code == 401)
        evhttp_add_header(headers, "WWW-Authenticate", "Bearer");
    evhttp_send_reply(request, response.code, NULL, NULL);
    guest_flush(&client->guest);
}

Status api_port_open(ApiPort *port, Loop *loop, Error *error) {
    port->gate.too_slow = TOO_SLOW;
    port->body = open_memstream(&port->text, &port->size);
    port->http = evhttp_new(loop->base);
    if (!port->body || !port->http)
        return error_memory(error);
    TRY(gate_open(&port->gate, loop, &loop_config(loop)->api.listen, "api.listen", NULL, NULL,
                  error));
    if (!evhttp_bind_listener(port->http, port->gate.listener)) {
        evconnlistener_free(port->gate.listener);
        return error_memory(error);
    }
    evhttp_set_allowed_methods(port->http, EVHTTP_REQ_GET | EVHTTP_REQ_POST | EVHTTP_REQ_PUT |
                                               EVHTTP_REQ_DELETE | EVHTTP_REQ_PATCH);
    evhttp_set_max_headers_size(port->http, LONGEST_HEAD);
    evhttp_set_max_body_size(port->http, LONGEST_BODY);
    evhttp_set_bevcb(port->http, make_stream, port);
    evhttp_set_gencb(port->http, answer, port);
    return STATUS_OK;
}

void api_port_close(ApiPort *port) {
    if (port->http)
        evhttp_free(port->http);
    if (port->body)
        fclose(port->body);
    free(port->text);
    pair_map_free(&port->client_of);
}
