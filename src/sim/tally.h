/* The two halves of tally_add, for the loops that end tasks. */
#pragma once

#include <math.h>

#include "sim/metrics.h"

/* What is counted of a task, beside its expense. */
typedef struct {
    double work, cpu_share, response;
} Ended;

static inline Ended ended_of(const Outcome *outcome) {
    return (Ended){outcome->task.work, outcome->task.cpu_share, outcome->response};
}

static inline double work_rate(Ended task) {
    return task.response > 0 ? task.work / task.response : 0;
}

static inline double response_per_work(Ended task) {
    return task.response * task.cpu_share / task.work;
}

ALWAYS_INLINE void tally_add_task(Tally *tally, Ended task, bool completed) {
    tally->tasks++;
    if (completed) {
        tally->work_rate += work_rate(task);
    } else {
        tally->dropped++;
        if (isnan(task.response))
            return;
        tally->penalty += task.response;
    }
    tally->response += task.response;
    histogram_add(&tally->responses, task.response);
    if (task.work > 0) {
        tally->sized++;
        tally->response_per_work += response_per_work(task);
    }
}

static inline void tally_add_expense(Tally *tally, Expense expense) {
    tally->cost += expense.cost;
    tally->energy += expense.energy;
    tally->device_energy += expense.device_energy;
}
