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
    bool observations; /* keep what trace_observations gives, at up to 24 bytes a record */
} TraceRequest;

/* The keys of a workload that belong to the trace reader. */
extern const Names TRACE_KEYS;

/* Those keys as --set options give them, for a trace that is read without a scenario. */
Status trace_keys_from_options(const char *const *overrides, int count, Arena *arena,
                               const Setting **workload, Error *error);

typedef struct TraceFile TraceFile;

/* Skipped records are reported through `control`. A trace with no usable record is refused. */
Status trace_read(const TraceRequest *request, const Control *control, TraceFile **file,
                  Error *error);

/* A column that is in memory, such as one of a DataFrame. */
typedef struct {
    const char *name;         /* as in a file's header */
    const double *numbers;    /* [count] with NAN for none; or NULL, and then */
    const char *const *texts; /* [count] with NULL for none */
} TraceColumn;

/* Reads columns as it would a CSV file that held them, and keeps no pointer to them. In messages
 * `name` stands for the file, and a row's number from 1 for the line. */
Status trace_from_columns(const char *name, const TraceColumn *columns, int column_count,
                          int64_t count, const Setting *workload, const Control *control,
                          TraceFile **file, Error *error);

void trace_free(TraceFile *file);

/* Turns the file's node names into the indexes of `model`, whose nodes, devices and slot are
 * filled. Refuses, by its line, a deadline shorter than a slot, or for a `replay` of a native trace
 * an unknown node. The trace lives as long as the file. Call it once. */
Status trace_bind(TraceFile *file, const Model *model, bool replay, Trace **trace, Error *error);

/* Then the same for its sources and lanes, once the devices have their homes. */
Status trace_bind_sources(TraceFile *file, const Model *model, Error *error);

/* Whether sizes were measured afterwards (durations, output lengths), and so unknown on arrival. */
bool trace_is_hindsight(const TraceFile *file);

/* Whether it is a file that `run --tasks` wrote. */
bool trace_is_task_log(const TraceFile *file);

/* What a log saw happen to its tasks, in the order of the trace. A column may be NULL. */
typedef struct {
    const Trace *trace;    /* with no source, lane or node until it is bound */
    const int32_t *server; /* [count] index into `servers`; gone once the trace is bound to nodes */
    Names servers;         /* as logged; "" where a record names none */
    const double
        *ready; /* [count] seconds from arrival spent receiving the request and connecting */
    const double *queued; /* [count] seconds after that in the balancer's queue */
    /* [count] seconds from being ready to the end; negative if it did not complete */
    const double *response;
    int pool_count;      /* HAProxy's backends; 0 for other logs */
    bool arrival_is_end; /* the log's times are those at which requests ended */
} TraceObservations;

TraceObservations trace_observations(const TraceFile *file);

/* The file's figures, as `inspect` shows them. NULL if memory runs out. */
json_t *trace_facts(const TraceFile *file);

/* Rows of two strings, name and summary, for `list` and help. */
Names trace_formats(void);
