#include "serve/queues.h"

/* One overtaking may be two requests that crossed on their way. Two mean an end was lost. */
enum { MOST_OVERTAKEN = 2 };

static const double GRACE = 0.05; /* seconds that a report may take */

/* A line of tasks: a node's only one, or one sender's at a per-sender node. */
struct Queue {
    Queue *older;
    int station;
    Service service;
    int busy_cores;
    Agenda waiting;
    List running;     /* longest first */
    bool is_suspect;  /* a task was hidden, and none has completed since */
    double last_free; /* when a core last freed */
};

/* The seconds of service that each running task of a station has had, since some origin. */
typedef struct Sharing {
    double clock, time;
    int sharers;
} Sharing;

Queues queues_create(const Model *model, View *view, Arena *arena) {
    return (Queues){.model = model,
                    .view = view,
                    .arena = arena,
                    .held = ARENA_NEW(arena, int, model->node_count),
                    .sharing = ARENA_NEW(arena, Sharing, model->stations.links)};
}

void queues_free(Queues *queues) {
    for (Queue *queue = queues->newest; queue; queue = queue->older)
        agenda_free(&queue->waiting);
    pair_map_free(&queues->queue_of);
}

static Queue *queue_for(Queues *queues, const Task *task) {
    const Model *model = queues->model;
    int station = task->node == LOCAL_NODE ? model->stations.lanes + task->lane : task->node;
    Service service = station_service(model, station);
    int sender = service.discipline == DISCIPLINE_PER_SENDER ? model->lane_owner[task->lane] : 0;
    Queue *queue = pair_map_get(&queues->queue_of, station, sender);
    if (queue)
        return queue;
    queue = ARENA_NEW(queues->arena, Queue, 1);
    if (!queue || !pair_map_add(&queues->queue_of, station, sender, queue)) {
        queues->failed = true;
        return NULL;
    }
    *queue = (Queue){queues->newest, station, service, .last_free = -INFINITY};
    return queues->newest = queue;
}

static bool has_room(const Queue *queue, int cores) {
    if (!queue->running.first || queue->service.discipline == DISCIPLINE_PS)
        return true;
    return queue->service.discipline != DISCIPLINE_PER_SENDER &&
           queue->busy_cores + cores <= queue->service.cores;
}

static double service_clock(const Queues *queues, const Queue *queue, double time) {
    const Sharing *sharing = &queues->sharing[queue->station];
    double rate = station_share(queues->model, queue->station, queue->service, sharing->sharers);
    return sharing->clock + greater(time - sharing->time, 0) * rate;
}

/* Settles the service clock up to `time`, then changes the count of sharers. */
static double share(Queues *queues, const Queue *queue, double time, int change) {
    Sharing *sharing = &queues->sharing[queue->station];
    sharing->clock = service_clock(queues, queue, time);
    sharing->time = greater(time, sharing->time);
    sharing->sharers += change;
    return sharing->clock;
}

static void book(Queues *queues, double now, Flight *flight) {
    const Task *task = &flight->task;
    int device = queues->model->lane_owner[task->lane];
    /* The links are not booked, since nothing tells when a task leaves them. */
    Route route = {.next = task->node == LOCAL_NODE ? HOP_LOCAL : HOP_COMPUTE,
                   .to = task->node,
                   .sender = device,
                   .device = device};
    flight->booking = view_book(queues->view, now, task, route);
    view_join(queues->view, now, flight->booking, flight->queue->station);
}

static void start(Queues *queues, double now, Flight *flight) {
    Queue *queue = flight->queue;
    bool shares = discipline_shares_cores(queue->service.discipline);
    flight->is_running = true;
    flight->ready = greater(flight->ready, queue->last_free);
    list_append(&queue->running, &flight->turn.link);
    queue->busy_cores += flight->task.cores;
    if (shares)
        flight->served = share(queues, queue, lesser(flight->ready, now), flight->task.cores);
    view_start(queues->view, now, flight->booking, queue->station, shares ? now : flight->ready);
}

static void start_waiting(Queues *queues, double now, Queue *queue, bool is_doubtful) {
    for (Flight *next;
         (next = (Flight *)agenda_first(&queue->waiting)) && has_room(queue, next->task.cores);) {
        agenda_remove(&queue->waiting, &next->turn);
        next->is_doubtful |= is_doubtful;
        start(queues, now, next);
    }
}

static double run_time(const Queues *queues, const Flight *flight, double ended) {
    if (discipline_shares_cores(flight->queue->service.discipline))
        return service_clock(queues, flight->queue, ended) - flight->served;
    return greater(ended - flight->ready, 0);
}

static void unbook(Queues *queues, double now, Flight *flight, double ended) {
    Queue *queue = flight->queue;
    if (flight->is_running) {
        list_remove(&queue->running, &flight->turn.link);
        queue->busy_cores -= flight->task.cores;
        if (discipline_shares_cores(queue->service.discipline) && !flight->is_hidden)
            share(queues, queue, ended, -flight->task.cores);
    } else {
        agenda_remove(&queue->waiting, &flight->turn);
    }
    flight->is_running = flight->is_hidden = false;
    view_leave_all(queues->view, now, flight->booking);
}

static void count_in_flight(Queues *queues, const Flight *flight, int change) {
    int node = flight->task.node;
    if (node == LOCAL_NODE)
        return;
    queues->held[node] += change;
    if (queues->model->nodes[node].max_in_flight)
        view_count_in_flight(queues->view, node, change);
}

static void take_off(Queues *queues, double now, Flight *flight, double ended) {
    unbook(queues, now, flight, ended);
    count_in_flight(queues, flight, -1);
    flight->queue = NULL;
}

void queues_enter(Queues *queues, double now, Flight *flight) {
    const Task *task = &flight->task;
    Queue *queue = queue_for(queues, task);
    if (!queue)
        return;
    Discipline discipline = queue->service.discipline;
    double turn = discipline == DISCIPLINE_SJF   ? task->work / task->cpu_share
                  : discipline == DISCIPLINE_EDF ? task_due(queues->model, task)
                                                 : 0;
    if (!agenda_add(&queue->waiting, &flight->turn, turn)) {
        queues->failed = true;
        return;
    }
    flight->queue = queue;
    flight->is_running = flight->is_hidden = false;
    flight->overtaken = 0;
    count_in_flight(queues, flight, 1);
    book(queues, now, flight);
    start_waiting(queues, now, queue, false);
}

/* A task that was thought not to run has completed, so it had the core of `rival`, which was
 * thought to. The rival starts only now, unless it has ended unheard. */
static RunTime overtake(Queues *queues, double now, Flight *rival, double ready, double ended,
                        bool was_behind) {
    Queue *queue = rival->queue;
    double seconds = lesser(run_time(queues, rival, ended), greater(ended - ready, 0));
    bool keeps_order = queue->service.discipline == DISCIPLINE_FIFO ||
                       queue->service.discipline == DISCIPLINE_PER_SENDER;
    queue->last_free = greater(queue->last_free, ended);
    if (was_behind && (rival->is_hidden || (keeps_order && ++rival->overtaken >= MOST_OVERTAKEN))) {
        take_off(queues, now, rival, ended);
    } else {
        unbook(queues, now, rival, ended);
        book(queues, now, rival);
        rival->is_doubtful |= was_behind && keeps_order;
        start(queues, now, rival);
    }
    return (RunTime){seconds, true};
}

RunTime queues_leave(Queues *queues, double now, Flight *flight, double ended, bool completed) {
    Queue *queue = flight->queue;
    RunTime ran = {0, true};
    bool was_running = flight->is_running;
    if (was_running) {
        ran = (RunTime){run_time(queues, flight, ended), flight->is_doubtful};
        queue->last_free = greater(queue->last_free, ended);
    }
    take_off(queues, now, flight, ended);
    if (!was_running && completed)
        ran = overtake(queues, now, (Flight *)queue->running.first, flight->ready, ended, true);
    queue->is_suspect &= !completed;
    /* A node may go on with a task that its caller has given up. */
    start_waiting(queues, now, queue, !completed);
    return ran;
}

void queues_withdraw(Queues *queues, double now, Flight *flight) {
    Queue *queue = flight->queue;
    take_off(queues, now, flight, now);
    start_waiting(queues, now, queue, true);
}

void queues_hide_overdue(Queues *queues, double now, double tolerance) {
    for (Queue *queue = queues->newest; queue; queue = queue->older)
        for (ListLink *link = queue->running.first; link && !queue->is_suspect; link = link->next) {
            Flight *flight = (Flight *)link;
            if (flight->is_hidden ||
                run_time(queues, flight, now) < GRACE + tolerance * flight->expected)
                continue;
            view_leave_all(queues->view, now, flight->booking);
            if (discipline_shares_cores(queue->service.discipline))
                share(queues, queue, now, -flight->task.cores);
            flight->booking = NULL;
            flight->is_hidden = queue->is_suspect = true;
        }
}

RunTime queues_hear_stranger(Queues *queues, double now, const Task *task, double ended) {
    Queue *queue = queue_for(queues, task);
    if (!queue)
        return (RunTime){0, true};
    if (!has_room(queue, task->cores))
        return overtake(queues, now, (Flight *)queue->running.last, task->arrival, ended, false);
    bool in_turn = queue->service.cores == 1 && queue->service.discipline != DISCIPLINE_PS;
    double began = in_turn ? greater(task->arrival, queue->last_free) : task->arrival;
    return (RunTime){greater(ended - began, 0), true};
}
