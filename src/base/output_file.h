/* A file that appears whole or not at all: written under a temporary name, then renamed. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *stream;
    char *path;      /* the target, with links followed */
    char *temporary; /* NULL when the target is a pipe or device, which is written in place */
} OutputFile;

Status output_open(OutputFile *file, const char *path, Error *error);

/* Puts the file in place if `status` is STATUS_OK, and otherwise leaves the target as it was.
 * Returns `status`, or the failure to write. Safe on a zeroed or closed file. */
Status output_close(OutputFile *file, Status status, Error *error);

/* Whether one of these two functions wrote the error. */
bool output_caused(const Error *error);
