/* Spreading a lineup's trainings over the threads, behind one progress figure. */
#include "study/entrant.h"

typedef struct Schedule Schedule;

typedef struct {
    Schedule *schedule;
    Contender *contender;
    int index; /* among the contender's trainings */
    const char *activity;
    double fraction;
} Job;

struct Schedule {
    const Training *training;
    Job *jobs; /* [count] those that share the threads first, then those that take them all */
    int count, shared_count;
    double done; /* the sum of the jobs' fractions */
};

/* These two are called with the callbacks' lock held, so they call on directly. */
static void relay_progress(void *context, const char *activity, double fraction) {
    (void)activity;
    Job *job = context;
    Schedule *schedule = job->schedule;
    const Control *control = schedule->training->control;
    schedule->done += fraction - job->fraction;
    job->fraction = fraction;
    control->progress(control->context, job->activity, schedule->done / schedule->count);
}

static void relay_warning(void *context, const char *message) {
    const Control *control = ((Job *)context)->schedule->training->control;
    control->warn(control->context, message);
}

static Status train_one(void *context, int index, int worker, Error *error) {
    (void)worker;
    Job *job = &((Schedule *)context)->jobs[index];
    Contender *contender = job->contender;
    Training training = *job->schedule->training;
    Control control = training.control ? *training.control : (Control){0};
    control.progress = control.progress ? relay_progress : NULL;
    control.warn = control.warn ? relay_warning : NULL;
    control.context = job;
    training.control = &control;
    training.seed += (uint64_t)job->index;

    double start = wall_seconds();
    PolicyFile *file = NULL;
    TRY(agent_train(contender->agent, &training, &file, job->index ? NULL : &contender->curve,
                    error));
    contender->train_seconds[job->index] = wall_seconds() - start;
    Policy *policy = NULL;
    Status status = agent_load(file, training.scenarios[0], &control, &policy, error);
    contender->policies[job->index] = policy;
    policy_file_free(file);
    control_progress(&control, job->activity, 1);
    return status;
}

static void add_jobs(Schedule *schedule, Lineup *lineup, bool parallel) {
    for (int i = 0; i < lineup->count; i++) {
        Contender *contender = &lineup->contenders[i];
        if (!contender->agent || contender->agent->parallel != parallel)
            continue;
        const char *activity = arena_printf(
            &lineup->arena, "%s %s", contender->agent->kind == POLICY_RULE ? "tuning" : "training",
            contender->name);
        for (int t = 0; t < contender->count; t++)
            schedule->jobs[schedule->count++] = (Job){schedule, contender, t, activity, 0};
    }
}

Status lineup_train(Lineup *lineup, const Training *training, Error *error) {
    int most = 0;
    for (int i = 0; i < lineup->count; i++)
        most += lineup->contenders[i].count;
    Schedule schedule = {.training = training, .jobs = ARENA_NEW(&lineup->arena, Job, most)};
    if (!schedule.jobs)
        return error_memory(error);
    add_jobs(&schedule, lineup, false);
    schedule.shared_count = schedule.count;
    add_jobs(&schedule, lineup, true);
    if (lineup->arena.failed)
        return error_memory(error);
    TRY(parallel_for(training->control, schedule.shared_count, train_one, &schedule, error));
    for (int i = schedule.shared_count; i < schedule.count; i++)
        TRY(train_one(&schedule, i, 0, error));
    return STATUS_OK;
}
