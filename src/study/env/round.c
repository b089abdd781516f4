#include "study/env/round.h"

#include <string.h>

static void show_lane(Round *round, int lane, const Decision *decision) {
    float *observation = round->observations + (size_t)lane * round->width;
    round->task[lane] = decision ? decision->task->id : -1;
    round->plan[lane] = -1;
    *observation = decision != NULL;
    env_features_read(round->features, decision, observation + 1);
    env_mask_read(round->model, decision,
                  round->masks + (size_t)lane * round->model->candidate_count);
}

Status round_create(Round *round, const Model *model, const EnvFeatures *features, Arena *arena,
                    Error *error) {
    enum { MOST_VALUES = 1 << 28 };
    size_t lanes = (size_t)model->lane_count;
    if (lanes * (size_t)(features->width + model->candidate_count) > MOST_VALUES)
        return error_input(error,
                           "%zu lanes with %d features each are over the limit of %d values in a "
                           "step; use fewer devices, nodes or features",
                           lanes, features->width, MOST_VALUES);
    *round = (Round){.model = model,
                     .features = features,
                     .width = 1 + features->width,
                     .lanes = ARENA_NEW(arena, int, lanes),
                     .task = ARENA_NEW(arena, int64_t, lanes),
                     .observations = ARENA_NEW(arena, float, (1 + features->width) * lanes),
                     .masks = ARENA_NEW(arena, int8_t, model->candidate_count * lanes),
                     .plan = ARENA_NEW(arena, int, lanes)};
    if (arena->failed)
        return error_memory(error);
    for (int lane = 0; lane < model->lane_count; lane++)
        show_lane(round, lane, NULL);
    return STATUS_OK;
}

static void add_task(Round *round, const Decision *decision) {
    round->lanes[round->count++] = decision->task->lane;
    show_lane(round, decision->task->lane, decision);
}

void round_open(Round *round, const Decision *decision) {
    while (round->count)
        show_lane(round, round->lanes[--round->count], NULL);
    if (!decision)
        return;
    round->now = decision->now;
    add_task(round, decision);
    for (int i = 1; i < decision->batch_count && round->task[decision->batch[i].lane] < 0; i++) {
        decision_consider(decision, i);
        if (decision->all_allowed || memchr(decision_allowed(decision), true, decision->count))
            add_task(round, decision);
    }
    if (decision->batch_count > 1)
        decision_consider(decision, 0);
}

Status action_check(const Model *model, const int8_t *mask, int64_t action, Error *error) {
    if (action < 0 || action >= model->candidate_count)
        return error_input(error, "action %lld is out of range: the candidates are 0 to %d",
                           (long long)action, model->candidate_count - 1);
    if (mask && !mask[action])
        return error_input(error,
                           "action %lld is masked: '%s' cannot take this task now; choose among "
                           "those that the action mask allows",
                           (long long)action,
                           action < model->node_count ? model->nodes[action].name : "local");
    return STATUS_OK;
}

Status round_plan(Round *round, const int64_t *actions, Error *error) {
    const Model *model = round->model;
    for (int i = 0; i < round->count; i++) {
        int lane = round->lanes[i];
        const Device *device = &model->devices[model->lane_owner[lane]];
        Error cause;
        if (action_check(model, round->masks + (size_t)lane * model->candidate_count, actions[lane],
                         &cause) != STATUS_OK)
            return error_input(error, "%s, lane %d: %s", device->name, lane - device->first_lane,
                               cause.message);
        round->plan[lane] = (int)actions[lane];
    }
    return STATUS_OK;
}

int round_answer(Round *round, const Decision *decision) {
    int lane = decision->task->lane, candidate = round->plan[lane];
    if (round->task[lane] != decision->task->id || round->now != decision->now)
        return -1;
    round->plan[lane] = -1;
    return decision_allows(decision, candidate) ? candidate : -1;
}
