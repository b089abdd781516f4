/* Carries what happens to tasks to the ledgers: at once, or as late as Model.observe says. */
#include "view/state.h"

typedef enum { NEWS_BOOKED, NEWS_JOINED, NEWS_STARTED, NEWS_LEFT } News;

struct Report {
    Report *next;
    Booking *booking;
    News news;
    double time, begin;
    double arrival; /* when it is heard */
};

ALWAYS_INLINE void apply(View *view, News news, Booking *booking, double time, double begin) {
    note_change(view, booking->station);
    if (news == NEWS_BOOKED) {
        ledger_post(&view->ledgers, booking);
    } else if (news == NEWS_JOINED) {
        ledger_join(&view->ledgers, booking);
    } else if (news == NEWS_STARTED) {
        ledger_start(&view->ledgers, booking, time, begin);
    } else {
        ledger_remove(&view->ledgers, booking, time);
        pool_give(&view->bookings, booking);
    }
}

/* At one instant, a report is made after the endings and before the decisions. */
static double arrival_of(const View *view, double time) {
    const Observe *observe = &view->model->observe;
    double slack = 1e-9 * (observe->refresh + observe->delay);
    if (observe->refresh > 0) {
        double report = period_ceil(&view->refresh, time);
        if (isfinite(view->opened_at))
            report = greater(report, period_floor(&view->refresh, view->opened_at) + 1);
        return period_time(&view->refresh, report) + observe->delay - slack;
    }
    return time > view->opened_at ? time + observe->delay - slack
                                  : nextafter(time + observe->delay + slack, INFINITY);
}

static void send_late(View *view, News news, Booking *booking, double time, double begin) {
    Report *report = POOL_TAKE(&view->report_pool, Report);
    if (!report)
        return;
    *report = (Report){NULL, booking, news, time, begin, arrival_of(view, time)};
    *(view->first_report ? &view->last_report->next : &view->first_report) = report;
    view->last_report = report;
    if (news == NEWS_BOOKED && view->model->observe.own_dispatches) {
        list_append(&view->unreported[booking->source], &booking->unreported);
        if (booking->source == view->shown_source)
            apply(view, NEWS_BOOKED, booking, time, 0);
    }
}

ALWAYS_INLINE void send(View *view, News news, Booking *booking, double time, double begin) {
    if (UNLIKELY(time >= view->next_tick))
        view_advance(view, time);
    if (UNLIKELY(view->is_late) && !station_is_own(view->model, booking->station))
        send_late(view, news, booking, time, begin);
    else
        apply(view, news, booking, time, begin);
}

static void set_time(View *view, double now) {
    const Observe *observe = &view->model->observe;
    double heard = now - observe->delay;
    view->ledgers.now = now;
    view->ledgers.heard = observe->refresh > 0 ? period_round_down(&view->refresh, heard) : heard;
}

void view_advance(View *view, double now) {
    set_time(view, now);
    for (Report *report;
         (report = view->first_report) && report->arrival <= now && !view_failed(view);) {
        Booking *booking = report->booking;
        sampler_advance(view, report->arrival);
        if (report->news == NEWS_BOOKED && view->model->observe.own_dispatches)
            list_remove(&view->unreported[booking->source], &booking->unreported);
        if (report->news != NEWS_BOOKED || booking->stage == STAGE_UNHEARD)
            apply(view, report->news, booking, report->time, report->begin);
        view->first_report = report->next;
        pool_give(&view->report_pool, report);
    }
    sampler_advance(view, now);
}

double view_next_report(const View *view) {
    const Observe *observe = &view->model->observe;
    bool waits = view->first_report && (observe->refresh > 0 || observe->delay > 0);
    return waits ? view->first_report->arrival : INFINITY;
}

void reports_open(View *view, double now, int source) {
    view_advance(view, now);
    view->opened_at = now;
    if (!view->is_late || source == view->shown_source)
        return;
    for (ListLink *link = view->unreported[view->shown_source].last; link; link = link->previous) {
        Booking *booking = OWNER_OF(link, Booking, unreported);
        ledger_remove(&view->ledgers, booking, now);
        note_change(view, booking->station);
    }
    view->shown_source = source;
    for (ListLink *link = view->unreported[source].first; link; link = link->next)
        apply(view, NEWS_BOOKED, OWNER_OF(link, Booking, unreported), now, 0);
}

Booking *view_book(View *view, double now, const Task *task, Route route) {
    const Model *model = view->model;
    if (!view->needs)
        return NULL;
    if (now != view->ledgers.now)
        view_advance(view, now);
    Booking *first = NULL, **link = &first;
    double earliest = now, due = task_due(model, task);
    for (Hop hop; (hop = route_next(model, task, &route)).kind != HOP_NONE;) {
        if (hop.kind == HOP_UPLOAD && model->network.reserve) {
            earliest = reserved_delivery(model, task, &hop, now, &view->lane_free[task->lane]);
            continue;
        }
        if (hop.station == NO_STATION ||
            (!view->ledgers.timed && hop.station >= model->stations.links))
            continue;
        Booking *booking = pool_take(&view->bookings, view->booking_size);
        if (!booking)
            break;
        bool shares = discipline_shares_cores(view->ledgers.of[hop.station].service.discipline);
        double seconds = service_seconds(model, &hop);
        booking->next = NULL;
        booking->station = hop.station;
        booking->sender = hop.sender;
        booking->source = model->lane_owner[task->lane];
        booking->cores = hop.cores;
        booking->memory = hop.kind == HOP_COMPUTE ? task->memory : 0;
        booking->stage = STAGE_UNHEARD;
        booking->seconds = shares ? seconds : clock_round_up(model, seconds);
        booking->earliest = earliest;
        booking->due = due;
        *link = booking;
        link = &booking->next;
        send(view, NEWS_BOOKED, booking, now, 0);
    }
    return first;
}

void view_join(View *view, double now, Booking *booking, int station) {
    if (view->ledgers.timed && booking && booking->station == station)
        send(view, NEWS_JOINED, booking, now, 0);
}

void view_start(View *view, double now, Booking *booking, int station, double begin) {
    if (view->ledgers.timed && booking && booking->station == station)
        send(view, NEWS_STARTED, booking, now, begin);
}

Booking *view_leave(View *view, double now, Booking *booking, int station) {
    if (!booking || booking->station != station)
        return booking;
    Booking *next = booking->next;
    send(view, NEWS_LEFT, booking, now, 0);
    return next;
}

void view_leave_all(View *view, double now, Booking *booking) {
    while (booking)
        booking = view_leave(view, now, booking, booking->station);
}
