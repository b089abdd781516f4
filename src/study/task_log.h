/* Every task of a run as a row of CSV, in arrival order: a native trace with the outcomes added. */
#pragma once

#include "base/csv.h"
#include "model/model.h"
#include "sim/outcome.h"

/* It holds only the tasks that ended while an older one had not. */
typedef struct {
    const Model *model;
    Csv csv;
    int64_t next;     /* the id of the next row */
    Outcome *waiting; /* [capacity] by id modulo capacity; an id of -1 marks a free place */
    int64_t capacity; /* a power of two */
} TaskLog;

/* Writes the header. */
void task_log_begin(TaskLog *log, const Model *model, FILE *stream);

/* Takes each task as it ends; `context` is a TaskLog. */
Status task_log_add(void *context, const Outcome *outcome, Error *error);

void task_log_free(TaskLog *log);
