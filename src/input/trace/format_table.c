/* CSV and its relatives, in any known layout. */
#include "input/trace/layout.h"

enum { MAX_LISTED_COLUMNS = 32 };

typedef struct {
    Mapping mapping;
    char separator;
    long header_line; /* 0 if the file has no header */
    long first_line;  /* of the header, or else of the first row */
    int width;        /* the cells that a row has, less any empty ones at the end of a header */
    int full_width;
} Shape;

/* Reads the next line of a sample as a row with its own separator. */
static bool sample_row(Reader *reader, Lines *sample, char *separator) {
    Span line;
    for (Lines ahead = *sample; lines_next(&ahead, &line); *sample = ahead) {
        Lines alone = *sample;
        alone.end = ahead.at;
        alone.ended = true;
        if (span_starts(line, "# ")) /* as NumPy writes a header */
            alone.at += 2, line.at += 2;
        *separator = table_separator(line);
        if (table_next(&reader->table, &alone, *separator)) {
            reader->place.line = ahead.number;
            *sample = ahead;
            return true;
        }
    }
    return false;
}

static bool is_listed(Span name, const char *list) {
    for (Span rest = span_of(list); !span_is_empty(rest);)
        if (same_column_name(name, span_take_until(&rest, ',')))
            return true;
    return false;
}

/* Matches a row with the data sets that come without a header. */
static Status find_by_content(Reader *reader, Shape *shape) {
    const Table *row = &reader->table;
    for (const Layout *layout = LAYOUTS; layout < LAYOUTS + LAYOUT_COUNT; layout++) {
        if (!layout->header)
            continue;
        Span names[MAX_LISTED_COLUMNS];
        int count = 0;
        bool has_status = false;
        for (Span rest = span_of(layout->header); !span_is_empty(rest); count++) {
            names[count] = span_take_until(&rest, ',');
            has_status |= span_is(names[count], layout->column[ROLE_STATUS].name) &&
                          count < row->count && is_listed(row->cells[count], layout->statuses);
        }
        if (has_status && row->count >= count && row->count <= count + 1) {
            shape->width = shape->full_width = count;
            return mapping_find(reader, names, count, &shape->mapping);
        }
    }
    return STATUS_OK;
}

/* Whether the row in hand holds values, where a header would hold names. */
static bool has_values(Reader *reader, const Mapping *mapping) {
    for (const MappedCell *cell = mapping->cells; cell < mapping->cells + mapping->count; cell++) {
        if (cell->cell >= reader->table.count)
            return false;
        Notation notation = {0};
        TraceClock clock = {0};
        double seconds;
        if (ROLES[cell->role].kind == VALUE_TIME)
            return read_time(reader->table.cells[cell->cell], cell->unit, &notation, &clock,
                             &seconds) != SPELLING_BAD;
    }
    return false;
}

static Status match_row(Reader *reader, Shape *shape) {
    const Table *row = &reader->table;
    const TraceOptions *options = &reader->options;
    const Span *names = options->header ? options->header : row->cells;
    shape->width = shape->full_width = options->header ? options->header_count : row->count;
    while (shape->width > 0 && span_is_empty(names[shape->width - 1]))
        shape->width--;

    TRY(mapping_find(reader, names, shape->width, &shape->mapping));
    if (!shape->mapping.layout)
        return options->header ? STATUS_OK : find_by_content(reader, shape);
    if (has_values(reader, &shape->mapping))
        return STATUS_OK;
    shape->header_line = reader->place.line;
    if (row->count < shape->width) /* a title */
        shape->mapping.layout = NULL;
    return STATUS_OK;
}

/* A header with no size in it is taken only if no later line is a better one. */
static Status find_shape(Reader *reader, Lines sample, Shape *shape) {
    *shape = (Shape){0};
    long run_line = 0; /* where rows began to be this wide */
    for (int i = 0, width = 0; i < SAMPLE_LINES; i++) {
        Shape tried = {0};
        if (!sample_row(reader, &sample, &tried.separator))
            break;
        run_line = reader->table.count == width ? run_line : reader->place.line;
        width = reader->table.count;
        TRY(match_row(reader, &tried));
        tried.first_line = tried.header_line ? tried.header_line : run_line;
        if (tried.mapping.layout && (!shape->mapping.layout || tried.mapping.count > 1))
            *shape = tried;
        if (shape->mapping.count > 1 && shape->mapping.layout)
            break;
    }
    return STATUS_OK;
}

static bool recognise(Reader *reader, Lines sample) {
    Shape shape;
    return find_shape(reader, sample, &shape) != STATUS_OK || shape.mapping.layout;
}

/* Shows the first of the widest rows, which is the likeliest header. */
static Status refuse(Reader *reader) {
    if (reader->options.header) {
        reader->place.line = 0;
        return mapping_refuse(reader, reader->options.header, reader->options.header_count);
    }
    Lines sample = lines_sample(&reader->lines), before = sample, widest = sample;
    char separator;
    int most = 0;
    for (int i = 0; i < SAMPLE_LINES && sample_row(reader, &sample, &separator); i++) {
        int filled = 0;
        for (int cell = 0; cell < reader->table.count; cell++)
            filled += !span_is_empty(reader->table.cells[cell]);
        int score = separator == ' ' ? 1 : 1 + filled;
        if (score > most) {
            most = score;
            widest = before;
        }
        before = sample;
    }
    if (!sample_row(reader, &widest, &separator))
        return error_at(reader->error, reader->place.file, 0, "the trace has no tasks");
    return mapping_refuse(reader, reader->table.cells, reader->table.count);
}

static void learn_notation(Reader *reader, const Shape *shape) {
    Lines sample = lines_sample(&reader->lines);
    Table *row = &reader->table;
    for (int i = 0; i < LEARNING_ROWS && table_next(row, &sample, shape->separator); i++)
        if (row->count >= shape->width)
            mapping_learn(reader, &shape->mapping, row->cells);
    /* Semicolons are what a spreadsheet writes where the comma is the decimal mark. */
    if (shape->separator == ';' && !reader->notation.seen_marks)
        reader->notation.seen_marks = 1u << MARK_COMMA;
}

static bool has_extra_cells(const Table *row, const Shape *shape) {
    for (int i = shape->full_width; i < row->count; i++)
        if (!span_is_empty(row->cells[i]))
            return true;
    return false;
}

/* As in files that were joined with cat. */
static bool repeats_header(const Table *row, const Shape *shape, const Dictionary *header) {
    for (const MappedCell *cell = shape->mapping.cells;
         cell < shape->mapping.cells + shape->mapping.count; cell++) {
        Span text = row->cells[cell->cell];
        if (span_is_empty(text) || is_digit(*text.at))
            return false;
        if (span_starts(text, "\xef\xbb\xbf"))
            text.at += 3;
        if (dictionary_find(header, text) < 0)
            return false;
    }
    return true;
}

static bool is_total(const Table *row, const Mapping *mapping) {
    if (!table_has_totals(row))
        return false;
    for (int i = 0; i < mapping->count; i++)
        if (mapping->cells[i].cell == 0 && mapping->cells[i].role == ROLE_CLASS)
            return false;
    return true;
}

static Status add_misshapen(Reader *reader, const Shape *shape) {
    int count = reader->table.count;
    if (count < shape->width && reader->lines.unfinished)
        return reader_cut_off(reader);
    if (!reader->file->strict)
        return reader_reject(reader, count < shape->width ? "it has too few fields"
                                                          : "it has too many fields");
    return reader_error(reader, "the row has %d field%s, and the header has %d; %s", count,
                        count == 1 ? "" : "s", shape->width,
                        count < shape->width ? "is it cut off?"
                                             : "put quotes round a value that holds a separator");
}

/* Takes the row under the header if it gives units. One that names none that fits is left. */
static Status read_units(Reader *reader, Shape *shape) {
    Table *row = &reader->table;
    Lines sample = lines_sample(&reader->lines);
    if (!table_next(row, &sample, shape->separator) || !table_lacks_digits(row))
        return STATUS_OK;
    Mapping mapping = shape->mapping;
    int named = 0, known = 0, odd = -1;
    for (MappedCell *cell = mapping.cells; cell < mapping.cells + mapping.count; cell++) {
        char text[UNIT_TEXT_SIZE];
        Span written = table_unit(row, cell->cell, text);
        double unit = 0;
        if (ROLES[cell->role].kind == VALUE_NAME || span_is_empty(written))
            continue;
        column_is(written, EMPTY_SPAN, cell->role, &unit);
        named++;
        known += unit > 0;
        if (isnan(unit) || (unit > 0 && cell->unit > 0 && unit != cell->unit))
            odd = cell->cell;
        else if (unit > 0)
            cell->unit = unit;
    }
    if (!known && (named || !mapping.strict))
        return STATUS_OK;
    reader->place.line = row->line;
    if (odd >= 0)
        return reader_error(reader, TABLE_ODD_UNIT, SPAN_SHOWN(row->cells[odd]));
    shape->mapping = mapping;
    table_next(row, &reader->lines, shape->separator);
    return STATUS_OK;
}

static Status read_rows(Reader *reader, Shape *shape, Dictionary *header) {
    Table *row = &reader->table;
    Lines *lines = &reader->lines;
    for (Span line; lines->number < shape->first_line - 1 && lines_next(lines, &line);)
        continue;
    if (shape->header_line) {
        Lines sample = lines_sample(lines);
        char separator;
        sample_row(reader, &sample, &separator);
        for (int i = 0; i < row->count; i++)
            if (dictionary_add(header, row->cells[i]) < 0)
                return error_memory(reader->error);
        Span line;
        lines_next(lines, &line);
        TRY(read_units(reader, shape));
    }
    TRY(mapping_begin(reader, &shape->mapping));
    learn_notation(reader, shape);
    while (table_next(row, lines, shape->separator)) {
        reader->place.line = row->line;
        if (row->count < shape->width || has_extra_cells(row, shape))
            TRY(add_misshapen(reader, shape));
        else if (is_total(row, &shape->mapping))
            TRY(reader_skip(reader, "it is a row of totals"));
        else if (!repeats_header(row, shape, header))
            TRY(mapping_add_row(reader, &shape->mapping, row->cells, NULL));
    }
    return lines->status;
}

static Status read_table(Reader *reader) {
    Shape shape;
    TRY(find_shape(reader, lines_sample(&reader->lines), &shape));
    if (!shape.mapping.layout)
        return refuse(reader);
    Dictionary header = {0};
    Status status = read_rows(reader, &shape, &header);
    dictionary_free(&header);
    return status;
}

const Syntax TABLE_SYNTAX = {recognise, read_table};
