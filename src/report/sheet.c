#include "report/sheet.h"

#include <stdarg.h>
#include <stdlib.h>

#include "report/escape.h"

Names format_names(void) {
    static const char *const NAMES[] = {"table", "json", "csv", "markdown", "latex"};
    return NAMES_OF(NAMES);
}

__attribute__((format(printf, 2, 0))) static const char *keep(Sheet *sheet, const char *format,
                                                              va_list arguments) {
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        sheet->arena.failed = true;
        return NULL;
    }
    const char *copy = printable_copy(&sheet->arena, text);
    free(text);
    return copy;
}

/* NULL once memory has run out. */
static SheetTable *last_table(Sheet *sheet) {
    return sheet->arena.failed ? NULL : &sheet->tables[sheet->count - 1];
}

void sheet_table(Sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *title = keep(sheet, format, arguments);
    va_end(arguments);
    if (RESERVE(sheet->tables, sheet->capacity, sheet->count + 1))
        sheet->tables[sheet->count++] = (SheetTable){.title = title};
    else
        sheet->arena.failed = true;
}

static void add_cell(Sheet *sheet, const char *text, Align align) {
    SheetTable *table = last_table(sheet);
    if (table && RESERVE(table->cells, table->cell_capacity, table->cell_count + 1))
        table->cells[table->cell_count++] = (Cell){text, "", align, false};
    else
        sheet->arena.failed = true;
}

void sheet_column(Sheet *sheet, Align align, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_cell(sheet, keep(sheet, format, arguments), align);
    va_end(arguments);
    SheetTable *table = last_table(sheet);
    if (table)
        table->column_count++;
}

void sheet_cell(Sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_cell(sheet, keep(sheet, format, arguments), ALIGN_LEFT);
    va_end(arguments);
}

void sheet_note(Sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *note = keep(sheet, format, arguments);
    va_end(arguments);
    SheetTable *table = last_table(sheet);
    if (table && RESERVE(table->notes, table->note_capacity, table->note_count + 1))
        table->notes[table->note_count++] = note;
    else
        sheet->arena.failed = true;
}

void sheet_aside(Sheet *sheet, const char *aside) {
    const char *copy = printable_copy(&sheet->arena, aside);
    SheetTable *table = last_table(sheet);
    if (table)
        table->cells[table->cell_count - 1].aside = copy;
}

void sheet_strong(Sheet *sheet, bool strong) {
    SheetTable *table = last_table(sheet);
    if (table)
        table->cells[table->cell_count - 1].strong = strong;
}

void sheet_free(Sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++) {
        free(sheet->tables[i].cells);
        free(sheet->tables[i].notes);
    }
    free(sheet->tables);
    arena_free(&sheet->arena);
    *sheet = (Sheet){0};
}
