/* One step of Q-learning: learn if it is time, explore, and remember what comes of it. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "learn/calibration.h"
#include "learn/trainer.h"
#include "policy/brain_policy.h"

void trainer_reset(Trainer *trainer) {
    actor_reset(&trainer->actor);
    trainer->task_count = trainer->receipt_count = 0;
    for (int device = 0; device < trainer->brain.cluster.devices; device++)
        trainer->stepped_at[device] = NAN;
}

static Status update_learner(void *context, int index, int worker, Error *error) {
    (void)error;
    Trainer *trainer = context;
    for (int i = 0; i < trainer->settings.updates; i++)
        learner_update(&trainer->learners[index], &trainer->desks[worker], trainer->learning_rate);
    return STATUS_OK;
}

static Status diverged(const Trainer *trainer, double value, double bound, Error *error) {
    Status status =
        error_failed(error, "%s diverged in episode %" PRId64 ", at decision %" PRId64,
                     trainer->name, trainer->standing.episodes + 1, trainer->standing.decisions);
    if (isfinite(value))
        error_append(error, ": its Q values are off by %.3g, where no return exceeds %.3g", value,
                     bound);
    else
        error_append(error, ": its loss is no longer finite");
    error_append(error, "; lower agents.%s.learning_rate (now %g)", trainer->name,
                 trainer->settings.learning_rate);
    const char *checkpoint = trainer->training->checkpoint;
    if (checkpoint && trainer->checkpoint_due > 0 && access(checkpoint, F_OK) == 0)
        error_append(error, ". The last good checkpoint is kept as %s", checkpoint);
    return status;
}

/* One round of updates. The learners' figures are summed in order, whichever thread made them. */
static Status learn(Trainer *trainer, Error *error) {
    const int learners = trainer->brain.weight_sets;
    trainer->surroundings.frames = trainer->frames;
    TRY(learners == 1 ? update_learner(trainer, 0, 0, error)
                      : parallel_for(&trainer->control, learners, update_learner, trainer, error));

    const double margin = 1000;
    const double bound = greater(1, trainer->standing.largest_reward) *
                         trainer->brain.cluster.lanes / (1 - trainer->settings.discount);
    Lessons *total = &trainer->standing.lessons;
    for (Learner *learner = trainer->learners; learner < trainer->learners + learners; learner++) {
        const Lessons new = learner->lessons;
        learner->lessons = (Lessons){0};
        double miss = sqrt((new.loss + new.graph_loss) / greater(1, new.updates));
        if (!(miss + fabs(new.value) / greater(1, new.updates) <= margin * bound))
            return diverged(trainer, greater(fabs(new.value) / new.updates, miss), bound, error);
        total->updates += new.updates;
        total->loss += new.loss;
        total->value += new.value;
        total->graph_updates += new.graph_updates;
        total->graph_loss += new.graph_loss;
    }
    return STATUS_OK;
}

static Status keep_frame(Trainer *trainer, Error *error) {
    const size_t width = trainer->surroundings.frame.width;
    const size_t needed = (trainer->frame_count + 1) * width;
    if ((double)(needed * sizeof(float)) > TRAINER_MEMORY)
        return error_input(error,
                           "%s would need over %.0f GB for the load history that it replays; lower "
                           "agents.%s.episode_tasks and replay, or use ranker",
                           trainer->name, TRAINER_MEMORY / 1e9, trainer->name);
    if (!RESERVE(trainer->frames, trainer->frame_capacity, needed))
        return error_memory(error);
    memcpy(trainer->frames + trainer->frame_count++ * width, trainer->actor.frame,
           width * sizeof(float));
    return STATUS_OK;
}

/* Opens a transition from the actor's state, which refers to the last frame kept. */
static bool open_transition(Trainer *trainer, Learner *learner, ReplayKind kind, int chain) {
    State *state = trainer->actor.state;
    state->frame = trainer->frame_count ? (int32_t)trainer->frame_count - 1 : 0;
    bool opened = journal_open(&trainer->journals[kind], chain, &learner->replays[kind], state);
    state->frame = 0;
    return opened;
}

static Receipt *new_receipt(Trainer *trainer, int64_t task) {
    if (!RESERVE(trainer->last_receipt, trainer->task_capacity, task + 1) ||
        !RESERVE(trainer->receipts, trainer->receipt_capacity, trainer->receipt_count + 1))
        return NULL;
    while (trainer->task_count <= (size_t)task)
        trainer->last_receipt[trainer->task_count++] = 0;
    Receipt *receipt = &trainer->receipts[trainer->receipt_count++];
    *receipt = (Receipt){.earlier = trainer->last_receipt[task]};
    trainer->last_receipt[task] = trainer->receipt_count;
    return receipt;
}

/* Each of the two below picks a candidate and notes it in the journals; -1 if memory runs out. */

static int act_for_task(Trainer *trainer, Learner *learner, const Decision *decision,
                        Receipt *receipt) {
    const Brain *brain = &trainer->brain;
    const float *values = actor_q_values(&trainer->actor, learner->weights, decision);
    int action =
        explore(&trainer->exploration, values, state_allowed(trainer->actor.state, brain->state, 0),
                decision->count, learner->picks, trainer->scratch, &learner->random);
    const int chain = brain_is(brain, FOR_DQN) ? 0 : decision->task->lane;
    if (!open_transition(trainer, learner, REPLAY_TASKS, chain))
        return -1;
    receipt->entry[REPLAY_TASKS] =
        1 + journal_expect(&trainer->journals[REPLAY_TASKS], chain, 0, action);
    if (!brain_is(brain, FOR_GAT))
        return action;

    const int device = decision->source;
    if (trainer->stepped_at[device] != decision->now &&
        !open_transition(trainer, learner, REPLAY_STEPS, device))
        return -1;
    trainer->stepped_at[device] = decision->now;
    receipt->entry[REPLAY_STEPS] =
        1 + journal_expect(&trainer->journals[REPLAY_STEPS], device, 0, action);
    return action;
}

static int act_jointly(Trainer *trainer, Learner *learner, const Decision *decision,
                       Receipt *receipt) {
    if (actor_plan(&trainer->actor, learner->weights, decision) &&
        !open_transition(trainer, learner, REPLAY_STEPS, decision->source))
        return -1;
    int action = explore_epsilon(
        trainer->exploration.epsilon, actor_follow_plan(&trainer->actor, decision),
        (const uint8_t *)decision_allowed(decision), decision->count, &learner->random);
    receipt->entry[REPLAY_STEPS] =
        1 + journal_expect(&trainer->journals[REPLAY_STEPS], decision->source,
                           lane_in_device(decision), action);
    return action;
}

void trainer_remember(void *context, const Outcome *outcome) {
    Trainer *trainer = context;
    Standing *standing = &trainer->standing;
    const Training *training = trainer->training;
    if (training->watch)
        training->watch(training->watch_context, standing->episodes, outcome);
    double reward =
        task_reward(&trainer->curriculum, standing->reward_scale, outcome, &standing->worst_cost);
    standing->largest_reward = greater(standing->largest_reward, fabs(reward));
    standing->tasks++;
    standing->reward += reward;
    standing->dropped += outcome->ending != ENDING_COMPLETED;
    if (!isnan(outcome->response)) {
        standing->timed++;
        standing->response += outcome->response;
    }
    size_t id = outcome->task.id, next = id < trainer->task_count ? trainer->last_receipt[id] : 0;
    while (next) {
        const Receipt *receipt = &trainer->receipts[next - 1];
        for (int kind = 0; kind < REPLAY_KINDS; kind++)
            if (receipt->entry[kind])
                journal_reward(&trainer->journals[kind], receipt->entry[kind] - 1, (float)reward);
        next = receipt->earlier;
    }
}

Status trainer_decide(Trainer *trainer, Sim *sim, const Decision *decision, Error *error) {
    const Brain *brain = &trainer->brain;
    const QSettings *settings = &trainer->settings;
    Standing *standing = &trainer->standing;
    bool new_frame = actor_look(&trainer->actor, decision);
    if (new_frame)
        TRY(keep_frame(trainer, error));
    if ((new_frame || brain_is(brain, FOR_DQN)) && ++standing->steps > settings->warm_up &&
        standing->steps % settings->update_every == 0)
        TRY(learn(trainer, error));

    Learner *learner = &trainer->learners[weight_set_of(brain, decision->source)];
    Receipt *receipt = new_receipt(trainer, decision->task->id);
    int action = !receipt ? -1
                 : brain_is(brain, FOR_WOLPERTINGER)
                     ? act_jointly(trainer, learner, decision, receipt)
                     : act_for_task(trainer, learner, decision, receipt);
    if (action < 0)
        return error_memory(error);
    standing->decisions++;
    sim_answer(sim, action);
    return STATUS_OK;
}
