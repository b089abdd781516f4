#include "input/trace/sacct.h"

#include "input/trace/layout.h"

enum { MAX_EXTRA_CELLS = 100 };

/* Of two columns for one field, the earlier here is used. */
static const struct {
    const char *name;
    SacctField field;
    SacctShape shape;
} KNOWN[] = {
    {"JobID", SACCT_ID, SHAPE_ID},
    {"JobIDRaw", SACCT_ID, SHAPE_ID},
    {"Submit", SACCT_SUBMIT, SHAPE_TIME},
    {"Eligible", SACCT_SUBMIT, SHAPE_TIME},
    {"Start", SACCT_START, SHAPE_TIME},
    {"End", SACCT_END, SHAPE_TIME},
    {"Elapsed", SACCT_ELAPSED, SHAPE_LENGTH},
    {"ElapsedRaw", SACCT_ELAPSED, SHAPE_COUNT},
    {"State", SACCT_STATE, SHAPE_ANY},
    {"NCPUS", SACCT_CPUS, SHAPE_COUNT},
    {"AllocCPUS", SACCT_CPUS, SHAPE_COUNT},
    {"ReqCPUS", SACCT_CPUS_ASKED, SHAPE_COUNT},
    {"NNodes", SACCT_NODES, SHAPE_COUNT},
    {"AllocNodes", SACCT_NODES, SHAPE_COUNT},
    {"ReqMem", SACCT_MEMORY_ASKED, SHAPE_COUNT},
    {"AllocTRES", SACCT_RESOURCES, SHAPE_ANY},
    {"ReqTRES", SACCT_RESOURCES, SHAPE_ANY},
    {"Timelimit", SACCT_LIMIT, SHAPE_LENGTH},
    {"TimelimitRaw", SACCT_LIMIT, SHAPE_ANY},
    {"User", SACCT_USER, SHAPE_ANY},
    {"UID", SACCT_USER, SHAPE_COUNT},
    {"JobName", SACCT_NAME, SHAPE_FREE},
    {"ExitCode", SACCT_UNUSED, SHAPE_COUNT},
    {"CPUTime", SACCT_UNUSED, SHAPE_LENGTH},
    {"Comment", SACCT_UNUSED, SHAPE_FREE},
    {"AdminComment", SACCT_UNUSED, SHAPE_FREE},
    {"SystemComment", SACCT_UNUSED, SHAPE_FREE},
    {"Constraints", SACCT_UNUSED, SHAPE_FREE},
    {"Extra", SACCT_UNUSED, SHAPE_FREE},
    {"SubmitLine", SACCT_UNUSED, SHAPE_FREE},
    {"WorkDir", SACCT_UNUSED, SHAPE_FREE},
};

void sacct_columns(const Span *names, int count, SacctColumns *columns) {
    *columns = (SacctColumns){.count = count < SACCT_MAX_COLUMNS ? count : SACCT_MAX_COLUMNS};
    for (int field = 0; field < SACCT_USED; field++)
        columns->cell[field] = -1;
    for (int i = 0; i < COUNT_OF(KNOWN); i++) {
        for (int cell = 0; cell < columns->count; cell++) {
            Span name = names[cell]; /* which may end in a width, as in JobName%30 */
            if (!same_column_name(span_take_until(&name, '%'), span_of(KNOWN[i].name)))
                continue;
            columns->known++;
            columns->shape[cell] = KNOWN[i].shape;
            if (KNOWN[i].field == SACCT_UNUSED || columns->cell[KNOWN[i].field] >= 0)
                continue;
            columns->cell[KNOWN[i].field] = cell;
            columns->limit_in_minutes |= strcmp(KNOWN[i].name, "TimelimitRaw") == 0;
        }
    }
}

static bool fits(SacctShape shape, Span text) {
    double seconds;
    Moment moment;
    Notation notation = {0};
    bool numeric = !span_is_empty(text) && is_digit(*text.at);
    switch (shape) {
    case SHAPE_ID:
        return numeric && !span_find(text, ' ');
    case SHAPE_COUNT:
        return numeric || span_is_empty(text);
    case SHAPE_TIME:
        return read_date(text, &notation, &moment) != SPELLING_BAD || span_is(text, "Unknown") ||
               span_is(text, "None") || (numeric && span_length(text) == 10);
    case SHAPE_LENGTH:
        return read_elapsed(text, &seconds) || span_is_empty(text) || span_is(text, "UNLIMITED") ||
               span_is(text, "Partition_Limit") || span_is(text, "INVALID");
    default:
        return true;
    }
}

int sacct_misfits(const SacctColumns *columns, const Span *cells, int count) {
    int misfits = 0;
    for (int i = 0; i < count && i < columns->count; i++)
        misfits += !fits(columns->shape[i], cells[i]);
    return misfits;
}

typedef struct {
    const SacctColumns *columns;
    Span tried[SACCT_MAX_COLUMNS];
    Span *found;
    int readings;
    long steps_left;
} Search;

static void note_reading(Search *search) {
    const SacctColumns *columns = search->columns;
    if (search->readings == 0) {
        memcpy(search->found, search->tried, (size_t)columns->count * sizeof *search->tried);
        search->readings = 1;
    }
    for (int field = 0; field < SACCT_USED; field++) {
        int cell = columns->cell[field];
        bool matters = cell >= 0 && (field != SACCT_NAME || columns->cell[SACCT_USER] < 0);
        if (matters && !span_equals(search->tried[cell], search->found[cell]))
            search->readings = 2;
    }
}

/* Tries every way of giving `extra` cells to the free-text columns from `column` on. */
static void share_out(Search *search, int column, const Span *cells, int extra) {
    if (column == search->columns->count) {
        if (extra == 0)
            note_reading(search);
        return;
    }
    SacctShape shape = search->columns->shape[column];
    for (int taken = 0; taken <= (shape == SHAPE_FREE ? extra : 0); taken++) {
        if (--search->steps_left < 0)
            search->readings = 2;
        if (search->readings == 2)
            return;
        search->tried[column] = (Span){cells[0].at, cells[taken].end};
        if (fits(shape, search->tried[column]))
            share_out(search, column + 1, cells + taken + 1, extra - taken);
    }
}

int sacct_rejoin(const SacctColumns *columns, const Span *cells, int count, Span *joined) {
    if (count - columns->count > MAX_EXTRA_CELLS)
        return 0;
    Search search = {.columns = columns, .found = joined, .steps_left = 100L * count};
    share_out(&search, 0, cells, count - columns->count);
    return search.readings;
}
