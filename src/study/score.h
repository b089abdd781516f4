/* One scored run of one policy, and what is gathered beside its metrics. */
#pragma once

#include "policy/policy.h"
#include "study/profile.h"
#include "study/size_response.h"

enum { TRACE_BLOCKS = 10 };

/* Told of each task as it ends. A failure stops the run. */
typedef Status TaskObserver(void *context, const Outcome *outcome, Error *error);

/* Each pointer but `model`, `policy` and `metrics` may be NULL, and then costs nothing. */
typedef struct {
    const Model *model;
    const Policy *policy;
    Episode episode;
    const Control *control;
    bool shows_progress;
    TaskObserver *observer;
    void *observer_context;

    /* Filled by the run. */
    Metrics *metrics;
    Metrics *blocks; /* [TRACE_BLOCKS] of equal parts of `episode.count` tasks, by arrival */
    Deciles *deciles;
    Profile *profile;
    double *cpu_seconds;
} ScoredRun;

Status score_run(const ScoredRun *run, Error *error);
