/* Building and writing JSON results. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/error.h"

/* A number, or null if it is not finite; json_figure_value gives NAN back for that. */
json_t *json_figure(double value);
double json_figure_value(const json_t *figure);
json_t *json_figures(const double *values, int count);

/* A string from text that may not be UTF-8, such as a path. Null for NULL. */
json_t *json_text(const char *text);

/* Adds `item` to the array, taking it over. On failure frees both and gives NULL, and it takes
 * NULL for either, so that only the last result needs a check. */
json_t *json_with_item(json_t *array, json_t *item);
json_t *json_with_key(json_t *object, const char *key, json_t *value);

/* Writes it indented, with 15 digits, and frees it. NULL is taken as memory having run out. */
Status json_write(json_t *json, FILE *stream, Error *error);

/* The value that json_write's digits read back as, so that other formats can show the same. */
double as_in_json(double value);
