#include "learn/trainer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "learn/calibration.h"
#include "policy/brain_policy.h"

enum { DECISIONS_PER_LOOK = 32, CURVE_ROWS = 300 };

/* Seconds. A checkpoint can be taken only between episodes, so a stop waits a little for one. */
static const double GRACE = 2, CHECKPOINT_EVERY = 2;

/* A training from a policy begins this far down the fall of exploration. */
static const double HEAD_START = 0.8;

static void follow_schedule(Trainer *trainer, double episodes, double tasks) {
    const QSettings *settings = &trainer->settings;
    double done = greater(settings->episodes ? episodes / (double)settings->episodes : 0,
                          settings->decisions ? tasks / (double)settings->decisions : 0);
    double fall = lesser(1, done / settings->explore_for);
    if (trainer->training->from)
        fall = HEAD_START + (1 - HEAD_START) * fall;
    Exploration *now = &trainer->exploration;
    *now = settings->exploration;
    now->epsilon += fall * (settings->final_epsilon - now->epsilon);
    if (now->temperature > 0)
        now->temperature *= pow(settings->final_temperature / now->temperature, fall);
    trainer->fraction = done;
    trainer->learning_rate =
        settings->learning_rate * (1 + done * (settings->final_rate_share - 1));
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

static bool keep_frame(Trainer *trainer) {
    const size_t width = trainer->surroundings.frame.width;
    if (!RESERVE(trainer->frames, trainer->frame_capacity, (trainer->frame_count + 1) * width))
        return false;
    memcpy(trainer->frames + trainer->frame_count++ * width, trainer->actor.frame,
           width * sizeof(float));
    return true;
}

/* Opens a transition from the actor's state, which refers to the last frame kept. */
static bool open_transition(Trainer *trainer, Learner *learner, ReplayKind kind, int chain) {
    State *state = trainer->actor.state;
    state->frame = trainer->frame_count ? (int32_t)trainer->frame_count - 1 : 0;
    bool opened = journal_open(&trainer->journals[kind], chain, &learner->replays[kind], state);
    state->frame = 0;
    return opened;
}

static Claim *claim_for(Trainer *trainer, int64_t task) {
    if (!RESERVE(trainer->claims, trainer->claim_capacity, task + 1))
        return NULL;
    while (trainer->claim_count <= (size_t)task)
        trainer->claims[trainer->claim_count++] = (Claim){0};
    return &trainer->claims[task];
}

/* Each of the two below picks a candidate and notes it in the journals; -1 if memory runs out. */

static int act_for_task(Trainer *trainer, Learner *learner, const Decision *decision,
                        Claim *claim) {
    const Brain *brain = &trainer->brain;
    const float *values = actor_q_values(&trainer->actor, learner->weights, decision);
    int action =
        explore(&trainer->exploration, values, state_allowed(trainer->actor.state, brain->state, 0),
                decision->count, learner->picks, trainer->scratch, &learner->random);
    const int chain = brain_is(brain, FOR_DQN) ? 0 : decision->task->lane;
    if (!open_transition(trainer, learner, REPLAY_TASKS, chain))
        return -1;
    claim->entry[REPLAY_TASKS] =
        1 + journal_expect(&trainer->journals[REPLAY_TASKS], chain, 0, action);
    if (!brain_is(brain, FOR_GAT))
        return action;

    const int device = decision->source;
    if (trainer->stepped_at[device] != decision->now &&
        !open_transition(trainer, learner, REPLAY_STEPS, device))
        return -1;
    trainer->stepped_at[device] = decision->now;
    claim->entry[REPLAY_STEPS] =
        1 + journal_expect(&trainer->journals[REPLAY_STEPS], device, 0, action);
    return action;
}

static int act_jointly(Trainer *trainer, Learner *learner, const Decision *decision, Claim *claim) {
    if (actor_plan(&trainer->actor, learner->weights, decision) &&
        !open_transition(trainer, learner, REPLAY_STEPS, decision->source))
        return -1;
    int action = explore_epsilon(
        trainer->exploration.epsilon, actor_follow_plan(&trainer->actor, decision),
        (const uint8_t *)decision_allowed(decision), decision->count, &learner->random);
    claim->entry[REPLAY_STEPS] =
        1 + journal_expect(&trainer->journals[REPLAY_STEPS], decision->source,
                           lane_in_device(decision), action);
    return action;
}

static void remember_outcome(void *context, const Outcome *outcome) {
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
    if ((size_t)outcome->task.id >= trainer->claim_count)
        return;
    const Claim *claim = &trainer->claims[outcome->task.id];
    for (int kind = 0; kind < REPLAY_KINDS; kind++)
        if (claim->entry[kind])
            journal_reward(&trainer->journals[kind], claim->entry[kind] - 1, (float)reward);
}

static Status decide(Trainer *trainer, Sim *sim, const Decision *decision, Error *error) {
    const Brain *brain = &trainer->brain;
    const QSettings *settings = &trainer->settings;
    Standing *standing = &trainer->standing;
    bool new_frame = actor_look(&trainer->actor, decision);
    if (new_frame && !keep_frame(trainer))
        return error_memory(error);
    if ((new_frame || brain_is(brain, FOR_DQN)) && ++standing->steps > settings->warm_up &&
        standing->steps % settings->update_every == 0)
        TRY(learn(trainer, error));

    Learner *learner = &trainer->learners[weight_set_of(brain, decision->source)];
    Claim *claim = claim_for(trainer, decision->task->id);
    int action = !claim ? -1
                 : brain_is(brain, FOR_WOLPERTINGER)
                     ? act_jointly(trainer, learner, decision, claim)
                     : act_for_task(trainer, learner, decision, claim);
    if (action < 0)
        return error_memory(error);
    standing->decisions++;
    sim_answer(sim, action);
    return STATUS_OK;
}

static Status look_at_clock(Trainer *trainer, Error *error) {
    const Training *training = trainer->training;
    control_progress(training->control, trainer->name, trainer->fraction);
    double now = wall_seconds();
    trainer->out_of_time = now >= trainer->deadline;
    if (control_stopped(training->control))
        trainer->stop_by = lesser(trainer->stop_by, training->checkpoint ? now + GRACE : now);
    return now >= trainer->stop_by ? error_interrupted(error) : STATUS_OK;
}

/* dqn's curve has a row for so many decisions, a whole number of hundreds; the others', for each
 * episode. */
static int64_t decisions_per_row(const Trainer *trainer) {
    const QSettings *settings = &trainer->settings;
    if (!brain_is(&trainer->brain, FOR_DQN))
        return INT64_MAX;
    double total = (double)settings->episodes * (double)trainer->curriculum.tasks;
    if (settings->decisions && (!total || (double)settings->decisions < total))
        total = (double)settings->decisions;
    return 100 * (int64_t)ceil(total / 100 / CURVE_ROWS);
}

static Status play(Trainer *trainer, Sim *sim, int64_t tasks, Error *error) {
    const Standing *standing = &trainer->standing;
    const int64_t per_row = decisions_per_row(trainer);
    const Decision *decision;
    for (int64_t made = 0; (decision = sim_next(sim)); made++) {
        if (made % DECISIONS_PER_LOOK == 0) {
            double part = lesser(1, (double)made / (double)tasks);
            follow_schedule(trainer, (double)standing->episodes + part,
                            (double)standing->planned + part * (double)tasks);
            TRY(look_at_clock(trainer, error));
            if (trainer->out_of_time)
                return STATUS_OK;
        }
        if (standing->decisions > 0 && standing->decisions % per_row == 0)
            TRY(trainer_record(trainer, false, error));
        TRY(decide(trainer, sim, decision, error));
    }
    Metrics metrics;
    return sim_finish(sim, &metrics, error);
}

static Status run_episode(Trainer *trainer, Error *error) {
    const Curriculum *curriculum = &trainer->curriculum;
    Standing *standing = &trainer->standing;
    int64_t tasks = curriculum->tasks, left = trainer->settings.decisions - standing->planned;
    if (trainer->settings.decisions && left < tasks)
        tasks = left;
    RunOptions options = {.episode = curriculum_episode(curriculum, standing->episodes, tasks),
                          .needs = trainer->brain.needs,
                          .on_end = remember_outcome,
                          .context = trainer};
    actor_reset(&trainer->actor);
    trainer->claim_count = 0;
    for (int device = 0; device < curriculum->model->device_count; device++)
        trainer->stepped_at[device] = NAN;

    Sim *sim = NULL;
    TRY(sim_create(curriculum->model, &options, &sim, error));
    Status status = play(trainer, sim, tasks, error);
    sim_free(sim);
    if (status != STATUS_OK || trainer->out_of_time)
        return status;
    for (int kind = 0; kind < REPLAY_KINDS; kind++)
        journal_close(&trainer->journals[kind]);
    standing->episodes++;
    standing->planned += tasks;
    follow_schedule(trainer, (double)standing->episodes, (double)standing->planned);
    return look_at_clock(trainer, error);
}

static Status between_episodes(Trainer *trainer, Error *error) {
    enum { SPARE_FRAMES = 1024, WORK_PER_SAVE = 30 };
    if (!brain_is(&trainer->brain, FOR_DQN))
        TRY(trainer_record(trainer, false, error));
    if (trainer->frame_count > 2 * trainer->frames_kept + SPARE_FRAMES)
        TRY(trainer_sweep_frames(trainer, error));
    bool stopping = trainer->stop_by < INFINITY;
    double before = wall_seconds();
    if (trainer->training->checkpoint && (stopping || before >= trainer->checkpoint_due)) {
        TRY(trainer_save(trainer, error));
        double after = wall_seconds();
        trainer->checkpoint_due =
            after + greater(CHECKPOINT_EVERY, WORK_PER_SAVE * (after - before));
    }
    return stopping ? error_interrupted(error) : STATUS_OK;
}

Status trainer_run(Trainer *trainer, Error *error) {
    for (;;) {
        TRY(run_episode(trainer, error));
        if (trainer->out_of_time || trainer->fraction >= 1)
            break;
        TRY(between_episodes(trainer, error));
    }
    const Control *control = trainer->training->control;
    if (trainer->fraction < 1)
        control_warn(control, "%s reached its time limit with %.0f%% of its training done",
                     trainer->name, floor(100 * trainer->fraction));
    else if (!trainer->learners[0].optimizer.steps)
        control_warn(control,
                     "%s made too few decisions to learn anything; raise agents.%s.%s, or lower "
                     "warm_up",
                     trainer->name, trainer->name,
                     trainer->settings.decisions ? "decisions" : "episodes");
    return trainer_record(trainer, true, error);
}
