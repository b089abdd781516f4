#include "study/calibrate.h"

#include "base/json_output.h"
#include "policy/policy.h"
#include "study/fit.h"

typedef struct {
    int64_t tasks;
    double observed, simulated; /* sums of seconds */
} Sums;

typedef struct {
    TraceObservations log;
    Sums all, *nodes; /* [nodes] */
    double error;
    int64_t dropped;
    Histogram observed, simulated;
} Replay;

static void add(Sums *sums, double observed, double simulated) {
    *sums = (Sums){sums->tasks + 1, sums->observed + observed, sums->simulated + simulated};
}

static void on_end(void *context, const Outcome *outcome) {
    Replay *replay = context;
    double observed = observed_response(&replay->log, outcome->task.id);
    if (observed < 0)
        return;
    if (outcome->ending != ENDING_COMPLETED) {
        replay->dropped++;
        return;
    }
    add(&replay->all, observed, outcome->response);
    if (outcome->task.node >= 0)
        add(&replay->nodes[outcome->task.node], observed, outcome->response);
    replay->error += fabs(outcome->response - observed);
    histogram_add(&replay->observed, observed);
    histogram_add(&replay->simulated, outcome->response);
}

/* Work that was recovered under a discipline replays exactly under it, right or wrong. This can
 * tell: sizes do not depend on what a task finds. It compares squared means of square roots, which
 * heavy tails disturb less, node by node. */
static double busy_work_ratio(const TraceObservations *log, int node_count, Arena *arena) {
    const Trace *trace = log->trace;
    struct {
        double free_at, count[2], sum[2];
    } *nodes = arena_allocate(arena, (size_t)node_count, sizeof *nodes);
    if (!nodes || !trace->size)
        return NAN;
    for (int64_t i = 0; i < trace->count; i++) {
        int node = trace->node[i];
        double response = observed_response(log, i);
        if (node < 0 || response < 0)
            continue;
        bool busy = trace->arrival[i] < nodes[node].free_at;
        nodes[node].count[busy]++;
        nodes[node].sum[busy] += sqrt(trace->size[i]);
        nodes[node].free_at = greater(nodes[node].free_at, trace->arrival[i] + response);
    }
    double busy = 0, idle = 0, weight = 0;
    for (int i = 0; i < node_count; i++) {
        double tasks = greater(1, nodes[i].count[0] + nodes[i].count[1]);
        busy += nodes[i].sum[1] * nodes[i].count[0] / tasks;
        idle += nodes[i].sum[0] * nodes[i].count[1] / tasks;
        weight += nodes[i].count[0] * nodes[i].count[1] / tasks;
    }
    return weight >= 100 ? busy * busy / (idle * idle) : NAN;
}

static json_t *with_pair(json_t *object, double observed, double simulated) {
    object = json_with_key(object, "observed", json_figure(observed));
    object = json_with_key(object, "simulated", json_figure(simulated));
    double change = simulated / observed - 1;
    return json_with_key(object, "change", json_figure(fabs(change) < 1e-8 ? 0 : change));
}

static json_t *with_means(json_t *object, Sums sums) {
    return with_pair(object, sums.observed / (double)sums.tasks,
                     sums.simulated / (double)sums.tasks);
}

static json_t *summarise(const Replay *replay, const Model *model, Arena *arena) {
    static const struct {
        const char *name;
        double share;
    } QUANTILES[] = {{"p50_response", 0.5}, {"p95_response", 0.95}, {"p99_response", 0.99}};
    json_t *metrics =
        json_with_key(json_object(), "mean_response", with_means(json_object(), replay->all));
    for (int i = 0; i < COUNT_OF(QUANTILES); i++)
        metrics = json_with_key(
            metrics, QUANTILES[i].name,
            with_pair(json_object(), histogram_quantile(&replay->observed, QUANTILES[i].share),
                      histogram_quantile(&replay->simulated, QUANTILES[i].share)));
    json_t *nodes = json_array();
    for (int i = 0; i < model->node_count; i++)
        nodes = json_with_item(
            nodes, with_means(json_pack("{sosI}", "node", json_text(model->nodes[i].name), "tasks",
                                        (json_int_t)replay->nodes[i].tasks),
                              replay->nodes[i]));
    return json_pack(
        "{ss sI sI so so so so}", "version", SKEDGE_VERSION, "tasks", (json_int_t)replay->all.tasks,
        "dropped", (json_int_t)replay->dropped, "metrics", metrics, "task_error",
        json_figure(replay->error / replay->all.observed), "busy_work_ratio",
        json_figure(busy_work_ratio(&replay->log, model->node_count, arena)), "nodes", nodes);
}

static Status check(const Scenario *scenario, const Control *control, Error *error) {
    static const char ADVICE[] =
        "`skedge init LOG -o FILE` writes a scenario that has all it needs";
    if (!scenario->trace_file)
        return error_at(error, scenario->name, 0, "there is no trace to check it against; %s",
                        ADVICE);
    TraceObservations log = trace_observations(scenario->trace_file);
    if (!log.trace->node)
        return error_at(error, scenario->name, 0, "%s; %s",
                        log.server ? "the trace names servers that are not among its nodes"
                                   : "the trace does not say which node ran each task",
                        ADVICE);
    if (!log.response && !log.trace->size_is_duration)
        return error_at(error, scenario->name, 0, "the trace has no response column; %s", ADVICE);
    if (log.trace->size_is_duration)
        control_warn(control, "the trace's durations are taken as work, though they may include "
                              "queueing; `skedge init` separates the two");
    if (scenario->model.workload.trace_scale != 1)
        control_warn(control,
                     "workload.load scales the work by %.3g; add --set workload.load=null "
                     "to replay it as logged",
                     scenario->model.workload.trace_scale);
    return STATUS_OK;
}

static Status replay_in(const Scenario *scenario, const Control *control, Arena *arena,
                        json_t **result, Error *error) {
    const Model *model = &scenario->model;
    Replay *replay = ARENA_NEW(arena, Replay, 1);
    Sums *nodes = ARENA_NEW(arena, Sums, model->node_count);
    if (!replay || !nodes)
        return error_memory(error);
    replay->log = trace_observations(scenario->trace_file);
    replay->nodes = nodes;
    RunOptions options = {
        .episode.seed = 1, .on_end = on_end, .context = replay, .control = control};
    Metrics metrics;
    TRY(policy_simulate(rule_find("recorded"), model, &options, &metrics, NULL, error));
    *result = summarise(replay, model, arena);
    return *result ? STATUS_OK : error_memory(error);
}

Status calibrate(const Scenario *scenario, const Control *control, json_t **result, Error *error) {
    TRY(check(scenario, control, error));
    Arena arena = {0};
    Status status = replay_in(scenario, control, &arena, result, error);
    arena_free(&arena);
    return status;
}
