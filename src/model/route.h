/* The stations that a task passes on its way to a candidate and back. The simulator follows a
 * route, and the view predicts along the same one. */
#pragma once

#include <float.h>
#include <math.h>

#include "model/expense.h"
#include "model/model.h"
#include "model/task.h"

enum { NO_HOP = UINT16_MAX, NO_STATION = -1 };

/* Where a task's device is when the task is placed, or when its result leaves. */
typedef struct {
    int device, home;
    Position position;
    double fade; /* a factor on the radio gain */
} Origin;

/* For a device that stays put, with no fading. */
static inline Origin origin_at_rest(const Model *model, const Task *task) {
    int device = model->lane_owner[task->lane];
    return (Origin){device, model->devices[device].home, model->devices[device].position, 1};
}

typedef enum { HOP_UPLOAD, HOP_LINK, HOP_COMPUTE, HOP_LOCAL, HOP_DOWNLOAD, HOP_NONE } HopKind;

typedef struct {
    HopKind kind;
    int station;    /* NO_STATION if it only takes time */
    int sender;     /* who hands the task in, for a station with a queue for each */
    int cores;      /* that it takes there */
    double seconds; /* of service, with a core or the link to itself */
    double latency; /* seconds from the end of service to the next hop */
} Hop;

typedef struct {
    HopKind next, last; /* `last` follows the links */
    int at, to;         /* nodes; NO_NODE is the access network */
    int sender, device;
    double access_rate;
} Route;

/* How a station serves. */
typedef struct {
    int cores;
    uint8_t discipline; /* a Discipline */
    bool batches;       /* it is a node with a throughput table */
    bool is_plain;      /* a fifo queue in front of one core */
} Service;

Service station_service(const Model *model, int station);

static inline double equal_share(int cores, int64_t sharers) {
    return cores / greater((double)sharers, cores);
}

/* The rate of each of `sharers` tasks on a station that is shared, as a part of a core's. */
static inline double station_share(const Model *model, int station, Service service,
                                   int64_t sharers) {
    if (UNLIKELY(service.batches) && sharers) {
        const Node *node = &model->nodes[station];
        int64_t entry = sharers < node->throughput_count ? sharers : node->throughput_count;
        return node->throughput[entry - 1] / (double)sharers;
    }
    return equal_share(service.cores, sharers);
}

static inline double node_speed(const Node *node, const Task *task) {
    return node->speed_of_class ? node->speed_of_class[task->class_id] : node->speed;
}

static inline double seconds_at(const Task *task, double speed) {
    return task->work / (task->cpu_share * speed);
}

static inline double run_seconds(const Model *model, int node, const Task *task) {
    return seconds_at(task,
                      model->speeds ? model->speeds[node] : node_speed(&model->nodes[node], task));
}

/* Bits. A task's memory is kept as a float, whose rounding must not make an exact fit fail. */
static inline double node_room(const Node *node) {
    return node->memory > 0 ? node->memory * (1 + (double)FLT_EPSILON) : INFINITY;
}

static inline bool node_fits(const Node *node, const Task *task) {
    return task->cores <= node->cores && task->memory <= node_room(node);
}

static inline bool route_exists(const Model *model, int from, int to) {
    const uint16_t *next_hop = model->network.next_hop;
    return !next_hop || from == to || next_hop[(size_t)to * model->node_count + from] != NO_HOP;
}

double radio_rate(const Model *model, const Origin *origin, int node);

/* What `core_seconds` of a hop's service cost, in which `done` of the task's work was done. */
Expense hop_expense(const Model *model, const Task *task, HopKind kind, int station,
                    double core_seconds, double done);

static inline Route route_through(const Model *model, const Origin *origin, int node) {
    const Network *network = &model->network;
    int entry = network->next_hop ? origin->home : model->nodes[node].remote ? NO_NODE : node;
    double rate = network->radio.bandwidth > 0
                      ? radio_rate(model, origin, entry == NO_NODE ? origin->home : entry)
                      : model->devices[origin->device].access_rate;
    return (Route){HOP_UPLOAD, HOP_COMPUTE, entry, node, origin->device, origin->device, rate};
}

/* From the device to a candidate, ending with the computing. */
static inline Route route_out(const Model *model, const Origin *origin, int candidate) {
    if (candidate == model->node_count)
        return (Route){.next = HOP_LOCAL, .device = origin->device};
    if (!model->has_transfers)
        return (Route){.next = HOP_COMPUTE, .to = candidate, .sender = origin->device};
    return route_through(model, origin, candidate);
}

/* The result's way from a node to the device. */
static inline Route route_back(const Model *model, const Origin *origin, int node) {
    Route route = route_through(model, origin, node);
    return (Route){HOP_LINK, HOP_DOWNLOAD, node, route.at, 0, route.device, route.access_rate};
}

static inline bool route_has_result(const Model *model, const Task *task, int candidate) {
    return task->result_data > 0 && model->has_transfers && candidate < model->node_count;
}

/* The first link of the way over a backbone. */
static inline int route_link(const Model *model, int from, int to) {
    const Network *network = &model->network;
    return network->first_link[from] + network->next_hop[(size_t)to * model->node_count + from];
}

/* Who hands in what comes over the backbone from a node. */
static inline int node_as_sender(const Model *model, int node) {
    return model->device_count + node;
}

ALWAYS_INLINE Hop link_hop(const Model *model, int index, double bits) {
    const Link *link = &model->network.links[index];
    return (Hop){HOP_LINK, model->stations.links + index, 0, 1, bits / link->rate, link->latency};
}

ALWAYS_INLINE Hop compute_hop(const Model *model, const Task *task, int node, int sender) {
    return (Hop){HOP_COMPUTE, node, sender, task->cores, run_seconds(model, node, task), 0};
}

ALWAYS_INLINE Hop route_link_hop(const Model *model, const Task *task, Route *route) {
    const Network *network = &model->network;
    int index;
    if (network->next_hop) {
        index = route_link(model, route->at, route->to);
        route->sender = node_as_sender(model, route->at);
    } else {
        index = network->remote_link[route->at == NO_NODE ? 2 * route->to : 2 * route->at + 1];
    }
    route->at = network->links[index].to;
    return link_hop(model, index, route->last == HOP_COMPUTE ? task->data : task->result_data);
}

ALWAYS_INLINE Hop route_access_hop(const Model *model, const Task *task, const Route *route,
                                   HopKind kind) {
    const Device *device = &model->devices[route->device];
    const Stations *stations = &model->stations;
    double bits = kind == HOP_UPLOAD ? task->data : task->result_data;
    Hop hop = {kind, NO_STATION, task->lane, 1, bits / route->access_rate, device->access_latency};
    if (isinf(route->access_rate))
        return hop;
    if (kind == HOP_UPLOAD && device->shared_queue)
        hop.station = stations->lanes + task->lane;
    else if (kind == HOP_UPLOAD && model->network.radio.shared && route->at != NO_NODE)
        hop.station = stations->bands + route->at;
    else if (model->network.access_is_fifo)
        hop.station = (kind == HOP_UPLOAD ? stations->uplinks : stations->downlinks) + task->lane;
    return hop;
}

/* Takes the route's next hop; its kind is HOP_NONE at the end. */
ALWAYS_INLINE Hop route_next(const Model *model, const Task *task, Route *route) {
    HopKind kind = route->next;
    if (kind == HOP_UPLOAD) {
        route->next = HOP_LINK;
        return route_access_hop(model, task, route, kind);
    }
    if (kind == HOP_LINK) {
        if (route->at != route->to)
            return route_link_hop(model, task, route);
        kind = route->last;
    }
    route->next = HOP_NONE;
    if (kind == HOP_COMPUTE)
        return compute_hop(model, task, route->to, route->sender);
    if (kind == HOP_LOCAL) {
        double speed = task->cpu_share * model->devices[route->device].speed;
        return (Hop){kind, model->stations.lanes + task->lane, 0, 1, task->work / speed, 0};
    }
    if (kind == HOP_DOWNLOAD)
        return route_access_hop(model, task, route, kind);
    return (Hop){.kind = HOP_NONE, .station = NO_STATION};
}

static inline bool hop_computes(HopKind kind) {
    return kind == HOP_COMPUTE || kind == HOP_LOCAL;
}

/* A length of service or delay, as the model's clock lets it end. */
static inline double clock_round_up(const Model *model, double time) {
    return model->slot > 0 ? period_round_up(&model->slots, time) : time;
}

/* With slots, even a service of no length takes one. */
static inline double service_seconds(const Model *model, const Hop *hop) {
    return greater(hop->seconds, model->slot * 1e-6);
}

/* When a task is dropped; with slots, at the end of the last whole slot that it is allowed. */
static inline double task_due(const Model *model, const Task *task) {
    if (!(model->slot > 0) || isinf(task->deadline))
        return task->arrival + task->deadline;
    return period_round_down(&model->slots, task->arrival + greater(task->deadline, model->slot));
}

/* With `reserve`, when a task's data arrives. `lane_free` is when its lane's link is next free. */
static inline double reserved_delivery(const Model *model, const Task *task, const Hop *upload,
                                       double now, double *lane_free) {
    bool queues = upload->station != NO_STATION;
    double start = queues ? greater(now, *lane_free) : now;
    double sent = clock_round_up(model, start + service_seconds(model, upload));
    if (queues)
        *lane_free = lesser(sent, greater(start, task_due(model, task)));
    return clock_round_up(model, sent + upload->latency);
}
