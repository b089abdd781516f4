#include "serve/dispatcher.h"

#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

/* Hints are cut to this range, which also bounds the estimator's bands. */
static const double LEAST_HINT = 1e-6, GREATEST_HINT = 1e15;
/* Seconds by which a report must trail its end to be taken as late; HAProxy counts whole ms. */
static const double LATENESS = 0.002;
static const double LOSS_MEMORY = 2000; /* ends */

uint64_t dispatcher_key(const Dispatcher *dispatcher, Span id) {
    uint64_t key = dispatcher->salt;
    for (; id.at < id.end; id.at++) {
        key = (key ^ (unsigned char)*id.at) * UINT64_C(0x9e3779b97f4a7c15);
        key ^= key >> 29;
    }
    return key;
}

bool dispatcher_has_ended(const Dispatcher *dispatcher, uint64_t key) {
    return dispatcher->ended[key % REMEMBERED_ENDS] == key;
}

#define HALVES(key) (int)((key) >> 32), (int)(key)

static Flight *find_flight(const Dispatcher *dispatcher, uint64_t key) {
    return pair_map_get(&dispatcher->flight_of, HALVES(key));
}

static Flight *oldest_flight(const Dispatcher *dispatcher) {
    return dispatcher->flights.first ? OWNER_OF(dispatcher->flights.first, Flight, age) : NULL;
}

static void retire(Dispatcher *dispatcher, Flight *flight, EndKind kind, double response) {
    Counters *counters = &dispatcher->counters;
    counters->ends[kind]++;
    dispatcher->loss += ((kind == END_EXPIRED) - dispatcher->loss) / LOSS_MEMORY;
    if (kind == END_COMPLETED) {
        int bucket = 0;
        while (response > response_bound(bucket))
            bucket++;
        counters->responses[bucket]++;
        counters->total_response += response;
    }
    if (dispatcher->trial)
        trial_count(dispatcher->trial, flight->trial_slot, kind == END_COMPLETED, response);
    dispatcher->ended[flight->key % REMEMBERED_ENDS] = flight->key;
    pair_map_remove(&dispatcher->flight_of, HALVES(flight->key));
    list_remove(&dispatcher->flights, &flight->age);
    pool_give(&dispatcher->flight_pool, flight);
}

static void expire(Dispatcher *dispatcher, double now, Flight *flight) {
    if (flight->queue)
        queues_leave(&dispatcher->cluster->queues, now, flight, now, false);
    retire(dispatcher, flight, END_EXPIRED, NAN);
}

/* At the limit, the oldest makes room: its end is the likeliest to have been lost. */
static Flight *open_flight(Dispatcher *dispatcher, double now, const Question *question) {
    while (dispatcher->flight_of.count >= (size_t)dispatcher->setup->config.limits.in_flight)
        expire(dispatcher, now, oldest_flight(dispatcher));
    Flight *flight = POOL_TAKE(&dispatcher->flight_pool, Flight);
    if (!flight || !pair_map_add(&dispatcher->flight_of, HALVES(question->key), flight)) {
        dispatcher->arena.failed = true;
        return NULL;
    }
    *flight = (Flight){.key = question->key,
                       .task = question->task,
                       .advice = NO_NODE,
                       .trial_slot = NO_TRIAL_SLOT,
                       .ready = now};
    list_append(&dispatcher->flights, &flight->age);
    memcpy(flight->class_name, question->class_name,
           strnlen(question->class_name, CLASS_NAME_SIZE - 1));
    Task *task = &flight->task;
    task->id = dispatcher->asked++;
    task->arrival = now;
    task->hint = task->hint > 0 ? lesser(greater(task->hint, LEAST_HINT), GREATEST_HINT) : 0;
    cluster_believe(dispatcher->cluster, task, flight->class_name);
    return flight;
}

static void advise(Cluster *cluster, double now, Flight *flight) {
    const Decision *decision =
        view_open(cluster->view, now, &flight->task, &flight->task, 1, false);
    int candidate = decision ? cluster->run.policy->choose(&cluster->run, decision) : ANSWER_FAIL;
    if (candidate < 0 || !decision_allows(decision, candidate))
        return;
    flight->advice = candidate < cluster->model.node_count ? candidate : LOCAL_NODE;
    if (cluster->model.has_transfers)
        flight->ready += decision_forecast(decision, candidate).transfer;
}

static Reply reply_for(const Flight *flight) {
    return (Reply){flight->is_steered ? flight->advice : NO_NODE, flight->advice};
}

Reply dispatcher_decide(Dispatcher *dispatcher, double now, const Question *question) {
    Cluster *cluster = dispatcher->cluster;
    Flight *flight = find_flight(dispatcher, question->key);
    if (flight)
        return reply_for(flight);
    if (cluster_failed(cluster) || !(flight = open_flight(dispatcher, now, question)))
        return (Reply){NO_NODE, NO_NODE};
    Mode mode = dispatcher->setup->config.mode;
    if (mode == MODE_TRIAL)
        mode = trial_admit(dispatcher->trial, now, &flight->trial_slot) == ARM_SKEDGE ? MODE_LIVE
                                                                                      : MODE_OFF;
    if (mode != MODE_OFF && !question->must_abstain)
        advise(cluster, now, flight);
    flight->is_steered = mode == MODE_LIVE && flight->advice != NO_NODE;
    if (flight->is_steered) {
        flight->task.node = flight->advice;
        cluster_book(cluster, now, flight);
    }
    dispatcher->counters.replies[flight->is_steered          ? REPLY_STEERED
                                 : flight->advice != NO_NODE ? REPLY_ADVISED
                                                             : REPLY_ABSTAINED]++;
    return reply_for(flight);
}

static bool can_run(const Model *model, const Task *task, int node) {
    if (node == LOCAL_NODE)
        return task->cores == 1 && model->devices[model->lane_owner[task->lane]].speed > 0;
    return node != NO_NODE && node_fits(&model->nodes[node], task);
}

static void move(Cluster *cluster, double now, Flight *flight, int node) {
    if (flight->queue)
        queues_withdraw(&cluster->queues, now, flight);
    flight->task.node = can_run(&cluster->model, &flight->task, node) ? node : NO_NODE;
}

bool dispatcher_place(Dispatcher *dispatcher, double now, uint64_t key, int node) {
    Cluster *cluster = dispatcher->cluster;
    Flight *flight = find_flight(dispatcher, key);
    if (!flight || flight->task.node == node || cluster_failed(cluster))
        return flight != NULL;
    move(cluster, now, flight, node);
    flight->ready = now;
    flight->is_doubtful = false;
    if (flight->task.node != NO_NODE)
        cluster_book(cluster, now, flight);
    return true;
}

static void record(Dispatcher *dispatcher, const Flight *flight, RunTime ran, double response) {
    Cluster *cluster = dispatcher->cluster;
    const Task *task = &flight->task;
    recorder_add(dispatcher->recorder,
                 &(RecordedTask){.arrival = dispatcher->epoch + task->arrival,
                                 .duration = cluster_work_done(cluster, task, ran.seconds) /
                                             cluster->model.mean_speed,
                                 .response = response,
                                 .hint = task->hint,
                                 .class_name = flight->class_name,
                                 .node = cluster_node_name(cluster, task->node),
                                 .advice = cluster_node_name(cluster, flight->advice)});
}

/* After a restart, these are the tasks that were ahead of the ones that it knows. */
static EndKind end_unknown(Dispatcher *dispatcher, double now, const EndReport *report) {
    Cluster *cluster = dispatcher->cluster;
    EndKind kind = dispatcher_has_ended(dispatcher, report->key) ? END_LATE : END_UNKNOWN;
    dispatcher->counters.ends[kind]++;
    dispatcher->ended[report->key % REMEMBERED_ENDS] = report->key;
    if (kind == END_UNKNOWN && report->completed && report->names_node && report->node >= 0)
        queues_hear_stranger(&cluster->queues, now,
                             &(Task){.node = report->node, .cores = 1, .arrival = now}, now);
    return kind;
}

EndKind dispatcher_end(Dispatcher *dispatcher, double now, const EndReport *report) {
    Cluster *cluster = dispatcher->cluster;
    Flight *flight = find_flight(dispatcher, report->key);
    if (cluster_failed(cluster))
        return END_UNKNOWN;
    if (!flight)
        return end_unknown(dispatcher, now, report);
    Task *task = &flight->task;
    /* No task is waited for longer, so a greater figure is the caller's mistake. */
    double longest = dispatcher->setup->config.expire;
    double response =
        isnan(report->response) ? now - task->arrival : lesser(report->response, longest);
    double ended = task->arrival + response < now - LATENESS ? task->arrival + response : now;
    bool is_elsewhere = report->names_node && report->node != task->node;
    if (is_elsewhere)
        move(cluster, now, flight, report->node);
    RunTime ran = {response, true};
    if (flight->queue)
        ran = queues_leave(&cluster->queues, now, flight, ended, report->completed);
    else if (is_elsewhere && report->completed && task->node != NO_NODE)
        ran = queues_hear_stranger(&cluster->queues, now, task, ended);
    if (!isnan(report->duration))
        ran = (RunTime){lesser(report->duration, longest), false};
    if (report->completed && task->node != NO_NODE) {
        record(dispatcher, flight, ran, response);
        if (!ran.is_doubtful && !report->is_rejected && ran.seconds > 0)
            cluster_learn(cluster, now, task, flight->class_name, ran.seconds);
    }
    if (flight->advice != NO_NODE && task->node != NO_NODE)
        dispatcher->counters.placements[task->node != flight->advice]++;
    EndKind kind = report->completed ? END_COMPLETED : END_FAILED;
    retire(dispatcher, flight, kind, response);
    return kind;
}

Status dispatcher_tick(Dispatcher *dispatcher, double now, Error *error) {
    if (dispatcher->arena.failed || cluster_failed(dispatcher->cluster))
        return error_memory(error);
    double limit = now - dispatcher->setup->config.expire;
    for (Flight *flight; (flight = oldest_flight(dispatcher)) && flight->task.arrival < limit;)
        expire(dispatcher, now, flight);
    cluster_hide_overdue(dispatcher->cluster, now, dispatcher->loss);
    if (now - dispatcher->settled >= 1) {
        cluster_settle(dispatcher->cluster, now, now - dispatcher->settled);
        dispatcher->settled = now;
    }
    recorder_flush(dispatcher->recorder);
    return STATUS_OK;
}

static int same_node(const Cluster *from, int node, const Cluster *to) {
    return node == NO_NODE ? NO_NODE : cluster_find_node(to, cluster_node_name(from, node));
}

static void move_flights(Dispatcher *dispatcher, double now, const Cluster *from, Cluster *to) {
    for (ListLink *link = dispatcher->flights.first; link; link = link->next) {
        Flight *flight = OWNER_OF(link, Flight, age);
        Task *task = &flight->task;
        bool was_booked = flight->queue;
        flight->queue = NULL;
        flight->trial_slot = NO_TRIAL_SLOT;
        flight->is_doubtful = true;
        flight->advice = same_node(from, flight->advice, to);
        task->lane = task->lane < to->model.lane_count ? task->lane : 0;
        cluster_believe(to, task, flight->class_name);
        move(to, now, flight, same_node(from, task->node, to));
        if (was_booked && task->node != NO_NODE)
            cluster_book(to, now, flight);
    }
}

static void release(Setup *setup, Cluster *cluster, Recorder *recorder, Trial *trial) {
    if (recorder)
        recorder_close(recorder);
    free(recorder);
    free(trial);
    cluster_free(cluster);
    setup_free(setup);
}

Status dispatcher_adopt(Dispatcher *dispatcher, double now, Setup *setup, Error *error) {
    const ServeConfig *config = &setup->config;
    Cluster *cluster = NULL;
    Recorder *recorder = calloc(1, sizeof *recorder);
    Trial *trial = config->mode == MODE_TRIAL ? malloc(sizeof *trial) : NULL;
    Status status = !recorder || (config->mode == MODE_TRIAL && !trial)
                        ? error_memory(error)
                        : cluster_create(setup, dispatcher->cluster, now, &cluster, error);
    if (status == STATUS_OK)
        status = recorder_open(recorder, config->record, dispatcher->control, error);
    if (status != STATUS_OK) {
        release(setup, cluster, recorder, trial);
        return status;
    }
    if (trial)
        trial_begin(trial, now, config->trial_block, random_bits(&dispatcher->random));
    move_flights(dispatcher, now, dispatcher->cluster, cluster);
    release(dispatcher->setup, dispatcher->cluster, dispatcher->recorder, dispatcher->trial);
    dispatcher->setup = setup;
    dispatcher->cluster = cluster;
    dispatcher->recorder = recorder;
    dispatcher->trial = trial;
    return STATUS_OK;
}

Status dispatcher_create(Setup *setup, const Control *control, Dispatcher **dispatcher,
                         Error *error) {
    Dispatcher *made = *dispatcher = calloc(1, sizeof *made);
    uint64_t entropy = 0;
    if (!made || getentropy(&entropy, sizeof entropy) != 0) {
        setup_free(setup);
        return made ? error_failed(error, "the system gave no random bytes") : error_memory(error);
    }
    struct timespec today;
    clock_gettime(CLOCK_REALTIME, &today);
    made->epoch = (double)today.tv_sec + 1e-9 * (double)today.tv_nsec;
    made->control = control;
    made->flight_pool.arena = &made->arena;
    made->random = random_stream(entropy, STREAM_OBSERVATION, 0);
    made->salt = random_bits(&made->random);
    return dispatcher_adopt(made, 0, setup, error);
}

void dispatcher_free(Dispatcher *dispatcher) {
    if (!dispatcher)
        return;
    release(dispatcher->setup, dispatcher->cluster, dispatcher->recorder, dispatcher->trial);
    pair_map_free(&dispatcher->flight_of);
    arena_free(&dispatcher->arena);
    free(dispatcher);
}
