/* Spreading a lineup's trainings over the threads, behind one progress figure. */
#include "learn/curriculum.h"
#include "policy/brain.h"
#include "study/entrant.h"
#include "study/portion.h"

typedef struct {
    Contender *contender;
    int index; /* among the contender's trainings */
    Portion portion;
} Job;

typedef struct {
    const Training *training;
    Job *jobs; /* [count] those that share the threads first, then those that take them all */
    int count, shared_count;
    Workpile pile;
} Schedule;

Status check_trainable(const Agent *agent, const Training *training, Error *error) {
    if (names_find(NAMES_OF(BRAIN_NAMES), agent->name) < 0)
        return STATUS_OK;
    Curriculum curriculum;
    return curriculum_plan(training, agent->name, 0, &curriculum, error);
}

static Status train_one(void *context, int index, int worker, Error *error) {
    (void)worker;
    const Schedule *schedule = context;
    Job *job = &schedule->jobs[index];
    Contender *contender = job->contender;
    Training training = *schedule->training;
    Control control = portion_control(&job->portion);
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
    control_progress(&control, "", 1);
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
            schedule->jobs[schedule->count++] =
                (Job){contender, t, portion_add(&schedule->pile, activity, 1)};
    }
}

Status lineup_train(Lineup *lineup, const Training *training, Error *error) {
    int most = 0;
    for (int i = 0; i < lineup->count; i++)
        most += lineup->contenders[i].count;
    Schedule schedule = {.training = training,
                         .jobs = ARENA_NEW(&lineup->arena, Job, most),
                         .pile.control = training->control};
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
