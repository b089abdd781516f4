/* Samples how busy every station is, once per tick. */
#include <string.h>

#include "view/state.h"

/* After this many ticks with nothing heard, the averages have settled. */
enum { MOST_TICKS = 80 };
static const float SMOOTHING = 0.2F;

bool sampler_create(View *view) {
    const Model *model = view->model;
    Sampler *sampler = &view->sampler;
    Arena *arena = &view->arena;
    sampler->ticks = period_of(model->slot > 0 ? model->slot : model->mean_run_time);
    view->next_tick = view->needs & NEED_USE ? 0 : INFINITY;
    float *use = sampler->station_use = ARENA_NEW(arena, float, model->stations.count + 1);
    if (!use)
        return false;
    sampler->usage = (Usage){.node_use = use,
                             .link_use = use + model->stations.links,
                             .device_use = ARENA_NEW(arena, float, model->device_count),
                             .access_use = ARENA_NEW(arena, float, model->device_count),
                             .load = ARENA_NEW(arena, float, HISTORY_TICKS * model->node_count)};
    return true;
}

static float lane_mean(const float *use, const Device *device) {
    float sum = 0;
    for (int i = 0; i < device->lanes; i++)
        sum += use[device->first_lane + i];
    return sum / (float)device->lanes;
}

static void sample(View *view, int ticks) {
    const Model *model = view->model;
    const Stations *stations = &model->stations;
    const Ledger *ledgers = view->ledgers.of;
    Usage *usage = &view->sampler.usage;
    float *use = view->sampler.station_use;
    float kept = ticks < MOST_TICKS ? powf(1 - SMOOTHING, (float)ticks) : 0;
    for (int i = 0; i < stations->count; i++) {
        float busy = (float)lesser((double)ledgers[i].busy_cores / ledgers[i].service.cores, 1);
        float gap = kept * (use[i] - busy);
        use[i] = busy + (fabsf(gap) < 1e-12F ? 0 : gap);
    }
    for (int i = 0; i < model->device_count; i++) {
        usage->device_use[i] = lane_mean(use + stations->lanes, &model->devices[i]);
        if (stations->downlinks > stations->uplinks)
            usage->access_use[i] = lane_mean(use + stations->uplinks, &model->devices[i]);
    }
    int nodes = model->node_count, old = ticks < HISTORY_TICKS ? HISTORY_TICKS - ticks : 0;
    memmove(usage->load, usage->load + (HISTORY_TICKS - old) * nodes, sizeof(float) * old * nodes);
    for (int tick = old; tick < HISTORY_TICKS; tick++)
        for (int i = 0; i < nodes; i++)
            usage->load[tick * nodes + i] =
                (float)(ledgers[i].service.discipline == DISCIPLINE_PER_SENDER
                            ? ledgers[i].busy_cores
                            : view->ledgers.held[i]);
}

void sampler_advance(View *view, double time) {
    Sampler *sampler = &view->sampler;
    if (time < view->next_tick)
        return;
    double tick = lesser(period_floor(&sampler->ticks, time), 0x1p62);
    sample(view, (int)lesser(greater(tick - (double)sampler->usage.tick, 1), MOST_TICKS));
    sampler->usage.tick = (int64_t)tick;
    view->next_tick = period_time(&sampler->ticks, tick + 1);
}

const Usage *decision_usage(const Decision *decision) {
    return &decision->view->sampler.usage;
}
