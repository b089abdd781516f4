/* A reproduction's figures, and its report. */
#pragma once

#include "study/reproduce.h"

/* Writes each figure as SVG and CSV to the reproduction's folder, and the page to `path` unless
 * that is NULL. */
Status reproduction_draw(const Reproduction *reproduction, bool timing, const char *command,
                         const char *path, Error *error);
