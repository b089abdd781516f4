/* The result of calibrate(), in any format. */
#pragma once

#include <jansson.h>

#include "report/sheet.h"

/* Frees `result`. */
Status calibration_write(json_t *result, Format format, bool styled, FILE *stream, Error *error);
