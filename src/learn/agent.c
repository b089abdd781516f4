#include "learn/agent.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "learn/provenance.h"

#define AGENT(name) extern const Agent agent_##name;
#include "agents.inc"
#undef AGENT

#define AGENT(name) &agent_##name,
static const Agent *const AGENTS[] = {
#include "agents.inc"
    NULL,
};

/* A constant table, but one that C cannot initialise from other files' structs. */
static struct { const char *name, *summary; } rows[COUNT_OF(AGENTS)];
static pthread_once_t rows_filled = PTHREAD_ONCE_INIT;

static void fill_rows(void) {
    for (int i = 0; AGENTS[i]; i++) {
        rows[i].name = AGENTS[i]->name;
        rows[i].summary = AGENTS[i]->summary;
    }
}

Names agent_names(void) {
    pthread_once(&rows_filled, fill_rows);
    return (Names){rows, COUNT_OF(AGENTS) - 1, sizeof *rows};
}

const Agent *agent_find(const char *name) {
    int index = names_find(agent_names(), name);
    return index < 0 ? NULL : AGENTS[index];
}

Status agents_check(const Scenario *scenario, Error *error) {
    const Setting *agents = scenario->agents;
    if (agents && agents->kind != SETTING_MAP)
        return setting_error(error, agents,
                             "agents must be a map of each agent's settings, such as "
                             "'agents: {dqn: {learning_rate: 0.001}}'");
    for (int i = 0; agents && i < agents->count; i++) {
        const Setting *settings = agents->items[i];
        const Agent *agent = agent_find(settings->key);
        if (!agent || strcmp(agent->name, settings->key) != 0) {
            Status status = setting_error(error, settings, "unknown agent '%s'", settings->key);
            names_suggest(agent_names(), settings->key, error);
            return status;
        }
        TRY(agent->check(settings, error));
    }
    return STATUS_OK;
}

Status trace_split(const Model *model, double holdout, TraceSplit *split, Error *error) {
    enum { FEWEST_SEEN = 120 };
    *split = (TraceSplit){0};
    const Trace *trace = model->workload.trace;
    if (!trace)
        return STATUS_OK;
    if (!(holdout >= 0 && holdout < 1))
        return error_input(error, "the holdout must be at least 0 and below 1, such as 0.4");
    const double rounding = 1e-6;
    int64_t seen = (int64_t)((double)trace->count * (1 - holdout) + rounding);
    if (seen < FEWEST_SEEN)
        return error_input(error,
                           "the trace has %" PRId64 " tasks, too few to learn from and validate "
                           "on: with a holdout of %g it needs at least %.0f",
                           trace->count, holdout, ceil((FEWEST_SEEN - rounding) / (1 - holdout)));
    *split = (TraceSplit){.learn_end = seen - seen / 4, .validate_end = seen};
    return STATUS_OK;
}

Status curve_add(Curve *curve, const double *row, Error *error) {
    if (!curve)
        return STATUS_OK;
    size_t used = curve->row_count * curve->column_count;
    if (!RESERVE(curve->values, curve->capacity, used + curve->column_count))
        return error_memory(error);
    memcpy(curve->values + used, row, curve->column_count * sizeof *row);
    curve->row_count++;
    return STATUS_OK;
}

Status agent_train(const Agent *agent, const Training *training, PolicyFile **file, Curve *curve,
                   Error *error) {
    *file = NULL;
    for (int i = 0; i < training->scenario_count; i++)
        TRY(agents_check(training->scenarios[i], error));
    uint64_t mode = cpu_flush_denormals();
    Status status = agent->train(training, file, curve, error);
    cpu_restore_denormals(mode);
    if (status == STATUS_OK)
        status = provenance_record(training, *file, error);
    if (status != STATUS_OK) {
        policy_file_free(*file);
        *file = NULL;
    }
    return status;
}

Status agent_load(const PolicyFile *file, const Scenario *scenario, const Control *control,
                  Policy **policy, Error *error) {
    const Agent *agent = agent_find(file->agent);
    if (!agent)
        return error_at(error, file->path, 0,
                        "holds a policy of the agent '%s', which skedge " SKEDGE_VERSION
                        " does not have; upgrade skedge",
                        file->agent);
    if (scenario)
        TRY(provenance_warn(file, scenario, control, error));
    return agent->load(file, policy, error);
}
