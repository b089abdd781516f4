/* An open loop: each request leaves at its task's arrival, on a new connection if all are busy, and
 * its response counts from that moment even if it left late. */
#include <event2/http.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/histogram.h"
#include "sim/arrivals.h"
#include "testbed.h"

typedef struct Load Load;
typedef struct Line Line;

typedef struct {
    const char *label;
    int port;
    bool hints;
    Line *idle;
    int64_t sent, failed;
    double total;
    Histogram responses;
} Target;

/* A connection, and the request that is on it. */
struct Line {
    Load *load;
    Target *target;
    struct evhttp_connection *connection;
    Line *next_idle;
    double due;
};

struct Load {
    struct event_base *base;
    struct event *timer;
    Feed feed;
    Target *targets;
    int target_count;
    int64_t awaited;
    double origin;
    Arena arena;
    Status status;
    Error *error;
};

static void stop_if_over(Load *load) {
    if (load->status != STATUS_OK || (!load->awaited && isinf(feed_next_time(&load->feed))))
        event_base_loopexit(load->base, NULL);
}

static void on_response(struct evhttp_request *request, void *context) {
    Line *line = context;
    Target *target = line->target;
    if (request && evhttp_request_get_response_code(request) == HTTP_OK) {
        double response = wall_seconds() - line->due;
        histogram_add(&target->responses, response);
        target->total += response;
    } else {
        target->failed++;
    }
    line->next_idle = target->idle;
    target->idle = line;
    line->load->awaited--;
    stop_if_over(line->load);
}

static Line *take_line(Load *load, Target *target) {
    Line *line = target->idle;
    if (line) {
        target->idle = line->next_idle;
        return line;
    }
    line = ARENA_NEW(&load->arena, Line, 1);
    struct evhttp_connection *connection =
        line ? evhttp_connection_base_new(load->base, NULL, "127.0.0.1", (uint16_t)target->port)
             : NULL;
    if (!connection)
        return NULL;
    evhttp_connection_set_timeout(connection, 3600);
    *line = (Line){.load = load, .target = target, .connection = connection};
    return line;
}

static Status send_task(Load *load, Target *target, const Task *task) {
    Line *line = take_line(load, target);
    struct evhttp_request *request = line ? evhttp_request_new(on_response, line) : NULL;
    if (!request)
        return error_memory(load->error);
    char work[32], path[32];
    snprintf(work, sizeof work, "%.9g", task->work);
    snprintf(path, sizeof path, "/class%d", task->class_id);
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Host", "testbed");
    evhttp_add_header(headers, WORK_HEADER, work);
    if (target->hints)
        evhttp_add_header(headers, "X-Size-Hint", work);
    line->due = load->origin + task->arrival;
    target->sent++;
    load->awaited++;
    if (evhttp_make_request(line->connection, request, EVHTTP_REQ_GET, path) != 0)
        return error_failed(load->error, "cannot connect to port %d", target->port);
    return STATUS_OK;
}

static Status send_due_tasks(Load *load) {
    while (load->origin + feed_next_time(&load->feed) <= wall_seconds()) {
        const Task *tasks = NULL;
        int count = 0;
        TRY(feed_take(&load->feed, &tasks, &count, load->error));
        /* The targets take turns to be first. */
        for (int i = 0; i < count; i++)
            for (int j = 0; j < load->target_count; j++)
                TRY(send_task(load, &load->targets[(tasks[i].id + j) % load->target_count],
                              &tasks[i]));
    }
    if (isfinite(feed_next_time(&load->feed)))
        set_alarm(load->timer, load->origin + feed_next_time(&load->feed));
    return STATUS_OK;
}

static void on_alarm(evutil_socket_t unused, short events, void *context) {
    (void)unused, (void)events;
    Load *load = context;
    load->status = send_due_tasks(load);
    stop_if_over(load);
}

static Status read_target(char *word, Target *target, Error *error) {
    char *equals = strrchr(word, '='), *rest = word;
    long port = equals ? strtol(equals + 1, &rest, 10) : 0;
    if (port < 1 || port > UINT16_MAX || (*rest && strcmp(rest, ",hint") != 0))
        return error_input(error, "'%s' is not LABEL=PORT or LABEL=PORT,hint", word);
    *equals = '\0';
    target->label = word;
    target->port = (int)port;
    target->hints = *rest;
    return STATUS_OK;
}

static Status drive(Load *load, const Model *model, uint64_t seed, char **words, Error *error) {
    load->targets = ARENA_NEW(&load->arena, Target, load->target_count);
    if (!load->targets || !(load->timer = evtimer_new(load->base, on_alarm, load)))
        return error_memory(error);
    for (int i = 0; i < load->target_count; i++)
        TRY(read_target(words[i], &load->targets[i], error));
    TRY(feed_create(&load->feed, model, &(Episode){.seed = seed}, &load->arena, error));
    load->origin = wall_seconds();
    set_alarm(load->timer, load->origin);
    event_base_dispatch(load->base);
    for (int i = 0; i < load->target_count; i++) {
        const Target *target = &load->targets[i];
        printf("%s %lld %lld %.6f %.6f %.6f\n", target->label, (long long)target->sent,
               (long long)target->failed, target->total / (double)target->responses.total,
               histogram_quantile(&target->responses, 0.5),
               histogram_quantile(&target->responses, 0.99));
        for (Line *line = target->idle; line; line = line->next_idle)
            evhttp_connection_free(line->connection);
    }
    return load->status;
}

Status run_load(struct event_base *base, const Model *model, uint64_t seed, char **targets,
                int count, Error *error) {
    Load load = {.base = base, .target_count = count, .error = error};
    Status status = drive(&load, model, seed, targets, error);
    if (load.timer)
        event_free(load.timer);
    feed_free(&load.feed);
    arena_free(&load.arena);
    return status;
}
