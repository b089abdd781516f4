/* A run's objective, paid out step by step. Response time is charged as it passes, the rest of a
 * task's share when it ends, and what belongs to no task when the run does. */
#pragma once

#include "sim/arrivals.h"
#include "sim/objective.h"
#include "view/view.h"

typedef struct {
    int64_t id;
    int candidate; /* or -1 if it was never placed */
    int device;
    Ending ending;
    double arrival, finish, response; /* as in Outcome */
    double reward;                    /* all that the task came to, over this and earlier steps */
} EndedTask;

typedef struct {
    size_t count, capacity;
    EndedTask *of; /* [count] */
} EndedList;

typedef struct {
    const Model *model;
    Objective objective;
    double scale;       /* a factor on every reward */
    bool by_device;     /* each is paid for its own tasks; otherwise there is one account */
    double drop_charge; /* for a drop that the objective does not count; 0 if there can be none */
} RewardRules;

/* Sets `drop_charge` to twice the greatest share of any task in a short random run of `episode`,
 * so that losing a task does not pay. */
Status reward_rules_price_drops(RewardRules *rules, Episode episode, double tasks, Error *error);

/* Starts as {0}. */
typedef struct {
    const RewardRules *rules;
    double *paid; /* [accounts] by the last settlement */
    double only_account;
    EndedList ended; /* the tasks that it covers */
    bool settled, out_of_memory;

    double tasks;         /* of the whole run */
    double per_second;    /* loss for each second that a task is in the system */
    double total;         /* paid so far, but for the charges for drops */
    double task_seconds;  /* charged so far */
    double now;           /* of the last settlement */
    View *view;           /* if the run foresees its ends: it keeps the tasks until then */
    double ended_seconds; /* that those which it gave back have spent in the system since `now` */

    /* By device. The run does not tell whose tasks arrive, so a second feed does. */
    Feed feed;
    int64_t *in_system; /* [devices] at `now` */
    Arena arena;
} Rewards;

/* Begins anew, for a run that has rewards_note as its `on_end` and `rewards` as its context. One
 * that is paid by device must not foresee its ends. */
Status rewards_begin(Rewards *rewards, const RewardRules *rules, const Episode *episode,
                     const Sim *sim, Error *error);
void rewards_free(Rewards *rewards);

void rewards_note(void *context, const Outcome *outcome);

/* Forgets the tasks that the last settlement covered. */
static inline void rewards_open(Rewards *rewards) {
    rewards->ended.count = rewards->settled ? 0 : rewards->ended.count;
    rewards->settled = false;
}

/* Pays for all that has happened since the last time. `final` is NULL until the run has ended. */
Status rewards_settle(Rewards *rewards, const Sim *sim, const Metrics *final, Error *error);
