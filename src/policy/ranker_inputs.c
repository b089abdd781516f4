/* Which of the ranker's inputs, and which set of its weights, a model calls for. */
#include "policy/ranker.h"

static float share_of_nodes(const Model *model, Discipline first, Discipline second) {
    int count = 0;
    for (int i = 0; i < model->node_count; i++)
        count += model->nodes[i].discipline == first || model->nodes[i].discipline == second;
    return (float)count / (float)model->node_count;
}

uint64_t ranker_inputs_used(const Model *model, const Setup *setup) {
    const Observe *observe = &model->observe;
    bool inexact = observe->work != WORK_EXACT, wide = false;
    bool shares = share_of_nodes(model, DISCIPLINE_PS, DISCIPLINE_PER_SENDER) > 0;
    bool sorts = share_of_nodes(model, DISCIPLINE_SJF, DISCIPLINE_EDF) > 0;
    bool batches = has_batches(model);
    bool uneven = model->workload.trace || some_class_arrives(model, ARRIVALS_BATCHES) ||
                  some_class_arrives(model, ARRIVALS_BURSTY);
    bool plans_batches =
        batches && setup->shortest_first && !model->has_devices && model->node_count <= MOST_RANKED;
    for (int i = 0; i < model->node_count; i++)
        wide |= model->nodes[i].cores > 1;
    const bool lacks[INPUT_COUNT] = {
        [INPUT_HELD] = !(inexact || shares || sorts || wide),
        [INPUT_BACKLOG] = !(sorts || wide),
        [INPUT_RUNNING_FOR] = !inexact,
        [INPUT_TRANSFER] = !model->has_transfers,
        [INPUT_INCOMING] = !model->has_transfers,
        [INPUT_LOCAL] = model->candidate_count == model->node_count,
        [INPUT_AWAY] = !model->network.next_hop,
        [INPUT_DEADLINE_USED] = !model->workload.has_deadlines,
        [INPUT_DEADLINE_WAITED] = !model->workload.has_deadlines,
        [INPUT_LATE] = !model->workload.has_deadlines,
        [INPUT_TARGET_USED] = !(setup->prices.tail > 0),
        [INPUT_OVER_TARGET] = !(setup->prices.tail > 0),
        [INPUT_EXPENSE] = !prices_count_expenses(&setup->prices, model),
        [INPUT_CHANCE] = !(observe->refresh > 0 || observe->delay > 0 || observe->device_scope),
        [INPUT_HOLD] = !setup->hold,
        [INPUT_CLAIMS] = !(setup->hold || plans_batches),
        [INPUT_QUEUE] = !uneven,
        [INPUT_WASTE] = !(model->slot > 0),
        [INPUT_BATCH] = !batches,
        [INPUT_COMPUTE_WAIT] = model->candidate_count == model->node_count,
        [INPUT_SEND_WAIT] = !model->has_transfers,
        [INPUT_HOLDING] = !setup->hold,
        [INPUT_UNCERTAINTY] = !inexact,
        [INPUT_SHARING] = !shares,
        [INPUT_SORTING] = !sorts,
        [INPUT_CROWD] = model->node_count <= MOST_RANKED,
        [INPUT_HOLDING_WORK] = !setup->hold,
        [INPUT_REOFFER] = !setup->hold,
        [INPUT_BATCH_DEPTH] = !uneven || !batches,
        [INPUT_RECENT_SIZE] = !uneven,
        [INPUT_FOLLOWERS] = !uneven,
        [INPUT_USUAL_FOLLOWERS] = !uneven,
        [INPUT_FOLLOWING_LOAD] = !uneven,
    };
    uint64_t used = 0;
    for (int i = 0; i < INPUT_COUNT; i++)
        used |= (uint64_t)!lacks[i] << i;
    return used;
}

void slate_begin(Slate *slate, const Model *model, const Setup *setup) {
    const Observe *observe = &model->observe;
    slate->used = ranker_inputs_used(model, setup);
    slate->shared[INPUT_ONE] = 1;
    slate->shared[INPUT_UNCERTAINTY] = observe->work == WORK_NOISY
                                           ? (float)lesser(observe->work_error, 1)
                                           : (float)(observe->work == WORK_ESTIMATED);
    slate->shared[INPUT_SHARING] = share_of_nodes(model, DISCIPLINE_PS, DISCIPLINE_PER_SENDER);
    slate->shared[INPUT_SORTING] = share_of_nodes(model, DISCIPLINE_SJF, DISCIPLINE_EDF);
    if (model->node_count > MOST_RANKED)
        slate->shared[INPUT_CROWD] = 1 - 16 / (float)model->node_count;
}

static bool is_swamped(const Model *model) {
    double capacity = model->capacity;
    for (int i = 0; i < model->device_count; i++)
        capacity += model->devices[i].speed * model->devices[i].lanes;
    return model->workload.offered_load * model->capacity > capacity;
}

static bool has_one_queue(const Model *model) {
    int count = 0;
    for (int i = 0; i < model->device_count; i++)
        count += model->devices[i].shared_queue;
    return 2 * count > model->device_count;
}

RankerSet ranker_set(const Model *model, bool hold) {
    if (model->candidate_count > model->node_count)
        return has_one_queue(model) ? SET_ONE_QUEUE : is_swamped(model) ? SET_SWAMPED : SET_DEVICES;
    uint64_t used = ranker_inputs_used(model, &(Setup){0});
    bool shares = uses_input(used, INPUT_SHARING), sorts = uses_input(used, INPUT_SORTING);
    if (hold)
        return SET_HOLDING;
    if (model->has_transfers && model->network.reserve && !shares && !sorts)
        return SET_SENDING;
    /* Old reports make tasks come to a node in herds. */
    if (uses_input(used, INPUT_FOLLOWERS) ||
        (uses_input(used, INPUT_CHANCE) && (shares || sorts))) {
        bool mixed = uses_input(used, INPUT_HELD) || uses_input(used, INPUT_TRANSFER) ||
                     uses_input(used, INPUT_CHANCE) || uses_input(used, INPUT_CROWD);
        return shares  ? SET_UNEVEN_SHARING
               : sorts ? SET_UNEVEN_SORTING
               : mixed ? SET_UNEVEN_MIXED
                       : SET_UNEVEN;
    }
    return shares                                ? SET_SHARING
           : sorts                               ? SET_SORTING
           : uses_input(used, INPUT_UNCERTAINTY) ? SET_UNSURE
           : model->has_transfers                ? SET_SENDING
                                                 : SET_PLAIN;
}
