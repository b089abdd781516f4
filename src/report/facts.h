/* What a file holds, given as a JSON object, in any format. */
#pragma once

#include <jansson.h>

#include "report/sheet.h"

/* Adds a table with a row for each value, named by its dotted path. `exact` keeps every digit. */
void facts_table(Sheet *sheet, const char *title, const json_t *facts, bool exact);

/* Frees `facts`; NULL is taken as memory having run out. */
Status facts_write(json_t *facts, const char *title, Format format, bool styled, FILE *stream,
                   Error *error);
