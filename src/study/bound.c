#include "study/bound.h"

#include <stdlib.h>

#include "base/agenda.h"
#include "base/pool.h"
#include "sim/arrivals.h"

enum { BISECTIONS = 24 };

bool bound_exists(const Model *model, const Objective *objective) {
    int metric = objective->metric;
    bool of_response = metric == METRIC_MEAN_RESPONSE || metric == METRIC_PENALIZED_RESPONSE ||
                       metric == METRIC_MEAN_SLOWDOWN || metric == METRIC_WORK_RATE ||
                       (metric >= 0 && METRICS[metric].scope == OVER_TASKS_QUANTILE);
    return of_response && !model->has_devices && model->slot == 0 && !model->has_class_speeds &&
           model->outages.count == 0;
}

/* The most that one task can get of a node. */
static double task_speed(const Node *node) {
    bool takes_all = node->discipline == DISCIPLINE_PER_SENDER || node->throughput_count > 0;
    return takes_all ? node_capacity(node) : node->speed;
}

/* One server with the whole cluster's capacity, that runs the task with least work left: no
 * schedule has a smaller sum of responses (Schrage, 1968). Keys are seconds left. */
typedef struct {
    Agenda waiting;
    Pool items;
    double now, task_seconds;
    int64_t count;
} PooledServer;

/* These two are false if memory runs out. */
static bool serve_until(PooledServer *server, double time) {
    for (AgendaItem *first; server->now < time && (first = agenda_first(&server->waiting));) {
        bool ends = first->key <= time - server->now;
        double spent = ends ? first->key : time - server->now;
        server->task_seconds += spent * (double)server->count;
        server->now = ends ? server->now + spent : time;
        agenda_remove(&server->waiting, first);
        if (!ends)
            return agenda_add(&server->waiting, first, first->key - spent);
        pool_give(&server->items, first);
        server->count--;
    }
    server->now = time;
    return true;
}

static bool admit(PooledServer *server, double seconds) {
    AgendaItem *item = POOL_TAKE(&server->items, AgendaItem);
    server->count++;
    return item && agenda_add(&server->waiting, item, seconds);
}

typedef struct {
    const Model *model;
    double fastest, capacity;
    bool counts_access; /* every task crosses the access link */
    Tally *alone;       /* of each task with the fastest node to itself */
    bool pools;
    PooledServer pooled;
    double demand, largest, first_arrival, last_arrival; /* demand is work over cpu_share */
    Arena arena;
} Relaxed;

static bool take_task(Relaxed *relaxed, const Task *task) {
    const Device *dispatcher = &relaxed->model->devices[0];
    double demand = task->work / task->cpu_share, alone = demand / relaxed->fastest;
    if (relaxed->counts_access)
        alone += dispatcher->access_latency + task->data / dispatcher->access_rate;
    bool late = alone > task->deadline * (1 + 1e-6);
    tally_add(relaxed->alone, &(Outcome){.task = *task,
                                         .response = lesser(alone, task->deadline),
                                         .ending = late ? ENDING_DEADLINE : ENDING_COMPLETED});
    relaxed->first_arrival = relaxed->alone->tasks == 1 ? task->arrival : relaxed->first_arrival;
    relaxed->last_arrival = task->arrival;
    relaxed->demand += demand;
    relaxed->largest = greater(relaxed->largest, demand);
    return !relaxed->pools || (serve_until(&relaxed->pooled, task->arrival) &&
                               admit(&relaxed->pooled, demand / relaxed->capacity));
}

static Status take_tasks(Relaxed *relaxed, Feed *feed, const Control *control, Error *error) {
    TRY(feed_fill(feed, error));
    while (feed_next_time(feed) < INFINITY) {
        if (control_stopped(control))
            return error_interrupted(error);
        const Task *tasks = NULL;
        int count = 0;
        TRY(feed_take(feed, &tasks, &count, error));
        for (int i = 0; i < count; i++)
            if (!take_task(relaxed, &tasks[i]))
                return error_memory(error);
    }
    serve_until(&relaxed->pooled, INFINITY);
    return STATUS_OK;
}

/* The fast cores cannot take all the work. For any speed s, the seconds that tasks spend running
 * are at least demand / s, less what faster cores can save while tasks arrive, less what leaving
 * work until after the last arrival can save. The best s is where the faster cores are full. */
static double least_task_seconds(const Relaxed *relaxed) {
    const Model *model = relaxed->model;
    double span = relaxed->last_arrival - relaxed->first_arrival, best = 0;
    double low = relaxed->fastest * 1e-4, high = relaxed->fastest;
    for (int i = 0; i < BISECTIONS; i++) {
        double s = sqrt(low * high), faster = 0, saved = 0;
        for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++)
            if (task_speed(node) > s) {
                faster += node_capacity(node);
                saved += node_capacity(node) * (1 / s - 1 / task_speed(node));
            }
        double deferred = relaxed->capacity * relaxed->largest / (2 * s * s);
        best = greater(best, relaxed->demand / s - span * saved - deferred);
        *(faster * span > relaxed->demand - 2 * s * deferred ? &low : &high) = s;
    }
    return best;
}

Status bound_of_run(const Model *model, const Objective *objective, const Episode *episode,
                    const Control *control, double *bound, Error *error) {
    bool by_capacity =
        !model->workload.has_deadlines && (objective->metric == METRIC_MEAN_RESPONSE ||
                                           objective->metric == METRIC_PENALIZED_RESPONSE);
    /* Pooling tells only where overloads are long, as in traces. */
    Relaxed relaxed = {.model = model,
                       .counts_access = true,
                       .pools = by_capacity &&
                                (model->workload.trace || !(model->workload.offered_load < 1))};
    for (int i = 0; i < model->node_count; i++) {
        relaxed.fastest = greater(relaxed.fastest, task_speed(&model->nodes[i]));
        relaxed.capacity += node_capacity(&model->nodes[i]);
        relaxed.counts_access &= !model->nodes[i].remote;
    }
    Feed feed = {0};
    relaxed.pooled.items.arena = &relaxed.arena;
    relaxed.alone = ARENA_NEW(&relaxed.arena, Tally, 1);
    Status status = relaxed.alone ? feed_create(&feed, model, episode, &relaxed.arena, error)
                                  : error_memory(error);
    if (status == STATUS_OK)
        status = take_tasks(&relaxed, &feed, control, error);
    if (status == STATUS_OK) {
        Metrics metrics;
        tally_metrics(relaxed.alone, model->mean_speed, &metrics);
        *bound = metrics.value[objective->metric];
        if (by_capacity && relaxed.alone->tasks > 0)
            *bound =
                greater(*bound, greater(relaxed.pooled.task_seconds, least_task_seconds(&relaxed)) /
                                    (double)relaxed.alone->tasks);
    }
    feed_free(&feed);
    agenda_free(&relaxed.pooled.waiting);
    arena_free(&relaxed.arena);
    return status;
}
