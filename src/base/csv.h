/* Writing CSV that a spreadsheet opens safely. Write failures show on the stream. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Starts as {stream}. Only one thread may use the stream. */
typedef struct {
    FILE *stream;
    bool in_row;
} Csv;

/* Text that a spreadsheet would run as a formula gets a leading apostrophe; a plain number, such
 * as -1, does not. NULL is an empty field. */
void csv_text(Csv *csv, const char *text);

/* With every digit; an empty field if it is not finite. */
void csv_number(Csv *csv, double value);
void csv_time(Csv *csv, int64_t origin, double seconds);

void csv_end_row(Csv *csv);
