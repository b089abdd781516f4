#include "policy/batch_plan.h"

#include <string.h>

/* A task with k behind it delays k + 1 tasks by its run. Giving each in turn, from the largest, the
 * cheapest such place is optimal on empty nodes. */
static void plan_largest(BatchPlan *plan, const Decision *decision, int count) {
    const double *wait = decision_forecasts(decision)->wait;
    double per_work[MOST_RANKED] = {0}, step[MOST_RANKED] = {0};
    for (int i = 0; i < decision->count; i++) {
        per_work[i] = 1 / greater(decision_speed(decision, i), 1e-30);
        step[i] = per_work[i] / decision_cores(decision, i);
    }
    for (; plan->count < count; plan->count++) {
        const Task *task = &decision->batch[decision->batch_count - 1 - plan->count];
        double work = task->work / task->cpu_share;
        int best = 0;
        for (int i = 1; i < decision->count; i++)
            best = wait[i] + work * per_work[i] < wait[best] + work * per_work[best] ? i : best;
        per_work[best] += step[best];
        plan->node[plan->count] = (uint8_t)best;
        plan->behind[best]++;
    }
}

void batch_plan_show(BatchPlan *plan, Slate *slate, const Decision *decision) {
    int later = decision->batch_count ? decision->batch_count - 1 : 0;
    bool is_new = slate->opens_batch || !decision->batch_count;
    while (plan->count > (is_new ? 0 : later))
        plan->behind[plan->node[--plan->count]]--;
    if (is_new)
        memset(plan->ahead, 0, sizeof plan->ahead);
    if (is_new && later)
        plan_largest(plan, decision, later < MOST_BATCH_TASKS ? later : MOST_BATCH_TASKS);
    /* Those that there was no room to plan are taken to spread like the rest. */
    float factor = plan->count ? (float)later / (float)plan->count : 0;
    for (int i = 0; i < slate->count; i++) {
        slate->claims[i] = factor * (float)plan->behind[slate->candidate[i]];
        slate->just_placed[i] = (float)plan->ahead[slate->candidate[i]];
    }
}
