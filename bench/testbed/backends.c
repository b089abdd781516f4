/* Each backend sleeps for as long as its node would compute. It keeps its own timeline, so waking
 * late delays a reply but costs no capacity. It shares no queueing code with the simulator. */
#include <event2/buffer.h>
#include <event2/http.h>
#include <math.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "testbed.h"

typedef struct {
    struct evhttp_request *request;
    double left; /* seconds on a core */
} Job;

typedef struct {
    const Node *node;
    struct event *timer;
    Job *jobs; /* [count] in order of arrival */
    size_t count, capacity;
    double time; /* up to which `left` is settled */
} Backend;

static size_t running_count(const Backend *backend) {
    size_t cores = (size_t)backend->node->cores;
    return backend->node->discipline == DISCIPLINE_PS || backend->count < cores ? backend->count
                                                                                : cores;
}

/* Runs the backend up to the present, and sets its timer for the next end. */
static void catch_up(Backend *backend) {
    double now = wall_seconds();
    for (size_t running; (running = running_count(backend));) {
        Job *jobs = backend->jobs, *first = jobs;
        for (size_t i = 1; i < running; i++)
            first = jobs[i].left < first->left ? &jobs[i] : first;
        double rate = lesser(1, backend->node->cores / (double)running);
        double end = backend->time + first->left / rate, until = lesser(end, now);
        for (size_t i = 0; i < running; i++)
            jobs[i].left -= (until - backend->time) * rate;
        backend->time = until;
        if (end > now) {
            set_alarm(backend->timer, end);
            break;
        }
        evbuffer_add_printf(evhttp_request_get_output_buffer(first->request), "%s\n",
                            backend->node->name);
        evhttp_send_reply(first->request, HTTP_OK, NULL, NULL);
        backend->count--;
        memmove(first, first + 1, (size_t)(jobs + backend->count - first) * sizeof *jobs);
    }
    backend->time = now;
}

static void on_alarm(evutil_socket_t unused, short events, void *backend) {
    (void)unused, (void)events;
    catch_up(backend);
}

static void on_request(struct evhttp_request *request, void *context) {
    Backend *backend = context;
    const char *header = evhttp_find_header(evhttp_request_get_input_headers(request), WORK_HEADER);
    double work = header ? strtod(header, NULL) : 0;
    catch_up(backend);
    if (!(work >= 0 && work < 1e12) ||
        !RESERVE(backend->jobs, backend->capacity, backend->count + 1)) {
        evhttp_send_error(request, HTTP_BADREQUEST, NULL);
        return;
    }
    backend->jobs[backend->count++] = (Job){request, work / backend->node->speed};
    catch_up(backend);
}

static Status open_backend(struct event_base *base, Backend *backend, Error *error) {
    const Node *node = backend->node;
    if (node->discipline != DISCIPLINE_FIFO && node->discipline != DISCIPLINE_PS)
        return error_input(error, "a test backend is fifo or ps, and %s is neither", node->name);
    struct evhttp *http = evhttp_new(base);
    struct evhttp_bound_socket *bound =
        http ? evhttp_bind_socket_with_handle(http, "127.0.0.1", 0) : NULL;
    struct sockaddr_in address = {0};
    if (!bound || !(backend->timer = evtimer_new(base, on_alarm, backend)) ||
        getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&address,
                    &(socklen_t){sizeof address}) != 0)
        return error_failed(error, "cannot listen for %s", node->name);
    evhttp_set_timeout(http, 3600);
    evhttp_set_gencb(http, on_request, backend);
    printf("%s %d\n", node->name, ntohs(address.sin_port));
    return STATUS_OK;
}

Status run_backends(struct event_base *base, const Model *model, Error *error) {
    Backend *backends = calloc((size_t)model->node_count, sizeof *backends);
    Status status = backends ? STATUS_OK : error_memory(error);
    for (int i = 0; status == STATUS_OK && i < model->node_count; i++) {
        backends[i].node = &model->nodes[i];
        status = open_backend(base, &backends[i], error);
    }
    fflush(stdout);
    if (status == STATUS_OK)
        event_base_dispatch(base);
    free(backends);
    return status;
}
