/* Runs with no events. On a fifo node with one core, where nothing can cut a task short, its end is
 * fixed when it is placed (Lindley's recursion), so it need not be kept or scheduled. */
#include "sim/state.h"

/* Outcomes are counted in batches, so that the next decision need not wait for the arithmetic. */
enum { FORESEEN_BATCH = 32 };

static bool nodes_are_predictable(const Model *model) {
    const Network *network = &model->network;
    bool in_order = !model->has_transfers ||
                    (network->reserve && !network->access_is_fifo && !model->workload.has_results);
    for (int i = 0; i < model->node_count; i++)
        in_order &= !model->nodes[i].max_in_flight;
    return in_order && model->has_plain_nodes && !model->workload.has_deadlines &&
           !model->outages.count && model->candidate_count == model->node_count &&
           !(model->slot > 0);
}

bool foresight_create(Sim *sim) {
    const Model *model = sim->model;
    if (!sim->options.ends_early || sim->held_for || !view_can_foresee(sim->view) ||
        !nodes_are_predictable(model))
        return true;
    sim->foreseen = ARENA_NEW(&sim->arena, Outcome, FORESEEN_BATCH);
    if (!sim->foreseen || !(sim->free_at = ARENA_NEW(&sim->arena, double, model->node_count)))
        return false;
    for (int i = 0; i < model->node_count; i++)
        sim->free_at[i] = -INFINITY;
    return true;
}

static double delivery(Sim *sim, Outcome *outcome, int node) {
    const Task *task = &outcome->task;
    Origin origin = sim_origin(sim, task);
    Route route = route_out(sim->model, &origin, node);
    Hop upload = route_next(sim->model, task, &route);
    outcome->expense = hop_expense(sim->model, task, HOP_UPLOAD, NO_STATION, upload.seconds, 1);
    return reserved_delivery(sim->model, task, &upload, sim->now, &sim->lane_free[task->lane]);
}

void foresight_place(Sim *sim, const Task *task, int node) {
    const Model *model = sim->model;
    Outcome *outcome = &sim->foreseen[sim->foreseen_count++];
    outcome->task = *task;
    outcome->task.node = node;
    outcome->expense = (Expense){0};
    double ready = model->has_transfers ? delivery(sim, outcome, node) : sim->now;
    double seconds = run_seconds(&model->nodes[node], task);
    double start = greater(ready, sim->free_at[node]), finish = start + seconds;
    sim->free_at[node] = outcome->finish = finish;
    outcome->start = start;
    outcome->response = finish - task->arrival;
    sim->stations[node].busy += seconds;
    sim->in_system--;
    if (model->has_expenses)
        expense_add(&outcome->expense, hop_expense(model, task, HOP_COMPUTE, node, seconds, 1));
    if (sim->books)
        view_foresee(sim->view, node, start, finish);
    if (sim->foreseen_count == FORESEEN_BATCH)
        foresight_flush(sim);
}

void foresight_flush(Sim *sim) {
    sim_record(sim, sim->foreseen, sim->foreseen_count);
    sim->foreseen_count = 0;
    check_end_time(sim, sim->last_end);
}

int64_t foresight_backlog(const Sim *sim) {
    const Model *model = sim->model;
    double work = 0;
    for (int i = 0; i < model->node_count; i++)
        work += greater(sim->free_at[i] - sim->now, 0) * model->nodes[i].speed;
    return (int64_t)lesser(work / (model->mean_run_time * model->mean_speed * sim->feed.work_scale),
                           (double)sim->arrived_total);
}
