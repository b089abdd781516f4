/* What a file holds, given as a JSON object, in any format. */
#pragma once

#include <jansson.h>

#include "report/sheet.h"

/* Frees `facts`; NULL is taken as memory having run out. */
Status facts_write(json_t *facts, const char *title, Format format, bool styled, FILE *stream,
                   Error *error);
