/* Spreading the trials over the threads, and keeping each as it ends. */
#include <stdlib.h>

#include "base/output_file.h"
#include "study/portion.h"
#include "study/reproduce/protocol.h"

typedef struct {
    Trial *trial;
    Portion portion;
    bool failed, reused;
} Job;

typedef struct {
    const char *folder;
    Job *jobs;
    Workpile pile;
} Campaign;

/* With the cell's lock held. Another process may have made the record while this one waited. */
static Status make_record(Job *job, const char *folder, const FolderLock *lock,
                          const Control *control, Error *error) {
    Trial *trial = job->trial;
    if ((job->reused = (trial->record = folder_read_cell(folder, &trial->key))))
        return STATUS_OK;
    Status status = trial_carry_out(trial, folder, control, error);
    if (status == STATUS_OK)
        return trial_store(trial, folder, lock, error);
    if (status == STATUS_INTERRUPTED)
        return error_interrupted(error);
    /* A full disk says nothing of the trial, and blanks must not replace the last tables for it. */
    if (output_caused(error))
        return status;
    job->failed = true;
    control_warn(control, "%s on %s: %s", trial->policy, trial->setting, error->message);
    return STATUS_OK;
}

static Status do_job(void *context, int index, int worker, Error *error) {
    (void)worker;
    Campaign *campaign = context;
    Job *job = &campaign->jobs[index];
    Control control = portion_control(&job->portion);
    FolderLock lock;
    TRY(folder_lock(campaign->folder, &job->trial->key, &control, &lock, error));
    Status status = make_record(job, campaign->folder, &lock, &control, error);
    folder_unlock(&lock);
    control_progress(&control, "", 1);
    return status;
}

static int heavier_first(const void *first, const void *second) {
    const Job *a = first, *b = second;
    return (a->portion.weight < b->portion.weight) - (a->portion.weight > b->portion.weight);
}

static double weight_of(const Trial *trial) {
    const double training_per_scoring = 100;
    return (double)trial->scenario->model.workload.expected_tasks *
           (trial->agent ? training_per_scoring : 1);
}

Status reproduction_run(Reproduction *reproduction, const Control *control, Error *error) {
    const Protocol *protocol = reproduction->protocol;
    Campaign campaign = {reproduction->request.folder, .pile.control = control,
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
        campaign.jobs[count++] =
            (Job){trial, .portion = portion_add(&campaign.pile, "reproducing", weight_of(trial))};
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
