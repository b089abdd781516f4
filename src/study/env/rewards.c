#include "study/env/rewards.h"

#include <math.h>
#include <stdlib.h>

#include "policy/policy.h"
#include "sim/early.h"

static double share_of(const RewardRules *rules, const Outcome *outcome, double tasks) {
    return objective_task_loss(&rules->objective, outcome, rules->model->mean_speed, tasks) / tasks;
}

typedef struct {
    const RewardRules *rules;
    double tasks, greatest;
} Pricing;

static void price_task(void *context, const Outcome *outcome) {
    Pricing *pricing = context;
    pricing->greatest =
        greater(fabs(share_of(pricing->rules, outcome, pricing->tasks)), pricing->greatest);
}

Status reward_rules_price_drops(RewardRules *rules, Episode episode, double tasks, Error *error) {
    enum { SAMPLE = 2000 };
    const Model *model = rules->model;
    rules->drop_charge = 0;
    if (rules->objective.counts_drops || !(model->workload.has_deadlines || model->outages.count))
        return STATUS_OK;
    episode.count = episode.count < SAMPLE ? episode.count : SAMPLE;
    episode.length = lesser(SAMPLE / greater((double)model->workload.expected_tasks, 1), 1);
    Pricing pricing = {rules, tasks, 0};
    RunOptions options = {.episode = episode, .on_end = price_task, .context = &pricing};
    Metrics metrics;
    TRY(policy_simulate(rule_find("random"), model, &options, &metrics, NULL, error));
    /* An objective such as a quantile has no shares, and its whole value sets the scale. */
    double whole = fabs(objective_loss(&rules->objective, &metrics));
    rules->drop_charge = pricing.greatest > 0            ? 2 * pricing.greatest
                         : whole > 0 && whole < INFINITY ? whole
                                                         : 1;
    return STATUS_OK;
}

static Status count_by_feeding(const Model *model, const Episode *episode, double *tasks,
                               Error *error) {
    Arena arena = {0};
    Feed feed;
    Status status = feed_create(&feed, model, episode, &arena, error);
    const Task *taken = NULL;
    for (int count = 0; status == STATUS_OK && feed_next_time(&feed) < INFINITY;)
        status = feed_take(&feed, &taken, &count, error);
    *tasks = (double)feed.made;
    feed_free(&feed);
    arena_free(&arena);
    return status;
}

/* A mean is shared out among the tasks, so their number must be known from the start. */
static Status count_tasks(const Model *model, const Episode *episode, double *tasks, Error *error) {
    const Workload *workload = &model->workload;
    *tasks = (double)episode->count;
    for (int i = 0; !workload->trace && i < workload->class_count; i++) {
        const TaskClass *class = &workload->classes[i];
        if (class->duration < INFINITY || !(class->arrivals.rate > 0))
            return count_by_feeding(model, episode, tasks, error);
        *tasks += ceil((double)class->tasks * (episode->length > 0 ? episode->length : 1));
    }
    return STATUS_OK;
}

static int account_count(const RewardRules *rules) {
    return rules->by_device ? rules->model->device_count : 1;
}

static void list_ended(Rewards *rewards, EndedTask task) {
    EndedList *list = &rewards->ended;
    if (RESERVE(list->of, list->capacity, list->count + 1))
        list->of[list->count++] = task;
    else
        rewards->out_of_memory = true;
}

/* What is kept of a foreseen task. With the view's own part, it fills one cache line. */
typedef struct {
    int64_t id;
    double arrival, response, reward;
    int device;
} Note;

static void list_foreseen(void *context, const void *kept, int node, double end) {
    Rewards *rewards = context;
    const Note *note = kept;
    rewards->ended_seconds += end - rewards->now;
    list_ended(rewards, (EndedTask){note->id, node, note->device, ENDING_COMPLETED, note->arrival,
                                    end, note->response, note->reward});
}

Status rewards_begin(Rewards *rewards, const RewardRules *rules, const Episode *episode,
                     const Sim *sim, Error *error) {
    rewards_free(rewards);
    rewards->rules = rules;
    rewards->paid = rules->by_device ? ARENA_NEW(&rewards->arena, double, account_count(rules))
                                     : &rewards->only_account;
    if (!rewards->paid)
        return error_memory(error);
    if (sim_foresees(sim)) {
        rewards->view = sim_view(sim);
        view_keep_notes(rewards->view, (Notes){sizeof(Note), list_foreseen, rewards});
    }
    TRY(count_tasks(rules->model, episode, &rewards->tasks, error));
    rewards->tasks = greater(rewards->tasks, 1);
    const double *weight = rules->objective.weight;
    rewards->per_second =
        (weight[METRIC_MEAN_RESPONSE] + weight[METRIC_PENALIZED_RESPONSE]) / rewards->tasks;
    if (!rules->by_device)
        return STATUS_OK;
    if (!(rewards->in_system = ARENA_NEW(&rewards->arena, int64_t, account_count(rules))))
        return error_memory(error);
    return feed_create(&rewards->feed, rules->model, episode, &rewards->arena, error);
}

void rewards_free(Rewards *rewards) {
    feed_free(&rewards->feed);
    arena_free(&rewards->arena);
    free(rewards->ended.of);
    *rewards = (Rewards){0};
}

void rewards_note(void *context, const Outcome *outcome) {
    Rewards *rewards = context;
    const RewardRules *rules = rewards->rules;
    const Task *task = &outcome->task;
    bool lost = outcome->ending == ENDING_DEADLINE || outcome->ending == ENDING_OUTAGE;
    double charge = lost ? rules->drop_charge : 0;
    double reward = -rules->scale * (share_of(rules, outcome, rewards->tasks) + charge);
    int device = rules->model->lane_owner[task->lane];
    rewards->total += rules->scale * charge;
    if (!rewards->view || task->node == NO_NODE) {
        int candidate = task->node == LOCAL_NODE ? rules->model->node_count : task->node;
        list_ended(rewards, (EndedTask){task->id, candidate, device, outcome->ending, task->arrival,
                                        outcome->finish, outcome->response, reward});
        return;
    }
    Note *note = view_last_note(rewards->view, task->node);
    if (note)
        *note = (Note){task->id, task->arrival, outcome->response, reward, device};
    rewards->out_of_memory |= !note;
}

/* Gives each device the seconds that its tasks have spent in the system since the last time. */
static Status accrue_by_device(Rewards *rewards, double now, double *seconds, Error *error) {
    const Model *model = rewards->rules->model;
    for (int device = 0; device < model->device_count; device++)
        seconds[device] = (double)rewards->in_system[device] * (now - rewards->now);
    while (feed_next_time(&rewards->feed) <= now) {
        const Task *tasks = NULL;
        int count = 0;
        TRY(feed_take(&rewards->feed, &tasks, &count, error));
        for (const Task *task = tasks; task < tasks + count; task++) {
            rewards->in_system[model->lane_owner[task->lane]]++;
            seconds[model->lane_owner[task->lane]] += now - task->arrival;
        }
    }
    for (size_t i = 0; i < rewards->ended.count; i++) {
        const EndedTask *task = &rewards->ended.of[i];
        rewards->in_system[task->device]--;
        seconds[task->device] -= now - task->finish;
    }
    return STATUS_OK;
}

Status rewards_settle(Rewards *rewards, const Sim *sim, const Metrics *final, Error *error) {
    const RewardRules *rules = rewards->rules;
    const double per_second = rules->scale * rewards->per_second;
    const int accounts = account_count(rules);
    double *paid = rewards->paid, now = sim_now(sim);
    rewards->settled = true;
    if (rules->by_device) {
        TRY(accrue_by_device(rewards, now, paid, error));
    } else if (rewards->view) {
        /* Each foreseen task was placed at the last settlement or before. */
        *paid = rewards->ended_seconds +
                (double)view_foreseen_count(rewards->view) * (now - rewards->now);
        rewards->ended_seconds = 0;
    } else {
        *paid = sim_task_seconds(sim) - rewards->task_seconds;
        rewards->task_seconds = sim_task_seconds(sim);
    }
    rewards->now = now;
    if (rewards->out_of_memory)
        return error_memory(error);
    for (int i = 0; i < accounts; i++)
        paid[i] = 0 - per_second * paid[i];
    /* A task that has ended comes to its share, less what its time has been charged already. */
    for (size_t i = 0; i < rewards->ended.count; i++) {
        const EndedTask *task = &rewards->ended.of[i];
        paid[rules->by_device ? task->device : 0] +=
            task->reward + per_second * (task->finish - task->arrival);
    }
    for (int i = 0; i < accounts; i++)
        rewards->total += paid[i];
    if (!final)
        return STATUS_OK;
    double rest = -rules->scale * objective_loss(&rules->objective, final) - rewards->total;
    for (int i = 0; isfinite(rest) && i < accounts; i++)
        paid[i] += rest / accounts;
    return STATUS_OK;
}
