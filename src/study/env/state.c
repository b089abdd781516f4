#include "study/env/state.h"

#include <string.h>

int env_state_parts(const Model *model, StatePart parts[STATE_PARTS]) {
    const StatePart all[STATE_PARTS] = {
        {"node_held", model->node_count},        {"node_backlog", model->node_count},
        {"lane_work", model->lane_count},        {"node_use", model->node_count},
        {"link_use", model->network.link_count}, {"device_use", model->device_count},
        {"access_use", model->device_count}};
    int width = 0;
    for (int i = 0; i < STATE_PARTS; i++)
        width += (parts[i] = all[i]).width;
    return width;
}

static float *append(float *to, const float *from, int count) {
    return (float *)memcpy(to, from, count * sizeof *to) + count;
}

void env_state_read(const Env *env, float *values) {
    const Model *model = env->plan->model;
    const Decision *decision = env->decision;
    StatePart parts[STATE_PARTS];
    memset(values, 0, env_state_parts(model, parts) * sizeof *values);
    if (!decision)
        return;
    float *held = values, *backlog = held + model->node_count, *work = backlog + model->node_count;
    for (int node = 0; node < model->node_count; node++) {
        held[node] = (float)decision_held(decision, node);
        backlog[node] = (float)(decision_backlog(decision, node) / env_time_unit(model));
    }
    double mean_work = model->workload.mean_work > 0 ? model->workload.mean_work : 1;
    for (int i = 0; i == 0 || i < decision->batch_count; i++) {
        const Task *task = i == 0 ? decision->task : &decision->batch[i];
        work[task->lane] += (float)(task->work / mean_work);
    }
    float *use = work + model->lane_count;
    env_compress(values, (size_t)(use - values));
    const Usage *usage = decision_usage(decision);
    use = append(use, usage->node_use, model->node_count);
    use = append(use, usage->link_use, model->network.link_count);
    use = append(use, usage->device_use, model->device_count);
    append(use, usage->access_use, model->device_count);
}
