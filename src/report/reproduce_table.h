/* A reproduction's tables. Each leaves out timings unless `timing` is set. */
#pragma once

#include "report/sheet.h"
#include "study/reproduce.h"

void reproduction_tables(Sheet *sheet, const Reproduction *reproduction, bool timing);

/* The main findings, in sentences. */
const char *reproduction_verdict(const Reproduction *reproduction, Arena *arena);

Status reproduction_write(const Reproduction *reproduction, Format format, bool timing, bool styled,
                          FILE *stream, Error *error);

/* Writes the tables in every format to the reproduction's folder, and any timings apart. */
Status reproduction_save_tables(const Reproduction *reproduction, bool timing, Error *error);
