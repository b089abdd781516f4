/* The files that `init` writes. Write failures show on the stream. */
#pragma once

#include <stdio.h>

#include "study/fit.h"

/* A commented scenario to start from. With a `trace`, its tasks are that trace's, whose paths are
 * written as they are. */
Status write_starter(const TraceRequest *trace, FILE *stream, Error *error);

/* The fitted scenario, and the native trace that it names as `tasks_name`. */
Status write_fitted(const Fit *fit, const char *tasks_name, FILE *stream, Error *error);
void write_fitted_tasks(const Fit *fit, FILE *stream);
