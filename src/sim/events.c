/* The clock. At one instant: services end, transfers arrive, outages begin and end, deadlines pass,
 * reports come in, held tasks are offered again, and then new tasks arrive. */
#include "sim/state.h"

enum { POLL_INTERVAL = 1 << 14 };

static inline double next_service(Sim *sim) {
    double time = calendar_time(&sim->calendar);
    if (sim->model->slot > 0) {
        if (time != sim->next_slot) {
            sim->next_slot = time;
            sim->next_slot_time = period_time(&sim->model->slots, time);
        }
        time = sim->next_slot_time;
    }
    return UNLIKELY(time < sim->now) ? sim->now : time;
}

/* Only held tasks make the time at which a report arrives matter. */
static double next_report(const Sim *sim) {
    double time = greater(view_next_report(sim->view), sim->now);
    if (isinf(time))
        return time;
    /* A report counts as due a little early, to be safe from rounding; wake at the due time. */
    const Observe *observe = &sim->model->observe;
    double due = time > sim->now ? time + 1e-9 * (observe->refresh + observe->delay) : time;
    double rounded = clock_round_up(sim->model, due);
    return rounded >= time ? rounded : clock_round_up(sim->model, rounded + sim->model->slot);
}

/* Fires the first timer that is due by `until` and before `service`; false if there is none. */
static bool fire_timer(Sim *sim, bool any_held, double service, double until) {
    double transit = agenda_least_key(&sim->transit), due = agenda_least_key(&sim->deadlines);
    double fault = sim->faults ? faults_next_time(sim) : INFINITY;
    double report = any_held ? next_report(sim) : INFINITY;
    double time = lesser(lesser(transit, due), lesser(fault, report));
    if (!(time < service && time <= until))
        return false;
    move_clock(sim, greater(time, sim->now));
    if (transit == time) {
        journey_delivered(sim, (Job *)agenda_first(&sim->transit));
    } else if (fault == time) {
        faults_fire(sim);
    } else if (due == time) {
        journey_overdue(sim, OWNER_OF(agenda_first(&sim->deadlines), Job, due));
    } else {
        view_advance(sim->view, sim->now);
        sim->should_reoffer = true;
    }
    return true;
}

ALWAYS_INLINE bool is_sound(Sim *sim) {
    if (UNLIKELY(++sim->polls % POLL_INTERVAL == 0) && control_stopped(sim->options.control))
        (void)error_interrupted(&sim->error);
    if (sim->books && view_failed(sim->view))
        sim_out_of_memory(sim);
    return !sim->error.status;
}

/* What is still held waits for nodes that will never come back. It is lost as of the last thing
 * that happened to a task, not of the changes since that were of no help. */
NEVER_INLINE void lose_held_task(Sim *sim) {
    sim->now = greater(sim->last_end, sim->last_needed);
    Agenda *left = agenda_first(&sim->held) ? &sim->held : &sim->blocked;
    journey_end(sim, (Job *)agenda_take(left), ENDING_OUTAGE);
}

Next events_run(Sim *sim) {
    const double arrival = feed_next_time(&sim->feed);
    const bool is_last = isinf(arrival);
    while (is_sound(sim) && (!is_last || sim->in_system)) {
        bool any_held = UNLIKELY(sim->in_system > sim->placed);
        sim->should_reoffer &= any_held;
        double until = any_held && sim->should_reoffer ? sim->now : arrival;
        double service = next_service(sim);
        if ((any_held || sim->has_timers) && fire_timer(sim, any_held, service, until))
            continue;
        if (service <= until && service < INFINITY) {
            move_clock(sim, service);
            journey_served(
                sim, (Job *)agenda_first(&sim->stations[calendar_station(&sim->calendar)].running));
        } else if (any_held && (sim->should_reoffer || (!sim->placed && !sim->stalled))) {
            sim->should_reoffer = false;
            sim->stalled = sim->is_reoffering = true;
            return NEXT_HELD;
        } else if (!is_last) {
            return NEXT_ARRIVALS;
        } else {
            lose_held_task(sim);
        }
    }
    return NEXT_NOTHING;
}
