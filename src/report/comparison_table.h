/* A comparison as the tables that the commands print. */
#pragma once

#include "report/sheet.h"
#include "study/compare.h"

/* Adds the ranked table, and the table of who pays for a gain; after a single run, one table of
 * every metric. `verdict` puts the answer in a sentence under the ranking. */
void comparison_tables(Sheet *sheet, const Comparison *comparison, bool timing, bool verdict);

Status comparison_write(const Comparison *comparison, Format format, bool timing, bool styled,
                        FILE *stream, Error *error);
