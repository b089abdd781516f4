/* What the ranker and the tuned rules have in common: a vector of parameters, for an optimiser to
 * move, and what was settled before it began. */
#pragma once

#include "policy/policy.h"
#include "policy/prices.h"
#include "policy/size_table.h"

typedef struct {
    Prices prices;
    SizeTable sizes; /* only for the rules that have bands */
    bool hold, shortest_first;
    uint64_t strange_kinds; /* a bit for each kind of model that it was not trained on */
} Setup;

/* The `data` of such a policy. */
typedef struct {
    const Setup *setup;
    const float *parameters;
} Tuning;

enum { MODEL_KINDS = 64 };

/* What is learned on one kind of model is no guide to another. The numbers are stored in files. */
static inline int model_kind(const Model *model) {
    bool distances = model->network.next_hop || model->network.radio.bandwidth > 0;
    for (int i = 0; i < model->node_count; i++)
        distances |= model->nodes[i].remote;
    return (model->candidate_count > model->node_count) | model->workload.has_deadlines << 1 |
           model->has_transfers << 2 | distances << 3 | model->has_class_speeds << 4 |
           (model->slot > 0) << 5;
}

static inline bool some_class_arrives(const Model *model, ArrivalProcess process) {
    for (int i = 0; i < model->workload.class_count; i++)
        if (model->workload.classes[i].arrivals.process == process)
            return true;
    return false;
}

/* Whether tasks may well arrive at one instant. */
static inline bool has_batches(const Model *model) {
    return model->workload.trace || model->slot > 0 || some_class_arrives(model, ARRIVALS_BATCHES);
}

/* Parameters count time in mean run times, so that they carry from one cluster to another. */
static inline double time_unit(const Model *model) {
    return model->mean_run_time > 0 ? model->mean_run_time : 1;
}

/* A task's run time on a core of mean speed, in that unit. */
static inline double size_of_task(const Model *model, const Task *task) {
    return task->work / (task->cpu_share * model->mean_speed * time_unit(model));
}

static inline double task_size(const Decision *decision) {
    return size_of_task(decision->model, decision->task);
}

/* The least of the scores that it is shown, ties broken at random. Starts as {0}. */
typedef struct {
    int index, ties;
    double score;
} Least;

static inline void least_offer(Least *least, int index, double score, Random *random) {
    if (!least->ties || score < least->score)
        *least = (Least){index, 1, score};
    else if (score == least->score && !random_below(random, ++least->ties))
        least->index = index;
}
