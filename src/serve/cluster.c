#include "serve/cluster.h"

#include <stdlib.h>
#include <string.h>

#include "sim/arrivals.h"

enum { LESSONS = 8192, PRIOR_LESSONS = 100 /* that the scenario's mean work counts as */ };
static const double PATIENCE = 200; /* mean run times without a task before a speed is doubted */
static const double LEAST_CHANGE = 0.01; /* in a factor, that the view is told of */

int cluster_find_node(const Cluster *cluster, const char *name) {
    const Model *model = &cluster->model;
    int node = name_index_find(&cluster->node_index, name);
    bool is_local = model->candidate_count > model->node_count && strcmp(name, "local") == 0;
    return node >= 0 ? node : is_local ? LOCAL_NODE : NO_NODE;
}

const char *cluster_node_name(const Cluster *cluster, int node) {
    return node == NO_NODE ? NULL : node == LOCAL_NODE ? "local" : cluster->model.nodes[node].name;
}

static void show_node(Cluster *cluster, double now, int node) {
    const NodeState *state = &cluster->nodes[node];
    view_set_factor(cluster->view, now, node, state->down ? 0 : state->factor);
}

void cluster_set_down(Cluster *cluster, double now, int node, DownReason reason, bool down) {
    NodeState *state = &cluster->nodes[node];
    if (down == !!(state->down & reason))
        return;
    state->down ^= reason;
    show_node(cluster, now, node);
}

static void show_speed(Cluster *cluster, double now, int node) {
    NodeState *state = &cluster->nodes[node];
    double factor = speeds_factor(&cluster->speeds, node);
    if (cluster->setup->config.learn_speeds && fabs(factor / state->factor - 1) > LEAST_CHANGE) {
        state->factor = factor;
        show_node(cluster, now, node);
    }
}

/* Trained policies count time in mean run times, so that unit follows the traffic. */
static void follow_mean_work(Cluster *cluster) {
    const Model *stated = &cluster->setup->scenario->model;
    double scale = cluster->mean_work / stated->workload.mean_work;
    if (!(scale > 0 && isfinite(scale)))
        return;
    cluster->model.workload.mean_work = cluster->mean_work;
    cluster->model.workload.mean_demand = scale * stated->workload.mean_demand;
    cluster->model.mean_run_time = scale * stated->mean_run_time;
}

void cluster_settle(Cluster *cluster, double now, double elapsed) {
    follow_mean_work(cluster);
    speeds_settle(&cluster->speeds, now, elapsed, PATIENCE * cluster->model.mean_run_time);
    for (int i = 0; i < cluster->model.node_count; i++)
        show_speed(cluster, now, i);
}

/* OTHER_CLASS once the limit is reached. */
static int admit_class(Cluster *cluster, const char *name) {
    int known = name_index_find(&cluster->class_index, name);
    if (known >= 0 || cluster->class_count == cluster->most_classes)
        return known >= 0 ? known : OTHER_CLASS;
    const char *copy = arena_copy_text(&cluster->arena, name, strlen(name));
    if (!copy || name_index_add(&cluster->class_index, copy, cluster->class_count) < 0) {
        cluster->arena.failed = true;
        return OTHER_CLASS;
    }
    cluster->class_name[cluster->class_count] = copy;
    return cluster->class_count++;
}

static bool takes_hints_as_work(const Cluster *cluster) {
    return cluster->setup->config.hints == HINTS_PROPORTIONAL;
}

void cluster_believe(Cluster *cluster, Task *task, const char *class_name) {
    const Model *model = &cluster->model;
    int known = name_index_find(&cluster->class_index, class_name);
    task->class_id = known >= 0 ? known : OTHER_CLASS;
    if (!takes_hints_as_work(cluster))
        task->work = view_believed_work(cluster->view, task);
    else if (task->hint > 0)
        task->work = task->hint * exp(-cluster->speeds.bias);
    else
        task->work = model->workload.mean_work;
    /* Nothing that is waited for can be larger. */
    task->work = lesser(task->work, cluster->setup->config.expire * model->mean_speed);
}

static double stated_speed(const Model *model, const Task *task) {
    return task->cpu_share * (task->node == LOCAL_NODE
                                  ? model->devices[model->lane_owner[task->lane]].speed
                                  : node_speed(&model->nodes[task->node], task));
}

double cluster_work_done(const Cluster *cluster, const Task *task, double seconds) {
    double factor = task->node == LOCAL_NODE ? 1 : cluster->nodes[task->node].factor;
    return seconds * factor * stated_speed(&cluster->model, task);
}

void cluster_book(Cluster *cluster, double now, Flight *flight) {
    flight->expected = flight->task.work / cluster_work_done(cluster, &flight->task, 1);
    queues_enter(&cluster->queues, now, flight);
}

/* A task is overdue once its end is likelier to have been lost than still to come. The errors of
 * sizes are taken as lognormal, and the deviations are the normal quantile of `loss`, to 5%. */
void cluster_hide_overdue(Cluster *cluster, double now, double loss) {
    static const double LEAST_LOSS = 1e-5, GREATEST_LOSS = 0.02, LEAST_TOLERANCE = 2;
    double deviations = sqrt(-2 * log(greater(lesser(loss, GREATEST_LOSS), LEAST_LOSS))) - 0.65;
    double bias = takes_hints_as_work(cluster) ? 0 : cluster->speeds.bias;
    double tolerance = exp(deviations * sqrt(cluster->speeds.noise) - bias);
    queues_hide_overdue(&cluster->queues, now, greater(tolerance, LEAST_TOLERANCE));
}

static void learn_size(Cluster *cluster, const char *class_name, double hint, double work) {
    Task task = {.class_id = admit_class(cluster, class_name), .hint = hint, .work = work};
    cluster->lessons[cluster->lesson_count++ % LESSONS] = (Lesson){task.class_id, hint, work};
    view_learn(cluster->view, &task);
    cluster->mean_work += (work - cluster->mean_work) /
                          lesser((double)cluster->lesson_count + PRIOR_LESSONS, LESSONS);
}

void cluster_learn(Cluster *cluster, double now, const Task *task, const char *class_name,
                   double seconds) {
    double told = takes_hints_as_work(cluster) ? task->hint : task->work;
    learn_size(cluster, class_name, task->hint, cluster_work_done(cluster, task, seconds));
    if (task->node == LOCAL_NODE)
        return;
    speeds_learn(&cluster->speeds, task->node, now, told / stated_speed(&cluster->model, task),
                 seconds);
    show_speed(cluster, now, task->node);
}

static Status learn_from_trace(Cluster *cluster, Error *error) {
    const Model *model = &cluster->setup->scenario->model;
    int64_t count = model->workload.trace->count;
    Feed feed = {0};
    Episode latest = {.first = count > LESSONS ? count - LESSONS : 0};
    Status status = feed_create(&feed, model, &latest, &cluster->arena, error);
    while (status == STATUS_OK && isfinite(feed_next_time(&feed))) {
        const Task *tasks = NULL;
        int taken = 0;
        status = feed_take(&feed, &tasks, &taken, error);
        for (int i = 0; i < taken; i++)
            learn_size(cluster, model->workload.class_name[tasks[i].class_id], tasks[i].hint,
                       tasks[i].work);
    }
    feed_free(&feed);
    return status;
}

static void inherit(Cluster *cluster, const Cluster *previous, double now) {
    const Model *model = &cluster->model;
    /* Tasks take as long as before, in whatever units the new scenario has. */
    double scale = model->mean_speed / previous->model.mean_speed;
    int64_t count = previous->lesson_count;
    for (int64_t i = count > LESSONS ? count - LESSONS : 0; i < count; i++) {
        const Lesson *lesson = &previous->lessons[i % LESSONS];
        learn_size(cluster, previous->class_name[lesson->class_id], lesson->hint,
                   lesson->work * scale);
    }
    if (takes_hints_as_work(cluster) == takes_hints_as_work(previous)) {
        cluster->speeds.bias = previous->speeds.bias - takes_hints_as_work(cluster) * log(scale);
        cluster->speeds.noise = previous->speeds.noise;
        cluster->speeds.samples = previous->speeds.samples;
    }
    for (int i = 0; i < model->node_count; i++) {
        int old = name_index_find(&previous->node_index, model->nodes[i].name);
        if (old >= 0 && previous->model.nodes[old].speed == model->nodes[i].speed)
            cluster->speeds.of[i] = previous->speeds.of[old];
        /* A new node waits until HAProxy is seen to have it. */
        cluster->nodes[i].down = old >= 0 ? previous->nodes[old].down
                                 : cluster->setup->config.haproxy.backend ? DOWN_BY_HAPROXY
                                                                          : 0;
        show_node(cluster, now, i);
        show_speed(cluster, now, i);
    }
}

/* The scenario's classes with speeds of their own come first, and every later one runs at the
 * node's speed. */
static void number_classes(Cluster *cluster) {
    Model *model = &cluster->model;
    int most = 1 + cluster->setup->config.limits.classes;
    if (!(cluster->class_name = ARENA_NEW(&cluster->arena, const char *, most)))
        return;
    cluster->most_classes = most;
    admit_class(cluster, "other");
    for (int i = 0; i < model->node_count; i++) {
        Node *node = &model->nodes[i];
        double *speeds = node->class_speed_count ? ARENA_NEW(&cluster->arena, double, most) : NULL;
        for (int j = 0; speeds && j < most; j++)
            speeds[j] = node->speed;
        for (int j = 0; speeds && j < node->class_speed_count; j++) {
            int class_id = admit_class(cluster, node->class_speeds[j].class_name);
            if (class_id != OTHER_CLASS)
                speeds[class_id] = node->class_speeds[j].speed;
        }
        node->speed_of_class = speeds;
    }
}

static Task pattern_of(const Model *model) {
    const TaskClass *class = &model->workload.classes[0];
    return (Task){.cpu_share = distribution_mean(&class->cpu_share),
                  .data = model->workload.mean_data,
                  .result_data = distribution_mean(&class->result_data),
                  .deadline = distribution_mean(&class->deadline),
                  .cores = 1,
                  .node = NO_NODE};
}

static Observe live_observation(const Cluster *cluster) {
    static const double LEAST_ERROR = 0.05; /* a measured pool is never exact */
    double error = greater(cluster->model.observe.work_error, LEAST_ERROR);
    return takes_hints_as_work(cluster)
               ? (Observe){.own_dispatches = true, .work = WORK_NOISY, .work_error = error}
               : (Observe){.own_dispatches = true, .work = WORK_ESTIMATED};
}

static Status fill(Cluster *cluster, const Cluster *previous, double now, Error *error) {
    const Setup *setup = cluster->setup;
    const Model *stated = &setup->scenario->model;
    Model *model = &cluster->model;
    Arena *arena = &cluster->arena;
    *model = *stated;
    model->observe = live_observation(cluster);
    model->nodes = ARENA_NEW(arena, Node, model->node_count);
    cluster->nodes = ARENA_NEW(arena, NodeState, model->node_count);
    cluster->lessons = ARENA_NEW(arena, Lesson, LESSONS);
    cluster->speeds = speeds_create(model->node_count, arena);
    cluster->pattern = pattern_of(model);
    cluster->mean_work = model->workload.mean_work;
    if (arena->failed)
        return error_memory(error);
    for (int i = 0; i < model->node_count; i++) {
        model->nodes[i] = stated->nodes[i];
        cluster->nodes[i].factor = 1;
        arena->failed |= name_index_add(&cluster->node_index, model->nodes[i].name, i) < 0;
    }
    for (int i = 0; model->has_devices && i < model->device_count; i++)
        arena->failed |= name_index_add(&cluster->device_index, model->devices[i].name, i) < 0;
    number_classes(cluster);
    cluster->view = view_create(model, setup->policy->needs, setup->seed);
    cluster->queues = queues_create(model, cluster->view, arena);
    if (!cluster->view || arena->failed)
        return error_memory(error);
    TRY(policy_begin(&cluster->run, setup->policy, model, setup->seed, error));
    if (previous)
        inherit(cluster, previous, now);
    else if (model->workload.trace)
        TRY(learn_from_trace(cluster, error));
    return cluster_failed(cluster) ? error_memory(error) : STATUS_OK;
}

Status cluster_create(const Setup *setup, const Cluster *previous, double now, Cluster **cluster,
                      Error *error) {
    if (!(*cluster = calloc(1, sizeof **cluster)))
        return error_memory(error);
    (*cluster)->setup = setup;
    Status status = fill(*cluster, previous, now, error);
    if (status != STATUS_OK) {
        cluster_free(*cluster);
        *cluster = NULL;
    }
    return status;
}

void cluster_free(Cluster *cluster) {
    if (!cluster)
        return;
    policy_end(&cluster->run);
    queues_free(&cluster->queues);
    view_free(cluster->view);
    name_index_free(&cluster->node_index);
    name_index_free(&cluster->device_index);
    name_index_free(&cluster->class_index);
    arena_free(&cluster->arena);
    free(cluster);
}

bool cluster_failed(const Cluster *cluster) {
    return cluster->arena.failed || cluster->queues.failed || view_failed(cluster->view);
}
