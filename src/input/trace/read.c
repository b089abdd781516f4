/* Finding a file's format, and reading the files or columns of one trace. */
#include "input/trace/layout.h"

#include <math.h>
#include <stdlib.h>

Status reader_each_line(Reader *reader, Status (*add)(Reader *reader, Span line)) {
    for (Span line; lines_next_filled(&reader->lines, &line);) {
        reader->place.line = reader->lines.number;
        if (!line_is_remark(line))
            TRY(add(reader, line));
    }
    return reader->lines.status;
}

bool sample_has(Lines sample, bool (*test)(Span line)) {
    Span line;
    for (int i = 0; i < SAMPLE_LINES && lines_next_filled(&sample, &line); i++)
        if (test(line))
            return true;
    return false;
}

/* A table has the last word, since its refusal shows what was found. */
static const Syntax *find_syntax(Reader *reader, const Layout *asked) {
    Lines sample = lines_sample(&reader->lines);
    if (asked && asked->syntax)
        return asked->syntax;
    bool is_json = JSON_LINES_SYNTAX.recognise(reader, sample);
    if (!is_json && TABLE_SYNTAX.recognise(reader, sample))
        return &TABLE_SYNTAX;
    for (int i = 0; !asked && !reader->options.layout && i < LAYOUT_COUNT; i++)
        if (LAYOUTS[i].syntax && LAYOUTS[i].syntax->recognise(reader, sample))
            return LAYOUTS[i].syntax;
    return is_json ? &JSON_LINES_SYNTAX : &TABLE_SYNTAX;
}

static Status read_lines(Reader *reader, const Layout *asked) {
    reader->place = (Place){reader->lines.name, 0};
    reader->notation = reader->options.notation;
    Lines sample = lines_sample(&reader->lines);
    Span line;
    if (!lines_next_filled(&sample, &line)) {
        if (lines_next_filled(&reader->lines, &line))
            return reader_error(reader, "its first megabyte is blank; is this a trace?");
        return reader->lines.status;
    }
    if (span_find(line, '\0'))
        return reader_error(reader, "this is not UTF-8 text; save it as that");
    const Syntax *syntax = find_syntax(reader, asked);
    reader->place.line = 0;
    return syntax->read(reader);
}

/* By its name, or by its kind, which may stand for several. */
static Status find_format(Reader *reader, const char *name, const Layout **layout) {
    for (*layout = LAYOUTS; *layout < LAYOUTS + LAYOUT_COUNT; ++*layout) {
        if (same_column_name(span_of(name), span_of((*layout)->name)))
            reader->format = (*layout)->name;
        else if (same_column_name(span_of(name), span_of((*layout)->kind)))
            reader->format = (*layout)->kind;
        if (reader->format)
            return STATUS_OK;
    }
    *layout = &LAYOUTS[0];
    if (span_is(span_of(name), "csv") || span_is(span_of(name), "jsonl"))
        return STATUS_OK;
    Status status = error_input(reader->error, "unknown trace format '%s'", name);
    names_suggest(trace_formats(), name, reader->error);
    return status;
}

static Status read_files(Reader *reader, const TraceRequest *request) {
    const Layout *asked = NULL;
    reader->file->file_count = request->path_count;
    if (request->format)
        TRY(find_format(reader, request->format, &asked));
    for (int i = 0; i < request->path_count; i++) {
        const char *path = arena_printf(&reader->file->arena, "%s", request->paths[i]);
        if (!path)
            return error_memory(reader->error);
        Status status = lines_open(&reader->lines, path, reader->control, reader->error);
        if (status == STATUS_OK)
            status = read_lines(reader, asked);
        lines_close(&reader->lines);
        TRY(status);
    }
    if (!reader->file->format)
        return reader_error(reader, "the trace is empty");
    return STATUS_OK;
}

static Status start(Reader *reader, const Setting *workload) {
    reader->file = calloc(1, sizeof *reader->file);
    if (!reader->file)
        return error_memory(reader->error);
    reader->file->shortest_deadline = INFINITY;
    reader->last_arrival = -INFINITY;
    return trace_options_read(workload, &reader->file->arena, &reader->options, reader->error);
}

static Status end(Reader *reader, Status status, TraceFile **file) {
    table_free(&reader->table);
    if (status == STATUS_OK)
        status = reader_finish(reader);
    *file = status == STATUS_OK ? reader->file : NULL;
    if (status != STATUS_OK)
        trace_free(reader->file);
    return status;
}

Status trace_read(const TraceRequest *request, const Control *control, TraceFile **file,
                  Error *error) {
    Reader reader = {.observations = request->observations, .control = control, .error = error};
    Status status = start(&reader, request->workload);
    if (status == STATUS_OK)
        status = read_files(&reader, request);
    return end(&reader, status, file);
}

static void fill_row(const Mapping *mapping, const TraceColumn *columns, int64_t row, Span *cells,
                     double *numbers) {
    for (int i = 0; i < mapping->count; i++) {
        int cell = mapping->cells[i].cell;
        const TraceColumn *column = &columns[cell];
        cells[cell] = EMPTY_SPAN;
        if (column->numbers && !isnan(column->numbers[row])) {
            cells[cell] = (Span){NULL, NULL};
            numbers[cell] = column->numbers[row];
        } else if (!column->numbers && column->texts[row]) {
            cells[cell] = span_trim(span_of(column->texts[row]));
        }
    }
}

static Status read_columns(Reader *reader, const char *name, const TraceColumn *columns,
                           int column_count, int64_t count) {
    Arena *arena = &reader->file->arena;
    reader->place.file = arena_printf(arena, "%s", name);
    reader->notation = reader->options.notation;
    Span *cells = ARENA_NEW(arena, Span, column_count + 1);
    double *numbers = ARENA_NEW(arena, double, column_count + 1);
    if (arena->failed)
        return error_memory(reader->error);
    for (int i = 0; i < column_count; i++)
        cells[i] = span_of(columns[i].name);
    Mapping mapping;
    TRY(mapping_find(reader, cells, column_count, &mapping));
    if (!mapping.layout)
        return mapping_refuse(reader, cells, column_count);
    TRY(mapping_begin(reader, &mapping));
    for (int64_t row = 0; row < count && row < LEARNING_ROWS; row++) {
        fill_row(&mapping, columns, row, cells, numbers);
        mapping_learn(reader, &mapping, cells);
    }
    for (int64_t row = 0; row < count; row++) {
        if (control_stopped(reader->control))
            return error_interrupted(reader->error);
        reader->place.line = (long)row + 1;
        fill_row(&mapping, columns, row, cells, numbers);
        TRY(mapping_add_row(reader, &mapping, cells, numbers));
    }
    return STATUS_OK;
}

Status trace_from_columns(const char *name, const TraceColumn *columns, int column_count,
                          int64_t count, const Setting *workload, const Control *control,
                          TraceFile **file, Error *error) {
    Reader reader = {.control = control, .error = error};
    Status status = start(&reader, workload);
    if (status == STATUS_OK)
        status = read_columns(&reader, name, columns, column_count, count);
    return end(&reader, status, file);
}
