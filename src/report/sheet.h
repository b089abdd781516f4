/* Tables for people to read, built once and written in any format.
 *
 *     Sheet sheet = {0};
 *     sheet_table(&sheet, "Speeds");
 *     sheet_column(&sheet, ALIGN_LEFT, "node");
 *     sheet_column(&sheet, ALIGN_RIGHT, "speed");
 *     sheet_cell(&sheet, "%s", name);             // cells fill the rows from left to right
 *     sheet_cell(&sheet, "%s", readable(SHOW_NUMBER, speed).text);
 *     status = sheet_write(&sheet, FORMAT_MARKDOWN, stdout, error);
 *     sheet_free(&sheet);
 */
#pragma once

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

typedef enum { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN, FORMAT_LATEX } Format;

/* The names of the formats, in that order. */
Names format_names(void);

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Align;

typedef struct {
    const char *text;
    const char *aside; /* a lesser part that follows it, such as "± 0.3"; "" for none */
    Align align;       /* of its column; set in headings */
    bool strong;
} Cell;

typedef struct {
    const char *title; /* "" for none */
    int column_count;
    size_t cell_count, cell_capacity;
    Cell *cells; /* [cell_count] the headings, then each row */
    size_t note_count, note_capacity;
    const char **notes; /* [note_count] sentences that go below it */
} SheetTable;

/* Starts as {0}. If memory runs out, the calls that build it do nothing and sheet_write fails. */
typedef struct {
    size_t count, capacity;
    SheetTable *tables;
    bool styled; /* FORMAT_TABLE may use a terminal's bold and faint */
    Arena arena;
} Sheet;

/* Begins a table. The calls after it add to that table; its columns come before its cells. */
PRINTF_LIKE(2) void sheet_table(Sheet *sheet, const char *format, ...);
PRINTF_LIKE(3) void sheet_column(Sheet *sheet, Align align, const char *format, ...);
PRINTF_LIKE(2) void sheet_cell(Sheet *sheet, const char *format, ...);
PRINTF_LIKE(2) void sheet_note(Sheet *sheet, const char *format, ...);

/* These two change the last cell. A strong first cell marks its row as the best. */
void sheet_aside(Sheet *sheet, const char *aside);
void sheet_strong(Sheet *sheet, bool strong);

/* Any format but JSON. CSV leaves out titles, notes and asides. */
Status sheet_write(const Sheet *sheet, Format format, FILE *stream, Error *error);
void sheet_write_html(const Sheet *sheet, FILE *stream);

void sheet_free(Sheet *sheet);

/* Writes words in lines of at most `width` columns. The first goes on from column `indent`, and
 * the others are indented to it. */
void write_wrapped(const char *text, int indent, int width, FILE *stream);
