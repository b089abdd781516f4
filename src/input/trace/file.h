/* A trace as it was read, before it meets a model. */
#pragma once

#include "input/trace.h"
#include "input/trace/dictionary.h"
#include "input/trace/notation.h"
#include "input/trace/store.h"

typedef struct {
    const char *file;
    long line;
} Place;

typedef struct {
    const char *reason;
    int64_t count;
    Place first;
    bool unreadable; /* as opposed to read, and of no use */
    Role role;       /* that the reason is about, or ROLE_COUNT */
} Skip;

/* Where a source or node was first named, and the highest lane of a source. */
typedef struct {
    Place first;
    int lane;
    Place lane_place;
} Mention;

typedef struct {
    Dictionary names;
    Mention *mentions; /* [names.count] */
    size_t capacity;
} Machines;

enum { MAX_SKIP_REASONS = 64 };

struct TraceFile {
    const char *format, *kind;
    bool strict;      /* a bad record is an error; otherwise it is skipped */
    bool is_task_log; /* written by `run --tasks` */
    bool arrival_is_end, has_dates;
    bool arrival_lacks_unit; /* so that it may be in days */
    TraceClock clock;
    Store store;
    RoleSet roles; /* that the file has, or that were worked out */
    bool size_is_duration;
    Dictionary classes, backends;
    Machines sources, nodes;
    double shortest_deadline;
    Place shortest_deadline_place;

    /* For trace_facts. */
    int file_count;
    int64_t rows, out_of_order_rows, zero_duration_rows, step_rows, http_rows;
    double sum[ROLE_COUNT], total_time;
    int64_t count[ROLE_COUNT];
    Skip skips[MAX_SKIP_REASONS];
    int skip_count;

    Trace trace;
    Arena arena;
};

/* Such as "work is missing". */
void skip_describe(const Skip *skip, char *text, size_t size);
