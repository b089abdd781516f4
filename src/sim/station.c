/* Queueing and service, the same for nodes, lanes and links, and for both clocks. */
#include "sim/state.h"

bool stations_create(Sim *sim) {
    const Model *model = sim->model;
    sim->stations = ARENA_NEW(&sim->arena, Station, model->stations.count);
    if (!sim->stations)
        return false;
    for (int i = 0; i < model->stations.count; i++) {
        double memory = i < model->node_count ? node_room(&model->nodes[i]) : INFINITY;
        sim->stations[i] = (Station){
            .service = station_service(model, i), .rate = 1, .factor = 1, .memory = memory};
    }
    return calendar_create(&sim->calendar, model->stations.count, &sim->arena);
}

void stations_free(Sim *sim) {
    for (int i = 0; sim->stations && i < sim->model->stations.count; i++) {
        agenda_free(&sim->stations[i].waiting);
        agenda_free(&sim->stations[i].running);
    }
    pair_map_free(&sim->sender_queue_of);
}

static inline bool is_shared(const Station *station) {
    return discipline_shares_cores(station->service.discipline);
}

static inline double clock_at(const Station *station, double time) {
    return station->clock + (time - station->clock_time) * station->rate;
}

/* Must come before any change of rate, so that the new rate is not applied to time past. */
static inline void settle(Station *station, double now) {
    if (!station->busy_cores) {
        station->clock = station->use = 0;
    } else {
        station->clock = clock_at(station, now);
        station->use +=
            (now - station->clock_time) * equal_share(station->service.cores, station->busy_cores);
    }
    station->clock_time = now;
}

ALWAYS_INLINE void schedule(Sim *sim, Station *station, int index) {
    if (is_shared(station))
        station->rate = station->factor *
                        station_share(sim->model, index, station->service, station->busy_cores);
    const AgendaItem *first = agenda_first(&station->running);
    double time = INFINITY;
    if (first) {
        double left = first->key - station->clock;
        time = station->clock_time +
               (is_shared(station) || station->rate != 1 ? left / station->rate : left);
        check_end_time(sim, time);
        if (sim->model->slot > 0)
            time = period_ceil(&sim->model->slots, time);
    }
    calendar_set(&sim->calendar, index, time);
}

static inline double memory_of(const Job *job) {
    return job->hop.kind == HOP_COMPUTE ? job->outcome.task.memory : 0;
}

/* A task alone on its node has room, whatever rounding has done to the free memory. */
static inline bool has_room(const Station *station, const Job *job) {
    return (is_shared(station) || station->busy_cores + job->hop.cores <= station->service.cores) &&
           (memory_of(job) <= station->memory || !station->busy_cores) && !station->down;
}

ALWAYS_INLINE void start(Sim *sim, Station *station, Job *job) {
    double begin = greater(sim->now, job->ready);
    station->busy_cores += job->hop.cores;
    station->memory -= memory_of(job);
    job->use_at_start = is_shared(station) ? station->use : begin;
    if (hop_computes(job->hop.kind))
        job->outcome.start = begin;
    job_put(sim, job, PLACE_RUNNING, &station->running,
            clock_at(station, begin) + service_seconds(sim->model, &job->hop));
    if (sim->books)
        view_start(sim->view, sim->now, job->booking, job->hop.station, begin);
}

ALWAYS_INLINE void start_waiting(Sim *sim, Station *station) {
    for (Job *job; (job = (Job *)agenda_first(&station->waiting)) && has_room(station, job);) {
        agenda_remove(&station->waiting, &job->item);
        start(sim, station, job);
    }
}

static inline void wait_at(Sim *sim, Station *station, Job *job) {
    double key = station->service.discipline == DISCIPLINE_SJF ? job->hop.seconds
                 : station->service.discipline == DISCIPLINE_EDF
                     ? task_due(sim->model, &job->outcome.task)
                     : 0;
    job_put(sim, job, PLACE_WAITING, &station->waiting, key);
}

/* False if the task is the first of its sender. */
static bool wait_behind_sender(Sim *sim, Job *job) {
    int station = job->hop.station, sender = job->hop.sender;
    if ((job->queue = pair_map_get(&sim->sender_queue_of, station, sender))) {
        job_put(sim, job, PLACE_BEHIND, &job->queue->behind, 0);
        return true;
    }
    job->queue = POOL_TAKE(&sim->sender_queues, SenderQueue);
    if (!job->queue || !pair_map_add(&sim->sender_queue_of, station, sender, job->queue)) {
        sim_out_of_memory(sim);
        return true;
    }
    *job->queue = (SenderQueue){0};
    return false;
}

static void promote_sender(Sim *sim, Station *station, const Job *leaving) {
    Job *next = (Job *)agenda_take(&leaving->queue->behind);
    if (next) {
        wait_at(sim, station, next);
        return;
    }
    pair_map_remove(&sim->sender_queue_of, leaving->hop.station, leaving->hop.sender);
    pool_give(&sim->sender_queues, leaving->queue);
}

void station_join(Sim *sim, Job *job) {
    int index = job->hop.station;
    Station *station = &sim->stations[index];
    if (sim->books)
        view_join(sim->view, sim->now, job->booking, index);
    if (is_shared(station)) {
        if (station->service.discipline == DISCIPLINE_PER_SENDER && wait_behind_sender(sim, job))
            return;
        settle(station, sim->now);
    }
    if (!has_room(station, job)) {
        wait_at(sim, station, job);
        return;
    }
    if (UNLIKELY(agenda_first(&station->waiting))) {
        wait_at(sim, station, job);
        start_waiting(sim, station);
    } else {
        start(sim, station, job);
    }
    schedule(sim, station, index);
}

ALWAYS_INLINE void stop(Sim *sim, Station *station, Job *job, bool served) {
    agenda_remove(&station->running, &job->item);
    station->busy_cores -= job->hop.cores;
    station->memory += memory_of(job);
    if (UNLIKELY(job->is_ghost))
        return;
    double use = is_shared(station) ? station->use : sim->now;
    double core_seconds = greater(use - job->use_at_start, 0) * job->hop.cores;
    station->busy += core_seconds;
    if (!sim->model->has_expenses)
        return;
    double left = served ? 0 : job->item.key - clock_at(station, sim->now);
    double done = left > 0 ? greater(1 - left / job->hop.seconds, 0) : 1;
    expense_add(&job->outcome.expense, hop_expense(sim->model, &job->outcome.task, job->hop.kind,
                                                   job->hop.station, core_seconds, done));
}

void station_leave(Sim *sim, Job *job, bool served) {
    int index = job->hop.station;
    Station *station = &sim->stations[index];
    Place place = job->place;
    job->place = PLACE_NONE;
    if (sim->books)
        job->booking = view_leave(sim->view, sim->now, job->booking, index);
    if (place == PLACE_BEHIND) {
        agenda_remove(&job->queue->behind, &job->item);
        return;
    }
    if (is_shared(station))
        settle(station, sim->now);
    if (place == PLACE_RUNNING)
        stop(sim, station, job, served);
    else
        agenda_remove(&station->waiting, &job->item);
    if (station->service.discipline == DISCIPLINE_PER_SENDER)
        promote_sender(sim, station, job);
    start_waiting(sim, station);
    schedule(sim, station, index);
}

void station_end_with_slot(Sim *sim, Job *job) {
    Station *station = &sim->stations[job->hop.station];
    agenda_remove(&station->running, &job->item);
    job->hop.seconds = 0;
    job_put(sim, job, PLACE_RUNNING, &station->running,
            clock_at(station, sim->now) + service_seconds(sim->model, &job->hop));
    schedule(sim, station, job->hop.station);
}

double station_end_time(const Sim *sim, const Job *job) {
    const Station *station = &sim->stations[job->hop.station];
    return station->clock_time + (job->item.key - station->clock) / station->rate;
}

/* With `reserve`, a task may hold a core before its data is there. The node's speed has no part in
 * that wait, so when the speed changes, the reading at which the task ends does too. */
static void retime_reserved(Sim *sim, Station *station) {
    List running = {0};
    for (AgendaItem *item; (item = agenda_take(&station->running));)
        list_append(&running, &item->link);
    for (Job *job; (job = (Job *)running.first);) {
        list_remove(&running, &job->item.link);
        job_put(sim, job, PLACE_RUNNING, &station->running,
                job->ready > sim->now
                    ? clock_at(station, job->ready) + service_seconds(sim->model, &job->hop)
                    : job->item.key);
    }
}

void station_set_factor(Sim *sim, int index, double factor) {
    Station *station = &sim->stations[index];
    for (Job *job; !(factor > 0) && (job = (Job *)agenda_first(&station->running)) &&
                   journey_just_in_time(sim, job);)
        continue;
    if (station->down && factor > 0)
        held_note_opening(sim, index);
    view_set_factor(sim->view, sim->now, index, factor);
    station->down = !(factor > 0);
    for (Job *job; station->down && !sim->error.status &&
                   ((job = (Job *)agenda_first(&station->running)) ||
                    (job = (Job *)agenda_first(&station->waiting)));)
        journey_hit(sim, job);
    settle(station, sim->now);
    station->rate = station->factor = station->down ? 1 : factor;
    if (sim->model->network.reserve)
        retime_reserved(sim, station);
    schedule(sim, station, index);
}
