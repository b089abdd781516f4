/* The description of a world. Constant once built, so runs on any thread share it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/control.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/period.h"
#include "model/task.h"
#include "model/workload.h"

enum {
    MAX_MACHINES = 1000000, /* nodes and devices together */
    MAX_LANES = 4000000,
    MAX_CORES = 1000000, /* of one node */
    MAX_BACKBONE_NODES = 10000,
    MAX_LINKS = 1000000,
    MAX_TASKS_IN_SYSTEM = 50000000,
    MAX_TRACE_RECORDS = 200000000,
};

typedef enum {
    DISCIPLINE_FIFO,
    DISCIPLINE_SJF,
    DISCIPLINE_EDF,
    DISCIPLINE_PS,
    DISCIPLINE_PER_SENDER,
} Discipline;

static inline bool discipline_shares_cores(Discipline discipline) {
    return discipline >= DISCIPLINE_PS;
}

/* Metres on a plane. */
typedef struct {
    double x, y;
} Position;

typedef struct {
    const char *class_name;
    double speed; /* work per second, per core */
} ClassSpeed;

typedef struct {
    const char *name;
    double speed; /* work per second, per core */
    int cores;
    Discipline discipline;
    double price_per_second; /* money per busy core-second */
    double price_per_work;
    int max_in_flight; /* tasks held, those on their way included; 0 for no limit */
    /* A remote node, such as a cloud tier, stands outside the topology and is nobody's home.
     * Every other node (or, without a backbone, the access network) has one link to it. */
    bool remote;
    double remote_rate;    /* bits per second */
    double remote_latency; /* seconds */
    double memory;         /* bits; 0 for no limit */
    double idle_power;     /* watts */
    double busy_power;     /* watts with every core busy; linear in between */
    Position position;
    /* On a node that shares itself: the work done by 1, 2, ... tasks together, in multiples of
     * `speed`. The last entry holds for any more. It takes the place of `cores`. */
    const double *throughput;
    int throughput_count, class_speed_count;
    const ClassSpeed *class_speeds; /* for the classes that do not run at `speed` */
    const double *speed_of_class;   /* [class_name_count] or NULL; worked out by model_build */
} Node;

/* The cores' worth of work that it does, flat out. */
static inline double node_width(const Node *node) {
    double most = node->throughput_count ? 0 : node->cores;
    for (int i = 0; i < node->throughput_count; i++)
        most = greater(most, node->throughput[i]);
    return most;
}

/* Work per second, flat out. */
static inline double node_capacity(const Node *node) {
    return node->speed * node_width(node);
}

typedef struct {
    double time; /* seconds on the run's clock */
    Position position;
} Waypoint;

/* Where tasks start. A model without devices has one, the dispatcher, with one lane and speed 0. */
typedef struct {
    const char *name;
    double speed; /* work per second of each lane; 0 if it cannot compute */
    int lanes;
    bool shared_queue;     /* computing and sending wait in one queue per lane */
    double access_rate;    /* bits per second of each lane; INFINITY if sending takes no time */
    double access_latency; /* seconds */
    int home;              /* node; NO_NODE asks model_build for the default */
    double kappa;          /* a cycle costs kappa * speed^2 joules */
    double transmit_power; /* watts */
    Position position;     /* at the start */
    int track_count;
    const Waypoint *track; /* [track_count] by time, joined by straight lines; for MOBILITY_TRACK */
    int first_lane;        /* worked out by model_build */
} Device;

typedef enum {
    TOPOLOGY_NONE, /* no backbone: access reaches every node */
    TOPOLOGY_LISTED,
    TOPOLOGY_RING,
    TOPOLOGY_RING_WITH_CHORDS,
    TOPOLOGY_MESH,
    TOPOLOGY_STAR,
} Topology;

/* One direction of a backbone link. */
typedef struct {
    int from, to;   /* nodes; `from` or `to` is NO_NODE for the access network */
    double rate;    /* bits per second, or INFINITY */
    double latency; /* seconds */
} Link;

/* Access at the Shannon rate, bandwidth * log2(1 + power * gain / noise), in place of each
 * device's access_rate. The gain is reference_gain / distance^exponent, from 1 m. */
typedef struct {
    double bandwidth; /* hertz; 0 for no radio */
    double noise;     /* watts over the whole band */
    double reference_gain, exponent;
    bool fading; /* Rayleigh, drawn once for each task */
    bool shared; /* the uploads to one node share its band equally */
} Radio;

typedef enum { MOBILITY_NONE, MOBILITY_WAYPOINT, MOBILITY_TRACK } MobilityKind;

/* A device that moves has the node nearest to it at the time as its home. */
typedef struct {
    MobilityKind kind;
    double min_speed, max_speed; /* of random waypoint: metres per second, above 0 */
    double pause;                /* seconds at each waypoint */
    Position low, high;          /* the box around all positions; worked out by model_build */
} Mobility;

/* A spell in which nodes or links are down or slow: scheduled, or random for each on its own. */
typedef struct {
    bool on_links;
    int first_node, node_count; /* unless `on_links` */
    int from, to;               /* both directions between these nodes; NO_NODE for every link */
    double start, duration;     /* seconds, if scheduled; `duration` may be INFINITY */
    double mean_up, mean_down;  /* seconds, of exponential spells; 0 if scheduled */
    double factor;              /* on speed, in [0, 1); 0 is down */
} Outage;

static inline bool outage_hits_link(const Outage *outage, const Link *link) {
    return outage->from == NO_NODE || (link->from == outage->from && link->to == outage->to) ||
           (link->from == outage->to && link->to == outage->from);
}

typedef struct {
    int count;
    const Outage *outages;
    int retries; /* how often a task that is hit is offered again before it is lost */
} Outages;

typedef struct {
    Radio radio;
    bool access_is_fifo; /* one transfer at a time on each lane; otherwise they overlap */
    bool reserve;        /* a task takes its place at the node when it is decided */
    Topology topology;
    double rate, latency; /* of the links that a topology generates */
    /* Before model_build, the links listed by the user, one entry for each direction. After it,
     * every link, sorted by `from`, then `to`. */
    int link_count;
    Link *links;

    /* Worked out by model_build, if there is a backbone. */
    int *first_link;    /* [nodes + 1] where each node's outgoing links start */
    uint16_t *next_hop; /* [nodes * nodes] by destination, then node: which of its links to take */
    bool connected;     /* every node reaches every other */
    /* [nodes * nodes] for each node, the links of its routes to all the others, each after the link
     * that leads to it, then -1. NULL on a large backbone. */
    int *fan_out;
    int *remote_link; /* [2 * nodes] without a backbone: to and from each remote node */
} Network;

typedef enum { WORK_EXACT, WORK_NOISY, WORK_ESTIMATED } WorkKnowledge;

/* What a policy knows. */
typedef struct {
    double refresh;      /* seconds between node reports; 0 for continuous ones */
    double delay;        /* seconds that a report takes to arrive */
    bool own_dispatches; /* a source adds its own placements since the last report */
    bool device_scope;   /* placements stay unseen by other devices until the instant ends */
    WorkKnowledge work;
    double work_error; /* the lognormal sigma of WORK_NOISY */
} Observe;

/* A station is any place where tasks queue. The nodes come first, under their own indexes; these
 * are where the other kinds start. Things that end together are handled in this order. */
typedef struct {
    int lanes, links, bands, uplinks, downlinks, count;
} Stations;

typedef struct {
    double slot; /* seconds; 0 for continuous time */
    int node_count;
    Node *nodes;
    int device_count; /* at least 1 */
    Device *devices;
    bool has_devices; /* false if the only source is the dispatcher */
    Network network;
    Workload workload;
    Observe observe;
    bool has_positions; /* the devices, and every node that is not remote */
    Mobility mobility;
    Outages outages;

    /* Worked out by model_build. */
    int candidate_count; /* the nodes, then the device itself if any device can compute */
    int lane_count;
    const double *speeds; /* [node_count] side by side; NULL if any depends on the class */
    int *lane_owner;      /* [lane_count] device */
    double capacity;      /* work per second of all the nodes */
    double mean_speed;    /* of a node's core */
    double mean_run_time; /* seconds, of a mean task on a core of mean speed */
    int fewest_cores;     /* of any node */
    bool has_transfers;   /* false if a task is at its node the instant it is placed */
    bool has_expenses;    /* some task can cost money or energy */
    bool has_class_speeds;
    bool has_plain_nodes; /* each is a fifo queue in front of one core */
    double least_memory;  /* bits, of any node; INFINITY if none has a limit */
    double idle_power;    /* watts, of all the nodes */
    int site_count;
    int *sites; /* [site_count] the nodes that have positions, as a k-d tree */
    Period slots;
    Stations stations;
} Model;

/* Completes a model whose given fields are filled and each in range: generates links and routes,
 * gives devices their homes, and turns `load` into a rate or a trace scale. Refuses, with a message
 * that names no file, what is wrong only in combination: a device that can run its tasks nowhere,
 * `reserve` with a backbone, a `load` that cannot be met, too many links. */
Status model_build(Model *model, const Control *control, Arena *arena, Error *error);

/* The offered load of `count` trace records from `first`, as scaled; NAN if they span no time. */
double model_trace_load(const Model *model, int64_t first, int64_t count);

/* The node nearest to a position, of those that are not remote. */
int model_nearest_node(const Model *model, Position position);
