/* The columns of Slurm's sacct, which its user picks. */
#pragma once

#include "input/trace/reader.h"

typedef enum {
    SACCT_ID,
    SACCT_SUBMIT,
    SACCT_START,
    SACCT_END,
    SACCT_ELAPSED,
    SACCT_STATE,
    SACCT_CPUS,
    SACCT_CPUS_ASKED,
    SACCT_NODES,
    SACCT_MEMORY_ASKED,
    SACCT_RESOURCES,
    SACCT_LIMIT,
    SACCT_USER,
    SACCT_NAME,
    SACCT_USED,
    SACCT_UNUSED = SACCT_USED,
} SacctField;

/* What a column's values look like. Only free text may hold a separator or a line end. */
typedef enum { SHAPE_ANY, SHAPE_FREE, SHAPE_ID, SHAPE_TIME, SHAPE_LENGTH, SHAPE_COUNT } SacctShape;

enum { SACCT_MAX_COLUMNS = 256 };

typedef struct {
    int count;
    SacctShape shape[SACCT_MAX_COLUMNS];
    int cell[SACCT_USED]; /* -1 if there is none */
    int known;            /* how many names are sacct's */
    bool limit_in_minutes;
} SacctColumns;

void sacct_columns(const Span *names, int count, SacctColumns *columns);

/* How many of the first `count` cells do not look like their columns. */
int sacct_misfits(const SacctColumns *columns, const Span *cells, int count);

/* Rejoins the cells of a row that has too many, because its free text held separators. Gives the
 * number of readings that differ in a column that is used: 0, 1, or 2 for more. */
int sacct_rejoin(const SacctColumns *columns, const Span *cells, int count, Span *joined);

/* Hands over a row that has one cell for each column. */
Status sacct_add_job(Reader *reader, const SacctColumns *columns, const Span *cells);
