#include "model/model.h"

#include <math.h>
#include <string.h>

#include "model/build.h"

static void sum_nodes(Model *model) {
    double cores = 0, core_speed = 0;
    model->fewest_cores = MAX_CORES;
    model->least_memory = INFINITY;
    model->has_plain_nodes = true;
    for (int i = 0; i < model->node_count; i++) {
        const Node *node = &model->nodes[i];
        model->capacity += node_capacity(node);
        core_speed += node->speed * node->cores;
        cores += node->cores;
        model->has_plain_nodes &= node->cores == 1 && node->discipline == DISCIPLINE_FIFO;
        model->idle_power += node->idle_power;
        model->fewest_cores = node->cores < model->fewest_cores ? node->cores : model->fewest_cores;
        if (node->memory > 0)
            model->least_memory = lesser(model->least_memory, node->memory);
        model->has_expenses |=
            node->price_per_second > 0 || node->price_per_work > 0 || node->busy_power > 0;
    }
    model->mean_speed = core_speed / cores;
}

static Status number_lanes(Model *model, Arena *arena, Error *error) {
    model->candidate_count = model->node_count;
    model->lane_count = 0;
    for (int i = 0; i < model->device_count; i++) {
        Device *device = &model->devices[i];
        device->first_lane = model->lane_count;
        if (device->lanes > MAX_LANES - model->lane_count)
            return error_input(error, "the devices have over %d lanes in all", MAX_LANES);
        model->lane_count += device->lanes;
        if (device->speed > 0)
            model->candidate_count = model->node_count + 1;
        model->has_expenses |= device->kappa > 0 || device->transmit_power > 0;
        model->has_transfers |= isfinite(device->access_rate) || device->access_latency > 0;
    }
    if (!(model->lane_owner = ARENA_NEW(arena, int, model->lane_count)))
        return error_memory(error);
    for (int i = 0; i < model->device_count; i++)
        for (int j = 0; j < model->devices[i].lanes; j++)
            model->lane_owner[model->devices[i].first_lane + j] = i;
    return STATUS_OK;
}

static Status give_homes(Model *model, Error *error) {
    bool any_home = false;
    for (int i = 0; i < model->node_count; i++)
        any_home |= !model->nodes[i].remote;
    if (!any_home && model->network.radio.bandwidth > 0)
        return error_input(error, "radio access needs a node that is not behind a link");
    for (int i = 0, turn = -1; any_home && i < model->device_count; i++) {
        Device *device = &model->devices[i];
        do
            turn = (turn + 1) % model->node_count;
        while (model->nodes[turn].remote);
        if (device->home == NO_NODE)
            device->home =
                model->has_positions ? model_nearest_node(model, device->position) : turn;
        if (model->nodes[device->home].remote)
            return error_input(error,
                               "node '%s' is behind a link of its own, so it cannot be the "
                               "home of device '%s'",
                               model->nodes[device->home].name, device->name);
    }
    return STATUS_OK;
}

static Status check_access(const Model *model, Error *error) {
    const Network *network = &model->network;
    bool radio = network->radio.bandwidth > 0;
    if (network->reserve && (network->link_count || network->radio.shared))
        return error_input(error, "network.access.reserve needs every node to be one hop away: "
                                  "remove it, or the backbone, node links and shared band");
    if ((radio || model->mobility.kind != MOBILITY_NONE) && !model->has_positions)
        return error_input(error, "%s needs the positions of the nodes and devices",
                           radio ? "radio access" : "mobility");
    for (int i = 0; i < model->device_count; i++) {
        const Device *device = &model->devices[i];
        if (device->shared_queue && (network->reserve || network->radio.shared))
            return error_input(error, "device '%s' has shared_queue, which cannot go with %s",
                               device->name, network->reserve ? "reserve" : "a shared band");
        if (radio && !(device->transmit_power > 0))
            return error_input(error, "radio access needs a transmit_power for device '%s'",
                               device->name);
        if (!radio && !(device->access_rate > 0) && !(device->speed > 0))
            return error_input(error,
                               "device '%s' reaches no node and cannot compute; give it a "
                               "speed, or an access rate above 0",
                               device->name);
    }
    return STATUS_OK;
}

static void widen(Mobility *box, Position position) {
    box->low = (Position){lesser(box->low.x, position.x), lesser(box->low.y, position.y)};
    box->high = (Position){greater(box->high.x, position.x), greater(box->high.y, position.y)};
}

static void bound_positions(Model *model) {
    model->mobility.low = model->mobility.high = model->devices[0].position;
    for (int i = 0; i < model->device_count; i++)
        widen(&model->mobility, model->devices[i].position);
    for (int i = 0; i < model->node_count; i++)
        if (!model->nodes[i].remote)
            widen(&model->mobility, model->nodes[i].position);
}

static Status resolve_class_speeds(Model *model, Arena *arena, Error *error) {
    const Workload *workload = &model->workload;
    for (int i = 0; i < model->node_count; i++) {
        Node *node = &model->nodes[i];
        if (!node->class_speed_count)
            continue;
        double *speeds = ARENA_NEW(arena, double, workload->class_name_count);
        if (!speeds)
            return error_memory(error);
        for (int j = 0; j < workload->class_name_count; j++)
            speeds[j] = node->speed;
        for (int k = 0; k < node->class_speed_count; k++) {
            const ClassSpeed *given = &node->class_speeds[k];
            int j = 0;
            while (j < workload->class_name_count &&
                   strcmp(workload->class_name[j], given->class_name) != 0)
                j++;
            if (j < workload->class_name_count)
                speeds[j] = given->speed;
            else if (!workload->trace)
                return error_input(error,
                                   "node '%s' has a speed for class '%s', but no workload "
                                   "has that name",
                                   node->name, given->class_name);
        }
        node->speed_of_class = speeds;
        model->has_class_speeds = true;
    }
    return STATUS_OK;
}

static Status list_speeds(Model *model, Arena *arena, Error *error) {
    model->speeds = NULL;
    if (model->has_class_speeds)
        return STATUS_OK;
    double *speeds = ARENA_NEW(arena, double, model->node_count);
    if (!speeds)
        return error_memory(error);
    for (int i = 0; i < model->node_count; i++)
        speeds[i] = model->nodes[i].speed;
    model->speeds = speeds;
    return STATUS_OK;
}

static Status check_link_outages(const Model *model, Error *error) {
    for (int i = 0; i < model->outages.count; i++) {
        const Outage *outage = &model->outages.outages[i];
        bool found = !outage->on_links;
        for (int j = 0; !found && j < model->network.link_count; j++)
            found = outage_hits_link(outage, &model->network.links[j]);
        if (!found && outage->from == NO_NODE)
            return error_input(error, "an outage is set on links, and there is no backbone");
        if (!found)
            return error_input(error, "an outage is set between '%s' and '%s', which no link joins",
                               model->nodes[outage->from].name, model->nodes[outage->to].name);
    }
    return STATUS_OK;
}

static void number_stations(Model *model) {
    const Network *network = &model->network;
    Stations *stations = &model->stations;
    int access = model->has_transfers && network->access_is_fifo ? model->lane_count : 0;
    stations->lanes = model->node_count;
    stations->links = stations->lanes + model->lane_count;
    stations->bands = stations->links + network->link_count;
    stations->uplinks = stations->bands + (network->radio.shared ? model->node_count : 0);
    stations->downlinks = stations->uplinks + access;
    stations->count = stations->downlinks + (model->workload.has_results ? access : 0);
}

Status model_build(Model *model, const Control *control, Arena *arena, Error *error) {
    if (!model->node_count)
        return error_input(error, "a scenario needs at least one node");
    if (model->slot > 0)
        model->slots = period_of(model->slot);
    sum_nodes(model);
    TRY(number_lanes(model, arena, error));
    TRY(network_build(model, control, arena, error));
    model->has_transfers |=
        model->network.link_count || model->network.next_hop || model->network.radio.bandwidth > 0;
    TRY(check_access(model, error));
    TRY(nearest_build(model, arena, error));
    TRY(give_homes(model, error));
    bound_positions(model);
    TRY(check_link_outages(model, error));
    TRY(workload_build(model, arena, error));
    TRY(resolve_class_speeds(model, arena, error));
    TRY(list_speeds(model, arena, error));
    number_stations(model);
    return pace_check(model, error);
}
