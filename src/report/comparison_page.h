/* The reports of `compare` and `train`. */
#pragma once

#include "report/chart.h"
#include "study/train.h"

/* Adds the closing section: the command, the version, and the scenario as resolved. */
void page_origin(Page *page, const char *command, const json_t *scenario);

Axis objective_axis(const Objective *objective, Arena *arena);

/* The figures of one run need CompareOptions.profiles. */
Status comparison_report(const Comparison *comparison, const char *command, const char *path,
                         Error *error);
Status training_report(const Trained *trained, const char *command, const char *path, Error *error);
