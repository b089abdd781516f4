/* The inside of a view, shared by the files of this folder. */
#pragma once

#include "view/ledger.h"

enum {
    RANKING_COUNT = RANK_FINISH + 1,
    MOST_SCANNED = 32, /* nodes; more are searched through an index */
};

typedef struct Report Report;
typedef struct Schedule Schedule;
typedef struct NodeIndex NodeIndex;

typedef struct {
    Usage usage;
    Period ticks;
    double next_tick; /* INFINITY unless use is needed */
    float *station_use;
} Sampler;

/* Seconds until the task in hand would reach a node, if `showing` is the view's. */
typedef struct {
    uint64_t showing;
    double reached;
} Leg;

struct View {
    Decision decision;
    Origin origin;
    int located_lane; /* whose origin that is, or -1 if it may have changed */
    int width_allowed_anywhere;
    bool has_forecasts, has_allowed;
    Forecasts forecasts;
    uint64_t showing; /* counts the tasks shown */
    Leg *legs;        /* [nodes + 1] the last is the end of the upload */
    bool *allowed;
    double *ranks; /* [candidates] scratch */
    Locator *locate;
    void *locator_context;

    const Model *model;
    unsigned needs;
    Arena arena;
    Ledgers ledgers;
    Estimator estimator;
    Pool bookings;
    double *lane_free; /* [lanes] with `reserve`: when each access link is next free */

    int *in_flight;   /* [nodes] of those with a limit */
    int closed_nodes; /* down or full */
    int links_down;
    bool is_plain;     /* a forecast is one transfer for all, a single core's wait and the run */
    bool is_late;      /* some news is not heard at once */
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
    int *by_speed, *place_of; /* [nodes] fastest first, and the inverse */
    int *changed, changed_count;
    bool *is_changed; /* [nodes]; NULL until there is an index */

    Schedule *schedules; /* [nodes] of foreseen tasks, or NULL */
    double *first_end;   /* [nodes] of those */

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

/* The station that would compute the task in hand. */
static inline int candidate_station(const Decision *decision, int candidate) {
    const Model *model = decision->model;
    return candidate < model->node_count ? candidate : model->stations.lanes + decision->task->lane;
}

/* Brings the late reports up to `now`, as `source` sees them. */
void reports_open(View *view, double now, int source);

void foreseen_advance(View *view, double now);
void foreseen_free(View *view);

bool sampler_create(View *view);
void sampler_advance(View *view, double time);
