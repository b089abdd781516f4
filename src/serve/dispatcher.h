/* The live dispatcher, apart from any socket or clock: it is asked where tasks should run, and told
 * what became of them. Every `now` is in seconds from its creation, and never steps back. */
#pragma once

#include "base/pool.h"
#include "input/span.h"
#include "serve/cluster.h"
#include "serve/recorder.h"
#include "serve/trial.h"

enum { REPLY_STEERED, REPLY_ADVISED, REPLY_ABSTAINED, REPLY_KINDS };

typedef enum {
    END_COMPLETED,
    END_FAILED,
    END_EXPIRED, /* never heard, and given up on */
    END_LATE,    /* for a task that had already ended or expired */
    END_UNKNOWN, /* for one that was never asked about */
    END_KINDS,
} EndKind;

enum { REFUSAL_CONNECTION, REFUSAL_REQUEST, REFUSAL_SLOW, REFUSAL_KINDS };

enum { RESPONSE_BUCKETS = 16, REMEMBERED_ENDS = 1 << 16 };

/* The upper bound of a bucket of response times, in seconds. The last has none. */
static inline double response_bound(int bucket) {
    static const double BOUNDS[RESPONSE_BUCKETS] = {
        0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 600, 3600, INFINITY};
    return BOUNDS[bucket];
}

typedef struct {
    int64_t replies[REPLY_KINDS], ends[END_KINDS], refusals[REFUSAL_KINDS];
    int64_t placements[2]; /* ended tasks that ran where they were advised to, and elsewhere */
    int64_t reloads[2];    /* done, and failed */
    int64_t responses[RESPONSE_BUCKETS]; /* of completed tasks */
    double total_response;
} Counters;

typedef struct {
    Setup *setup;
    Cluster *cluster;
    Recorder *recorder;
    Trial *trial; /* NULL in the other modes */
    const Control *control;
    Counters counters;
    PairMap flight_of; /* by key */
    List flights;      /* oldest first */
    Pool flight_pool;
    uint64_t ended[REMEMBERED_ENDS]; /* recent keys, each at its own low bits */
    Random random;                   /* differs with each start */
    uint64_t salt;                   /* of the keys */
    int64_t asked;
    double epoch;         /* seconds since 1970 at time 0 */
    double loss;          /* the share of tasks that expired, lately */
    double settled;       /* when the speeds last were */
    double states_expire; /* when HAProxy's word on its servers becomes too old to steer by */
    Arena arena;
} Dispatcher;

/* These two take over `setup`, even if they fail. Free the dispatcher either way. A failed
 * dispatcher_adopt changes nothing; a successful one keeps the tasks in flight and what was
 * learned, and begins a trial anew. */
Status dispatcher_create(Setup *setup, const Control *control, Dispatcher **dispatcher,
                         Error *error);
Status dispatcher_adopt(Dispatcher *dispatcher, double now, Setup *setup, Error *error);
void dispatcher_free(Dispatcher *dispatcher);

/* The key that stands for a caller's name for a task. */
uint64_t dispatcher_key(const Dispatcher *dispatcher, Span id);
bool dispatcher_has_ended(const Dispatcher *dispatcher, uint64_t key);

typedef struct {
    uint64_t key;
    Task task; /* the cluster's pattern, with what the caller knows; any hint is safe */
    const char *class_name;
    bool must_abstain;
} Question;

/* Each is a node, LOCAL_NODE or NO_NODE. */
typedef struct {
    int node;   /* where to send the task; with NO_NODE the caller decides */
    int advice; /* what the policy chose */
} Reply;

/* Asking again about a task in flight gives the same reply. */
Reply dispatcher_decide(Dispatcher *dispatcher, double now, const Question *question);

/* The task went to `node`, which is NO_NODE if it is none of the scenario's. False if no such task
 * is in flight. */
bool dispatcher_place(Dispatcher *dispatcher, double now, uint64_t key, int node);

typedef struct {
    uint64_t key;
    bool completed;
    bool is_rejected; /* by the node, as with HTTP 404: it says nothing of sizes or speeds */
    bool names_node;
    int node;
    double response; /* seconds from the question to the end, or NAN if the end is now */
    double duration; /* seconds that it ran, or NAN to infer that */
} EndReport;

EndKind dispatcher_end(Dispatcher *dispatcher, double now, const EndReport *report);

/* Call several times a second. Fails if memory ran out since the last call. */
Status dispatcher_tick(Dispatcher *dispatcher, double now, Error *error);
