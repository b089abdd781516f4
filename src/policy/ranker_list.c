/* The candidates that the ranker scores, and its memory of recent tasks. */
#include "base/cpu.h"
#include "policy/ranker_features.h"

static void add_if_new(Slate *slate, int candidate) {
    for (int i = 0; i < slate->count; i++)
        if (slate->candidate[i] == candidate)
            return;
    slate->candidate[slate->count++] = candidate;
}

/* The best of each band of speeds, the greedy choice, and some at random, which show how busy the
 * rest are and offer a long queue to a large task. */
static void list_few(Slate *slate, const Decision *decision, Random *random) {
    enum { BANDS = 8, DRAWS = 5 };
    slate->count = decision_shortlist(decision, BANDS, slate->candidate);
    add_if_new(slate, decision_least(decision, RANK_FINISH, random));
    for (int i = 0; i < DRAWS; i++) {
        int node = random_below(random, decision->model->node_count);
        if (decision_allows(decision, node))
            add_if_new(slate, node);
    }
}

ALWAYS_INLINE void set_times(Slate *slate, int at, double wait, double run, double finish,
                             double per_unit) {
    slate->wait[at] = in_units(wait, per_unit);
    slate->run[at] = in_units(run, per_unit);
    slate->finish[at] = in_units(finish, per_unit);
}

ALWAYS_INLINE void note_arrival(Slate *slate, const Decision *decision, const Task *task) {
    const Model *model = decision->model;
    int at = (int)(slate->arrivals++ % RECENT_TASKS);
    float size = slate->recent_size[at] = in_units(size_of_task(model, task), 1);
    slate->recent_arrival[at] = decision->now;
    if (uses_input(slate->used, INPUT_FOLLOWERS))
        rhythm_note(&slate->rhythm, decision->now, time_unit(model), size);
}

/* Near the golden section of `count`, and with no factor in common. */
static int scattering_stride(int count) {
    for (int stride = (int)(0.618 * count);; stride++) {
        int a = count, b = stride;
        for (int rest; b; a = b, b = rest)
            rest = a % b;
        if (a <= 1)
            return stride;
    }
}

/* A sorted batch is noted whole at its start, and out of order, so that the recent tasks stay a
 * fair sample. */
ALWAYS_INLINE void note_arrivals(Slate *slate, const Decision *decision, bool sorted) {
    int count = decision->batch_count;
    if (!count)
        return;
    int64_t end = decision->batch[count - 1].id + 1;
    slate->opens_batch = end != slate->batch_end;
    slate->batch_end = end;
    if (!sorted || (slate->opens_batch && count == 1)) {
        note_arrival(slate, decision, decision->task);
    } else if (slate->opens_batch) {
        int64_t stride = scattering_stride(count);
        for (int i = 0; i < count; i++)
            note_arrival(slate, decision, &decision->batch[i * stride % count]);
    }
}

VECTORIZED static void list(Slate *slate, const Decision *decision, const Setup *setup,
                            Random *random) {
    const Model *model = decision->model;
    double per_unit = 1 / time_unit(model);
    if (model->node_count > MOST_RANKED) {
        list_few(slate, decision, random);
        for (int i = 0; i < slate->count; i++) {
            Forecast one = decision_forecast(decision, slate->candidate[i]);
            set_times(slate, i, one.wait, one.run, one.finish, per_unit);
        }
    } else {
        const Forecasts all = *decision_forecasts(decision);
        int count = 0;
        for (int i = 0; i < decision->count; i++)
            if (decision->all_allowed || decision_allows(decision, i)) {
                set_times(slate, count, all.wait[i], all.run[i], all.finish[i], per_unit);
                slate->candidate[count++] = i;
            }
        slate->count = count;
    }
    for (int i = 0; i < slate->count; i++) {
        int node = slate->candidate[i];
        slate->cores[i] = node < model->node_count ? (float)model->nodes[node].cores : 1;
    }
    note_arrivals(slate, decision, setup->shortest_first);
}

/* Clang cannot call a cloned function from another file. */
void slate_list(Slate *slate, const Decision *decision, const Setup *setup, Random *random) {
    list(slate, decision, setup, random);
}
