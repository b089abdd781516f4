/* Numbers by name, found in constant time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. It keeps pointers to the names, not copies. */
typedef struct {
    struct NameEntry *entries; /* [capacity] */
    size_t count, capacity;
} NameIndex;

/* The number of `name`, or -1. */
int name_index_find(const NameIndex *index, const char *name);

/* Gives `name` the number, unless it has one. Returns the number that it has now, or -1 if memory
 * runs out. */
int name_index_add(NameIndex *index, const char *name, int number);

/* The same two, for the first `length` bytes of `name`. */
int name_index_find_part(const NameIndex *index, const char *name, size_t length);
int name_index_add_part(NameIndex *index, const char *name, size_t length, int number);

void name_index_free(NameIndex *index);
