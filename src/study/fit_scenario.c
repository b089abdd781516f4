#include "study/fit_scenario.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "base/json_output.h"
#include "base/number.h"

static const char NODES[] =
    "nodes:\n"
    "  # A group of machines; add one for each kind. A list of values is dealt out in turn.\n"
    "  server:\n"
    "    count: 4\n"
    "    speed: [1, 1, 2, 4] # work per second, per core\n"
    "    cores: 1\n"
    "    discipline: fifo # or sjf, edf, or ps for servers that share their cores\n";

static const char GENERATED[] = "  tasks: 100000\n"
                                "  arrivals: {process: poisson} # or batches, periodic, bursty\n"
                                "  work: {distribution: lognormal, mean: 0.1, sigma: 1.5}\n"
                                "  # deadline: 2 s # a task that is not done by then is dropped\n";

static const char ENDING[] = "\n"
                             "objective: mean_response # `skedge list metrics` shows the others\n"
                             "policies: [round-robin, shortest-queue, weighted-shortest-queue, "
                             "least-wait, earliest-finish,\n"
                             "           ranker] # `skedge list policies`\n";

/* JSON is YAML, and its quotes keep any name or path as text. Frees `value`. */
static Status write_value(json_t *value, FILE *stream, Error *error) {
    if (!value)
        return error_memory(error);
    json_dumpf(value, stream, JSON_ENCODE_ANY);
    json_decref(value);
    return STATUS_OK;
}

static Status write_key(const char *key, json_t *value, FILE *stream, Error *error) {
    fprintf(stream, "  %s: ", key);
    TRY(write_value(value, stream, error));
    fputc('\n', stream);
    return STATUS_OK;
}

static Status write_trace_keys(const TraceRequest *trace, FILE *stream, Error *error) {
    json_t *paths = json_array();
    for (int i = 0; i < trace->path_count; i++)
        paths = json_with_item(paths, json_text(trace->paths[i]));
    TRY(write_key("trace", paths, stream, error));
    if (trace->format)
        TRY(write_key("trace_format", json_text(trace->format), stream, error));
    for (int i = 0; trace->workload && i < trace->workload->count; i++) {
        const Setting *item = trace->workload->items[i];
        TRY(write_key(item->key, setting_to_json(item), stream, error));
    }
    fputs("  cores: 1 # remove this to give each task as many cores as the trace says\n", stream);
    return STATUS_OK;
}

Status write_starter(const TraceRequest *trace, FILE *stream, Error *error) {
    fprintf(stream,
            "# Describe your machines here, then run `skedge compare` on this file.\n"
            "%s\nworkload:\n  load: 0.8 # of the nodes' capacity; it %s\n",
            NODES,
            trace ? "scales the work, so remove it to replay the trace as is"
                  : "sets the arrival rate");
    if (trace)
        TRY(write_trace_keys(trace, stream, error));
    else
        fputs(GENERATED, stream);
    fputs("\n# What a policy knows: how old the nodes' reports are, and whether sizes are known.\n"
          "# observe: {refresh: 100 ms, work: estimated}\n",
          stream);
    fputs(ENDING, stream);
    return STATUS_OK;
}

static Status write_server(const Fit *fit, const Server *server, FILE *stream, Error *error) {
    double busy = 0;
    for (int64_t i = 0; i < server->count; i++)
        busy += server->visits[i].service;
    char speed[NUMBER_TEXT_SIZE];
    number_format(server->speed, speed);
    fputs("  ", stream);
    TRY(write_value(json_text(server->name), stream, error));
    fprintf(stream, ": {speed: %s, cores: %d, discipline: %s} # %" PRId64 " requests", speed,
            server->cores, server->discipline == DISCIPLINE_PS ? "ps" : "fifo", server->count);
    if (fit->span > 0)
        fprintf(stream, ", load %.2g", busy / server->cores / fit->span);
    fputc('\n', stream);
    return STATUS_OK;
}

Status write_fitted(const Fit *fit, const char *tasks_name, FILE *stream, Error *error) {
    fprintf(stream,
            "# Fitted to %" PRId64 " logged requests. `skedge calibrate` checks it against them.\n"
            "# %s\n"
            "# To change cores or a discipline, fit again with --cores and --discipline.\n"
            "nodes:\n",
            fit->requests,
            fit->work_is_logged
                ? "Speeds are the log's work per second, per core."
                : "Speeds are relative: work is in seconds on a core of mean speed.");
    for (int i = 0; i < fit->server_count; i++)
        TRY(write_server(fit, &fit->servers[i], stream, error));
    fputs("\nworkload:\n", stream);
    TRY(write_key("trace", json_text(tasks_name), stream, error));
    fprintf(stream,
            "  # load: 0.8 # scales the work, to see a busier or a quieter day\n\n"
            "observe: {work: %s\n",
            fit->work_is_logged && !fit->hindsight
                ? "exact} # or estimated, if sizes are not known on arrival"
                : "estimated} # sizes are learned by class; exact if they are known on arrival");
    fputs(ENDING, stream);
    return STATUS_OK;
}

static void write_task(const Fit *fit, const Server *server, const Visit *visit, Csv *csv) {
    const TraceObservations *log = &fit->log;
    const Trace *trace = log->trace;
    int32_t row = visit->row;
    double response = observed_response(log, row);
    /* To the nanosecond, which drops the noise of adding and subtracting. */
    double arrival = visit->leave - response, whole = floor(arrival);
    csv_time(csv, trace->origin + (int64_t)whole, rint((arrival - whole) * 1e9) / 1e9);
    csv_number(csv, fit->work_is_logged ? visit->work
                                        : rint(visit->service * server->speed * 1e9) / 1e9);
    csv_text(csv, server->name);
    csv_number(csv, response);
    if (trace->class_id)
        csv_text(csv, trace->class_name[trace->class_id[row]]);
    if (trace->hint)
        csv_number(csv, trace->hint[row]);
    csv_end_row(csv);
}

void write_fitted_tasks(const Fit *fit, FILE *stream) {
    const Trace *trace = fit->log.trace;
    fprintf(stream, "arrival,work,node,response%s%s\n", trace->class_id ? ",class" : "",
            trace->hint ? ",hint" : "");
    Csv csv = {.stream = stream};
    for (int64_t row = 0; row < trace->count; row++) {
        const Visit *visit = fit->visit_of[row];
        if (visit)
            write_task(fit, &fit->servers[visit->server], visit, &csv);
    }
}
