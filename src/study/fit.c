#include "study/fit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_REQUESTS = 1000 };

double observed_response(const TraceObservations *log, int64_t row) {
    if (log->response)
        return log->response[row];
    return log->trace->size_is_duration ? log->trace->size[row] : -1;
}

/* The server's place among those logged, or -1 if the request tells nothing about one. */
static int server_of(const TraceObservations *log, int64_t row) {
    if (!log->server || observed_response(log, row) < 0)
        return -1;
    const char *name = names_at(log->servers, log->server[row]);
    return *name && strcmp(name, "local") != 0 ? log->server[row] : -1;
}

bool fit_is_possible(const TraceFile *file) {
    TraceObservations log = trace_observations(file);
    for (int64_t row = 0; log.server && row < log.trace->count; row++)
        if (server_of(&log, row) >= 0)
            return true;
    return false;
}

static bool is_multiple(double value, double step) {
    return fabs(value / step - rint(value / step)) < 1e-3;
}

typedef struct {
    double resolution; /* of its durations */
    bool whole_seconds;
} LogClock;

static LogClock find_clock(const TraceObservations *log) {
    bool milliseconds = true, whole_seconds = true;
    for (int64_t row = 0; row < log->trace->count; row++) {
        milliseconds &= is_multiple(observed_response(log, row), 1e-3);
        whole_seconds &= log->trace->arrival[row] == rint(log->trace->arrival[row]);
    }
    return (LogClock){milliseconds ? 1.5e-3 : 1e-9, whole_seconds && log->arrival_is_end};
}

/* A log of whole seconds lists the requests of each in the order that they ended, so they are
 * spread evenly over it. */
static void add_visits(Fit *fit, LogClock clock) {
    const TraceObservations *log = &fit->log;
    const Trace *trace = log->trace;
    double first_time = INFINITY, last_time = -INFINITY;
    for (int64_t row = 0, first = 0, end = 0; row < trace->count; row++) {
        if (row == end)
            for (first = row; end < trace->count && trace->arrival[end] == trace->arrival[row];)
                end++;
        int index = server_of(log, row);
        if (index < 0)
            continue;
        double response = observed_response(log, row), queued = log->queued ? log->queued[row] : 0;
        double ready = trace->arrival[row] + (log->ready ? log->ready[row] : 0);
        if (clock.whole_seconds)
            ready += ((double)(row - first) + 0.5) / (double)(end - first);
        if (log->arrival_is_end)
            ready -= response;
        double work = fit->work_is_logged ? trace->size[row] : 1;
        Server *server = &fit->servers[index];
        server->visits[server->count++] = (Visit){
            .enter = ready + lesser(queued, response),
            .leave = ready + response,
            .work = fit->work_is_logged && trace->cpu_share ? work / trace->cpu_share[row] : work,
            .row = (int32_t)row,
            .held = queued > clock.resolution};
        first_time = lesser(first_time, ready);
        last_time = greater(last_time, ready);
    }
    fit->span = last_time - first_time;
}

static int by_name(const void *left, const void *right) {
    return strverscmp(((const Server *)left)->name, ((const Server *)right)->name);
}

static bool gather_servers(Fit *fit, LogClock clock) {
    const TraceObservations *log = &fit->log;
    Server *servers = fit->servers = ARENA_NEW(&fit->arena, Server, log->servers.count);
    if (!servers)
        return false;
    for (int64_t row = 0; row < log->trace->count; row++) {
        int index = server_of(log, row);
        if (index >= 0)
            servers[index].count++;
    }
    for (int i = 0; i < log->servers.count; i++) {
        fit->requests += servers[i].count;
        servers[i] = (Server){.name = names_at(log->servers, i),
                              .visits = ARENA_NEW(&fit->arena, Visit, servers[i].count + 1),
                              .resolution = clock.resolution};
    }
    if (fit->arena.failed)
        return false;
    add_visits(fit, clock);
    for (int i = 0; i < log->servers.count; i++) {
        if (!server_prepare(&servers[i]))
            return false;
        if (servers[i].count > 0)
            servers[fit->server_count++] = servers[i];
    }
    qsort(servers, (size_t)fit->server_count, sizeof *servers, by_name);
    fit->visit_of = ARENA_NEW(&fit->arena, const Visit *, log->trace->count);
    for (int i = 0; fit->visit_of && i < fit->server_count; i++) {
        for (Visit *visit = servers[i].visits; visit < servers[i].visits + servers[i].count;
             visit++) {
            visit->server = i;
            fit->visit_of[visit->row] = visit;
        }
    }
    return fit->visit_of;
}

static void warn_of_doubts(const Fit *fit, const FitOptions *options, const Evidence *evidence,
                           const Control *control) {
    int64_t overlapping = 0;
    int thin = 0;
    for (const Server *server = fit->servers; server < fit->servers + fit->server_count; server++) {
        thin += server->count < FEW_REQUESTS;
        for (int64_t i = 0; i < server->count; i++)
            overlapping += server->visits[i].found > 0;
    }
    if (fit->requests < fit->log.trace->count)
        control_warn(control, "left out %" PRId64 " requests that no server completed",
                     fit->log.trace->count - fit->requests);
    if (fit->log.pool_count > 1)
        control_warn(control,
                     "the log's %d backends are fitted as one pool; if their servers cannot "
                     "stand in for each other, keep only one backend's lines",
                     fit->log.pool_count);
    if (thin > 0 && !fit->work_is_logged && fit->server_count > 1)
        control_warn(control, "%d of the servers have under %d requests, so their speeds are rough",
                     thin, FEW_REQUESTS);
    if ((overlapping < 100 || overlapping < fit->requests / 20) &&
        !(options->discipline_stated && options->cores))
        control_warn(control,
                     "only %" PRId64 " requests overlap, too few to show how the servers share "
                     "themselves; state that with --discipline and --cores",
                     overlapping);
    if (!fit->work_is_logged &&
        evidence_slope(evidence) > greater(0.05, 4 * evidence_slope_error(evidence)))
        control_warn(
            control,
            "requests that met a busy server come out larger, so the speeds may be far off: "
            "the discipline or cores are wrong, or the balancer chose servers by size");
    if (evidence->impossible > fit->requests / 20)
        control_warn(control,
                     "%" PRId64 " requests ended before fifo would have started them; try "
                     "--discipline ps, or more --cores",
                     evidence->impossible);
}

Status fit_log(const TraceFile *file, const FitOptions *options, const Control *control, Fit *fit,
               Error *error) {
    *fit = (Fit){.log = trace_observations(file), .hindsight = trace_is_hindsight(file)};
    fit->work_is_logged = fit->log.trace->size && !fit->log.trace->size_is_duration;
    LogClock clock = find_clock(&fit->log);
    if (clock.whole_seconds)
        control_warn(control, "the log's times are whole seconds, so its overlaps are a guess; "
                              "add $msec to nginx's log_format");
    Evidence evidence = {0};
    if (!gather_servers(fit, clock) || !fit_disciplines(fit, options, &evidence) ||
        !fit_speeds(fit))
        return error_memory(error);
    warn_of_doubts(fit, options, &evidence, control);
    return control_stopped(control) ? error_interrupted(error) : STATUS_OK;
}

void fit_free(Fit *fit) {
    arena_free(&fit->arena);
    *fit = (Fit){0};
}
