/* What the reader of each format is given, and how it hands over its rows. */
#pragma once

#include "input/table.h"
#include "input/trace/file.h"

typedef struct Layout Layout;

/* A trace's settings in the scenario. */
typedef struct {
    Layout *layout; /* from `columns` as a map, or NULL */
    Span *header;   /* [header_count] from `columns` as a list */
    int header_count;
    double input_weight, output_weight; /* work per token */
    Notation notation;
} TraceOptions;

typedef struct {
    TraceFile *file;
    TraceOptions options;
    const char *format; /* as asked for, or NULL */
    bool observations;
    const Control *control;
    Error *error;

    /* Of the file being read. */
    Lines lines;
    Table table;
    Notation notation;
    Place place;      /* of the row in hand */
    bool keeps_zeros; /* a duration of 0 is usable */
    double last_arrival;
    Record record; /* reused from row to row */
} Reader;

/* How far to look for a header, and for values that settle how numbers and dates are spelled. */
enum { SAMPLE_LINES = 50, LEARNING_ROWS = 1000 };

/* `recognise` is given a sample of the file. */
typedef struct {
    bool (*recognise)(Reader *reader, Lines sample);
    Status (*read)(Reader *reader);
} Syntax;

extern const Syntax TABLE_SYNTAX, JSON_LINES_SYNTAX, SWF_SYNTAX, SACCT_SYNTAX, HAPROXY_SYNTAX,
    NGINX_SYNTAX;

#define reader_error(reader, ...)                                                                  \
    error_at((reader)->error, (reader)->place.file, (reader)->place.line, __VA_ARGS__)

Status trace_options_read(const Setting *workload, Arena *arena, TraceOptions *options,
                          Error *error);

/* Names the format of the file being read, which must be that of any before it. */
Status reader_begin(Reader *reader, const char *format, const char *kind);

/* Each row goes to one of the next four. A reason is a constant text. */

/* Works out the record's arrival and size, checks it and keeps it. */
Status reader_add(Reader *reader, Record *record);

/* A row that was understood, and is not a task that ran. */
Status reader_skip(Reader *reader, const char *reason);

/* A row that was not understood. */
Status reader_reject(Reader *reader, const char *reason);

/* The same, for one value. An unclear spelling is always an error. */
Status reader_reject_value(Reader *reader, Role role, Span text, Spelling spelling);

/* Refuses a file that ends in the middle of a row. */
Status reader_cut_off(Reader *reader);

/* Reports the skipped rows, and completes the trace. */
Status reader_finish(Reader *reader);

/* Gives `add` each line that is neither blank nor a remark. */
Status reader_each_line(Reader *reader, Status (*add)(Reader *reader, Span line));

/* Whether `test` holds for one of the first lines that are not blank. */
bool sample_has(Lines sample, bool (*test)(Span line));

/* The class of a request such as "GET /users/7?x=1 HTTP/1.1", which is "/users/{id}". */
enum { PATH_CLASS_SIZE = 128 };
Span path_class(Span request, char buffer[PATH_CLASS_SIZE]);
