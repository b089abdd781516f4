#include "policy/hold_plan.h"

#include <string.h>

static void add(HoldPlan *plan, Planned task) {
    if (plan->count < MOST_PLANNED) {
        plan->tasks[plan->count++] = task;
        return;
    }
    Planned *largest = plan->tasks;
    for (int i = 1; i < MOST_PLANNED; i++)
        largest = plan->tasks[i].size > largest->size ? &plan->tasks[i] : largest;
    if (task.size < largest->size)
        *largest = task;
}

/* Forgets this task, and any that has been dropped by `now`. */
static void forget(HoldPlan *plan, int64_t task, double now) {
    for (int i = plan->count; i-- > 0;)
        if (plan->tasks[i].task == task || plan->tasks[i].due <= now)
            plan->tasks[i] = plan->tasks[--plan->count];
}

/* Held tasks are offered shortest first, so the smaller ones that wait for a node come before this
 * one if it waits too, and it would come before the larger. */
static void show_planned(Slate *slate, const HoldPlan *plan, float size) {
    float *claims = memset(slate->claims, 0, sizeof slate->claims);
    slate->holding = plan->count;
    slate->holding_size = 0;
    for (const Planned *other = plan->tasks; other < plan->tasks + plan->count; other++) {
        slate->holding_size += other->size;
        int i = 0;
        while (i < slate->count && slate->candidate[i] != other->node)
            i++;
        if (i == slate->count)
            continue;
        int held_at = i == plan->twin ? slate->count - 1 : i;
        if (other->size > size) {
            claims[i]++;
        } else if (slate->holds >> held_at & 1) {
            slate->wait[held_at] += other->occupies;
            slate->finish[held_at] += other->occupies;
        }
    }
}

/* Joining a queue that is no distance away gains nothing over holding, so to choose such a node
 * while it is busy is to hold the task for it. Of the other busy candidates, which can be joined,
 * the one with the earliest finish is listed a second time, for holding. Gives the place of that
 * one, or -1. */
static int list_holds(Slate *slate, const Model *model, uint64_t busy) {
    int joinable = -1, count = slate->count;
    for (int i = 0; i < count; i++) {
        int candidate = slate->candidate[i];
        if (!(busy >> i & 1))
            continue;
        if (!model->has_transfers && candidate < model->node_count &&
            !discipline_shares_cores(model->nodes[candidate].discipline))
            slate->holds |= UINT64_C(1) << i;
        else if (joinable < 0 || slate->finish[i] < slate->finish[joinable])
            joinable = i;
    }
    if (joinable >= 0) {
        slate->holds |= UINT64_C(1) << count;
        slate->candidate[count] = ANSWER_HOLD;
        slate->wait[count] = slate->wait[joinable];
        slate->run[count] = slate->run[joinable];
        slate->finish[count] = slate->finish[joinable];
        slate->count++;
    }
    return joinable;
}

/* When the task must be held anyway, a guess serves the plan, and saves running the network. */
static int likely_choice(const Slate *slate) {
    int best = 0;
    for (int i = 1; i < slate->count; i++)
        best = slate->finish[i] + slate->run[i] < slate->finish[best] + slate->run[best] ? i : best;
    return best;
}

static bool all_hold(const Slate *slate) {
    return slate->holds == (UINT64_C(1) << slate->count) - 1;
}

int hold_plan_show(HoldPlan *plan, Slate *slate, const Decision *decision) {
    const Task *task = decision->task;
    uint64_t busy = 0;
    for (int i = 0; decision->may_hold && i < slate->count; i++)
        busy |= (uint64_t)(decision_free_cores(decision, slate->candidate[i]) < task->cores) << i;
    forget(plan, task->id, decision->now);
    slate->holds = 0;
    plan->twin = list_holds(slate, decision->model, busy);
    show_planned(slate, plan, in_units(task_size(decision), 1));
    return all_hold(slate) ? likely_choice(slate) : -1;
}

int hold_plan_answer(HoldPlan *plan, const Slate *slate, const Decision *decision, int at) {
    enum { MOST_PASSED = 8 };
    const Task *task = decision->task;
    if (!(slate->holds >> at & 1))
        return slate->candidate[at];
    at = slate->candidate[at] == ANSWER_HOLD ? plan->twin : at;
    add(plan, (Planned){task->id, slate->candidate[at], in_units(task_size(decision), 1),
                        slate->run[at] * (float)task->cores / slate->cores[at],
                        task->arrival + task->deadline});
    plan->passed = plan->passed_at == decision->now ? plan->passed + 1 : 1;
    plan->passed_at = decision->now;
    return all_hold(slate) || plan->passed >= MOST_PASSED ? ANSWER_HOLD_REST : ANSWER_HOLD;
}
