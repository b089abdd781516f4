/* A comparison as data: JSON, and the rows of CSV that are made from that JSON. */
#pragma once

#include "base/csv.h"
#include "study/compare.h"

/* NULL if memory runs out. Only `timing` differs from one run of a command to the next. */
json_t *comparison_json(const Comparison *comparison, bool timing);

/* Adds the mean under `key`, and "ci95", as json_with_key would. */
json_t *with_estimate(json_t *object, const char *key, Estimate estimate);

/* Reads {"mean": …, "ci95": …} or {"change": …, "ci95": …}; all NAN for anything else. */
Estimate estimate_from_json(const json_t *figure);

/* Each ends the row, which the caller may have begun with columns of its own. `result` is an item
 * of a comparison's "results". */
void results_csv_header(Csv *csv, bool timing);
void results_csv_row(Csv *csv, const json_t *result, bool timing);

/* A row for each result, each starting with `label` unless that is NULL. */
Status results_csv_rows(Csv *csv, const char *label, const Comparison *comparison, bool timing,
                        Error *error);

/* A learning curve, with its header. */
void curve_csv(const Curve *curve, FILE *stream);
