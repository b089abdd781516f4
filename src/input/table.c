/* libcsv reads the rows whose quotes hide a separator, a quote or a line end. Given every row, it
 * makes a native trace of short numbers slower to read than 100 MB/s, and than pandas. */
#include "input/table.h"

#include <endian.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

char table_separator(Span line) {
    static const char CHOICES[] = "\t;,|";
    size_t seen[256] = {0};
    bool quoted = false;
    for (const char *c = line.at; c < line.end; c++) {
        quoted ^= *c == '"';
        seen[(unsigned char)*c] += !quoted;
    }
    char best = ' ';
    seen[' '] = 0;
    for (const char *c = CHOICES; *c; c++)
        best = seen[(unsigned char)*c] > seen[(unsigned char)best] ? *c : best;
    return best;
}

static inline void add_cell(Table *table, Span cell) {
    if (RESERVE(table->cells, table->capacity, table->count + 1))
        table->cells[table->count++] = cell;
    else
        table->failed = true;
}

bool table_split(Table *table, Span line, char separator) {
    table->count = 0;
    const uint64_t ones = UINT64_MAX / 255, low = ones * 0x7f;
    const char *cell = line.at, *at = line.at;
    for (; line.end - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, at, 8);
        word = le64toh(word) ^ (ones * (unsigned char)separator);
        /* The top bit of each byte that is now zero. */
        for (uint64_t found = ~(((word & low) + low) | word | low); found; found &= found - 1) {
            const char *end = at + __builtin_ctzll(found) / 8;
            add_cell(table, span_trim((Span){cell, end}));
            cell = end + 1;
        }
    }
    for (; at < line.end; at++) {
        if (*at == separator) {
            add_cell(table, span_trim((Span){cell, at}));
            cell = at + 1;
        }
    }
    add_cell(table, span_trim((Span){cell, line.end}));
    return !table->failed;
}

/* Takes off quotes that merely enclose whole cells. False if there are any others. */
static bool unquote(Table *table) {
    for (Span *cell = table->cells; cell < table->cells + table->count; cell++) {
        if (span_length(*cell) >= 2 && *cell->at == '"' && cell->end[-1] == '"')
            *cell = span_trim((Span){cell->at + 1, cell->end - 1});
        if (span_find(*cell, '"'))
            return false;
    }
    return true;
}

static void on_cell(void *text, size_t length, void *context) {
    Table *table = context;
    char *copy = table->text + table->text_size;
    if (length > 0)
        memcpy(copy, text, length);
    table->text_size += length;
    add_cell(table, span_trim((Span){copy, copy + length}));
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((Table *)context)->row_ended = true;
}

/* A quoted cell may take in further lines. */
static Status parse_quoted(Table *table, Lines *lines, Span line, char separator) {
    if (!table->text) {
        table->text = malloc(MAX_LINE + 1);
        if (!table->text || csv_init(&table->parser, 0) != 0)
            return error_memory(lines->error);
        csv_set_blk_size(&table->parser, 1 << 14);
    }
    csv_set_delim(&table->parser, (unsigned char)separator);
    table->count = 0;
    table->text_size = 0;
    table->row_ended = false;
    for (size_t length = span_length(line); length <= MAX_LINE; length += span_length(line) + 1) {
        size_t taken = csv_parse(&table->parser, line.at, span_length(line), on_cell, NULL, table);
        taken += csv_parse(&table->parser, "\n", 1, on_cell, on_row_end, table);
        if (taken <= span_length(line))
            return error_memory(lines->error);
        if (table->row_ended)
            return STATUS_OK;
        if (!lines_next(lines, &line))
            break;
    }
    csv_fini(&table->parser, NULL, NULL, NULL);
    TRY(lines->status);
    return error_at(lines->error, lines->name, table->line,
                    "a quote is opened and not closed; is the file cut off?");
}

bool table_next(Table *table, Lines *lines, char separator) {
    for (Span line; lines_next(lines, &line);) {
        Span text = span_trim(line);
        if (span_is_empty(text) || line_is_remark(text))
            continue;
        table->count = 0;
        table->line = lines->number;
        if (separator == ' ')
            while (!span_is_empty(text))
                add_cell(table, span_take_word(&text));
        else if (table_split(table, line, separator) && span_find(line, '"') && !unquote(table))
            lines->status = parse_quoted(table, lines, line, separator);
        if (table->failed)
            lines->status = error_memory(lines->error);
        if (lines->status != STATUS_OK)
            return false;
        for (int i = 0; i < table->count; i++)
            if (!span_is_empty(table->cells[i]))
                return true;
    }
    return false;
}

bool table_lacks_digits(const Table *table) {
    for (const Span *cell = table->cells; cell < table->cells + table->count; cell++)
        for (const char *c = cell->at; c < cell->end; c++)
            if (is_digit(*c))
                return false;
    return true;
}

Span table_unit(const Table *table, int column, char text[UNIT_TEXT_SIZE]) {
    Span cell = column < table->count ? table->cells[column] : EMPTY_SPAN;
    if (span_is_empty(cell) || span_is(cell, "-"))
        return EMPTY_SPAN;
    snprintf(text, UNIT_TEXT_SIZE, "(%.*s)", SPAN_SHOWN(cell));
    return span_of(text);
}

bool table_has_totals(const Table *table) {
    Span first = table->cells[0];
    return span_length(first) >= 3 && !is_digit(*first.at) &&
           (span_is(first, "total") || span_is(first, "totals") || span_is(first, "sum"));
}

void table_free(Table *table) {
    if (table->text)
        csv_free(&table->parser);
    free(table->text);
    free(table->cells);
    *table = (Table){0};
}
