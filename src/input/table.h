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

/* Reads the next row that is neither empty nor a # comment. A separator of ' ' stands for any run
 * of blanks. If it gives false, lines->status says why. */
bool table_next(Table *table, Lines *lines, char separator);

/* Splits one line in which quotes mean nothing. False if memory runs out. */
bool table_split(Table *table, Span line, char separator);

void table_free(Table *table);
