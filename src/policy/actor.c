#include "policy/actor.h"

#include <string.h>

Status actor_begin(Actor *actor, const Brain *brain, const Model *model, Arena *arena,
                   Error *error) {
    *actor = (Actor){.brain = brain};
    TRY(surroundings_build(brain, model, arena, &actor->surroundings, error));
    actor->frame = ARENA_NEW(arena, float, actor->surroundings.frame.width);
    actor->surroundings.frames = actor->frame;
    actor->state = arena_allocate(arena, 1, state_size(brain->state));
    actor->planned = ARENA_NEW(arena, int64_t, brain->state.slots);
    if (brain_is(brain, FOR_WOLPERTINGER))
        actor->joint = joint_tape(brain, 1, arena);
    else
        actor->q = q_tape(brain, &actor->surroundings, 1, arena);
    if (arena->failed)
        return error_memory(error);
    actor_reset(actor);
    return STATUS_OK;
}

static void forget_plan(Actor *actor) {
    memset(actor->planned, -1, actor->brain->state.slots * sizeof *actor->planned);
}

void actor_reset(Actor *actor) {
    actor->tick = INT64_MIN;
    actor->context_device = -1;
    forget_plan(actor);
}

bool actor_look(Actor *actor, const Decision *decision) {
    if (!brain_is(actor->brain, FOR_DEVICES))
        return false;
    const Usage *usage = decision_usage(decision);
    if (usage->tick == actor->tick)
        return false;
    actor->tick = usage->tick;
    actor->context_device = -1;
    frame_fill(&actor->surroundings.frame, decision->model, usage,
               &actor->brain->scaling[FEATURE_LOAD], actor->frame);
    return true;
}

/* Returns where the slot's next feature would go. */
static float *observe(Actor *actor, const Decision *decision, int slot) {
    const Brain *brain = actor->brain;
    State *state = actor->state;
    state->device = decision->source;
    state->lane = lane_in_device(decision);
    float *values = state->features + (ptrdiff_t)slot * brain->state.features;
    for (int i = 0; i < brain->feature_count; i++) {
        Feature feature = brain->features[i];
        int width = feature_width(feature, brain->cluster.nodes, decision->count);
        feature_read(feature, decision, values);
        scale_values(&brain->scaling[feature], values, width);
        values += width;
    }
    uint8_t *allowed = state_allowed(state, brain->state, slot);
    if (decision->all_allowed)
        memset(allowed, true, decision->count);
    else
        memcpy(allowed, decision_allowed(decision), decision->count);
    return values;
}

const float *actor_q_values(Actor *actor, const float *weights, const Decision *decision) {
    const State *state = actor->state;
    observe(actor, decision, 0);
    if (actor->context_device != decision->source)
        q_forward_context(actor->brain, weights, &actor->surroundings, &state, 1, &actor->q);
    actor->context_device = decision->source;
    return q_forward_tasks(actor->brain, weights, &state, 1, &actor->q);
}

static void add_to_plan(Actor *actor, const Decision *decision) {
    int lane = lane_in_device(decision);
    *observe(actor, decision, lane) = 1;
    actor->planned[lane] = decision->task->id;
}

bool actor_plan(Actor *actor, const float *weights, const Decision *decision) {
    if (actor->planned[lane_in_device(decision)] == decision->task->id)
        return false;
    forget_plan(actor);
    memset(actor->state, 0, state_size(actor->brain->state));
    add_to_plan(actor, decision);
    if (decision->batch_count > 1 && decision->batch[0].id == decision->task->id) {
        const Device *device = &decision->model->devices[decision->source];
        for (int i = 1; i < decision->batch_count; i++) {
            int lane = decision->batch[i].lane - device->first_lane;
            if (lane < 0 || lane >= device->lanes || actor->planned[lane] >= 0)
                break;
            decision_consider(decision, i);
            add_to_plan(actor, decision);
        }
        decision_consider(decision, 0);
    }
    const State *state = actor->state;
    float value;
    joint_choose(actor->brain, weights, &actor->surroundings, &state, 1, &actor->joint,
                 &actor->plan, &value);
    return true;
}

int actor_follow_plan(Actor *actor, const Decision *decision) {
    int lane = lane_in_device(decision), candidate = actor->plan[lane];
    actor->planned[lane] = -1;
    if (candidate >= 0 && decision_allows(decision, candidate))
        return candidate;
    return best_allowed(actor->joint.proposal + (ptrdiff_t)lane * decision->count,
                        (const uint8_t *)decision_allowed(decision), decision->count);
}

int actor_choose(Actor *actor, const float *weights, const Decision *decision) {
    const Brain *brain = actor->brain;
    actor_look(actor, decision);
    if (brain_is(brain, FOR_WOLPERTINGER)) {
        actor_plan(actor, weights, decision);
        return actor_follow_plan(actor, decision);
    }
    const float *values = actor_q_values(actor, weights, decision);
    return best_allowed(values, state_allowed(actor->state, brain->state, 0), decision->count);
}
