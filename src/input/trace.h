/* Reading a trace file of any known format. */
#pragma once

#include <jansson.h>

#include "base/control.h"
#include "input/settings.h"
#include "model/model.h"

typedef struct {
    const char *const *paths; /* [path_count] read as one trace; "-" is standard input */
    int path_count;
    const char *format; /* NULL to recognise it from the content */
    /* The scenario's workload map, or NULL. The reader checks the keys in TRACE_KEYS. */
    const Setting *workload;
} TraceRequest;

/* The keys of a workload that belong to the trace reader. */
extern const Names TRACE_KEYS;

typedef struct TraceFile TraceFile;

/* Skipped records are reported through `control`. A trace with no usable record is refused. */
Status trace_read(const TraceRequest *request, const Control *control, TraceFile **file,
                  Error *error);
void trace_free(TraceFile *file);

/* Turns the file's source, lane and node names into the indexes of `model`, whose nodes, devices
 * and slot are filled. Refuses an unknown name, or a deadline shorter than a slot, by its line.
 * The trace lives as long as the file. Call it once. */
Status trace_bind(TraceFile *file, const Model *model, Trace **trace, Error *error);

/* Whether sizes were measured afterwards (durations, output lengths), and so unknown on arrival. */
bool trace_is_hindsight(const TraceFile *file);

/* Whether it is a file that `run --tasks` wrote. */
bool trace_is_task_log(const TraceFile *file);

/* The file's figures, as `inspect` shows them. NULL if memory runs out. */
json_t *trace_facts(const TraceFile *file);

/* Rows of two strings, name and summary, for `list` and help. */
Names trace_formats(void);
