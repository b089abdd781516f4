/* The rows of a CSV file, or of one separated by another character. */
#pragma once

#include <csv.h>

#include "input/lines.h"

/* Starts as {0}, and serves any number of files. */
typedef struct {
    Span *cells; /* [count] of the row last read, trimmed and unquoted */
    int count;
    long line; /* on which that row starts */

    size_t capacity;
    char *text;
    size_t text_size;
    struct csv_parser parser;
    bool row_ended, failed;
} Table;

/* The comma, semicolon, tab or bar that `line` has most of, or else a space. */
char table_separator(Span line);

/* Reads the next row that is neither empty nor a remark. A separator of ' ' stands for any run
 * of blanks. If it gives false, lines->status says why. */
bool table_next(Table *table, Lines *lines, char separator);

/* Whether the row last read holds no digit, as a row of units under a header does. */
bool table_lacks_digits(const Table *table);

/* What such a row says of one column, as a header would: "(ms)", or "" if it says nothing. */
enum { UNIT_TEXT_SIZE = 32 };
Span table_unit(const Table *table, int column, char text[UNIT_TEXT_SIZE]);
#define TABLE_ODD_UNIT                                                                             \
    "the unit '%.*s' does not suit its column, or is not the header's; correct it, or remove "     \
    "this row"

/* Whether the row last read begins with a word such as "Total". */
bool table_has_totals(const Table *table);

/* Splits one line in which quotes mean nothing. False if memory runs out. */
bool table_split(Table *table, Span line, char separator);

void table_free(Table *table);
