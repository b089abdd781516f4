#include "study/score.h"

#include <stdlib.h>
#include <time.h>

enum { TASKS_BETWEEN_REPORTS = 1 << 16 };

typedef struct {
    const ScoredRun *run;
    Tally *blocks; /* [TRACE_BLOCKS] or NULL */
    SizeResponse *sizes;
    int64_t ended;
    atomic_int stop; /* with an observer, stands in for the caller's flag */
    Error failure;   /* the observer's */
} Watch;

static void watch_task(void *context, const Outcome *outcome) {
    Watch *watch = context;
    const ScoredRun *run = watch->run;
    if (watch->blocks)
        tally_add(&watch->blocks[outcome->task.id * TRACE_BLOCKS / run->episode.count], outcome);
    if (watch->sizes)
        size_response_add(watch->sizes, outcome);
    if (run->profile)
        profile_add(run->profile, outcome);
    if (run->shows_progress && ++watch->ended % TASKS_BETWEEN_REPORTS == 0) {
        int64_t all = run->episode.count ? run->episode.count : run->model->workload.expected_tasks;
        control_progress(run->control, "running", lesser((double)watch->ended / (double)all, 1));
    }
    if (run->observer && !watch->stop &&
        (run->observer(run->observer_context, outcome, &watch->failure) != STATUS_OK ||
         control_stopped(run->control)))
        watch->stop = 1;
}

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static Status simulate(Watch *watch, Error *error) {
    const ScoredRun *run = watch->run;
    bool watched =
        watch->blocks || watch->sizes || run->profile || run->shows_progress || run->observer;
    Control observed = {.stop = &watch->stop};
    RunOptions options = {.episode = run->episode,
                          .on_end = watched ? watch_task : NULL,
                          .context = watch,
                          .control = run->observer ? &observed : run->control};
    Sim *sim = NULL;
    double start = thread_seconds();
    Status status = policy_simulate(run->policy, run->model, &options, run->metrics,
                                    run->profile ? &sim : NULL, error);
    if (run->cpu_seconds)
        *run->cpu_seconds = thread_seconds() - start;
    if (status == STATUS_OK && run->profile)
        profile_finish(run->profile, run->model, sim);
    if (sim)
        sim_free(sim);
    if (watch->failure.status != STATUS_OK) {
        *error = watch->failure;
        return error->status;
    }
    return status == STATUS_OK && watch->stop ? error_interrupted(error) : status;
}

Status score_run(const ScoredRun *run, Error *error) {
    Arena arena = {0};
    Watch watch = {.run = run,
                   .blocks = run->blocks ? ARENA_NEW(&arena, Tally, TRACE_BLOCKS) : NULL,
                   .sizes = run->deciles ? ARENA_NEW(&arena, SizeResponse, 1) : NULL};
    Status status = arena.failed ? error_memory(error) : simulate(&watch, error);
    for (int i = 0; status == STATUS_OK && run->blocks && i < TRACE_BLOCKS; i++)
        tally_metrics(&watch.blocks[i], run->model->mean_speed, &run->blocks[i]);
    if (status == STATUS_OK && run->deciles)
        size_response_deciles(watch.sizes, run->deciles);
    arena_free(&arena);
    return status;
}
