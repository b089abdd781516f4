/* What would happen to a task along its route to a candidate. */
#include "view/sharing.h"
#include "view/state.h"

ALWAYS_INLINE Claim claim_for(const View *view, const Hop *hop) {
    double memory = hop->kind == HOP_COMPUTE ? view->decision.task->memory : 0;
    return (Claim){service_seconds(view->model, hop), view->due, memory, hop->cores, hop->sender};
}

/* Of a hop that is reached in `after` seconds. */
ALWAYS_INLINE Span span_of(View *view, const Hop *hop, double after) {
    const Model *model = view->model;
    Ledgers *ledgers = &view->ledgers;
    if (hop->station == NO_STATION)
        return (Span){after, after + clock_round_up(model, hop->seconds)};
    const Ledger *ledger = &ledgers->of[hop->station];
    Claim claim = claim_for(view, hop);
    bool is_link = hop->kind == HOP_LINK;
    if (!is_link && discipline_shares_cores(ledger->service.discipline)) {
        Span span = shared_span(ledgers, hop->station, &claim, after);
        return (Span){span.start, clock_round_up(model, span.end)};
    }
    double start = after;
    if (ledgers->timed)
        start = greater(after, is_link ? link_wait(ledgers, hop->station)
                                       : queue_wait(ledgers, hop->station, &claim));
    return (Span){start, start + clock_round_up(model, claim.seconds / ledger->factor)};
}

ALWAYS_INLINE double after_hop(View *view, const Hop *hop, double after) {
    double end = span_of(view, hop, after).end;
    return hop->latency > 0 ? end + clock_round_up(view->model, hop->latency) : end;
}

static double after_transfer(View *view, const Hop *hop, double after) {
    const Model *model = view->model;
    const Task *task = view->decision.task;
    if (hop->kind != HOP_UPLOAD || !model->network.reserve)
        return after_hop(view, hop, after);
    double lane_free = view->lane_free[task->lane], now = view->decision.now;
    return reserved_delivery(model, task, hop, now, &lane_free) - now;
}

/* Routes from one place share their beginnings, so each leg is worked out once per task. False
 * if it takes longer than `limit`. */
NEVER_INLINE bool follow_route(View *view, int node, double limit) {
    const Model *model = view->model;
    Route route = route_out(model, &view->origin, node);
    bool upload_varies = !model->network.next_hop && model->network.radio.bandwidth > 0;
    double transfer = 0;
    for (Hop hop; (hop = route_next(model, view->decision.task, &route)).kind != HOP_COMPUTE;) {
        bool is_common = hop.kind == HOP_UPLOAD && (!upload_varies || route.at == NO_NODE);
        Leg *leg = &view->legs[is_common ? model->node_count : route.at];
        if (leg->showing != view->showing)
            *leg = (Leg){view->showing, after_transfer(view, &hop, transfer), route.sender};
        transfer = leg->reached;
        if (transfer > limit)
            return false;
    }
    view->legs[node] = (Leg){view->showing, transfer, route.sender};
    return true;
}

ALWAYS_INLINE Leg leg_to(View *view, int node, double limit) {
    if (!view->model->has_transfers)
        return (Leg){.sender = view->decision.source};
    node = view->is_equally_far ? 0 : node;
    if (view->legs[node].showing != view->showing && !follow_route(view, node, limit))
        return (Leg){.reached = INFINITY};
    return view->legs[node];
}

/* What follow_route comes to for every node of a small backbone, with each link taken once. */
static void fan_out(View *view) {
    const Model *model = view->model;
    const int *next = model->network.fan_out + (size_t)view->origin.home * model->node_count;
    leg_to(view, view->origin.home, INFINITY);
    for (; *next >= 0; next++) {
        const Link *link = &model->network.links[*next];
        Hop hop = link_hop(model, *next, view->decision.task->data);
        view->legs[link->to] =
            (Leg){view->showing, after_hop(view, &hop, view->legs[link->from].reached),
                  node_as_sender(model, link->from)};
    }
}

NEVER_INLINE double after_result(View *view, int node, double finish) {
    Route route = route_back(view->model, &view->origin, node);
    for (Hop hop; (hop = route_next(view->model, view->decision.task, &route)).kind != HOP_NONE;)
        finish = after_transfer(view, &hop, finish);
    return finish;
}

ALWAYS_INLINE Forecast computed(View *view, const Hop *hop, double transfer) {
    Span span = span_of(view, hop, transfer);
    return (Forecast){span.start, hop->seconds / view->ledgers.of[hop->station].factor, transfer,
                      span.end};
}

static const Forecast NEVER = {INFINITY, INFINITY, INFINITY, INFINITY};

ALWAYS_INLINE Forecast forecast_at_node(View *view, int node, double limit) {
    const Model *model = view->model;
    const Task *task = view->decision.task;
    if (UNLIKELY(!view->decision.all_allowed) && !decision_allows(&view->decision, node))
        return NEVER;
    Leg leg = leg_to(view, node, limit);
    if (leg.reached > limit)
        return NEVER;
    Hop hop = compute_hop(model, task, node, leg.sender);
    Forecast forecast = computed(view, &hop, leg.reached);
    if (route_has_result(model, task, node) && !(forecast.finish > limit))
        forecast.finish = after_result(view, node, forecast.finish);
    return forecast;
}

static Forecast forecast_at_device(View *view) {
    const Model *model = view->model;
    if (!decision_allows(&view->decision, model->node_count))
        return NEVER;
    Route route = route_out(model, &view->origin, model->node_count);
    Hop hop = route_next(model, view->decision.task, &route);
    return computed(view, &hop, 0);
}

/* What forecast_at_node comes to on a plain cluster, for a node that frees at `free`. */
ALWAYS_INLINE Forecast plain_forecast(double free, double now, double transfer, double run) {
    double wait = greater(free - now, transfer);
    return (Forecast){wait, run, transfer, wait + run};
}

ALWAYS_INLINE Forecast forecast_plainly(View *view, int node, double transfer) {
    return plain_forecast(plain_free_at(view, node), view->ledgers.now, transfer,
                          run_seconds(view->model, node, view->decision.task));
}

ALWAYS_INLINE void keep(const Forecasts *all, int candidate, Forecast forecast) {
    all->wait[candidate] = forecast.wait;
    all->run[candidate] = forecast.run;
    all->transfer[candidate] = forecast.transfer;
    all->finish[candidate] = forecast.finish;
}

NEVER_INLINE Forecast forecast_one(View *view, int candidate, double limit) {
    view->due = task_due(view->model, view->decision.task);
    return candidate < view->model->node_count ? forecast_at_node(view, candidate, limit)
                                               : forecast_at_device(view);
}

Forecast forecast_within(const Decision *decision, int candidate, double limit) {
    View *view = decision->view;
    const Forecasts *all = &view->forecasts;
    if (view->has_forecasts)
        return (Forecast){all->wait[candidate], all->run[candidate], all->transfer[candidate],
                          all->finish[candidate]};
    if (view->is_plain && decision->all_allowed)
        return forecast_plainly(view, candidate, leg_to(view, 0, INFINITY).reached);
    return forecast_one(view, candidate, limit);
}

Forecast decision_forecast(const Decision *decision, int candidate) {
    return forecast_within(decision, candidate, INFINITY);
}

NEVER_INLINE void forecast_all(View *view) {
    const Model *model = view->model;
    const Forecasts all = view->forecasts;
    view->due = task_due(model, view->decision.task);
    if (model->network.fan_out && view->decision.all_allowed)
        fan_out(view);
    for (int i = 0, count = model->node_count; i < count; i++)
        keep(&all, i, forecast_at_node(view, i, INFINITY));
    if (view->decision.count > model->node_count)
        keep(&all, model->node_count, forecast_at_device(view));
}

static void forecast_all_plainly(View *view) {
    const Forecasts all = view->forecasts;
    const double transfer = leg_to(view, 0, INFINITY).reached, *speeds = view->model->speeds;
    const int count = view->decision.count;
    if (!view->foreseen || !speeds) {
        for (int i = 0; i < count; i++)
            keep(&all, i, forecast_plainly(view, i, transfer));
        return;
    }
    const double now = view->ledgers.now, *free = view->ledgers.busy_until;
    const Task task = *view->decision.task;
#pragma omp simd
    for (int i = 0; i < count; i++)
        keep(&all, i, plain_forecast(free[i], now, transfer, seconds_at(&task, speeds[i])));
}

const Forecasts *decision_forecasts(const Decision *decision) {
    View *view = decision->view;
    if (view->has_forecasts)
        return &view->forecasts;
    if (view->is_plain && decision->all_allowed)
        forecast_all_plainly(view);
    else
        forecast_all(view);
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
