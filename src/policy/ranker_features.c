#include "policy/ranker_features.h"

#include <math.h>

#include "nn/activation.h"

ALWAYS_INLINE float least(float a, float b) {
    return a < b ? a : b;
}

ALWAYS_INLINE float most(float a, float b) {
    return a > b ? a : b;
}

/* A time on a logarithmic scale: 0 at one mean run time, and -1.4 at none. */
ALWAYS_INLINE float log_time(float time) {
    return 0.4f * fast_log(1 + 32 * time) - 1.4f;
}

/* log(a / b), for ratios down to a thousandth. */
ALWAYS_INLINE float log_ratio(float a, float b) {
    return fast_log(1 + 1024 * least(a / b, 1e6f)) - 6.9324f;
}

ALWAYS_INLINE float lane_wait(const Decision *decision, double seconds) {
    return 0.5f * fast_log(1 + in_units(seconds, 0.1 / time_unit(decision->model)));
}

/* The task among the recent ones. Returns its place by size, from 0 to 1. */
ALWAYS_INLINE float describe_task(Slate *slate, const Decision *decision, float size) {
    const Model *model = decision->model;
    const float tiny = 1e-9f;
    float total = tiny, smaller = tiny / 2, squares = tiny * tiny;
#pragma omp simd reduction(+ : total, smaller, squares)
    for (int i = 0; i < RECENT_TASKS; i++) {
        float other = slate->recent_size[i];
        /* Sizes within a few percent count in part, so that equal ones are not told apart. */
        float part = least(most(0.5f + (size - other) * (8 / (size + tiny)), 0), 1);
        total += other;
        smaller += part * other;
        squares += other * other;
    }
    bool full = slate->arrivals >= RECENT_TASKS;
    float seen = full ? RECENT_TASKS : (float)slate->arrivals;
    double since = slate->recent_arrival[full ? slate->arrivals % RECENT_TASKS : 0];
    float capacity = in_units((decision->now - since) * model->capacity / model->mean_speed,
                              1 / time_unit(model));
    float *shared = slate->shared, place = smaller / total;
    shared[INPUT_SIZE] = log_time(size);
    shared[INPUT_SIZE_PLACE] = 3 * place - 1;
    shared[INPUT_RECENT_LOAD] = 4 * (total + 4) / (total + capacity + 9) - 1.8f;
    shared[INPUT_RECENT_SPREAD] = 1 - 2 * least(total * total / (squares * seen + tiny), 1);
    if (uses_input(slate->used, INPUT_BATCH))
        shared[INPUT_BATCH] = 0.3f * fast_log(most((float)decision->batch_count, 1));
    if (uses_input(slate->used, INPUT_RECENT_SIZE))
        shared[INPUT_RECENT_SIZE] = log_time(total / most(seen, 1));
    if (uses_input(slate->used, INPUT_COMPUTE_WAIT))
        shared[INPUT_COMPUTE_WAIT] = lane_wait(decision, decision_compute_wait(decision));
    if (uses_input(slate->used, INPUT_SEND_WAIT))
        shared[INPUT_SEND_WAIT] = lane_wait(decision, decision_send_wait(decision));
    if (uses_input(slate->used, INPUT_HOLDING))
        shared[INPUT_HOLDING] =
            fast_log(1 + (float)(4 * slate->holding * model->mean_speed / model->capacity));
    if (uses_input(slate->used, INPUT_HOLDING_WORK))
        shared[INPUT_HOLDING_WORK] =
            0.6f *
            fast_log(1 + in_units(slate->holding_size, 2 * model->mean_speed / model->capacity));
    shared[INPUT_REOFFER] = decision->batch_count ? -0.5f : 1;
    return place;
}

/* Each candidate beside the others. Only the first `real` are places to run. */
ALWAYS_INLINE void compare_candidates(Slate *slate, int real, float size, float place) {
    const float tiny = 1e-9f;
    int padded = (slate->count + BLOCK - 1) / BLOCK * BLOCK;
    float weight[MOST_LISTED] = {0}, *restrict speed = slate->inputs[INPUT_SPEED];
    const float *restrict wait = slate->wait, *restrict run = slate->run;
    const float *restrict finish = slate->finish;
    float capacity = tiny, idle = 0, mean_wait = 0, earliest = LONGEST, first = LONGEST;
    for (int from = 0; from < padded; from += BLOCK)
#pragma omp simd
        for (int i = from; i < from + BLOCK; i++) {
            float ratio = least((size + tiny) / (run[i] + tiny), 1e6f);
            speed[i] = most(1.5f * log_ratio(ratio, 1), -3);
            weight[i] = i < real ? ratio * slate->cores[i] : 0;
            slate->inputs[INPUT_WAIT][i] = log_time(wait[i]);
        }
    float second = real > 1 ? LONGEST : wait[0];
    for (int i = 0; i < real; i++) {
        capacity += weight[i];
        idle += weight[i] * (float)(wait[i] <= 0);
        mean_wait += weight[i] * slate->inputs[INPUT_WAIT][i];
        earliest = least(earliest, finish[i]);
        second = least(second, most(first, wait[i]));
        first = least(first, wait[i]);
    }
    slate->shared[INPUT_MEAN_WAIT] = mean_wait / capacity;
    slate->shared[INPUT_IDLE_SHARE] = 3 * idle / capacity - 0.6f;
    float log_first = log_time(first), log_second = log_time(second), per_capacity = 1 / capacity;

    for (int from = 0; from < padded; from += BLOCK) {
        float ahead[BLOCK] = {0}, covered[BLOCK] = {0}, per_run[BLOCK];
        for (int k = 0; k < BLOCK; k++)
            per_run[k] = 1 / (run[from + k] + tiny);
        for (int j = 0; j < real; j++) {
            float its_wait = wait[j], its_weight = weight[j];
#pragma omp simd
            for (int k = 0; k < BLOCK; k++) {
                float lead = wait[from + k] - its_wait;
                ahead[k] += lead > 0 ? its_weight : 0;
                covered[k] += its_weight * least(most(1 + lead * per_run[k], 0), 1);
            }
        }
#pragma omp simd
        for (int k = 0; k < BLOCK; k++) {
            int i = from + k;
            float cover = most(covered[k] - weight[i], 0) * per_capacity;
            float rank = (ahead[k] + weight[i] / 2) * per_capacity;
            slate->inputs[INPUT_FINISH][i] = log_time(finish[i]);
            slate->inputs[INPUT_IDLE][i] = wait[i] <= 0 ? 0.7f : -0.3f;
            slate->inputs[INPUT_REGRET][i] = 1 - 2 * (earliest + tiny) / (finish[i] + tiny);
            slate->inputs[INPUT_AHEAD][i] = 3 * ahead[k] * per_capacity - 1;
            slate->inputs[INPUT_COVER][i] = 3 * cover - 1.5f;
            slate->inputs[INPUT_SCARCITY][i] = 2 / (1 + 8 * cover) - 0.6f;
            slate->inputs[INPUT_MISFIT][i] = 3 * fabsf(rank - place) - 1;
            slate->inputs[INPUT_OTHERS_WAIT][i] = (wait[i] > first ? log_first : log_second) + 1;
        }
    }
}

/* An input that only some models have, before it is put on its scale. */
ALWAYS_INLINE double raw_input(const Slate *slate, const Decision *decision, RankerInput input,
                               int at) {
    int candidate = slate->candidate[at];
    switch (input) {
    case INPUT_QUEUE: /* A queue is as likely to gain as many again as it has. */
        return (most((float)decision_held(decision, candidate) - slate->just_placed[at], 0) +
                slate->claims[at]) /
               slate->cores[at];
    case INPUT_HELD:
        return (float)decision_held(decision, candidate) / slate->cores[at];
    case INPUT_CLAIMS:
        return slate->claims[at] / slate->cores[at];
    case INPUT_BACKLOG:
        return decision_backlog(decision, candidate);
    case INPUT_RUNNING_FOR:
        return decision_running_for(decision, candidate);
    case INPUT_INCOMING:
        return decision_incoming(decision, candidate);
    default:
        return decision->model->node_count > MOST_RANKED
                   ? decision_forecast(decision, candidate).transfer
                   : decision_forecasts(decision)->transfer[candidate];
    }
}

/* Logarithmic, and 0 for none. */
ALWAYS_INLINE void describe_amount(Slate *slate, const Decision *decision, RankerInput input,
                                   int real, double scale, float gain) {
    if (!uses_input(slate->used, input))
        return;
    float *row = slate->inputs[input];
    for (int i = 0; i < real; i++)
        row[i] = in_units(raw_input(slate, decision, input, i), scale);
    row[real] = 0;
    for (int from = 0; from < real; from += BLOCK)
#pragma omp simd
        for (int i = from; i < from + BLOCK; i++)
            row[i] = gain * fast_log(1 + most(row[i], 0));
}

ALWAYS_INLINE void describe_followers(Slate *slate, const Decision *decision, int real,
                                      float size) {
    float per_core = (float)(decision->model->mean_speed / decision->model->capacity);
    float wait = LONGEST, *shared = slate->shared;
    for (int i = 0; i < real; i++)
        wait = least(wait, slate->wait[i]);
    Followers followers = rhythm_followers(&slate->rhythm, wait + size);
    float later = most((float)decision->batch_count - 1, 0);
    shared[INPUT_BATCH_DEPTH] = 0.7f * fast_log(1 + 2 * later * per_core);
    shared[INPUT_FOLLOWERS] = 0.4f * fast_log(1 + 4 * followers.tasks * per_core) - 0.8f;
    shared[INPUT_USUAL_FOLLOWERS] =
        0.4f * fast_log(1 + 4 * followers.usual_tasks * per_core) - 0.8f;
    shared[INPUT_FOLLOWING_LOAD] = 2 - 4 / (1 + followers.load * per_core);
}

ALWAYS_INLINE void describe_waste(Slate *slate, const Decision *decision, int real) {
    float per_slot = (float)(time_unit(decision->model) / decision->model->slot);
    float *row = slate->inputs[INPUT_WASTE];
    for (int i = 0; i < real; i++)
        row[i] = (float)decision_sharers(decision, slate->candidate[i]);
    for (int i = 0; i < real; i++) {
        float slots = slate->run[i] * per_slot * row[i] / slate->cores[i] + 1e-9f;
        row[i] = least(6 - 6 * slots / ceilf(slots * 0.99999f), 2);
    }
    row[real] = 0;
}

ALWAYS_INLINE void describe_target(Slate *slate, float age) {
    for (int from = 0; from < slate->count; from += BLOCK)
#pragma omp simd
        for (int i = from; i < from + BLOCK; i++) {
            float spent = (age + slate->finish[i]) / (slate->target + 1e-9f);
            slate->inputs[INPUT_TARGET_USED][i] = 2 * least(spent, 1);
            slate->inputs[INPUT_OVER_TARGET][i] = 2 * least(most(16 * (spent - 1), 0), 1);
        }
}

/* A task that will be dropped loses no more by being later still, and the later it is the less of
 * its work is ever done. As in earliest-finish, the longest wait is then the best. */
ALWAYS_INLINE void describe_deadline(Slate *slate, float left) {
    for (int from = 0; from < slate->count; from += BLOCK)
#pragma omp simd
        for (int i = from; i < from + BLOCK; i++) {
            float spent = slate->finish[i] / (left + 1e-9f), over = least(most(spent - 1, 0), 1e6f);
            slate->inputs[INPUT_DEADLINE_USED][i] = 2 * least(spent, 1.5f);
            slate->inputs[INPUT_LATE][i] = least(16 * over, 1);
            float waited = slate->wait[i] / (left + 1e-9f);
            slate->inputs[INPUT_DEADLINE_WAITED][i] = 1.5f * least(waited, 1.5f);
            slate->finish[i] = spent > 1 ? left + left / (8 + 8 * waited) : slate->finish[i];
            slate->run[i] = least(slate->run[i], left) * most(1 - 4 * over, 0);
        }
}

VECTORIZED static void describe(Slate *slate, const Decision *decision, const Setup *setup,
                                Random *random) {
    const Model *model = decision->model;
    const Task *task = decision->task;
    int count = slate->count, real = count - (slate->candidate[count - 1] == ANSWER_HOLD);
    uint64_t used = slate->used;
    double per_unit = 1 / time_unit(model);
    float size = in_units(task_size(decision), 1);
    compare_candidates(slate, real, size, describe_task(slate, decision, size));

    describe_amount(slate, decision, INPUT_HELD, real, 1, 0.6f);
    describe_amount(slate, decision, INPUT_QUEUE, real, 1, 0.5f);
    describe_amount(slate, decision, INPUT_CLAIMS, real, 1, uses_input(used, INPUT_HOLD) ? 2 : 1);
    if (uses_input(used, INPUT_FOLLOWERS))
        describe_followers(slate, decision, real, size);
    if (uses_input(used, INPUT_WASTE))
        describe_waste(slate, decision, real);
    describe_amount(slate, decision, INPUT_BACKLOG, real, 2 * per_unit, 0.3f);
    describe_amount(slate, decision, INPUT_RUNNING_FOR, real, 2 * per_unit, 0.5f);
    describe_amount(slate, decision, INPUT_TRANSFER, real, per_unit / 2, 0.4f);
    describe_amount(slate, decision, INPUT_INCOMING, real, per_unit, 0.3f);
    for (int i = 0; uses_input(used, INPUT_LOCAL) && i < count; i++)
        slate->inputs[INPUT_LOCAL][i] = slate->candidate[i] == model->node_count ? 2 : 0;
    for (int i = 0; uses_input(used, INPUT_AWAY) && i < count; i++)
        slate->inputs[INPUT_AWAY][i] = i < real && slate->candidate[i] != decision->home &&
                                               slate->candidate[i] != model->node_count
                                           ? 2
                                           : 0;
    if (uses_input(used, INPUT_OVER_TARGET))
        describe_target(slate, in_units(decision->now - task->arrival, per_unit));
    if (uses_input(used, INPUT_LATE))
        describe_deadline(
            slate, in_units(greater(task->arrival + task->deadline - decision->now, 0), per_unit));
    if (uses_input(used, INPUT_EXPENSE)) {
        float cheapest = LONGEST;
        for (int i = 0; i < real; i++) {
            slate->expense[i] =
                in_units(priced_expense(&setup->prices, decision, slate->candidate[i]), per_unit);
            cheapest = least(cheapest, slate->expense[i]);
        }
        slate->expense[real] = cheapest;
        for (int i = 0; i < count; i++)
            slate->inputs[INPUT_EXPENSE][i] =
                3 - 3 * (cheapest + 1e-9f) / (slate->expense[i] + 1e-9f);
    }
    for (int i = 0; uses_input(used, INPUT_CHANCE) && i < count; i++)
        slate->inputs[INPUT_CHANCE][i] = (float)(3 * random_uniform(random) - 1.5);
    for (int i = 0; uses_input(used, INPUT_HOLD) && i < count; i++)
        slate->inputs[INPUT_HOLD][i] = slate->holds >> i & 1 ? 2 : 0;
}

/* Clang cannot call a cloned function from another file. */
void slate_describe(Slate *slate, const Decision *decision, const Setup *setup, Random *random) {
    describe(slate, decision, setup, random);
}
