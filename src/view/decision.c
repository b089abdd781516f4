/* Opening a decision, and which of its candidates are allowed. */
#include "view/state.h"

static bool has_link(const Model *model, int device) {
    return model->devices[device].access_rate > 0 || model->network.radio.bandwidth > 0;
}

static bool can_compute(const Decision *decision) {
    return decision->model->devices[decision->source].speed > 0 && decision->task->cores == 1;
}

/* Whether a candidate could run the task with everything up and empty. */
static bool fits(const Decision *decision, int candidate) {
    const Model *model = decision->model;
    if (candidate == model->node_count)
        return can_compute(decision);
    return node_fits(&model->nodes[candidate], decision->task) &&
           has_link(model, decision->source) && route_exists(model, decision->home, candidate) &&
           (!(decision->task->result_data > 0) || route_exists(model, candidate, decision->home));
}

static bool route_is_up(const View *view, Route route) {
    for (Hop hop; (hop = route_next(view->model, view->decision.task, &route)).kind != HOP_NONE;)
        if (hop.kind == HOP_LINK && view->ledgers.of[hop.station].down)
            return false;
    return true;
}

/* A result may come back by other links than its task went. */
static bool path_is_up(const View *view, int node) {
    const Model *model = view->model;
    return route_is_up(view, route_out(model, &view->origin, node)) &&
           (!route_has_result(model, view->decision.task, node) ||
            route_is_up(view, route_back(model, &view->origin, node)));
}

bool decision_allows(const Decision *decision, int candidate) {
    const View *view = decision->view;
    if (candidate < 0 || candidate >= decision->count)
        return false;
    if (decision->all_allowed)
        return true;
    return fits(decision, candidate) &&
           (candidate == decision->model->node_count ||
            (node_is_open(view, candidate) && (!view->links_down || path_is_up(view, candidate))));
}

const bool *decision_allowed(const Decision *decision) {
    View *view = decision->view;
    for (int i = 0; !view->has_allowed && i < decision->count; i++)
        view->allowed[i] = decision_allows(decision, i);
    view->has_allowed = true;
    return view->allowed;
}

static void locate(View *view, const Task *task) {
    const Model *model = view->model;
    Decision *decision = &view->decision;
    view->origin =
        view->locate ? view->locate(view->locator_context, task) : origin_at_rest(model, task);
    view->located_lane = view->locate ? -1 : task->lane;
    decision->source = view->origin.device;
    decision->home = view->origin.home;
    bool computes = decision->count > model->node_count;
    bool reaches_all = model->network.connected && has_link(model, decision->source) &&
                       (!computes || model->devices[decision->source].speed > 0);
    view->width_allowed_anywhere = !reaches_all ? 0 : computes ? 1 : model->fewest_cores;
}

static inline bool fits_everywhere(const View *view, const Task *task) {
    return task->cores <= view->width_allowed_anywhere && task->memory <= view->model->least_memory;
}

static inline bool is_allowed_everywhere(const View *view) {
    return fits_everywhere(view, view->decision.task) && !(view->closed_nodes | view->links_down);
}

static inline void show(View *view, const Task *task) {
    view->has_forecasts = view->has_allowed = false;
    view->showing++;
    view->decision.task = task;
}

ALWAYS_INLINE void check_task(View *view) {
    if (view->decision.task->lane != view->located_lane)
        locate(view, view->decision.task);
    view->decision.all_allowed = is_allowed_everywhere(view);
}

NEVER_INLINE bool any_allowed(const View *view) {
    if (view_has_open_node(view) && !view->links_down && fits_everywhere(view, view->decision.task))
        return true;
    int first = view_has_open_node(view) ? 0 : view->model->node_count;
    for (int i = view->decision.count - 1; i >= first; i--)
        if (decision_allows(&view->decision, i))
            return true;
    return false;
}

/* All that an opening may have to do, kept out of the many that do none of it. */
NEVER_INLINE const Decision *finish_opening(View *view) {
    Decision *decision = &view->decision;
    check_task(view);
    if (view->foreseen)
        foreseen_advance(view, decision->now);
    if (view->is_late || decision->now >= view->next_tick)
        reports_open(view, decision->now, decision->source);
    return decision->all_allowed || any_allowed(view) ? decision : NULL;
}

const Decision *view_open(View *view, double now, const Task *task, const Task *batch,
                          int batch_count, bool may_hold) {
    Decision *decision = &view->decision;
    decision->now = view->ledgers.now = view->ledgers.heard = now;
    decision->batch = batch;
    decision->batch_count = batch_count;
    decision->may_hold = may_hold;
    show(view, task);
    if (task->lane != view->located_lane || view->foreseen || view->is_late ||
        now >= view->next_tick || !is_allowed_everywhere(view))
        return finish_opening(view);
    decision->all_allowed = true;
    return decision;
}

bool view_task_fits_somewhere(const View *view) {
    for (int i = 0; i < view->decision.count; i++)
        if (fits(&view->decision, i))
            return true;
    return false;
}

void decision_consider(const Decision *decision, int index) {
    show(decision->view, &decision->batch[index]);
    check_task(decision->view);
    if (decision->view->is_late)
        reports_open(decision->view, decision->now, decision->source);
}

static const Ledger *ledger_of(const Decision *decision, int candidate) {
    return &decision->view->ledgers.of[candidate_station(decision, candidate)];
}

double decision_speed(const Decision *decision, int candidate) {
    const Model *model = decision->model;
    if (candidate == model->node_count)
        return model->devices[decision->source].speed;
    return node_speed(&model->nodes[candidate], decision->task) *
           ledger_of(decision, candidate)->factor;
}

int decision_cores(const Decision *decision, int candidate) {
    return ledger_of(decision, candidate)->service.cores;
}

int decision_held(const Decision *decision, int candidate) {
    return decision->view->ledgers.held[candidate_station(decision, candidate)];
}

const int *decision_held_by_nodes(const Decision *decision) {
    return decision->view->ledgers.held;
}

int decision_free_cores(const Decision *decision, int candidate) {
    int64_t free = decision_cores(decision, candidate) -
                   cores_held(&decision->view->ledgers, candidate_station(decision, candidate));
    return free < INT32_MIN ? INT32_MIN : (int)free;
}

int decision_sharers(const Decision *decision, int candidate) {
    const Ledger *ledger = ledger_of(decision, candidate);
    return (int)greater((double)ledger->busy_cores + ledger->pending_flows, ledger->service.cores);
}

double decision_incoming(const Decision *decision, int candidate) {
    const Ledger *ledger = ledger_of(decision, candidate);
    return ledger->incoming / (ledger->service.cores * ledger->factor);
}

double decision_running_for(const Decision *decision, int candidate) {
    const Ledger *ledger = ledger_of(decision, candidate);
    if (decision->view->foreseen && decision_held(decision, candidate))
        return greater(decision->now - decision->view->foreseen[candidate].first->begin, 0);
    return ledger->busy_cores ? greater(decision->now - ledger->last_start, 0) : 0;
}
