#include "policy/observation.h"

#include <math.h>
#include <string.h>

#include "nn/activation.h"

const char *const FEATURE_NAMES[FEATURE_COUNT] = {
    [FEATURE_WORK] = "work",
    [FEATURE_CPU_SHARE] = "cpu_share",
    [FEATURE_DATA] = "data",
    [FEATURE_TRANSFER] = "transfer",
    [FEATURE_COMPUTE_WAIT] = "compute_wait",
    [FEATURE_SEND_WAIT] = "send_wait",
    [FEATURE_SPEED] = "speed",
    [FEATURE_WAIT] = "wait",
    [FEATURE_BACKLOG] = "backlog",
    [FEATURE_LOAD] = "load",
};

VECTORIZED static void compress_values(float per_unit, float *values, int count) {
    const float most = 1e12f;
    for (int i = 0; i < count; i++) {
        float ratio = values[i] * per_unit;
        values[i] = fast_log(1 + (ratio < most ? ratio : most));
    }
}

void scale_values(const Scale *scale, float *values, int count) {
    if (scale->unit > 0)
        compress_values((float)(1 / scale->unit), values, count);
    const float mean = (float)scale->mean, per_deviation = (float)(1 / scale->deviation);
    for (int i = 0; i < count; i++)
        values[i] = (values[i] - mean) * per_deviation;
}

int feature_width(Feature feature, int nodes, int candidates) {
    if (feature == FEATURE_SPEED || feature == FEATURE_WAIT)
        return candidates;
    return feature == FEATURE_BACKLOG || feature == FEATURE_LOAD ? nodes : 1;
}

/* What is out of reach, and so infinite, reads as 0. */
static float finite_part(double value) {
    return value > 0 && value < INFINITY ? (float)lesser(value, 1e38) : 0;
}

static double least_transfer(const Decision *decision) {
    const double *transfer = decision_forecasts(decision)->transfer;
    double least = INFINITY;
    for (int node = 0; node < decision->model->node_count; node++)
        least = lesser(transfer[node], least);
    return least;
}

void feature_read(Feature feature, const Decision *decision, float *values) {
    const int nodes = decision->model->node_count;
    switch (feature) {
    case FEATURE_WORK:
        *values = finite_part(decision->task->work);
        break;
    case FEATURE_CPU_SHARE:
        *values = finite_part(decision->task->cpu_share);
        break;
    case FEATURE_DATA:
        *values = finite_part(decision->task->data);
        break;
    case FEATURE_TRANSFER:
        *values = finite_part(least_transfer(decision));
        break;
    case FEATURE_COMPUTE_WAIT:
        *values = finite_part(decision_compute_wait(decision));
        break;
    case FEATURE_SEND_WAIT:
        *values = finite_part(decision_send_wait(decision));
        break;
    case FEATURE_SPEED:
        for (int i = 0; i < decision->count; i++)
            values[i] = decision->all_allowed || decision_allows(decision, i)
                            ? finite_part(decision_speed(decision, i))
                            : 0;
        break;
    case FEATURE_WAIT: {
        const double *wait = decision_forecasts(decision)->wait;
        for (int i = 0; i < decision->count; i++)
            values[i] = finite_part(wait[i]);
        break;
    }
    case FEATURE_BACKLOG:
        for (int node = 0; node < nodes; node++)
            values[node] = finite_part(decision_backlog(decision, node));
        break;
    default:
        memcpy(values, decision_usage(decision)->load + (size_t)(HISTORY_TICKS - 1) * nodes,
               nodes * sizeof *values);
    }
}

FrameShape frame_shape(const Model *model, bool with_graph) {
    FrameShape shape = {.width = HISTORY_TICKS * padded(model->node_count)};
    if (!with_graph)
        return shape;
    shape.node_use = shape.width;
    shape.device_use = shape.node_use + model->node_count;
    shape.access_use = shape.device_use + model->device_count;
    shape.link_use = shape.access_use + model->device_count;
    shape.zero = shape.link_use + model->network.link_count;
    shape.width = padded(shape.zero + 1);
    return shape;
}

static void copy_values(float *to, const float *from, int count) {
    for (int i = 0; i < count; i++)
        to[i] = from[i];
}

void frame_fill(const FrameShape *shape, const Model *model, const Usage *usage, const Scale *load,
                float *frame) {
    const ptrdiff_t nodes = model->node_count, stride = padded(model->node_count);
    memset(frame, 0, shape->width * sizeof *frame);
    for (int tick = 0; tick < HISTORY_TICKS; tick++)
        copy_values(frame + tick * stride, usage->load + tick * nodes, model->node_count);
    scale_values(load, frame, HISTORY_TICKS * padded(model->node_count));
    if (!shape->zero)
        return;
    copy_values(frame + shape->node_use, usage->node_use, model->node_count);
    copy_values(frame + shape->device_use, usage->device_use, model->device_count);
    copy_values(frame + shape->access_use, usage->access_use, model->device_count);
    copy_values(frame + shape->link_use, usage->link_use, model->network.link_count);
}
