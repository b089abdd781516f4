/* The output of `sacct --parsable2`, which quotes nothing: a job's name may hold bars and line
 * ends. The same table saved as CSV is read too. */
#include "input/trace/sacct.h"

#include <stdlib.h>

enum { MAX_JOINED_LINES = 100 };

static const char XDMOD_HEADER[] =
    "JobID|JobIDRaw|Cluster|Partition|QOS|Account|Group|GID|User|UID|Submit|Eligible|Start|End|"
    "Elapsed|ExitCode|State|NNodes|NCPUS|ReqCPUS|ReqMem|ReqTRES|AllocTRES|Timelimit|NodeList|"
    "JobName";

typedef struct {
    SacctColumns columns;
    char separator;
    bool as_printed;   /* by sacct, and not saved again with quotes or another separator */
    long lines_before; /* the first row */
    char *joined;      /* [MAX_LINE] a row that is spread over several lines */
} Sacct;

static bool gives_duration(const SacctColumns *columns) {
    return columns->cell[SACCT_ELAPSED] >= 0 ||
           (columns->cell[SACCT_START] >= 0 && columns->cell[SACCT_END] >= 0);
}

/* Other tables have a start and an end too, or a job id. */
static bool is_header(const Reader *reader, const SacctColumns *columns, char separator) {
    bool timed = columns->cell[SACCT_SUBMIT] >= 0 || gives_duration(columns);
    if (separator == '|' || reader->format)
        return timed || (columns->cell[SACCT_ID] >= 0 && columns->known >= 2);
    return gives_duration(columns) && columns->known >= 3 &&
           (columns->cell[SACCT_ID] >= 0 || columns->cell[SACCT_SUBMIT] >= 0);
}

static bool find_columns(Reader *reader, Lines sample, Sacct *sacct) {
    Table *row = &reader->table;
    const TraceOptions *options = &reader->options;
    SacctColumns assumed;
    if (options->header)
        sacct_columns(options->header, options->header_count, &assumed);
    else if (table_split(row, span_of(XDMOD_HEADER), '|'))
        sacct_columns(row->cells, row->count, &assumed);
    else
        return false;
    Span line;
    for (int i = 0; i < SAMPLE_LINES && lines_next_filled(&sample, &line); i++) {
        sacct->separator = span_find(line, '|') ? '|' : table_separator(line);
        Lines alone = {.at = line.at, .end = line.end, .ended = true, .error = reader->error};
        sacct->as_printed = sacct->separator == '|' && *line.at != '"';
        if (sacct->as_printed ? !table_split(row, line, '|')
                              : !table_next(row, &alone, sacct->separator))
            continue;
        sacct->lines_before = sample.number;
        sacct_columns(row->cells, row->count, &sacct->columns);
        if (is_header(reader, &sacct->columns, sacct->separator))
            return true;
        sacct->lines_before--;
        sacct->columns = assumed;
        if (is_header(reader, &assumed, sacct->separator) && row->count >= assumed.count &&
            sacct_misfits(&assumed, row->cells, row->count) <= (options->header ? row->count : 0))
            return true;
    }
    return false;
}

static bool recognise(Reader *reader, Lines sample) {
    Sacct sacct;
    return find_columns(reader, sample, &sacct);
}

static bool ends_in_free_text(const SacctColumns *columns, int count) {
    for (int i = 0; i < count && i < columns->count; i++)
        if (columns->shape[i] == SHAPE_FREE)
            return true;
    return false;
}

static bool starts_row(const SacctColumns *columns, const Table *row) {
    return row->count > 1 && sacct_misfits(columns, row->cells, row->count) == 0;
}

/* Joins a short row with the lines after it, until one of them is a whole row by itself. That one
 * is left in `line`, which is otherwise made empty. */
static Status join_lines(Reader *reader, Sacct *sacct, Span *line) {
    Table *row = &reader->table;
    const SacctColumns *columns = &sacct->columns;
    if (!sacct->joined && !(sacct->joined = malloc(MAX_LINE)))
        return error_memory(reader->error);
    size_t length = span_length(*line);
    memcpy(sacct->joined, line->at, length);
    int count = row->count;
    for (int i = 0; i < MAX_JOINED_LINES && count < columns->count; i++) {
        if (!lines_next(&reader->lines, line))
            break;
        if (!table_split(row, *line, '|'))
            return error_memory(reader->error);
        if ((row->count >= columns->count && starts_row(columns, row)) ||
            length + span_length(*line) >= MAX_LINE)
            return STATUS_OK;
        sacct->joined[length++] = ' ';
        memcpy(sacct->joined + length, line->at, span_length(*line));
        length += span_length(*line);
        count += row->count - 1;
    }
    *line = EMPTY_SPAN;
    if (!table_split(row, (Span){sacct->joined, sacct->joined + length}, '|'))
        return error_memory(reader->error);
    return reader->lines.status;
}

static Status add_row(Reader *reader, const SacctColumns *columns) {
    const Table *row = &reader->table;
    if (row->count < columns->count) {
        if (reader->lines.unfinished && starts_row(columns, row))
            return reader_cut_off(reader);
        return reader_reject(reader, "it has too few fields");
    }
    int id = columns->cell[SACCT_ID];
    if (id >= 0 && span_starts(row->cells[id], "JobID")) /* the header again */
        return STATUS_OK;
    if (row->count == columns->count ||
        (row->count == columns->count + 1 && span_is_empty(row->cells[columns->count])))
        return sacct_add_job(reader, columns, row->cells);
    Span joined[SACCT_MAX_COLUMNS];
    int readings = sacct_rejoin(columns, row->cells, row->count, joined);
    if (readings == 1)
        return sacct_add_job(reader, columns, joined);
    return reader_reject(reader, readings ? "it is ambiguous which field holds the extra '|'"
                                          : "it has too many fields");
}

static Status read_bars(Reader *reader, Sacct *sacct) {
    Table *row = &reader->table;
    const SacctColumns *columns = &sacct->columns;
    bool last_is_free = columns->shape[columns->count - 1] == SHAPE_FREE;
    Span line = EMPTY_SPAN;
    while (!span_is_empty(line) || lines_next_filled(&reader->lines, &line)) {
        reader->place.line = reader->lines.number;
        if (!table_split(row, line, '|'))
            return error_memory(reader->error);
        bool is_short = row->count < columns->count;
        if (is_short && ends_in_free_text(columns, row->count) && starts_row(columns, row)) {
            TRY(join_lines(reader, sacct, &line));
            TRY(span_is_empty(line) ? add_row(reader, columns)
                                    : reader_reject(reader, "it has too few fields"));
            continue;
        }
        if (is_short && last_is_free && reader->file->rows > 0 && !starts_row(columns, row))
            TRY(reader_skip(reader, "the line is taken for the rest of the text above it"));
        else if (span_length(line) >= (size_t)row->count) /* more than bars */
            TRY(add_row(reader, columns));
        line = EMPTY_SPAN;
    }
    return reader->lines.status;
}

static bool next_sample_row(Table *row, Lines *sample, const Sacct *sacct) {
    Span line;
    return sacct->as_printed ? lines_next(sample, &line) && table_split(row, line, '|')
                             : table_next(row, sample, sacct->separator);
}

/* SLURM_TIME_FORMAT, or a spreadsheet, may have put the day or the month first. */
static void learn_dates(Reader *reader, const Sacct *sacct) {
    Lines sample = lines_sample(&reader->lines);
    Table *row = &reader->table;
    Moment moment;
    for (int i = 0; i < LEARNING_ROWS && next_sample_row(row, &sample, sacct); i++)
        for (int cell = 0; cell < row->count && row->count == sacct->columns.count; cell++)
            if (sacct->columns.shape[cell] == SHAPE_TIME)
                read_date(row->cells[cell], &reader->notation, &moment);
}

static Status read_sacct(Reader *reader) {
    Sacct sacct = {0};
    const SacctColumns *columns = &sacct.columns;
    if (!find_columns(reader, lines_sample(&reader->lines), &sacct))
        return reader_error(reader, "it has no sacct header; list its columns, as in --set "
                                    "'workload.columns=[JobID, Submit, Start, End, NCPUS]'");
    reader->place.line = sacct.lines_before;
    if (sacct.separator == ' ')
        return reader_error(reader, "this sacct output is in padded columns, which cut values "
                                    "short; run sacct with --parsable2");
    if (!gives_duration(columns))
        return reader_error(reader, "no column says how long jobs ran; run sacct with "
                                    "--format=JobID,User,Submit,Start,End,NCPUS,Timelimit");
    TRY(reader_begin(reader, "sacct", "sacct"));
    reader->file->has_dates = true;
    if (columns->cell[SACCT_SUBMIT] < 0 && columns->cell[SACCT_START] < 0 &&
        columns->cell[SACCT_END] < 0)
        control_warn(reader->control, "%s: it has no Submit column, so every job arrives at 0",
                     reader->place.file);
    for (Span line; reader->lines.number < sacct.lines_before && lines_next(&reader->lines, &line);)
        continue;
    learn_dates(reader, &sacct);
    if (sacct.as_printed) {
        Status status = read_bars(reader, &sacct);
        free(sacct.joined);
        return status;
    }
    while (table_next(&reader->table, &reader->lines, sacct.separator)) {
        reader->place.line = reader->table.line;
        TRY(add_row(reader, columns));
    }
    return reader->lines.status;
}

const Syntax SACCT_SYNTAX = {recognise, read_sacct};
