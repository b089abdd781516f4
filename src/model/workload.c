/* A workload's means, and the rate or trace scale that gives its load. */
#include <math.h>

#include "model/build.h"

/* Of one task. */
typedef struct {
    double work, demand, data;
    double core_demand; /* demand times cores, which is what loads the nodes */
} Means;

static double mean_cores(const TaskClass *class) {
    return greater(1, distribution_mean(&class->cores));
}

static Means class_means(const TaskClass *class) {
    double data = distribution_mean(&class->data);
    double work =
        class->work_per_bit > 0 ? class->work_per_bit * data : distribution_mean(&class->work);
    double demand = work * distribution_mean_reciprocal(&class->cpu_share);
    return (Means){work, demand, data, demand * mean_cores(class)};
}

/* Before scaling. The class's means stand in for the columns that the trace lacks. */
static Means trace_means(const Model *model, int64_t first, int64_t count) {
    const Trace *trace = model->workload.trace;
    const TaskClass *class = &model->workload.classes[0];
    Means drawn = class_means(class), sums = {0};
    double share = distribution_mean(&class->cpu_share), cores = mean_cores(class);
    double stretch = distribution_mean_reciprocal(&class->cpu_share);
    for (int64_t i = first; i < first + count; i++) {
        double data = trace->data ? trace->data[i] : drawn.data;
        double work = trace->size               ? trace->size[i]
                      : class->work_per_bit > 0 ? class->work_per_bit * data
                                                : drawn.work;
        double demand = trace->cpu_share ? work / trace->cpu_share[i] : work * stretch;
        if (trace->size && trace->size_is_duration) {
            demand = work * model->mean_speed;
            work = demand * (trace->cpu_share ? trace->cpu_share[i] : share);
        }
        sums.work += work;
        sums.demand += demand;
        sums.data += data;
        sums.core_demand += demand * (trace->cores ? trace->cores[i] : cores);
    }
    double n = (double)count;
    return (Means){sums.work / n, sums.demand / n, sums.data / n, sums.core_demand / n};
}

static double trace_rate(const Trace *trace, int64_t first, int64_t count) {
    double span = count > 0 ? trace->arrival[first + count - 1] - trace->arrival[first] : 0;
    return span > 0 ? (double)count / span : NAN;
}

double model_trace_load(const Model *model, int64_t first, int64_t count) {
    return model->workload.trace_scale * trace_means(model, first, count).core_demand *
           trace_rate(model->workload.trace, first, count) / model->capacity;
}

static Status build_from_trace(Model *model, Error *error) {
    Workload *workload = &model->workload;
    const Trace *trace = workload->trace;
    Means means = trace_means(model, 0, trace->count);
    workload->task_rate = trace_rate(trace, 0, trace->count);
    double load = means.core_demand * workload->task_rate / model->capacity;
    double wanted = workload->classes[0].load;
    if (wanted > 0 && !(load > 0 && isfinite(load)))
        return error_input(error,
                           "the trace %s, so it cannot be scaled to a load; add "
                           "--set workload.load=null to run it as it is",
                           isnan(load) ? "has all its tasks at one instant" : "holds no work");
    /* A task log that is already at the load keeps its work to the last digit. */
    if (wanted > 0 && fabs(wanted / load - 1) > 1e-9)
        workload->trace_scale = wanted / load;
    workload->offered_load = load * workload->trace_scale;
    workload->mean_work = means.work * workload->trace_scale;
    workload->mean_demand = means.demand * workload->trace_scale;
    workload->mean_data = means.data;
    workload->expected_tasks = trace->count;
    workload->has_deadlines |= trace->deadline != NULL;
    if (trace->deadline)
        workload->all_have_deadlines = true;
    for (int64_t i = 0; trace->deadline && i < trace->count; i++)
        workload->all_have_deadlines &= isfinite(trace->deadline[i]);
    workload->has_results |= trace->result_data != NULL;
    if (trace->class_id) {
        workload->class_name_count = trace->class_count;
        workload->class_name = trace->class_name;
    }
    return STATUS_OK;
}

static Status settle_rate(const Model *model, TaskClass *class, Error *error) {
    Arrivals *arrivals = &class->arrivals;
    if (class->load > 0) {
        arrivals->rate =
            class->load * model->capacity / (class_means(class).core_demand * class->lane_count);
        if (!isfinite(arrivals->rate))
            return error_input(error, "workload.load cannot be met by tasks that hold no work");
    }
    if (arrivals->process == ARRIVALS_PERIODIC) {
        if (class->load > 0 || !(arrivals->every > 0))
            arrivals->every = 1 / arrivals->rate;
        arrivals->rate = 1 / arrivals->every;
    }
    bool ticks = arrivals->process == ARRIVALS_BERNOULLI || arrivals->process == ARRIVALS_BATCHES;
    if (ticks && !(arrivals->every > 0))
        arrivals->every = model->slot;
    if (ticks && !(arrivals->every > 0))
        return error_input(error, "these arrivals need workload.arrivals.every, or a slot");
    if (arrivals->process == ARRIVALS_BERNOULLI) {
        if (class->load > 0 || (!(arrivals->probability > 0) && arrivals->rate > 0))
            arrivals->probability = arrivals->rate * arrivals->every;
        if (arrivals->probability > 1)
            return error_input(error,
                               "that load or rate needs an arrival probability of %g; lower "
                               "it, or shorten workload.arrivals.every",
                               arrivals->probability);
        arrivals->rate = arrivals->probability / arrivals->every;
    }
    if (class->tasks == INT64_MAX && isinf(class->duration))
        return error_input(error, "the workload never ends; give workload.tasks or "
                                  "workload.duration");
    return STATUS_OK;
}

static Status build_generated(Model *model, Error *error) {
    Workload *workload = &model->workload;
    Means sums = {0};
    double rate = 0, tasks = 0;
    for (int i = 0; i < workload->class_count; i++) {
        TaskClass *class = &workload->classes[i];
        TRY(settle_rate(model, class, error));
        Means means = class_means(class);
        double class_rate = class->arrivals.rate * class->lane_count;
        if (!(class_rate > 0))
            continue;
        rate += class_rate;
        tasks += lesser((double)class->tasks, class_rate * class->duration);
        sums.work += class_rate * means.work;
        sums.demand += class_rate * means.demand;
        sums.data += class_rate * means.data;
        sums.core_demand += class_rate * means.core_demand;
    }
    workload->task_rate = rate;
    workload->offered_load = sums.core_demand / model->capacity;
    workload->mean_work = rate > 0 ? sums.work / rate : 0;
    workload->mean_demand = rate > 0 ? sums.demand / rate : 0;
    workload->mean_data = rate > 0 ? sums.data / rate : 0;
    workload->expected_tasks = (int64_t)lesser(round(tasks), 0x1p62);
    return STATUS_OK;
}

Status workload_build(Model *model, Arena *arena, Error *error) {
    Workload *workload = &model->workload;
    workload->trace_scale = 1;
    workload->all_have_deadlines = true;
    workload->class_name_count = workload->class_count;
    if (!(workload->class_name = ARENA_NEW(arena, const char *, workload->class_count)))
        return error_memory(error);
    for (int i = 0; i < workload->class_count; i++) {
        TaskClass *class = &workload->classes[i];
        if (!class->lane_count)
            class->lane_count = model->lane_count - class->first_lane;
        workload->class_name[i] = class->name ? class->name : "";
        bool has_deadline = isfinite(distribution_mean(&class->deadline));
        workload->has_deadlines |= has_deadline;
        workload->all_have_deadlines &= has_deadline;
        workload->has_results |= distribution_mean(&class->result_data) > 0;
    }
    TRY(workload->trace ? build_from_trace(model, error) : build_generated(model, error));
    double run_time = workload->mean_demand / model->mean_speed;
    if (!isfinite(run_time))
        return error_input(error, "the tasks' work is too large for the nodes' speeds");
    model->mean_run_time = run_time > 0 ? run_time : 1;
    return STATUS_OK;
}
