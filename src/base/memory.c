#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ArenaBlock {
    struct ArenaBlock *next;
};

enum { CACHE_LINE = 64, WORD = 16, SHARED_BLOCK = 16384 };

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* Under AddressSanitizer each allocation is its own block, with its padding poisoned, so that
 * overruns are seen. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { SMALL = 0 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { SMALL = 256 };
#endif

static char *new_block(Arena *arena, size_t bytes) {
    struct ArenaBlock *block = calloc(1, sizeof *block + CACHE_LINE + bytes);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    size_t before = CACHE_LINE - (uintptr_t)(block + 1) % CACHE_LINE;
    char *start = (char *)(block + 1) + before;
    ASAN_POISON_MEMORY_REGION(block + 1, before);
    ASAN_POISON_MEMORY_REGION(start + bytes, CACHE_LINE - before);
    return start;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) {
        arena->failed = true;
        return NULL;
    }
    if (bytes + 1 > SMALL)
        return new_block(arena, bytes);
    bytes = (bytes / WORD + 1) * WORD;
    if (bytes > arena->spare_size) {
        char *block = new_block(arena, SHARED_BLOCK);
        if (!block)
            return NULL;
        arena->spare = block;
        arena->spare_size = SHARED_BLOCK;
    }
    char *memory = arena->spare;
    arena->spare += bytes;
    arena->spare_size -= bytes;
    return memory;
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1, 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        arena->failed = true;
        return NULL;
    }
    char *copy = arena_copy_text(arena, text, (size_t)length);
    free(text);
    return copy;
}

void arena_free(Arena *arena) {
    for (struct ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}

bool array_grow(void *array, size_t *capacity, size_t needed, size_t size) {
    size_t larger = *capacity ? 2 * *capacity : 4;
    if (larger < needed)
        larger = needed;
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, larger, size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = larger;
    return true;
}
