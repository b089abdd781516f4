/* Items of one size that are taken and given back many times, and freed with their arena. */
#pragma once

#include <string.h>

#include "base/memory.h"

/* Starts as {arena}. */
typedef struct {
    Arena *arena;
    void *unused; /* a chain through the first bytes of each item */
} Pool;

static inline void pool_give(Pool *pool, void *item) {
    memcpy(item, &pool->unused, sizeof pool->unused);
    pool->unused = item;
}

/* Not zeroed. NULL if memory ran out. */
static inline void *pool_take(Pool *pool, size_t size) {
    enum { BLOCK = 64 };
    if (!pool->unused) {
        char *block = arena_allocate(pool->arena, BLOCK, size);
        if (!block)
            return NULL;
        for (size_t i = BLOCK; i-- > 0;)
            pool_give(pool, block + i * size);
    }
    void *item = pool->unused;
    memcpy(&pool->unused, item, sizeof pool->unused);
    return item;
}

#define POOL_TAKE(pool, Type) ((Type *)pool_take(pool, sizeof(Type)))
