/* The figures of a report, as files in a folder. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* How a figure's SVG starts, given its name. That tells it from a user's file, or copy of it. */
#define FIGURE_OPENING "<svg xmlns=\"http://www.w3.org/2000/svg\" data-skedge=\"%s\""

typedef struct {
    const char *name, *svg, *csv;
} SavedFigure;

/* Writes NAME.svg and NAME.csv for each, making the folder if need be. */
Status figures_save(const SavedFigure *figures, size_t count, const char *folder, Error *error);

/* Removes the figures that an earlier report left, and nothing else. */
void figures_remove_others(const SavedFigure *figures, size_t count, const char *folder);

bool file_starts_with(const char *path, const char *text);
