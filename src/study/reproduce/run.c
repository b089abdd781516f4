/* Spreading the trials over the threads, and keeping each as it ends. */
#include <stdlib.h>

#include "study/reproduce/protocol.h"

typedef struct Campaign Campaign;

typedef struct {
    Campaign *campaign;
    Trial *trial;
    double weight; /* about its share of the work */
    double fraction;
    bool failed, reused;
} Job;

struct Campaign {
    const char *folder;
    const Control *control;
    Job *jobs;
    double total, done; /* of the jobs' weights */
};

/* These two are called with the callbacks' lock held, so they call on directly. */
static void relay_progress(void *context, const char *activity, double fraction) {
    (void)activity;
    Job *job = context;
    Campaign *campaign = job->campaign;
    campaign->done += job->weight * (fraction - job->fraction);
    job->fraction = fraction;
    campaign->control->progress(campaign->control->context, "reproducing",
                                lesser(campaign->done / campaign->total, 1));
}

static void relay_warning(void *context, const char *message) {
    const Control *control = ((Job *)context)->campaign->control;
    control->warn(control->context, message);
}

/* With the cell's lock held. Another process may have made the record while this one waited. */
static Status make_record(Job *job, const FolderLock *lock, const Control *control, Error *error) {
    Trial *trial = job->trial;
    const char *folder = job->campaign->folder;
    if ((job->reused = (trial->record = folder_read_cell(folder, &trial->key))))
        return STATUS_OK;
    Status status = trial_carry_out(trial, folder, control, error);
    if (status == STATUS_OK)
        return trial_store(trial, folder, lock, error);
    if (status == STATUS_INTERRUPTED)
        return error_interrupted(error);
    job->failed = true;
    control_warn(control, "%s on %s: %s", trial->policy, trial->setting, error->message);
    return STATUS_OK;
}

static Status do_job(void *context, int index, int worker, Error *error) {
    (void)worker;
    Campaign *campaign = context;
    Job *job = &campaign->jobs[index];
    Control control = campaign->control ? *campaign->control : (Control){0};
    control.progress = control.progress ? relay_progress : NULL;
    control.warn = control.warn ? relay_warning : NULL;
    control.context = job;
    FolderLock lock;
    TRY(folder_lock(campaign->folder, &job->trial->key, &control, &lock, error));
    Status status = make_record(job, &lock, &control, error);
    folder_unlock(&lock);
    control_progress(&control, "", 1);
    return status;
}

static int heavier_first(const void *first, const void *second) {
    const Job *a = first, *b = second;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

static double weight_of(const Trial *trial) {
    const double training_per_scoring = 100;
    return (double)trial->scenario->model.workload.expected_tasks *
           (trial->agent ? training_per_scoring : 1);
}

Status reproduction_run(Reproduction *reproduction, const Control *control, Error *error) {
    const Protocol *protocol = reproduction->protocol;
    Campaign campaign = {reproduction->request.folder, control,
                         .jobs = ARENA_NEW(&reproduction->arena, Job, protocol->trial_count)};
    if (!campaign.jobs)
        return error_memory(error);
    int count = 0;
    for (size_t i = 0; i < protocol->trial_count; i++) {
        Trial *trial = protocol->trials[i];
        if ((trial->record = folder_read_cell(campaign.folder, &trial->key))) {
            reproduction->reused++;
            continue;
        }
        campaign.jobs[count++] = (Job){&campaign, trial, .weight = weight_of(trial)};
        campaign.total += weight_of(trial);
    }
    /* The short jobs go last, so that the threads end together. */
    qsort(campaign.jobs, (size_t)count, sizeof(Job), heavier_first);
    Status status = parallel_for(control, count, do_job, &campaign, error);
    if (status == STATUS_INTERRUPTED)
        error_append(error, "; the same command goes on from here");
    TRY(status);
    for (const Job *job = campaign.jobs; job < campaign.jobs + count; job++) {
        reproduction->failed += job->failed;
        reproduction->reused += job->reused;
        reproduction->ran += !job->failed && !job->reused;
    }
    return collect_figures(reproduction, error);
}
