/* Arenas for what is freed together, and arrays that grow by doubling. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Starts as {0}. A failed allocation gives NULL and sets `failed`, so several can be checked at
 * once. Not for use from two threads at a time. */
typedef struct {
    struct ArenaBlock *blocks;
    char *spare;
    size_t spare_size;
    bool failed;
} Arena;

/* Zeroed memory. Blocks of 256 bytes or more start on a cache line. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, (size_t)(count), sizeof(Type)))
char *arena_copy_text(Arena *arena, const char *text, size_t length);
PRINTF_LIKE(2) char *arena_printf(Arena *arena, const char *format, ...);
void arena_free(Arena *arena);

/* Makes the malloc'd array at `*array` hold at least `needed` items. New items are not zeroed.
 * On failure the array is left as it was. */
bool array_grow(void *array, size_t *capacity, size_t needed, size_t size);
#define RESERVE(array, capacity, needed)                                                           \
    ((size_t)(needed) <= (capacity) ||                                                             \
     array_grow(&(array), &(capacity), (size_t)(needed), sizeof *(array)))
