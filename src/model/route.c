#include "model/route.h"

Service station_service(const Model *model, int station) {
    Service service = {.cores = 1, .discipline = DISCIPLINE_FIFO};
    if (station < model->node_count) {
        const Node *node = &model->nodes[station];
        service = (Service){node->cores, node->discipline, .batches = node->throughput_count};
    } else if (station >= model->stations.bands && station < model->stations.uplinks) {
        service.discipline = model->network.access_is_fifo ? DISCIPLINE_PER_SENDER : DISCIPLINE_PS;
    }
    service.is_plain = service.cores == 1 && service.discipline == DISCIPLINE_FIFO;
    return service;
}

/* Deep fades would otherwise give a transfer time with no mean. */
static const double LEAST_FADE = 1e-3;

double radio_rate(const Model *model, const Origin *origin, int node) {
    const Radio *radio = &model->network.radio;
    Position at = model->nodes[node].position;
    double distance = greater(1, hypot(at.x - origin->position.x, at.y - origin->position.y));
    double gain =
        radio->reference_gain * pow(distance, -radio->exponent) * greater(origin->fade, LEAST_FADE);
    double ratio = model->devices[origin->device].transmit_power * gain / radio->noise;
    return greater(radio->bandwidth * log1p(ratio) / M_LN2, 1e-9);
}

Expense hop_expense(const Model *model, const Task *task, HopKind kind, int station,
                    double core_seconds, double done) {
    if (kind == HOP_COMPUTE) {
        const Node *node = &model->nodes[station];
        return (Expense){.cost = node->price_per_second * core_seconds +
                                 node->price_per_work * done * task->work * task->cores,
                         .energy =
                             (node->busy_power - node->idle_power) * core_seconds / node->cores};
    }
    const Device *device = &model->devices[model->lane_owner[task->lane]];
    double joules = 0;
    if (kind == HOP_LOCAL)
        joules = device->kappa * device->speed * device->speed * done * task->work;
    else if (kind == HOP_UPLOAD)
        joules = device->transmit_power * core_seconds;
    return (Expense){.energy = joules, .device_energy = joules};
}
