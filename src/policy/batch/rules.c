/* Planning when the first task of a window is offered, and answering for the rest from the plan. */
#include "policy/batch/rules.h"

#include "policy/batch/search.h"

enum { LOOK_AHEAD = 1024 };

typedef struct {
    int64_t task; /* its id plus one; 0 for none */
    int candidate;
} Answer;

typedef struct {
    Window *window;
    Answer answers[LOOK_AHEAD];
} Planner;

/* A task's distance from the end of the batch stays the same as those before it are answered. */
static Answer *answer_for(Planner *planner, const Decision *decision, int index) {
    return &planner->answers[(decision->batch_count - index) % LOOK_AHEAD];
}

/* Devices that hear of each other's placements only later cannot plan together. */
static int next_window(const Decision *decision, int *indexes) {
    const Model *model = decision->model;
    const Observe *observe = &model->observe;
    bool apart = observe->device_scope || observe->refresh > 0 || observe->delay > 0;
    int count = 0, most = window_size(model);
    for (int i = 0; i < decision->batch_count && i < LOOK_AHEAD && count < most; i++)
        if (!apart || model->lane_owner[decision->batch[i].lane] == decision->source)
            indexes[count++] = i;
    return count;
}

static void plan_window(PolicyRun *run, const Decision *decision, Improve *improve) {
    Planner *planner = run->state;
    Window *window = planner->window;
    int indexes[WIDE_WINDOW], count = next_window(decision, indexes);
    for (int i = 0; i < count; i++)
        *answer_for(planner, decision, indexes[i]) =
            (Answer){decision->batch[indexes[i]].id + 1, NO_NODE};
    if (count < 2)
        return;
    window_gather(window, decision, indexes, count, &run->random);
    Plan plan = find_plan(window, improve, &run->random);
    for (int i = 0; i < window->count; i++) {
        const Member *member = &window->members[i];
        answer_for(planner, decision, member->index)->candidate =
            member->options[plan.choice[i]].candidate;
    }
}

/* It is made when the first batch comes, which on most workloads is never. */
static Planner *planner_create(const Model *model, Arena *arena) {
    Planner *planner = ARENA_NEW(arena, Planner, 1);
    return planner && (planner->window = window_create(model, arena)) ? planner : NULL;
}

static int choose(PolicyRun *run, const Decision *decision, Improve *improve) {
    bool was_held = decision->batch_count == 0 || decision->batch->id != decision->task->id;
    if (was_held || (decision->batch_count == 1 && !run->state))
        return choose_earliest_finish(run, decision);
    if (!run->state && !(run->state = planner_create(decision->model, &run->arena))) {
        (void)error_memory(&run->error);
        return ANSWER_FAIL;
    }
    Answer *answer = answer_for(run->state, decision, 0);
    if (answer->task != decision->task->id + 1)
        plan_window(run, decision, improve);
    return decision_allows(decision, answer->candidate) ? answer->candidate
                                                        : choose_earliest_finish(run, decision);
}

int choose_min_min(PolicyRun *run, const Decision *decision) {
    return choose(run, decision, NULL);
}

int choose_pso(PolicyRun *run, const Decision *decision) {
    return choose(run, decision, search_pso);
}

int choose_ga(PolicyRun *run, const Decision *decision) {
    return choose(run, decision, search_ga);
}

int choose_aco(PolicyRun *run, const Decision *decision) {
    return choose(run, decision, search_aco);
}
