#include "serve/status.h"

#include <inttypes.h>

#include "base/json_output.h"
#include "base/number.h"

const char *const END_NAMES[END_KINDS] = {"completed", "failed", "expired", "late", "unknown"};
static const char *const REPLY_NAMES[REPLY_KINDS] = {"steered", "advised", "abstained"};
static const char *const REFUSAL_NAMES[REFUSAL_KINDS] = {"connection", "request", "slow"};
static const char *const AGREEMENTS[] = {"as_advised", "elsewhere"};
static const char *const RELOADS[] = {"done", "failed"};
static const char *const ARMS[] = {"incumbent", "skedge"};

/* The counters that are kept by kind. */
static const struct {
    const char *name, *help;
    size_t offset;
    const char *const *kinds;
    int kind_count;
} COUNTS[] = {
#define COUNTED(member, kinds) offsetof(Counters, member), kinds, COUNT_OF(kinds)
    {"decisions", "Questions, by how they were answered.", COUNTED(replies, REPLY_NAMES)},
    {"ends", "Ends of tasks, by what was made of them.", COUNTED(ends, END_NAMES)},
    {"placements", "Ended tasks that had advice, by where they ran.",
     COUNTED(placements, AGREEMENTS)},
    {"refusals", "Connections and requests turned away.", COUNTED(refusals, REFUSAL_NAMES)},
    {"reloads", "Reloads of the configuration.", COUNTED(reloads, RELOADS)},
};

static int64_t count_at(const Dispatcher *dispatcher, int row, int kind) {
    return ((const int64_t *)((const char *)&dispatcher->counters + COUNTS[row].offset))[kind];
}

static double node_up(const Cluster *cluster, int node) {
    return !cluster->nodes[node].down;
}

static double node_held(const Cluster *cluster, int node) {
    return cluster->queues.held[node];
}

static double node_learned_speed(const Cluster *cluster, int node) {
    return cluster->model.nodes[node].speed * cluster->nodes[node].factor;
}

static bool hears_haproxy(const Dispatcher *dispatcher, double now) {
    return now < dispatcher->states_expire;
}

static json_t *trial_json(const Trial *trial, double now) {
    TrialResult result = trial_result(trial, now);
    Estimate change = result.change;
    json_t *json = json_pack(
        "{s:i, s:o, s:o}", "pairs", result.pairs, "change", json_figure(change.mean), "ci95",
        isnan(change.low) ? json_null() : json_pack("[f, f]", change.low, change.high));
    for (int arm = 0; arm < 2; arm++)
        json = json_with_key(json, ARMS[arm],
                             json_pack("{s:o, s:I, s:I}", "mean_response",
                                       json_figure(result.mean_response[arm]), "completed",
                                       (json_int_t)result.completed[arm], "failed",
                                       (json_int_t)result.failed[arm]));
    return json;
}

json_t *status_json(const Dispatcher *dispatcher, double now) {
    const Cluster *cluster = dispatcher->cluster;
    const ServeConfig *config = &dispatcher->setup->config;
    const Counters *counters = &dispatcher->counters;
    json_t *json = json_pack(
        "{s:s, s:s, s:o, s:o, s:I, s:i, s:o}", "version", SKEDGE_VERSION, "mode",
        MODE_NAMES[config->mode], "policy", json_text(config->policy), "hears_haproxy",
        config->haproxy.backend ? json_boolean(hears_haproxy(dispatcher, now)) : json_null(),
        "in_flight", (json_int_t)dispatcher->flight_of.count, "classes", cluster->class_count - 1,
        "mean_response",
        json_figure(counters->total_response / (double)counters->ends[END_COMPLETED]));
    for (int row = 0; row < COUNT_OF(COUNTS); row++) {
        json_t *counts = json_object();
        for (int kind = 0; kind < COUNTS[row].kind_count; kind++)
            counts = json_with_key(counts, COUNTS[row].kinds[kind],
                                   json_integer(count_at(dispatcher, row, kind)));
        json = json_with_key(json, COUNTS[row].name, counts);
    }
    json_t *nodes = json_array();
    for (int i = 0; i < cluster->model.node_count; i++)
        nodes = json_with_item(nodes, json_pack("{s:o, s:b, s:i, s:f}", "name",
                                                json_text(cluster->model.nodes[i].name), "up",
                                                (int)node_up(cluster, i), "in_flight",
                                                (int)node_held(cluster, i), "speed",
                                                node_learned_speed(cluster, i)));
    json = json_with_key(json, "nodes", nodes);
    return json_with_key(json, "trial",
                         dispatcher->trial ? trial_json(dispatcher->trial, now) : json_null());
}

/* Metrics are written as skedge_NAME and a suffix. */
static void write_head(FILE *stream, const char *name, const char *suffix, const char *type,
                       const char *help) {
    fprintf(stream, "# HELP skedge_%s%s %s\n# TYPE skedge_%s%s %s\n", name, suffix, help, name,
            suffix, type);
}

/* `label` may be NULL. */
static void write_sample(FILE *stream, const char *name, const char *suffix, const char *label,
                         const char *text, double value) {
    fprintf(stream, "skedge_%s%s", name, suffix);
    if (label) {
        fprintf(stream, "{%s=\"", label);
        for (; *text; text++) {
            if (strchr("\\\"\n", *text))
                putc('\\', stream);
            putc(*text == '\n' ? 'n' : *text, stream);
        }
        fputs("\"}", stream);
    }
    char number[NUMBER_TEXT_SIZE] = "NaN";
    if (isfinite(value))
        number_format(value, number);
    fprintf(stream, " %s\n", number);
}

static void write_gauge(FILE *stream, const char *name, const char *help, double value) {
    write_head(stream, name, "", "gauge", help);
    write_sample(stream, name, "", NULL, NULL, value);
}

static void write_nodes(const Cluster *cluster, FILE *stream) {
    static const struct {
        const char *name, *help;
        double (*value)(const Cluster *cluster, int node);
    } GAUGES[] = {
        {"node_up", "Whether the node may be given work.", node_up},
        {"node_in_flight", "Tasks thought to be on the node.", node_held},
        {"node_speed", "The speed of one of its cores, as learned.", node_learned_speed},
    };
    for (int row = 0; row < COUNT_OF(GAUGES); row++) {
        write_head(stream, GAUGES[row].name, "", "gauge", GAUGES[row].help);
        for (int i = 0; i < cluster->model.node_count; i++)
            write_sample(stream, GAUGES[row].name, "", "node", cluster->model.nodes[i].name,
                         GAUGES[row].value(cluster, i));
    }
}

static void write_responses(const Counters *counters, FILE *stream) {
    static const char NAME[] = "response_seconds";
    write_head(stream, NAME, "", "histogram", "From question to end, of completed tasks.");
    double count = 0;
    for (int i = 0; i < RESPONSE_BUCKETS; i++) {
        char bound[NUMBER_TEXT_SIZE] = "+Inf";
        if (isfinite(response_bound(i)))
            number_format(response_bound(i), bound);
        count += (double)counters->responses[i];
        write_sample(stream, NAME, "_bucket", "le", bound, count);
    }
    write_sample(stream, NAME, "_sum", NULL, NULL, counters->total_response);
    write_sample(stream, NAME, "_count", NULL, NULL, count);
}

static void write_trial(const Trial *trial, double now, FILE *stream) {
    TrialResult result = trial_result(trial, now);
    write_gauge(stream, "trial_pairs", "Pairs of blocks that are over.", result.pairs);
    write_gauge(stream, "trial_change", "Mean response, relative to the incumbent's.",
                result.change.mean);
    write_gauge(stream, "trial_change_low", "The low end of its 95% interval.", result.change.low);
    write_gauge(stream, "trial_change_high", "The high end of its 95% interval.",
                result.change.high);
}

void status_write_metrics(const Dispatcher *dispatcher, double now, FILE *stream) {
    const ServeConfig *config = &dispatcher->setup->config;
    write_head(stream, "mode", "", "gauge", "1 for the mode in force.");
    for (Mode mode = 0; MODE_NAMES[mode]; mode++)
        write_sample(stream, "mode", "", "mode", MODE_NAMES[mode], mode == config->mode);
    write_gauge(stream, "in_flight", "Tasks whose end has not been heard.",
                (double)dispatcher->flight_of.count);
    write_gauge(stream, "classes", "Classes whose size is learned.",
                dispatcher->cluster->class_count - 1);
    if (config->haproxy.backend)
        write_gauge(stream, "hears_haproxy", "Whether the state of HAProxy's servers is fresh.",
                    hears_haproxy(dispatcher, now));
    if (config->record)
        write_gauge(stream, "recording", "0 while the recording cannot be written.",
                    !dispatcher->recorder->is_failing);
    for (int row = 0; row < COUNT_OF(COUNTS); row++) {
        write_head(stream, COUNTS[row].name, "_total", "counter", COUNTS[row].help);
        for (int kind = 0; kind < COUNTS[row].kind_count; kind++)
            write_sample(stream, COUNTS[row].name, "_total", "kind", COUNTS[row].kinds[kind],
                         (double)count_at(dispatcher, row, kind));
    }
    write_responses(&dispatcher->counters, stream);
    write_nodes(dispatcher->cluster, stream);
    if (dispatcher->trial)
        write_trial(dispatcher->trial, now, stream);
}

void status_describe_trial(const Trial *trial, double now, char *text, size_t size) {
    TrialResult result = trial_result(trial, now);
    if (isnan(result.change.low)) {
        snprintf(text, size, "the trial was too short for a result: it needs two pairs of blocks");
        return;
    }
    snprintf(text, size,
             "trial: mean response %.4g s with skedge and %.4g s without, %+.1f%% (95%% interval "
             "%+.1f%% to %+.1f%%, %d pairs of blocks); %" PRId64 " tasks failed with skedge and "
             "%" PRId64 " without",
             result.mean_response[ARM_SKEDGE], result.mean_response[ARM_INCUMBENT],
             100 * result.change.mean, 100 * result.change.low, 100 * result.change.high,
             result.pairs, result.failed[ARM_SKEDGE], result.failed[ARM_INCUMBENT]);
}
