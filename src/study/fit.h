/* The servers behind a log, and the work of its requests. docs/calibration.md has the method. */
#pragma once

#include "input/trace.h"
#include "study/fit_service.h"

/* What the user states; the rest is inferred. */
typedef struct {
    bool discipline_stated;
    Discipline discipline; /* fifo or ps */
    int cores;             /* of each server, or 0 */
} FitOptions;

typedef struct {
    TraceObservations log;
    bool work_is_logged; /* otherwise work is in seconds on a core of mean speed */
    bool hindsight;      /* the work, if logged, was not known on arrival */
    int server_count;
    Server *servers;        /* [server_count] by name */
    const Visit **visit_of; /* [the trace's count] NULL for a request that was left out */
    int64_t requests;
    double span; /* seconds from the first request's coming to the last one's */
    Arena arena;
} Fit;

/* Whether the log names its servers and says how long requests stayed. */
bool fit_is_possible(const TraceFile *file);

/* `file` was read with `observations`, and must outlive the fit. Free the fit even on failure. */
Status fit_log(const TraceFile *file, const FitOptions *options, const Control *control, Fit *fit,
               Error *error);
void fit_free(Fit *fit);

/* Seconds from a request's being ready to its end, or a negative number if it has none. */
double observed_response(const TraceObservations *log, int64_t row);

/* The steps of fit_log, in order. Each gives false if memory runs out. */
bool fit_disciplines(Fit *fit, const FitOptions *options, Evidence *evidence);
bool fit_speeds(Fit *fit);
