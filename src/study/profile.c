#include "study/profile.h"

#include <math.h>

Profile *profile_create(const Model *model, double start, int64_t expected_tasks, Arena *arena) {
    Profile *profile = ARENA_NEW(arena, Profile, 1);
    if (!profile)
        return NULL;
    profile->node_count = model->node_count;
    profile->row_count = model->node_count < PROFILE_ROWS ? model->node_count : PROFILE_ROWS;
    profile->start = start;
    profile->bin_width = 0x1p-20;
    profile->first_task = expected_tasks > 4 * PROFILE_TASKS ? expected_tasks / 2 : 0;
    profile->node_use = ARENA_NEW(arena, double, model->node_count);
    profile->link_use = ARENA_NEW(arena, double, model->network.link_count);
    return arena->failed ? NULL : profile;
}

double profile_tail_share(int index) {
    return 0.95 * pow(10, -index / 12.0);
}

int profile_first_node(const Profile *profile, int row) {
    return (row * profile->node_count + profile->row_count - 1) / profile->row_count;
}

static void double_bin_width(Profile *profile) {
    for (int row = 0; row < profile->row_count; row++) {
        double *bins = profile->task_seconds[row];
        for (int i = 0; i < PROFILE_BINS; i++)
            bins[i] = 2 * i < PROFILE_BINS ? bins[2 * i] + bins[2 * i + 1] : 0;
    }
    profile->bin_width *= 2;
    profile->bin_count = (profile->bin_count + 1) / 2;
}

static void add_stay(Profile *profile, int node, double from, double to) {
    while (to >= PROFILE_BINS * profile->bin_width)
        double_bin_width(profile);
    double width = profile->bin_width;
    double *bins = profile->task_seconds[node * profile->row_count / profile->node_count];
    int last = (int)(to / width);
    for (int i = (int)(from / width); i <= last; i++)
        bins[i] += lesser(to, (i + 1) * width) - greater(from, i * width);
    if (last >= profile->bin_count)
        profile->bin_count = last + 1;
}

void profile_add(Profile *profile, const Outcome *outcome) {
    const Task *task = &outcome->task;
    if (task->node >= 0 && isfinite(outcome->finish))
        add_stay(profile, task->node, greater(task->arrival - profile->start, 0),
                 greater(outcome->finish - profile->start, 0));
    int64_t place = task->id - profile->first_task;
    if (place >= 0 && place < PROFILE_TASKS) {
        profile->tasks[place] = *outcome;
        profile->task_count++;
    }
}

void profile_finish(Profile *profile, const Model *model, const Sim *sim) {
    const Histogram *responses = &sim_tally(sim)->responses;
    for (int i = 0; i < PROFILE_QUANTILES; i++) {
        double share = profile_tail_share(i);
        profile->response[i] =
            share * (double)responses->total >= 1 ? histogram_quantile(responses, 1 - share) : NAN;
    }
    for (int node = 0; node < model->node_count; node++)
        profile->node_use[node] = sim_node_utilization(sim, node);
    for (int link = 0; link < model->network.link_count; link++)
        profile->link_use[link] = sim_link_utilization(sim, link);
}
