/* The inside of a run, shared by the files of this folder. */
#pragma once

#include "base/agenda.h"
#include "base/calendar.h"
#include "base/pair_map.h"
#include "base/pool.h"
#include "sim/arrivals.h"
#include "sim/growth.h"
#include "sim/sim.h"
#include "sim/tally.h"
#include "view/view.h"

typedef enum {
    PLACE_NONE,
    PLACE_HELD,    /* by the policy, or since an outage hit it */
    PLACE_BLOCKED, /* no candidate was allowed when it was last looked at */
    PLACE_TRANSIT, /* with no hop: held for as long as the trace says */
    PLACE_BEHIND,  /* another task of its sender */
    PLACE_WAITING,
    PLACE_RUNNING,
} Place;

/* The tasks of one sender at a per-sender station, behind the one that holds its share. */
typedef struct {
    Agenda behind;
} SenderQueue;

/* A task in the system. */
typedef struct {
    AgendaItem item; /* in the agenda of its place */
    Place place;
    int candidate; /* whose count of tasks in flight includes it, or NO_NODE */
    int retries;
    int first_home; /* of its device, when it was placed */
    int recorded_node;
    Hop hop;
    double ready;        /* when it joined its station, or with `reserve` when its data is there */
    double use_at_start; /* the station's `use` when it started */
    Booking *booking;
    bool has_due;
    bool is_ghost; /* already dropped, but holding its sender's share for one more slot */
    Outcome outcome;
    Route route;
    double believed_work;
    SenderQueue *queue;
    AgendaItem due;
} Job;

/* A station's clock counts the seconds of service that a running task gets, and running tasks are
 * keyed by the reading at which they end. Only the clock changes when shares or speed do. */
typedef struct {
    Agenda running, waiting;
    Service service;
    int64_t busy_cores;
    double clock, clock_time, rate;
    double memory; /* free bits */
    double factor;
    double use;  /* if shared: core-seconds that one sharer has had, up to clock_time */
    double busy; /* core-seconds of the tasks that have left */
    bool down;
} Station;

enum { MOST_OPENINGS = 16 };

/* What may have unblocked a task since all the blocked ones were last looked at. */
typedef struct {
    int count, nodes[MOST_OPENINGS];
    bool elsewhere; /* a link, or more nodes than fit */
} Openings;

typedef struct {
    double work;    /* as believed */
    double seconds; /* on a core of speed 1 */
    int index;
} Size;

/* Copies of an instant's tasks, with other sizes or in another order. */
typedef struct {
    Task *tasks;
    Size *sizes;
    size_t task_capacity, size_capacity;
} Offers;

typedef struct Faults Faults;
typedef struct Motion Motion;

/* A node of a run whose ends are foreseen. */
typedef struct {
    double free_at;
    double busy; /* seconds */
} Server;

/* Such a run counts its tasks in batches, so that the next decision need not wait for the sums. */
enum { MOST_UNCOUNTED = 32 };

/* What every task reads comes first. */
struct Sim {
    const Model *model;
    View *view;
    const Decision *decision; /* open, or NULL */
    Server *servers;          /* [nodes] if ends are foreseen, else NULL */
    /* Of the tasks that arrived at this instant, those not yet answered: as believed, and in the
     * order of offer. */
    const Task *offered, *offered_end;
    const Task *arrived; /* all of them, as they are */
    int most_as_arrived; /* with more at one instant, they are offered from copies */
    Feed feed;
    double now, task_seconds, last_end;
    int64_t arrived_total, in_system;
    int64_t next_look; /* the arrived_total at which the run is next looked over */
    bool books;        /* the view keeps bookings */
    bool is_reoffering, should_reoffer;
    bool stalled;    /* the held tasks were offered, and nothing has happened since */
    bool has_timers; /* transfers, deadlines or outages */
    int uncounted_count;
    double horizon;         /* if ends are foreseen: a time to come, */
    int64_t outlasting;     /* and how many tasks have been found to end after it */
    const double *held_for; /* by task id, if holds are replayed; else NULL */
    RunOptions options;
    double *lane_free; /* [lanes] with `reserve` */
    Motion *motion;    /* or NULL */

    int64_t placed;                   /* tasks in the system that are not held */
    Calendar calendar;                /* with slots, its times are numbers of slots */
    double next_slot, next_slot_time; /* the last such number turned into seconds */
    Station *stations;
    unsigned polls;
    Agenda transit, deadlines;
    Pool jobs, sender_queues;
    PairMap sender_queue_of; /* (station, sender) */
    Faults *faults;          /* or NULL */

    Offers offers;
    Agenda held, blocked;
    List passed;    /* held or blocked again in this round of offers */
    Job *on_offer;  /* the held task that the open decision is for, or NULL */
    Task held_task; /* its task, as believed */
    Openings openings;
    double last_needed; /* when a task last had to be held for want of a candidate */

    Ended uncounted[MOST_UNCOUNTED];
    double first_arrival;
    Growth growth;
    Arena arena;
    Error error; /* its status is the run's */
    Tally tally;
};

static inline void sim_out_of_memory(Sim *sim) {
    (void)error_memory(&sim->error);
}

static inline void job_put(Sim *sim, Job *job, Place place, Agenda *agenda, double key) {
    job->place = place;
    if (UNLIKELY(!agenda_add(agenda, &job->item, key))) {
        job->place = PLACE_NONE;
        sim_out_of_memory(sim);
    }
}

static inline void check_end_time(Sim *sim, double time) {
    if (UNLIKELY(!(time < 1e290)))
        (void)error_input(&sim->error,
                          "a task would never end: its size is too large for the speed");
}

static inline void move_clock(Sim *sim, double time) {
    sim->task_seconds += (double)sim->in_system * (time - sim->now);
    sim->now = time;
    sim->stalled = false;
}

/* foresight.c: a shorter way for runs in which every end is certain from the placement. */
bool foresight_applies(const Sim *sim);
bool foresight_create(Sim *sim);
void foresight_place(Sim *sim, const Task *task, int node);
void foresight_count(Sim *sim);
int64_t foresight_least_in_system(Sim *sim);
int64_t foresight_backlog(const Sim *sim); /* tasks; without books, of mean size */

/* station.c: queueing and service. A job's station is that of its hop. */
bool stations_create(Sim *sim);
void stations_free(Sim *sim);
void station_join(Sim *sim, Job *job);
void station_leave(Sim *sim, Job *job, bool served);
void station_end_with_slot(Sim *sim, Job *job);          /* for a job that has just started */
double station_end_time(const Sim *sim, const Job *job); /* of one running, at the present rate */
void station_set_factor(Sim *sim, int index, double factor);

/* journey.c: a task's way from its placement to its end. */
void journey_begin(Sim *sim, Job *job, const Task *believed, int candidate);
void journey_postpone(Sim *sim, Job *job, double seconds);
void journey_end(Sim *sim, Job *job, Ending ending);
void journey_served(Sim *sim, Job *job);
void journey_delivered(Sim *sim, Job *job);
void journey_overdue(Sim *sim, Job *job);
void journey_hit(Sim *sim, Job *job); /* by an outage */
/* Ends the service or transit that, but for rounding, ends now. False if there is none. */
bool journey_just_in_time(Sim *sim, Job *job);

/* offers.c: turns the tasks on offer to their believed sizes, in the order that the policy wants.
 */
void offers_arrange(Sim *sim);
void offers_free(Offers *offers);

/* held.c: tasks that wait at their source, and the rounds in which they are offered again. */
void held_add(Sim *sim, Job *job, Place place); /* PLACE_HELD or PLACE_BLOCKED */
void held_remove(Sim *sim, Job *job);
Job *held_take_next(Sim *sim); /* NULL if no other in this round could be placed */
void held_end_round(Sim *sim);
void held_note_opening(Sim *sim, int station); /* a node or link came up, or a node has room */

/* faults.c: outages and slowdowns. */
bool faults_create(Sim *sim);
void faults_free(Faults *faults);
double faults_next_time(const Sim *sim); /* INFINITY once no change could be of use */
void faults_fire(Sim *sim);

/* motion.c: where devices are, and how their signal fades. */
bool motion_create(Sim *sim);
Origin motion_locate(void *context, const Task *task); /* a Locator; `context` is the Sim */

static inline Origin sim_origin(Sim *sim, const Task *task) {
    return UNLIKELY(sim->motion) ? motion_locate(sim, task) : origin_at_rest(sim->model, task);
}

/* events.c: runs the clock until there are tasks to offer. */
typedef enum { NEXT_ARRIVALS, NEXT_HELD, NEXT_NOTHING } Next;
Next events_run(Sim *sim);
