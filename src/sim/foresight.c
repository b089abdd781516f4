/* Runs with no events. On a fifo node with one core, where nothing can cut a task short, its end is
 * fixed when it is placed (Lindley's recursion), so it need not be kept or scheduled. */
#include "sim/state.h"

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

bool foresight_applies(const Sim *sim) {
    return sim->options.ends_early && !sim->held_for && view_can_foresee(sim->view) &&
           nodes_are_predictable(sim->model);
}

bool foresight_create(Sim *sim) {
    sim->servers = ARENA_NEW(&sim->arena, Server, sim->model->node_count);
    for (int i = 0; sim->servers && i < sim->model->node_count; i++)
        sim->servers[i].free_at = -INFINITY;
    return sim->servers && view_begin_foresight(sim->view);
}

static double delivery(Sim *sim, const Task *task, int node, Expense *expense) {
    Origin origin = sim_origin(sim, task);
    Route route = route_out(sim->model, &origin, node);
    Hop upload = route_next(sim->model, task, &route);
    *expense = hop_expense(sim->model, task, HOP_UPLOAD, NO_STATION, upload.seconds, 1);
    return reserved_delivery(sim->model, task, &upload, sim->now, &sim->lane_free[task->lane]);
}

void foresight_count(Sim *sim) {
    for (int i = 0, count = sim->uncounted_count; i < count; i++)
        tally_add_task(&sim->tally, sim->uncounted[i], true);
    sim->uncounted_count = 0;
    check_end_time(sim, sim->last_end);
}

typedef struct {
    double start, seconds, finish;
} Turn;

ALWAYS_INLINE Turn take_turn(Sim *sim, const Task *task, int node, double ready) {
    Server *server = &sim->servers[node];
    double start = greater(ready, server->free_at), seconds = run_seconds(sim->model, node, task);
    double finish = server->free_at = start + seconds;
    server->busy += seconds;
    sim->in_system--;
    sim->outlasting += finish > sim->horizon;
    sim->last_end = greater(sim->last_end, finish);
    sim->uncounted[sim->uncounted_count++] =
        (Ended){task->work, task->cpu_share, finish - task->arrival};
    return (Turn){start, seconds, finish};
}

NEVER_INLINE void place_in_full(Sim *sim, const Task *task, int node) {
    const Model *model = sim->model;
    Expense expense = {0};
    Turn turn = take_turn(sim, task, node,
                          model->has_transfers ? delivery(sim, task, node, &expense) : sim->now);
    if (model->has_expenses) {
        expense_add(&expense, hop_expense(model, task, HOP_COMPUTE, node, turn.seconds, 1));
        tally_add_expense(&sim->tally, expense);
    }
    if (sim->books)
        view_foresee(sim->view, node, turn.start, turn.finish);
    if (!sim->options.on_end)
        return;
    Outcome outcome = {
        *task, 0, turn.start, turn.finish, turn.finish - task->arrival, expense, ENDING_COMPLETED};
    outcome.task.node = node;
    sim->options.on_end(sim->options.context, &outcome);
}

void foresight_place(Sim *sim, const Task *task, int node) {
    if (sim->model->has_transfers || sim->model->has_expenses || sim->options.on_end) {
        place_in_full(sim, task, node);
    } else {
        Turn turn = take_turn(sim, task, node, sim->now);
        if (sim->books)
            view_foresee(sim->view, node, turn.start, turn.finish);
    }
    if (UNLIKELY(sim->uncounted_count == MOST_UNCOUNTED))
        foresight_count(sim);
}

int64_t foresight_least_in_system(Sim *sim) {
    if (sim->books)
        return view_foreseen_count(sim->view);
    if (sim->now >= sim->horizon) {
        sim->horizon = sim->now + 3 * (sim->now - sim->first_arrival);
        sim->outlasting = 0;
    }
    return sim->outlasting;
}

int64_t foresight_backlog(const Sim *sim) {
    const Model *model = sim->model;
    if (sim->books)
        return view_foreseen_count(sim->view);
    double work = 0;
    for (int i = 0; i < model->node_count; i++)
        work += greater(sim->servers[i].free_at - sim->now, 0) *
                (model->speeds ? model->speeds[i] : model->nodes[i].speed);
    return (int64_t)lesser(work / (model->mean_run_time * model->mean_speed * sim->feed.work_scale),
                           (double)sim->arrived_total);
}
