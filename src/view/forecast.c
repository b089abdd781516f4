/* What would happen to a task along its route to a candidate. */
#include "view/state.h"
#include "view/wait.h"

ALWAYS_INLINE Claim claim_for(const Model *model, const Task *task, const Hop *hop, double due) {
    bool at_node = hop->kind == HOP_COMPUTE;
    return (Claim){service_seconds(model, hop), due, at_node ? task->memory : 0, hop->cores,
                   hop->sender};
}

/* Seconds from now at which a hop that is reached in `after` would start and end. */
typedef struct {
    double start, end;
} Span;

ALWAYS_INLINE Span span_of(View *view, const Hop *hop, double due, double after) {
    const Model *model = view->model;
    Ledgers *ledgers = &view->ledgers;
    if (hop->station == NO_STATION)
        return (Span){after, after + clock_round_up(model, hop->seconds)};
    const Ledger *ledger = &ledgers->of[hop->station];
    Claim claim = claim_for(model, view->decision.task, hop, due);
    if (discipline_shares_cores(ledger->service.discipline))
        return (Span){greater(after, station_backlog(ledgers, hop->station)),
                      clock_round_up(model, shared_finish(ledgers, hop->station, &claim, after))};
    double start =
        ledgers->timed ? greater(after, queue_wait(ledgers, hop->station, &claim)) : after;
    return (Span){start, start + clock_round_up(model, claim.seconds / ledger->factor)};
}

ALWAYS_INLINE Forecast computed(View *view, const Hop *hop, double due, double transfer) {
    Span span = span_of(view, hop, due, transfer);
    return (Forecast){span.start, hop->seconds / view->ledgers.of[hop->station].factor, transfer,
                      span.end};
}

static double after_transfer(View *view, const Hop *hop, double due, double after) {
    const Model *model = view->model;
    const Task *task = view->decision.task;
    if (hop->kind != HOP_UPLOAD || !model->network.reserve)
        return span_of(view, hop, due, after).end + clock_round_up(model, hop->latency);
    double lane_free = view->lane_free[task->lane], now = view->decision.now;
    return reserved_delivery(model, task, hop, now, &lane_free) - now;
}

static Forecast forecast_over_network(View *view, int candidate, double due) {
    const Model *model = view->model;
    const Task *task = view->decision.task;
    Route route = route_out(model, &view->origin, candidate);
    double transfer = 0;
    Hop hop;
    /* Routes from one place share their beginnings, so each leg is worked out once per task. */
    bool upload_varies = !model->network.next_hop && model->network.radio.bandwidth > 0;
    while (!hop_computes((hop = route_next(model, task, &route)).kind)) {
        bool is_common = hop.kind == HOP_UPLOAD && (!upload_varies || route.at == NO_NODE);
        Leg *leg = &view->legs[is_common ? model->node_count : route.at];
        if (leg->showing != view->showing)
            *leg = (Leg){view->showing, after_transfer(view, &hop, due, transfer)};
        transfer = leg->reached;
    }
    Forecast forecast = computed(view, &hop, due, transfer);
    if (route_has_result(model, task, candidate)) {
        route = route_back(model, &view->origin, candidate);
        while ((hop = route_next(model, task, &route)).kind != HOP_NONE)
            forecast.finish = after_transfer(view, &hop, due, forecast.finish);
    }
    return forecast;
}

ALWAYS_INLINE Forecast forecast_of(const Decision *decision, int candidate, double due) {
    const Model *model = decision->model;
    if (!decision->all_allowed && !decision_allows(decision, candidate))
        return (Forecast){INFINITY, INFINITY, INFINITY, INFINITY};
    if (model->has_transfers || candidate == model->node_count)
        return forecast_over_network(decision->view, candidate, due);
    Route route = route_out(model, &decision->view->origin, candidate);
    Hop hop = route_next(model, decision->task, &route);
    return computed(decision->view, &hop, due, 0);
}

Forecast decision_forecast(const Decision *decision, int candidate) {
    const Forecasts *all = &decision->view->forecasts;
    if (decision->view->has_forecasts)
        return (Forecast){all->wait[candidate], all->run[candidate], all->transfer[candidate],
                          all->finish[candidate]};
    return forecast_of(decision, candidate, task_due(decision->model, decision->task));
}

/* What forecast_of comes to on a plain cluster, in a loop with no branch to mispredict. */
static void forecast_plainly(View *view, double due) {
    double transfer = view->model->has_transfers ? forecast_over_network(view, 0, due).transfer : 0;
    const Ledgers ledgers = view->ledgers;
    const Task task = *view->decision.task;
    const Node *nodes = view->model->nodes;
    Forecasts all = view->forecasts;
    for (int i = 0, count = view->decision.count; i < count; i++) {
        double free = free_after(&ledgers, &ledgers.of[i], ledgers.heard);
        double wait = greater(free - ledgers.now, transfer), run = run_seconds(&nodes[i], &task);
        all.wait[i] = wait;
        all.run[i] = run;
        all.transfer[i] = transfer;
        all.finish[i] = wait + run;
    }
}

const Forecasts *decision_forecasts(const Decision *decision) {
    View *view = decision->view;
    double due = task_due(decision->model, decision->task);
    if (!view->has_forecasts && view->is_plain && decision->all_allowed) {
        forecast_plainly(view, due);
        view->has_forecasts = true;
    }
    Forecasts all = view->forecasts;
    for (int i = 0, count = view->has_forecasts ? 0 : decision->count; i < count; i++) {
        Forecast forecast = forecast_of(decision, i, due);
        all.wait[i] = forecast.wait;
        all.run[i] = forecast.run;
        all.transfer[i] = forecast.transfer;
        all.finish[i] = forecast.finish;
    }
    view->has_forecasts = true;
    return &view->forecasts;
}

double decision_backlog(const Decision *decision, int candidate) {
    return station_backlog(&decision->view->ledgers, candidate_station(decision, candidate));
}

double decision_compute_wait(const Decision *decision) {
    return decision_backlog(decision, decision->model->node_count);
}

double decision_send_wait(const Decision *decision) {
    const Model *model = decision->model;
    View *view = decision->view;
    if (model->network.reserve)
        return greater(view->lane_free[decision->task->lane] - decision->now, 0);
    Route route = route_out(model, &view->origin, decision->home == NO_NODE ? 0 : decision->home);
    Hop hop = route_next(model, decision->task, &route);
    bool queues = hop.kind == HOP_UPLOAD && hop.station != NO_STATION;
    return queues ? station_backlog(&view->ledgers, hop.station) : 0;
}

Expense decision_expense(const Decision *decision, int candidate) {
    const Model *model = decision->model;
    const Task *task = decision->task;
    Ledgers *ledgers = &decision->view->ledgers;
    Expense total = {0};
    if (!model->has_expenses || !decision_allows(decision, candidate))
        return total;
    Route route = route_out(model, &decision->view->origin, candidate);
    for (Hop hop; (hop = route_next(model, task, &route)).kind != HOP_NONE;) {
        double seconds = hop.seconds;
        if (hop.kind == HOP_COMPUTE)
            seconds = seconds / ledgers->of[hop.station].factor * task->cores;
        else if (hop.station >= model->stations.bands && hop.station < model->stations.uplinks)
            seconds *= 1 + (double)ledgers->of[hop.station].busy_cores;
        expense_add(&total, hop_expense(model, task, hop.kind, hop.station, seconds, 1));
    }
    return total;
}
