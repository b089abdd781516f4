#include <math.h>
#include <stdlib.h>

#include "api/handles.h"

struct skedge_run {
    Sim *sim;
    Random random;
    ShownDecision shown; /* its `decision` is NULL unless one awaits an answer */
    bool misused;
};

skedge_status skedge_run_new(const skedge_scenario *scenario, uint64_t seed, skedge_run **run,
                             skedge_error *error) {
    Error cause;
    RunOptions options = {.episode = {.seed = seed}, .needs = NEED_TIMES};
    skedge_run *made = calloc(1, sizeof *made);
    Status status = made ? sim_create(&scenario->scenario->model, &options, &made->sim, &cause)
                         : error_memory(&cause);
    *run = status == STATUS_OK ? made : NULL;
    if (status == STATUS_OK)
        made->random = random_stream(seed, STREAM_POLICY, 0);
    else
        free(made);
    return hand_over(status, &cause, error);
}

void skedge_run_free(skedge_run *run) {
    if (run)
        sim_free(run->sim);
    free(run);
}

const skedge_decision *skedge_run_next(skedge_run *run) {
    const Decision *decision = run->misused ? NULL : sim_next(run->sim);
    if (!decision)
        return NULL;
    show_decision(&run->shown, decision, &run->random);
    return &run->shown.shown;
}

void skedge_run_answer(skedge_run *run, int answer) {
    if (run->shown.decision)
        sim_answer(run->sim, answer);
    else
        run->misused = true;
    run->shown.decision = NULL;
}

skedge_status skedge_run_status(const skedge_run *run, skedge_error *error) {
    Error cause;
    Metrics metrics;
    Status status = run->misused ? error_input(&cause, "an answer came with no decision open")
                                 : sim_finish(run->sim, &metrics, &cause);
    return hand_over(status, &cause, error);
}

double skedge_run_metric(const skedge_run *run, const char *metric) {
    Error cause;
    Metrics metrics;
    int index = names_find(NAMES_OF(METRICS), metric);
    return index >= 0 && sim_finish(run->sim, &metrics, &cause) == STATUS_OK ? metrics.value[index]
                                                                             : NAN;
}
