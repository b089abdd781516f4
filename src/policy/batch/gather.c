/* Reading a batch's options from the decision. */
#include <limits.h>

#include "model/route.h"
#include "policy/batch/window.h"

Window *window_create(const Model *model, Arena *arena) {
    int stations = model->stations.count, most = ALL_OPTIONS * MOST_STAGES;
    Window *window = ARENA_NEW(arena, Window, 1);
    if (!window)
        return NULL;
    window->queues = ARENA_NEW(arena, Queue, stations < most ? stations : most);
    window->queue_of = ARENA_NEW(arena, int, stations);
    window->overtakes = !model->network.reserve;
    return window->queues && window->queue_of ? window : NULL;
}

/* The candidates that finish soonest, in that order. */
typedef struct {
    int count, most;
    Option *options;
} Best;

static void offer(Best *best, int candidate, double finish) {
    if (best->count == best->most && !(finish < best->options[best->most - 1].finish))
        return;
    int at = best->count < best->most ? best->count++ : best->most - 1;
    for (; at > 0 && finish < best->options[at - 1].finish; at--)
        best->options[at] = best->options[at - 1];
    best->options[at] = (Option){candidate, .finish = finish};
}

static void shuffle(int *items, int count, Random *random) {
    for (int i = count - 1; i > 0; i--) {
        int other = random_below(random, i + 1), item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}

/* The nodes that every task is tried on, in a random order, which breaks ties. On a large cluster
 * they are the best for the task that the decision shows. */
static int pool_nodes(const Decision *decision, int tasks, int *pool, Random *random) {
    int nodes = decision->model->node_count;
    if (nodes <= POOLED_NODES) {
        for (int i = 0; i < nodes; i++)
            pool[i] = i;
        shuffle(pool, nodes, random);
        return nodes;
    }
    int listed[SHORTLIST_PER_TASK * NARROW_WINDOW + 1];
    int count = decision_shortlist(decision, SHORTLIST_PER_TASK * tasks, listed);
    shuffle(listed, count, random);
    Option options[POOLED_NODES] = {0};
    Best best = {.most = 2 * tasks, .options = options};
    for (int i = 0; i < count; i++)
        if (listed[i] < nodes)
            offer(&best, listed[i], decision_forecast(decision, listed[i]).finish);
    for (int i = 0; i < best.count; i++)
        pool[i] = options[i].candidate;
    return best.count;
}

/* The view gives a node's first free core and its whole backlog; the rest is spread evenly. */
static void describe_node(Window *window, Queue *queue, const Decision *decision, int tasks) {
    int index = queue->station;
    const Node *node = &decision->model->nodes[index];
    if (node->max_in_flight)
        queue->room = node->max_in_flight - decision_held(decision, index);
    if (node->throughput_count)
        queue->cores = (int)greater(round(node_capacity(node) / node->speed), 1);
    if (queue->cores == 1)
        return;
    int cores = queue->cores;
    int idle = cores - (node->cores - decision_free_cores(decision, index));
    double backlog = decision_backlog(decision, index);
    queue->early = idle > 0 ? (Cores){0, idle}
                            : (Cores){lesser(decision_forecast(decision, index).wait, backlog), 1};
    int late = cores - queue->early.count;
    queue->late_at = late > 0 ? (backlog * cores - queue->early.at) / late : 0;
    queue->free = &window->cores[window->cores_used];
    window->cores_used += tasks + 2;
}

static Queue *queue_at(Window *window, const Decision *decision, int station, int tasks) {
    int known = window->queue_of[station];
    if (known < window->queue_count && window->queues[known].station == station)
        return &window->queues[known];
    Queue *queue = &window->queues[window->queue_of[station] = window->queue_count++];
    Service service = station_service(decision->model, station);
    *queue = (Queue){station, service.cores, service.discipline, .room = INT_MAX};
    if (station < decision->model->node_count)
        describe_node(window, queue, decision, tasks);
    return queue;
}

/* The view says when the task would reach each node on its way, and so when it would leave the
 * link before. Of a very long route, only the first links count. */
static void trace_route(Window *window, const Decision *decision, Option *option, int tasks) {
    const Model *model = decision->model;
    Origin origin = origin_at_rest(model, decision->task);
    origin.home = decision->home;
    Route route = route_out(model, &origin, option->candidate);
    Forecast forecast = decision_forecast(decision, option->candidate);
    Stage *stages = &window->stages[window->stage_count];
    option->stages = stages;
    for (double reach = 0;;) {
        Hop hop = route_next(model, decision->task, &route);
        bool last = hop_computes(hop.kind);
        double seconds = clock_round_up(model, last ? forecast.run : hop.seconds);
        double latency = clock_round_up(model, hop.latency), start = reach;
        if (last) {
            reach = forecast.transfer;
            start = forecast.wait;
        } else if (hop.kind == HOP_UPLOAD) {
            start = decision_send_wait(decision);
        } else if (decision_allows(decision, route.at)) {
            double end = decision_forecast(decision, route.at).transfer - latency;
            start = greater(reach, end - seconds);
        }
        if (last || (hop.station != NO_STATION && option->stage_count < MOST_STAGES - 1)) {
            Queue *queue = queue_at(window, decision, hop.station, tasks);
            int cores = hop.cores < queue->cores ? hop.cores : queue->cores;
            stages[option->stage_count++] =
                (Stage){queue, hop.sender, cores, reach, start, seconds};
        }
        if (last)
            break;
        reach = start + seconds + latency;
    }
    window->stage_count += option->stage_count;
}

/* Among n tasks, one of a task's n best nodes is taken by no other, so it needs no worse one unless
 * routes can meet. */
static void list_options(const Decision *decision, const int *pool, int pool_count, int tasks,
                         Best *best, Random *random) {
    const Model *model = decision->model;
    int local = model->node_count;
    int own = local > POOLED_NODES ? decision_least(decision, RANK_FINISH, random) : NO_NODE;
    if (local <= POOLED_NODES)
        decision_forecasts(decision);
    best->most = model->network.link_count || tasks > pool_count ? pool_count + 1 : tasks;
    for (int i = 0; i <= pool_count; i++) {
        int node = i < pool_count ? pool[i] : own;
        if ((i == pool_count || node != own) && node != local && decision_allows(decision, node))
            offer(best, node, decision_forecast(decision, node).finish);
    }
    best->most++;
    if (decision_allows(decision, local))
        offer(best, local, decision_forecast(decision, local).finish);
}

/* Uploads that overlap reach the nodes in the order of their sizes. */
static double first_reach(const Window *window, const Member *member) {
    double reach = 0;
    for (int i = 0; window->overtakes && reach == 0 && i < member->option_count; i++)
        reach = member->options[i].stages->reach;
    return reach;
}

void window_gather(Window *window, const Decision *decision, const int *indexes, int count,
                   Random *random) {
    window->count = window->option_count = window->stage_count = 0;
    window->queue_count = window->cores_used = 0;
    int pool[POOLED_NODES];
    decision_consider(decision, indexes[count / 2]);
    int pool_count = pool_nodes(decision, count, pool, random);
    for (int i = 0; i < count; i++) {
        decision_consider(decision, indexes[i]);
        Best best = {.options = &window->options[window->option_count]};
        list_options(decision, pool, pool_count, count, &best, random);
        const double rounding = 1 + 1e-9;
        Member member = {indexes[i], best.count, best.options,
                         .deadline = decision->task->deadline * rounding};
        if (!best.count || !(best.options[0].finish <= member.deadline))
            continue;
        window->option_count += best.count;
        for (int k = 0; k < best.count; k++)
            trace_route(window, decision, &best.options[k], count);
        member.first_reach = first_reach(window, &member);
        int at = window->count++;
        for (; at > 0 && member.first_reach < window->members[at - 1].first_reach; at--)
            window->members[at] = window->members[at - 1];
        window->members[at] = member;
    }
    decision_consider(decision, 0);
}
