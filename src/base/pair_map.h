/* A hash table from a pair of integers to a pointer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value; /* NULL in an empty slot */
} PairSlot;

/* Starts as {0}. */
typedef struct {
    PairSlot *slots;
    size_t count, capacity;
} PairMap;

/* NULL if the pair is not there. */
void *pair_map_get(const PairMap *map, int a, int b);

/* The pair must not be there yet. False if memory ran out. */
bool pair_map_add(PairMap *map, int a, int b, void *value);

/* The pair must be there. */
void pair_map_remove(PairMap *map, int a, int b);

void pair_map_free(PairMap *map);
