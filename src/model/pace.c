/* Bursts, random outages and walks are simulated step by step, whether or not a task meets them. A
 * slip of units can then ask for days of steps between a few tasks. */
#include <math.h>

#include "model/build.h"

static const double MOST_STEPS = 1e9, MOST_STEPS_PER_TASK = 1000;

static double class_span(const TaskClass *class) {
    double rate = class->arrivals.rate * class->lane_count;
    return rate > 0 ? lesser((double)class->tasks / rate, class->duration) : 0;
}

/* About how long a run lasts, in seconds. */
static double run_span(const Model *model) {
    const Workload *workload = &model->workload;
    const Trace *trace = workload->trace;
    double span = trace && trace->count ? trace->arrival[trace->count - 1] : 0;
    for (int i = 0; !trace && i < workload->class_count; i++)
        span = greater(span, class_span(&workload->classes[i]));
    return span + workload->mean_demand / model->mean_speed;
}

static Status check_steps(const Model *model, double steps, const char *what, const char *advice,
                          Error *error) {
    double tasks = (double)model->workload.expected_tasks;
    if (steps <= MOST_STEPS || steps <= MOST_STEPS_PER_TASK * tasks)
        return STATUS_OK;
    return error_input(error,
                       "the run would last %.3g s, with %.3g %s among %.0f tasks; check the units "
                       "of work and speed, or %s",
                       run_span(model), steps, what, tasks, advice);
}

Status pace_check(const Model *model, Error *error) {
    const Workload *workload = &model->workload;
    double span = run_span(model), bursts = 0, failures = 0;
    for (int i = 0; !workload->trace && i < workload->class_count; i++) {
        const TaskClass *class = &workload->classes[i];
        if (class->arrivals.process == ARRIVALS_BURSTY)
            bursts += class_span(class) * class->lane_count /
                      (class->arrivals.burst_length + class->arrivals.calm_length);
    }
    TRY(check_steps(model, bursts, "bursts", "lengthen burst_length and calm_length", error));
    for (int i = 0; i < model->outages.count; i++) {
        const Outage *outage = &model->outages.outages[i];
        double hit = !outage->on_links         ? outage->node_count
                     : outage->from == NO_NODE ? model->network.link_count / 2.0
                                               : 1;
        if (outage->mean_up > 0)
            failures += span * hit / (outage->mean_up + outage->mean_down);
    }
    TRY(check_steps(model, failures, "failures", "lengthen time_between_failures", error));
    const Mobility *walk = &model->mobility;
    double across = hypot(walk->high.x - walk->low.x, walk->high.y - walk->low.y);
    if (walk->kind != MOBILITY_WAYPOINT || !(across > 0))
        return STATUS_OK;
    /* Two points of a box lie about a third of its diagonal apart. */
    double leg = across / 3 / walk->max_speed + walk->pause;
    return check_steps(model, span * model->device_count / leg, "waypoints",
                       "lengthen mobility.pause", error);
}
