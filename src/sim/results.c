/* What can be read from a run. */
#include <float.h>

#include "sim/state.h"

double sim_now(const Sim *sim) {
    return sim->now;
}

const Tally *sim_tally(const Sim *sim) {
    return &sim->tally;
}

double sim_task_seconds(const Sim *sim) {
    return sim->task_seconds;
}

static double makespan(const Sim *sim) {
    return sim->tally.tasks ? sim->last_end - sim->first_arrival : NAN;
}

static double utilization(const Sim *sim, int index) {
    double share = sim->servers ? sim->servers[index].busy / makespan(sim)
                                : sim->stations[index].busy /
                                      (sim->stations[index].service.cores * makespan(sim));
    return makespan(sim) > 0 ? lesser(share, 1) : NAN;
}

double sim_node_utilization(const Sim *sim, int node) {
    return utilization(sim, node);
}

double sim_link_utilization(const Sim *sim, int link) {
    return utilization(sim, sim->model->stations.links + link);
}

static double mean_utilization(const Sim *sim, int first, int count) {
    double sum = 0;
    for (int i = first; i < first + count; i++)
        sum += utilization(sim, i);
    return count ? sum / count : NAN;
}

/* Late in a long enough run, adding a task's time to the clock would change nothing. */
static Status check_clock(const Sim *sim, const Metrics *metrics, Error *error) {
    const Model *model = sim->model;
    double typical = fmax(metrics->value[METRIC_MEAN_RESPONSE], model->mean_run_time);
    if (sim->last_end * DBL_EPSILON <= 0.01 * typical)
        return STATUS_OK;
    return error_input(error,
                       "the run lasts %.3g s, too long for its clock to time tasks of %.3g s; "
                       "check the units of work, speed and arrivals",
                       sim->last_end, typical);
}

Status sim_finish(const Sim *sim, Metrics *metrics, Error *error) {
    const Model *model = sim->model;
    if (sim->error.status) {
        *error = sim->error;
        return error->status;
    }
    if (view_failed(sim->view))
        return error_memory(error);
    tally_metrics(&sim->tally, model->mean_speed, metrics);
    double mean = mean_utilization(sim, 0, model->node_count), squares = 0;
    for (int i = 0; i < model->node_count; i++)
        squares += (utilization(sim, i) - mean) * (utilization(sim, i) - mean);
    double *value = metrics->value;
    value[METRIC_UTILIZATION] = mean;
    value[METRIC_UTILIZATION_SD] = sqrt(squares / model->node_count);
    value[METRIC_LINK_UTILIZATION] =
        mean_utilization(sim, model->stations.links, model->network.link_count);
    value[METRIC_MAKESPAN] = makespan(sim);
    if (sim->tally.tasks)
        value[METRIC_ENERGY] += model->idle_power * makespan(sim);
    metrics->unstable = !model->workload.trace && growth_is_unbounded(&sim->growth);
    return check_clock(sim, metrics, error);
}
