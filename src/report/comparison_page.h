/* The reports of `compare` and `train`. */
#pragma once

#include "report/chart.h"
#include "study/train.h"

/* Adds the answer, the tables and the figures; those of one run need CompareOptions.profiles. The
 * figures' names start with `prefix`. */
void page_comparison(Page *page, const Comparison *comparison, const char *prefix);

/* Adds a figure for each column of the curve that changes, against the first. */
void page_curve(Page *page, const Curve *curve, const char *policy, const char *prefix);

/* Adds the closing section: the command, the version, and the scenario as resolved. */
void page_origin(Page *page, const char *command, const json_t *scenario);

Axis objective_axis(const Objective *objective, Arena *arena);

Status comparison_report(const Comparison *comparison, const char *command, const char *path,
                         Error *error);
Status training_report(const Trained *trained, const char *command, const char *path, Error *error);
