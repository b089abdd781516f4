/* The merged results in a sweep's folder, in any format or as a report. */
#pragma once

#include "report/sheet.h"

/* JSON and CSV hold every cell; the other formats show the first hundred. */
Status sweep_write(const char *folder, Format format, bool styled, FILE *stream, Error *error);

Status sweep_report(const char *folder, const char *path, Error *error);
