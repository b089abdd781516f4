/* The rules that need no training. */
#include "policy/batch/rules.h"
#include "model/route.h"
#include "policy/lottery.h"
#include "policy/policy.h"

static int choose_random(PolicyRun *run, const Decision *decision) {
    int candidate;
    do
        candidate = random_below(&run->random, decision->count);
    while (!decision->all_allowed && !decision_allows(decision, candidate));
    return candidate;
}

static Status begin_round_robin(PolicyRun *run, const Model *model, Error *error) {
    int *turns = run->state = ARENA_NEW(&run->arena, int, model->device_count);
    if (!turns)
        return error_memory(error);
    /* Each device keeps its own turn; they start apart, so as not to move in step. */
    for (int i = 0; i < model->device_count; i++)
        turns[i] = i % model->candidate_count;
    return STATUS_OK;
}

static int choose_round_robin(PolicyRun *run, const Decision *decision) {
    int *turn = (int *)run->state + decision->source, candidate;
    do {
        candidate = *turn;
        *turn = candidate + 1 < decision->count ? candidate + 1 : 0;
    } while (!decision->all_allowed && !decision_allows(decision, candidate));
    return candidate;
}

static int choose_random_idle(PolicyRun *run, const Decision *decision) {
    return decision_least(decision, RANK_BUSY, &run->random);
}

static int choose_shortest_queue(PolicyRun *run, const Decision *decision) {
    return decision_least(decision, RANK_HELD, &run->random);
}

static int choose_weighted_shortest_queue(PolicyRun *run, const Decision *decision) {
    return decision_least(decision, RANK_WEIGHTED_HELD, &run->random);
}

/* The draws are alike, so keeping the first on a tie breaks it at random. */
static int choose_two_choices(PolicyRun *run, const Decision *decision) {
    int first = lottery_draw(run, decision), second = lottery_draw(run, decision);
    return decision_held(decision, second) < decision_held(decision, first) ? second : first;
}

static int choose_least_wait(PolicyRun *run, const Decision *decision) {
    return decision_least(decision, RANK_WAIT, &run->random);
}

/* A task that would miss its deadline everywhere ends at the same time everywhere. It then goes
 * where it would start last, and so take the least service from tasks that can still complete. */
int choose_earliest_finish(PolicyRun *run, const Decision *decision) {
    enum { MOST_TRIED = 33 };
    int chosen = decision_least(decision, RANK_FINISH, &run->random);
    double deadline = decision->task->deadline;
    if (isinf(deadline))
        return chosen;
    Forecast forecast = decision_forecast(decision, chosen);
    if (decision->now - decision->task->arrival + forecast.finish <= deadline * (1 + 1e-9))
        return chosen;
    for (int i = 0; i < decision->count && i < MOST_TRIED; i++) {
        int candidate =
            decision->count > MOST_TRIED ? random_below(&run->random, decision->count) : i;
        Forecast other = decision_forecast(decision, candidate);
        if (other.wait > forecast.wait && isfinite(other.wait)) {
            chosen = candidate;
            forecast = other;
        }
    }
    return chosen;
}

static Status begin_local(PolicyRun *run, const Model *model, Error *error) {
    (void)run;
    if (model->candidate_count == model->node_count)
        return error_input(error, "the policy 'local' needs devices that have a speed");
    return STATUS_OK;
}

static int choose_nearest(PolicyRun *run, const Decision *decision) {
    if (decision_allows(decision, decision->home))
        return decision->home;
    /* No bookkeeping is asked for, so this is the least transfer time over empty links. */
    const double *transfer = decision_forecasts(decision)->transfer;
    int nodes = decision->model->node_count, nearest = NO_NODE, ties = 0;
    for (int i = 0; i < nodes; i++) {
        if (!decision_allows(decision, i) || (ties && transfer[i] > transfer[nearest]))
            continue;
        ties = ties && transfer[i] == transfer[nearest] ? ties + 1 : 1;
        if (!random_below(&run->random, ties))
            nearest = i;
    }
    return ties ? nearest : nodes;
}

static int choose_local(PolicyRun *run, const Decision *decision) {
    int local = decision->model->node_count;
    return decision_allows(decision, local) ? local : choose_nearest(run, decision);
}

static Status begin_nearest(PolicyRun *run, const Model *model, Error *error) {
    (void)run;
    return model->has_devices ? STATUS_OK
                              : error_input(error, "the policy 'nearest' needs devices");
}

static Status begin_recorded(PolicyRun *run, const Model *model, Error *error) {
    (void)run;
    if (!model->workload.trace || !model->workload.trace->node)
        return error_input(error, "the policy 'recorded' needs a trace with a node column that "
                                  "names the scenario's nodes");
    return STATUS_OK;
}

static int choose_recorded(PolicyRun *run, const Decision *decision) {
    const Model *model = decision->model;
    const Task *task = decision->task;
    int candidate = task->node == LOCAL_NODE ? model->node_count : task->node;
    if (decision_allows(decision, candidate))
        return candidate;
    /* Its node is down or full, or it was dropped before it had one. */
    bool may_open = candidate == NO_NODE ? task->deadline < INFINITY
                                         : candidate < model->node_count &&
                                               node_fits(&model->nodes[candidate], task);
    if (may_open && decision->may_hold)
        return ANSWER_HOLD;
    if (candidate == NO_NODE)
        (void)error_input(&run->error, "task %lld of the trace has no node, which 'recorded' needs",
                          (long long)task->id);
    else
        (void)error_input(
            &run->error,
            "task %lld of the trace ran on '%s', which cannot take it in this scenario",
            (long long)task->id,
            candidate < model->node_count ? model->nodes[candidate].name : "local");
    return ANSWER_FAIL;
}

static int choose_central(PolicyRun *run, const Decision *decision) {
    int candidate = decision_least(decision, RANK_FREE_SPEED, &run->random);
    bool is_free = decision_free_cores(decision, candidate) >= decision->task->cores;
    return is_free || !decision->may_hold ? candidate : ANSWER_HOLD_REST;
}

static const Policy RULES[] = {
    {"random", "any allowed candidate", .choose = choose_random},
    {"random-by-speed", "at random, in proportion to capacity", .begin = lottery_begin,
     .choose = lottery_draw},
    {"round-robin", "each candidate in turn", .begin = begin_round_robin,
     .choose = choose_round_robin},
    {"random-idle", "any idle node, else any node", .needs = NEED_HELD,
     .choose = choose_random_idle},
    {"shortest-queue", "fewest tasks held (least connections)", .needs = NEED_HELD,
     .choose = choose_shortest_queue},
    {"weighted-shortest-queue", "least (tasks held + 1) / capacity", .needs = NEED_HELD,
     .choose = choose_weighted_shortest_queue},
    {"two-choices", "the emptier of two drawn by speed", .needs = NEED_HELD, .begin = lottery_begin,
     .choose = choose_two_choices},
    {"least-wait", "least time until the task could start", .needs = NEED_TIMES,
     .choose = choose_least_wait},
    {"earliest-finish", "least predicted finish, transfers included", .needs = NEED_TIMES,
     .choose = choose_earliest_finish},
    {"local", "the device itself", .begin = begin_local, .choose = choose_local},
    {"nearest", "the device's home node", .begin = begin_nearest, .choose = choose_nearest},
    {"recorded", "the node that the trace names", .begin = begin_recorded,
     .choose = choose_recorded, .replays_holds = true},
    {"central-fifo", "holds tasks, oldest first, for the fastest free core", POLICY_LATE_BINDING,
     NEED_HELD, OFFER_OLDEST_FIRST, .choose = choose_central},
    {"central-sjf", "holds tasks, shortest first, for the fastest free core", POLICY_LATE_BINDING,
     NEED_HELD, OFFER_SHORTEST_FIRST, .choose = choose_central},
    {"min-min", "of an instant's tasks, next the one that could finish soonest", POLICY_RULE,
     NEED_TIMES, OFFER_SHORTEST_FIRST, .choose = choose_min_min},
    {"pso", "an instant's tasks together, by a particle swarm", POLICY_RULE, NEED_TIMES,
     OFFER_SHORTEST_FIRST, .choose = choose_pso},
    {"ga", "an instant's tasks together, by a genetic algorithm", POLICY_RULE, NEED_TIMES,
     OFFER_SHORTEST_FIRST, .choose = choose_ga},
    {"aco", "an instant's tasks together, by an ant colony", POLICY_RULE, NEED_TIMES,
     OFFER_SHORTEST_FIRST, .choose = choose_aco},
};

Names rule_names(void) {
    return NAMES_OF(RULES);
}

const Policy *rule_find(const char *name) {
    int index = names_find(rule_names(), name);
    return index < 0 ? NULL : &RULES[index];
}
