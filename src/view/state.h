/* The inside of a view, shared by the files of this folder. */
#pragma once

#include "base/calendar.h"
#include "view/wait.h"

enum {
    RANKING_COUNT = RANK_FINISH + 1,
    MOST_SCANNED = 32, /* nodes; more are searched through an index */
};

typedef struct Report Report;
typedef struct NodeIndex NodeIndex;

typedef struct {
    Usage usage;
    Period ticks;
    float *station_use;
} Sampler;

/* The task in hand on its way to a node, if `showing` is the view's. */
typedef struct {
    uint64_t showing;
    double reached; /* seconds from now */
    int sender;     /* who would hand it in */
} Leg;

/* A task whose end is certain, until that time. The caller's note follows it. */
typedef struct Foreseen {
    struct Foreseen *next;
    double next_end; /* INFINITY without a next; kept here so that one task is read at a time */
    double begin;
} Foreseen;

/* A node's foreseen tasks, which end in the order in which they were placed. */
typedef struct {
    Foreseen *first, *last;
} ForeseenQueue;

/* What every decision reads comes first. */
struct View {
    Decision decision;
    const Model *model;
    Forecasts forecasts;
    uint64_t showing; /* counts the tasks shown */
    int located_lane; /* whose origin `origin` is, or -1 if it may have changed */
    int width_allowed_anywhere;
    int closed_nodes; /* down or full */
    int links_down;
    bool has_forecasts, has_allowed;
    bool is_equally_far; /* from a device to every node */
    bool is_plain;       /* a forecast is one transfer for all, a single core's wait and the run */
    bool is_late;        /* some news is not heard at once */
    unsigned needs;
    double next_tick; /* of the sampler; INFINITY unless use is needed */
    bool *is_changed; /* [nodes] since the indexes were brought up to date; NULL without any */

    ForeseenQueue *foreseen; /* [nodes], or NULL if ends are reported */
    Calendar first_ends;     /* of those queues */
    Pool foreseen_pool;
    Notes notes;
    int64_t foreseen_count;

    Ledgers ledgers;
    Leg *legs; /* [nodes + 1] the last is the end of the upload */
    Origin origin;
    double due; /* of the task in hand, while it is forecast */
    bool *allowed;
    Locator *locate;
    void *locator_context;

    Arena arena;
    Pool bookings;
    size_t booking_size;
    double *lane_free; /* [lanes] with `reserve`: when each access link is next free */
    int *in_flight;    /* [nodes] of those with a limit */
    double top_factor; /* the greatest that any station has had */

    /* Late reports. */
    Period refresh;
    double opened_at; /* the time of the last decision */
    Pool report_pool;
    Report *first_report, *last_report;
    List *unreported; /* [devices] bookings that only their source knows of */
    int shown_source; /* whose unreported bookings are in the ledgers */

    /* Indexes over the nodes, each made when it is first asked for. */
    NodeIndex *indexes[RANKING_COUNT];
    unsigned indexed;         /* a bit for each of those */
    int *by_speed, *place_of; /* [nodes] fastest first, and the inverse */
    int *changed, changed_count;

    Estimator estimator;
    Sampler sampler;
};

static inline bool node_is_open(const View *view, int node) {
    int limit = view->model->nodes[node].max_in_flight;
    return !view->ledgers.of[node].down && (!limit || view->in_flight[node] < limit);
}

static inline void note_change(View *view, int station) {
    if (view->is_changed && station < view->model->node_count && !view->is_changed[station]) {
        view->is_changed[station] = true;
        view->changed[view->changed_count++] = station;
    }
}

/* When a node of a plain cluster frees. The time may be past. */
ALWAYS_INLINE double plain_free_at(const View *view, int node) {
    const Ledgers *ledgers = &view->ledgers;
    return view->foreseen ? ledgers->busy_until[node] : free_after(ledgers, node, ledgers->heard);
}

/* The station that would compute the task in hand. */
static inline int candidate_station(const Decision *decision, int candidate) {
    const Model *model = decision->model;
    return candidate < model->node_count ? candidate : model->stations.lanes + decision->task->lane;
}

/* As decision_forecast, but a wait or a finish over `limit` may be given as any other such time. */
Forecast forecast_within(const Decision *decision, int candidate, double limit);

/* Brings the late reports up to `now`, as `source` sees them. */
void reports_open(View *view, double now, int source);

void foreseen_advance(View *view, double now);

bool sampler_create(View *view);
void sampler_advance(View *view, double time);
