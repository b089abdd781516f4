/* A task's way along its route, and the ways in which that ends. */
#include "sim/state.h"

static void release_node(Sim *sim, Job *job) {
    if (job->candidate != NO_NODE) {
        if (!view_node_is_open(sim->view, job->candidate))
            held_note_opening(sim, job->candidate);
        view_count_in_flight(sim->view, job->candidate, -1);
    }
    job->candidate = NO_NODE;
    sim->should_reoffer = true;
}

static inline void note_hold(const Sim *sim, Outcome *outcome) {
    if (isnan(outcome->held_for))
        outcome->held_for = sim->now - outcome->task.arrival;
}

ALWAYS_INLINE void record(Sim *sim, Job *job, Ending ending) {
    const Model *model = sim->model;
    Outcome *outcome = &job->outcome;
    const Task *task = &outcome->task;
    note_hold(sim, outcome);
    outcome->ending = ending;
    outcome->finish = sim->now;
    if (ending == ENDING_COMPLETED) {
        outcome->response = sim->now - task->arrival;
        if (model->slot > 0)
            outcome->response = period_time(
                &model->slots, period_floor(&model->slots, outcome->response + model->slot / 2));
        if (model->observe.work == WORK_ESTIMATED)
            view_learn(sim->view, task);
    } else {
        outcome->response = isinf(task->deadline) ? NAN
                            : model->slot > 0     ? period_round_down(&model->slots, task->deadline)
                                                  : task->deadline;
        outcome->start = outcome->start < sim->now ? outcome->start : NAN;
    }
    sim->in_system--;
    sim->last_end = greater(sim->last_end, sim->now);
    tally_add_task(&sim->tally, ended_of(outcome), ending == ENDING_COMPLETED);
    if (model->has_expenses)
        tally_add_expense(&sim->tally, outcome->expense);
    if (sim->options.on_end)
        sim->options.on_end(sim->options.context, outcome);
}

static void discard(Sim *sim, Job *job) {
    if (job->has_due)
        agenda_remove(&sim->deadlines, &job->due);
    pool_give(&sim->jobs, job);
}

void journey_end(Sim *sim, Job *job, Ending ending) {
    record(sim, job, ending);
    discard(sim, job);
}

static void travel(Sim *sim, Job *job, double until) {
    job_put(sim, job, PLACE_TRANSIT, &sim->transit, until);
}

/* An upload that passes no station is charged for when it sets out. */
static void charge_upload(Sim *sim, Job *job, double until) {
    const Task *task = &job->outcome.task;
    if (!sim->model->has_expenses || job->hop.kind != HOP_UPLOAD)
        return;
    double cut = greater(until - job->hop.latency - task_due(sim->model, task), 0);
    expense_add(&job->outcome.expense, hop_expense(sim->model, task, HOP_UPLOAD, NO_STATION,
                                                   greater(job->hop.seconds - cut, 0), 1));
}

/* Moves the task on to its next station, or into transit. */
ALWAYS_INLINE void go_on(Sim *sim, Job *job) {
    const Model *model = sim->model;
    const Task *task = &job->outcome.task;
    job->ready = sim->now;
    for (;;) {
        Hop *hop = &job->hop;
        *hop = route_next(model, task, &job->route);
        if (hop->kind == HOP_NONE) {
            sim->placed--;
            sim->should_reoffer = true;
            record(sim, job, ENDING_COMPLETED);
            discard(sim, job);
            return;
        }
        if (hop->kind == HOP_UPLOAD && model->network.reserve) {
            job->ready = reserved_delivery(model, task, hop, sim->now, &sim->lane_free[task->lane]);
            charge_upload(sim, job, job->ready);
            if (!discipline_shares_cores(model->nodes[job->route.to].discipline))
                continue;
            travel(sim, job, job->ready);
            return;
        }
        if (hop->station != NO_STATION) {
            if (UNLIKELY(sim->stations[hop->station].down))
                journey_hit(sim, job);
            else
                station_join(sim, job);
            return;
        }
        if (hop->seconds > 0 || hop->latency > 0) {
            double sent = clock_round_up(model, sim->now + hop->seconds);
            charge_upload(sim, job, sent + hop->latency);
            travel(sim, job, clock_round_up(model, sent + hop->latency));
            return;
        }
    }
}

void journey_begin(Sim *sim, Job *job, const Task *believed, int candidate) {
    const Model *model = sim->model;
    Origin origin = sim_origin(sim, believed);
    bool is_node = candidate < model->node_count;
    job->outcome.task.node = is_node ? candidate : LOCAL_NODE;
    job->outcome.start = NAN;
    note_hold(sim, &job->outcome);
    job->first_home = origin.home;
    job->route = route_out(model, &origin, candidate);
    if (sim->books)
        job->booking = view_book(sim->view, sim->now, believed, job->route);
    if (is_node && UNLIKELY(model->nodes[candidate].max_in_flight)) {
        job->candidate = candidate;
        view_count_in_flight(sim->view, candidate, 1);
    }
    sim->placed++;
    go_on(sim, job);
}

void journey_delivered(Sim *sim, Job *job) {
    agenda_remove(&sim->transit, &job->item);
    job->place = PLACE_NONE;
    if (job->hop.kind != HOP_NONE) {
        go_on(sim, job);
        return;
    }
    sim->placed--;
    sim->should_reoffer = true;
    held_add(sim, job, PLACE_HELD);
}

void journey_postpone(Sim *sim, Job *job, double seconds) {
    const Task *task = &job->outcome.task;
    bool until_dropped = job->recorded_node == NO_NODE && job->has_due;
    job->hop.kind = HOP_NONE;
    job->outcome.held_for = seconds;
    sim->placed++;
    travel(sim, job,
           until_dropped ? INFINITY : clock_round_up(sim->model, task->arrival + seconds));
}

void journey_served(Sim *sim, Job *job) {
    const Model *model = sim->model;
    const Task *task = &job->outcome.task;
    station_leave(sim, job, true);
    if (UNLIKELY(job->is_ghost)) {
        discard(sim, job);
        return;
    }
    if (job->hop.kind == HOP_COMPUTE) {
        release_node(sim, job);
        if (route_has_result(model, task, task->node)) {
            Origin origin = sim_origin(sim, task);
            /* A device that has moved out of the node's reach is served by its first home. */
            if (!route_exists(model, task->node, origin.home))
                origin.home = job->first_home;
            job->route = route_back(model, &origin, task->node);
            job->booking = view_book(sim->view, sim->now, task, job->route);
        }
    }
    if (job->hop.latency > 0)
        travel(sim, job, clock_round_up(model, sim->now + job->hop.latency));
    else
        go_on(sim, job);
}

static void give_up_placement(Sim *sim, Job *job) {
    view_leave_all(sim->view, sim->now, job->booking);
    job->booking = NULL;
    release_node(sim, job);
    sim->placed--;
}

/* Takes a task out of wherever it is. */
static void withdraw(Sim *sim, Job *job) {
    Place place = job->place;
    bool is_held = place == PLACE_HELD || place == PLACE_BLOCKED;
    if (is_held)
        held_remove(sim, job);
    else if (place == PLACE_TRANSIT)
        agenda_remove(&sim->transit, &job->item);
    else if (place != PLACE_NONE)
        station_leave(sim, job, false);
    job->place = PLACE_NONE;
    if (!is_held && !job->is_ghost)
        give_up_placement(sim, job);
}

/* With slots, a task that reaches a per-sender station just as its time runs out still counts as
 * a sender there for one slot, and that share goes unused. */
static bool becomes_ghost(const Sim *sim, const Job *job) {
    return sim->model->slot > 0 && job->place == PLACE_RUNNING && job->ready == sim->now &&
           sim->stations[job->hop.station].service.discipline == DISCIPLINE_PER_SENDER &&
           !agenda_first(&job->queue->behind);
}

/* Three runs of 0.1 s end at 0.30000000000000004. Slots have their own tolerance. */
bool journey_just_in_time(Sim *sim, Job *job) {
    if (sim->model->slot > 0)
        return false;
    double latest = sim->now * (1 + 1e-15) + (sim->now - job->outcome.task.arrival) * 1e-9;
    if (job->place == PLACE_RUNNING && station_end_time(sim, job) <= latest)
        journey_served(sim, job);
    else if (job->place == PLACE_TRANSIT && job->item.key <= latest)
        journey_delivered(sim, job);
    else
        return false;
    return true;
}

void journey_overdue(Sim *sim, Job *job) {
    if (journey_just_in_time(sim, job))
        return;
    if (!becomes_ghost(sim, job)) {
        withdraw(sim, job);
        journey_end(sim, job, ENDING_DEADLINE);
        return;
    }
    give_up_placement(sim, job);
    record(sim, job, ENDING_DEADLINE);
    job->is_ghost = true;
    agenda_remove(&sim->deadlines, &job->due);
    job->has_due = false;
    station_end_with_slot(sim, job);
}

void journey_hit(Sim *sim, Job *job) {
    withdraw(sim, job);
    sim->last_needed = sim->now;
    if (job->is_ghost)
        discard(sim, job);
    else if (job->retries++ < sim->model->outages.retries)
        held_add(sim, job, PLACE_HELD);
    else
        journey_end(sim, job, ENDING_OUTAGE);
}
