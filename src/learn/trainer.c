#include "learn/trainer.h"

#include <math.h>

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
        TRY(trainer_decide(trainer, sim, decision, error));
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
                          .on_end = trainer_remember,
                          .context = trainer};
    trainer_reset(trainer);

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

static bool has_learned(const Trainer *trainer) {
    for (int set = 0; set < trainer->brain.weight_sets; set++)
        if (trainer->learners[set].optimizer.steps)
            return true;
    return false;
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
    else if (!has_learned(trainer))
        control_warn(control,
                     "%s made too few decisions to learn anything; raise agents.%s.%s, or lower "
                     "warm_up",
                     trainer->name, trainer->name,
                     trainer->settings.decisions ? "decisions" : "episodes");
    return trainer_record(trainer, true, error);
}
