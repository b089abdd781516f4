/* Help with names that users type. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* The names in a table: `count` rows, `stride` bytes apart, each starting with a `const char *`. */
typedef struct {
    const void *rows;
    int count;
    size_t stride;
} Names;

#define NAMES_OF(table) ((Names){table, (int)(sizeof(table) / sizeof *(table)), sizeof *(table)})

const char *names_at(Names names, int index);

/* The row called `name`, in any letter case, or -1. */
int names_find(Names names, const char *name);

/* Ends an error about an unknown name with "; did you mean 'x'?", or else with the choices. */
void names_suggest(Names names, const char *name, Error *error);
