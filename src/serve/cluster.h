/* What the dispatcher knows of its nodes and of tasks' sizes, under one setup. */
#pragma once

#include "base/name_index.h"
#include "serve/queues.h"
#include "serve/setup.h"
#include "serve/speeds.h"

/* Who says that a node takes no new work. */
typedef enum { DOWN_BY_API = 1, DOWN_BY_HAPROXY = 2 } DownReason;

typedef struct {
    unsigned down; /* DownReason flags */
    double factor; /* on its speed, as the view has it while the node is up */
} NodeState;

/* A completed task, kept to teach the cluster that follows a reload. */
typedef struct {
    int class_id;
    double hint, work;
} Lesson;

enum { OTHER_CLASS = 0 };

typedef struct {
    const Setup *setup;
    Model model; /* the scenario's, with what a live dispatcher observes */
    View *view;
    PolicyRun run;
    Queues queues;
    Speeds speeds;
    NodeState *nodes; /* [nodes] */
    NameIndex node_index, device_index;
    NameIndex class_index;
    const char **class_name; /* [class_count] */
    int class_count, most_classes;
    Lesson *lessons; /* a ring of the latest */
    int64_t lesson_count;
    double mean_work; /* of a task, lately */
    Task pattern;     /* for what a request leaves out */
    Arena arena;
} Cluster;

/* Starts from what `previous` has learned; if that is NULL, from the scenario's trace, if any. */
Status cluster_create(const Setup *setup, const Cluster *previous, double now, Cluster **cluster,
                      Error *error);
void cluster_free(Cluster *cluster);
bool cluster_failed(const Cluster *cluster); /* memory ran out */

/* The node's index, LOCAL_NODE for "local" where devices compute, or else NO_NODE. */
int cluster_find_node(const Cluster *cluster, const char *name);
const char *cluster_node_name(const Cluster *cluster, int node); /* NULL for NO_NODE */

void cluster_set_down(Cluster *cluster, double now, int node, DownReason reason, bool down);

/* Fills in the class and the believed work of a task that has its hint. */
void cluster_believe(Cluster *cluster, Task *task, const char *class_name);

/* Books a flight on `flight->task.node`. */
void cluster_book(Cluster *cluster, double now, Flight *flight);

/* `loss` is the share of ends that have lately gone unheard. */
void cluster_hide_overdue(Cluster *cluster, double now, double loss);

/* The work of a task that had a core of `task->node` for `seconds`. */
double cluster_work_done(const Cluster *cluster, const Task *task, double seconds);

/* Learns from such a task. Only this makes a class known, so failed requests use up none. */
void cluster_learn(Cluster *cluster, double now, const Task *task, const char *class_name,
                   double seconds);

/* Call about once a second; `elapsed` is the time since the last call. */
void cluster_settle(Cluster *cluster, double now, double elapsed);
