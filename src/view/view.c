/* A view's life, and what it knows at once. */
#include <stdlib.h>

#include "view/cores.h"
#include "view/state.h"

/* Whether a forecast grows in step with a node's senders, which an index can then go by. */
static bool ranks_by_senders(const Model *model) {
    bool all = model->slot > 0 && !model->network.next_hop && model->node_count > MOST_SCANNED;
    for (int i = 0; all && i < model->node_count; i++)
        all = model->nodes[i].discipline == DISCIPLINE_PER_SENDER &&
              !model->nodes[i].throughput_count;
    return all;
}

static size_t booking_size(const View *view) {
    for (int i = 0; i < view->model->node_count; i++)
        if (view->model->nodes[i].discipline == DISCIPLINE_SJF ||
            view->model->nodes[i].discipline == DISCIPLINE_EDF)
            return sizeof(Booking);
    return view->is_late ? offsetof(Booking, order) : offsetof(Booking, unreported);
}

View *view_create(const Model *model, unsigned needs, uint64_t seed) {
    View *view = calloc(1, sizeof *view);
    if (!view)
        return NULL;
    const Observe *observe = &model->observe;
    Arena *arena = &view->arena;
    int count = model->candidate_count;
    view->model = model;
    view->needs = needs;
    view->decision = (Decision){.model = model, .count = count, .view = view};
    view->estimator = estimator_create(model, seed, arena);
    view->ledgers = (Ledgers){
        .model = model,
        .of = ARENA_NEW(arena, Ledger, model->stations.count),
        .held = ARENA_NEW(arena, int, model->stations.count),
        .busy_until = ARENA_NEW(arena, double, model->stations.count),
        .timed = needs & (NEED_TIMES | NEED_USE),
        .residual = observe->work == WORK_EXACT ? NULL : &view->estimator.residual,
        .flows = {arena, NULL},
        .flows_of_device =
            ranks_by_senders(model) ? ARENA_NEW(arena, List, model->device_count) : NULL,
    };
    view->bookings = view->report_pool = (Pool){arena, NULL};
    double *times = ARENA_NEW(arena, double, 4 * count);
    if (times)
        view->forecasts = (Forecasts){times, times + count, times + 2 * count, times + 3 * count};
    view->allowed = ARENA_NEW(arena, bool, count);
    view->legs = ARENA_NEW(arena, Leg, model->node_count + 1);
    view->in_flight = ARENA_NEW(arena, int, model->node_count);
    view->lane_free = ARENA_NEW(arena, double, model->network.reserve ? model->lane_count : 1);
    view->top_factor = 1;
    view->located_lane = -1;
    view->is_late = needs && (observe->refresh > 0 || observe->delay > 0 ||
                              (observe->device_scope && model->device_count > 1));
    view->is_equally_far = !model->network.link_count && !model->network.next_hop &&
                           !(model->network.radio.bandwidth > 0);
    view->is_plain = model->has_plain_nodes && view->is_equally_far &&
                     !model->workload.has_results && !(model->slot > 0) &&
                     count == model->node_count;
    view->unreported = ARENA_NEW(arena, List, view->is_late ? model->device_count : 1);
    view->opened_at = -INFINITY;
    view->booking_size = booking_size(view);
    if (observe->refresh > 0)
        view->refresh = period_of(observe->refresh);
    if (!sampler_create(view) || arena->failed) {
        view_free(view);
        return NULL;
    }
    for (int i = 0; i < model->stations.count; i++) {
        view->ledgers.busy_until[i] = -INFINITY;
        view->ledgers.of[i] =
            (Ledger){.service = station_service(model, i),
                     .width = i < model->node_count ? node_width(&model->nodes[i]) : 1,
                     .factor = 1,
                     .rate = 1,
                     .first_empty = INFINITY};
    }
    return view;
}

void view_free(View *view) {
    if (!view)
        return;
    for (int i = 0; view->ledgers.of && i < view->model->node_count; i++)
        cores_free(view->ledgers.of[i].cores);
    pair_map_free(&view->ledgers.flow_of);
    estimator_free(&view->estimator);
    arena_free(&view->arena);
    free(view);
}

bool view_failed(const View *view) {
    return view->ledgers.failed || view->arena.failed;
}

double view_believed_work(View *view, const Task *task) {
    return estimator_believe(&view->estimator, task);
}

void view_learn(View *view, const Task *task) {
    if (view->model->observe.work == WORK_ESTIMATED && !estimator_learn(&view->estimator, task))
        view->ledgers.failed = true;
}

void view_set_locator(View *view, Locator *locate, void *context) {
    view->locate = locate;
    view->locator_context = context;
}

void view_set_factor(View *view, double now, int station, double factor) {
    bool is_node = station < view->model->node_count;
    int *closed = is_node ? &view->closed_nodes : &view->links_down;
    *closed -= is_node ? !node_is_open(view, station) : view->ledgers.of[station].down;
    ledger_set_factor(&view->ledgers, station, now, factor);
    *closed += is_node ? !node_is_open(view, station) : view->ledgers.of[station].down;
    view->is_plain = false;
    view->top_factor = greater(view->top_factor, factor);
    note_change(view, station);
}

void view_count_in_flight(View *view, int node, int change) {
    view->closed_nodes -= !node_is_open(view, node);
    view->in_flight[node] += change;
    view->closed_nodes += !node_is_open(view, node);
    note_change(view, node);
}

bool view_has_open_node(const View *view) {
    return view->closed_nodes < view->model->node_count;
}

bool view_node_is_open(const View *view, int node) {
    return node_is_open(view, node);
}

bool view_is_all_open(const View *view) {
    return !view->closed_nodes && !view->links_down;
}
