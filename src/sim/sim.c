/* A run's life, and the offering of its tasks. */
#include <limits.h>
#include <stdlib.h>

#include "sim/state.h"

Status sim_create(const Model *model, const RunOptions *options, Sim **result, Error *error) {
    Sim *sim = *result = calloc(1, sizeof *sim);
    if (!sim)
        return error_memory(error);
    sim->model = model;
    sim->options = *options;
    sim->books = options->needs;
    sim->most_as_arrived = model->observe.work != WORK_EXACT        ? 0
                           : options->order == OFFER_SHORTEST_FIRST ? 1
                                                                    : INT_MAX;
    sim->has_timers = model->has_transfers || model->workload.has_deadlines || model->outages.count;
    const Trace *trace = model->workload.trace;
    if (options->replays_holds && trace && trace->held_for)
        sim->held_for = trace->held_for + options->episode.first;
    sim->jobs = sim->sender_queues = (Pool){&sim->arena, NULL};
    sim->view = view_create(model, options->needs, options->episode.seed);
    sim->lane_free = ARENA_NEW(&sim->arena, double, model->network.reserve ? model->lane_count : 1);
    Status status =
        sim->view && sim->lane_free &&
                (foresight_applies(sim) ? foresight_create(sim) : stations_create(sim)) &&
                faults_create(sim) && motion_create(sim)
            ? feed_create(&sim->feed, model, &options->episode, &sim->arena, error)
            : error_memory(error);
    if (status) {
        sim_free(sim);
        *result = NULL;
    }
    return status;
}

void sim_free(Sim *sim) {
    if (!sim)
        return;
    agenda_free(&sim->transit);
    agenda_free(&sim->deadlines);
    agenda_free(&sim->held);
    agenda_free(&sim->blocked);
    faults_free(sim->faults);
    stations_free(sim);
    feed_free(&sim->feed);
    view_free(sim->view);
    offers_free(&sim->offers);
    arena_free(&sim->arena);
    free(sim);
}

/* Makes the next arrival a job. */
ALWAYS_INLINE Job *admit(Sim *sim) {
    const Task *offered = sim->offered++;
    Job *job = POOL_TAKE(&sim->jobs, Job);
    if (!job) {
        sim_out_of_memory(sim);
        return NULL;
    }
    job->place = PLACE_NONE;
    job->candidate = NO_NODE;
    job->retries = 0;
    job->booking = NULL;
    job->is_ghost = false;
    job->believed_work = offered->work;
    job->outcome.task = sim->arrived[offered->id - sim->arrived->id];
    job->outcome.task.node = NO_NODE;
    job->recorded_node = offered->node;
    job->outcome.start = job->outcome.held_for = NAN;
    job->outcome.expense = (Expense){0};
    job->has_due = offered->deadline < INFINITY;
    if (job->has_due && !agenda_add(&sim->deadlines, &job->due, task_due(sim->model, offered))) {
        sim_out_of_memory(sim);
        return NULL;
    }
    return job;
}

static inline bool may_hold(const Sim *sim) {
    return !sim->servers &&
           (sim->placed > 0 || view_next_report(sim->view) < INFINITY ||
            (sim->faults && !view_is_all_open(sim->view) && faults_next_time(sim) < INFINITY));
}

/* For a task that no candidate can take now. */
static void set_aside(Sim *sim, Job *job) {
    if (view_task_fits_somewhere(sim->view))
        held_add(sim, job, PLACE_BLOCKED);
    else
        journey_end(sim, job, ENDING_FITS_NOWHERE);
}

NEVER_INLINE void offer_held(Sim *sim) {
    Job *job = held_take_next(sim);
    if (!job) {
        held_end_round(sim);
        return;
    }
    sim->held_task = job->outcome.task;
    sim->held_task.work = job->believed_work;
    sim->held_task.node = job->recorded_node;
    sim->decision =
        view_open(sim->view, sim->now, &sim->held_task, &sim->held_task, 0, may_hold(sim));
    if (sim->decision)
        sim->on_offer = job;
    else
        set_aside(sim, job);
}

NEVER_INLINE void set_arrival_aside(Sim *sim) {
    Job *job = admit(sim);
    sim->last_needed = sim->now;
    if (job)
        set_aside(sim, job);
}

NEVER_INLINE void postpone_arrival(Sim *sim, double seconds) {
    Job *job = admit(sim);
    if (job)
        journey_postpone(sim, job, seconds);
}

ALWAYS_INLINE void offer_arrival(Sim *sim) {
    const Task *task = sim->offered;
    if (UNLIKELY(sim->held_for) && sim->held_for[task->id] > 0) {
        postpone_arrival(sim, sim->held_for[task->id]);
        return;
    }
    sim->decision =
        view_open(sim->view, sim->now, task, task, (int)(sim->offered_end - task), may_hold(sim));
    if (UNLIKELY(!sim->decision))
        set_arrival_aside(sim);
}

/* What need not be checked at every arrival. The `count` that have just come are not yet in the
 * system. */
NEVER_INLINE void look_over(Sim *sim, int count) {
    enum { INTERVAL = 1 << 14 };
    if (sim->arrived_total == count)
        sim->first_arrival = sim->last_end = sim->now;
    if (sim->arrived_total >= sim->growth.next)
        growth_sample(&sim->growth, sim->arrived_total,
                      sim->servers ? foresight_backlog(sim) : sim->in_system);
    int64_t room = MAX_TASKS_IN_SYSTEM - count -
                   (sim->servers ? foresight_least_in_system(sim) : sim->in_system);
    int64_t next = sim->arrived_total + (room < INTERVAL ? room + 1 : INTERVAL);
    sim->next_look = next < sim->growth.next ? next : sim->growth.next;
    if (view_failed(sim->view))
        sim_out_of_memory(sim);
    if (control_stopped(sim->options.control))
        (void)error_interrupted(&sim->error);
    if (room < 0)
        (void)error_input(&sim->error,
                          "over %d tasks are in the system at once: the nodes cannot keep up; "
                          "lower the load or the number of tasks",
                          MAX_TASKS_IN_SYSTEM);
}

/* False if the run has failed. */
ALWAYS_INLINE bool take_arrivals(Sim *sim) {
    int count = 0;
    if (feed_take(&sim->feed, &sim->offered, &count, &sim->error))
        return false;
    sim->arrived = sim->offered;
    sim->offered_end = sim->offered + count;
    move_clock(sim, sim->offered->arrival);
    sim->arrived_total += count;
    if (UNLIKELY(sim->arrived_total >= sim->next_look))
        look_over(sim, count);
    sim->in_system += count;
    if (UNLIKELY(count > sim->most_as_arrived))
        offers_arrange(sim);
    return !sim->error.status;
}

NEVER_INLINE Next end_foresight(Sim *sim) {
    foresight_count(sim);
    view_end_foreseen(sim->view);
    return NEXT_NOTHING;
}

ALWAYS_INLINE Next advance(Sim *sim) {
    if (!sim->servers)
        return events_run(sim);
    return feed_has_more(&sim->feed) ? NEXT_ARRIVALS : end_foresight(sim);
}

const Decision *sim_next(Sim *sim) {
    while (!sim->decision && !sim->error.status) {
        if (UNLIKELY(sim->is_reoffering)) {
            offer_held(sim);
            continue;
        }
        if (sim->offered == sim->offered_end) {
            Next next = advance(sim);
            if (UNLIKELY(next == NEXT_HELD))
                continue;
            if (UNLIKELY(next == NEXT_NOTHING || !take_arrivals(sim)))
                break;
        }
        offer_arrival(sim);
    }
    return sim->decision;
}

static void refuse(Sim *sim, const Decision *decision, int answer) {
    long long task = decision->task->id;
    if (answer == ANSWER_FAIL)
        (void)error_failed(&sim->error, "the policy failed at task %lld", task);
    else if (answer == ANSWER_HOLD || answer == ANSWER_HOLD_REST)
        (void)error_input(&sim->error, "the policy held task %lld with nothing left to wait for",
                          task);
    else if (answer < 0 || answer >= decision->count)
        (void)error_input(&sim->error,
                          "the policy chose candidate %d for task %lld; they run from 0 to %d",
                          answer, task, decision->count - 1);
    else
        (void)error_input(
            &sim->error, "the policy chose '%s' for task %lld, which is not allowed there",
            answer < sim->model->node_count ? sim->model->nodes[answer].name : "local", task);
}

static bool is_hold(int answer) {
    return answer == ANSWER_HOLD || answer == ANSWER_HOLD_REST;
}

NEVER_INLINE void carry_out(Sim *sim, int answer) {
    Job *job = sim->on_offer;
    sim->on_offer = NULL;
    const Task *believed = job ? &sim->held_task : sim->offered;
    if (!job && !(job = admit(sim)))
        return;
    if (!is_hold(answer)) {
        journey_begin(sim, job, believed, answer);
        return;
    }
    held_add(sim, job, PLACE_HELD);
    if (sim->is_reoffering && answer == ANSWER_HOLD_REST)
        held_end_round(sim);
}

ALWAYS_INLINE void accept(Sim *sim, int answer) {
    if (sim->servers)
        foresight_place(sim, sim->offered++, answer);
    else
        carry_out(sim, answer);
}

NEVER_INLINE void accept_if_allowed(Sim *sim, const Decision *decision, int answer) {
    if (!sim->on_offer)
        decision_consider(decision, 0);
    if (is_hold(answer) ? decision->may_hold : decision_allows(decision, answer))
        accept(sim, answer);
    else
        refuse(sim, decision, answer);
}

void sim_answer(Sim *sim, int answer) {
    const Decision *decision = sim->decision;
    if (!decision)
        return;
    sim->decision = NULL;
    if (decision->all_allowed && decision->task == decision->batch &&
        (unsigned)answer < (unsigned)decision->count)
        accept(sim, answer);
    else
        accept_if_allowed(sim, decision, answer);
}
