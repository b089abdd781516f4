#include "learn/learner.h"

#include <string.h>

bool replay_shape(const Brain *brain, ReplayKind kind, StateShape *shape) {
    /* The graph agent's state is all in the frame. */
    *shape = kind == REPLAY_STEPS && brain_is(brain, FOR_GAT) ? (StateShape){0} : brain->state;
    return brain_is(brain, kind == REPLAY_TASKS ? FOR_Q_HEADS : FOR_GAT | FOR_WOLPERTINGER);
}

Desk desk_create(const Brain *brain, const QSettings *settings, const Surroundings *surroundings,
                 Arena *arena) {
    const int rows = settings->batch_size;
    Desk desk = {
        .brain = brain,
        .settings = settings,
        .surroundings = surroundings,
        .batches = {batch_create(rows, arena), batch_create(rows, arena)},
        .gradient = ARENA_NEW(arena, float, brain->layout.size),
        .scratch = ARENA_NEW(arena, float, brain->layout.scratch),
        .next_action = ARENA_NEW(arena, int, rows),
        .next_joint = ARENA_NEW(arena, const int32_t *, rows),
        .targets = ARENA_NEW(arena, float, (size_t)rows *(1 + brain->design.graph_width)),
    };
    if (brain_is(brain, FOR_WOLPERTINGER))
        desk.joint = joint_tape(brain, rows, arena);
    else
        desk.q = q_tape(brain, surroundings, rows, arena);
    return desk;
}

void learner_update(Learner *learner, Desk *desk, double learning_rate) {
    const Brain *brain = desk->brain;
    const Replay *replays = learner->replays;
    for (int kind = 0; kind < REPLAY_KINDS; kind++)
        if (replays[kind].capacity && replays[kind].added < desk->settings->batch_size)
            return;
    for (int kind = 0; kind < REPLAY_KINDS; kind++)
        if (replays[kind].capacity)
            replay_sample(&replays[kind], kind == REPLAY_TASKS && brain->heads.layer.copies > 1,
                          &learner->random, &desk->batches[kind]);

    if (brain_is(brain, FOR_Q_HEADS))
        q_gradient(learner, desk);
    if (brain_is(brain, FOR_GAT))
        graph_gradient(learner, desk);
    if (brain_is(brain, FOR_WOLPERTINGER))
        wolpertinger_gradient(learner, desk);

    /* The networks have no weight in common and the optimiser treats each weight alone, so one step
     * over them all trains each apart. */
    optimizer_step(&learner->optimizer, learning_rate, learner->weights, desk->gradient);
    if (learner->optimizer.steps % desk->settings->target_every == 0)
        memcpy(learner->target, learner->weights, brain->layout.size * sizeof(float));
}
