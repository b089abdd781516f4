#include "base/pair_map.h"

#include <stdlib.h>

static uint64_t key_of(int a, int b) {
    return (uint64_t)(uint32_t)a << 32 | (uint32_t)b;
}

static size_t home_of(const PairMap *map, uint64_t key) {
    return (key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - __builtin_ctzll(map->capacity));
}

/* The slot that holds `key`, or the empty one where it would go. */
static PairSlot *find(const PairMap *map, uint64_t key) {
    size_t i = home_of(map, key);
    while (map->slots[i].value && map->slots[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

void *pair_map_get(const PairMap *map, int a, int b) {
    return map->count ? find(map, key_of(a, b))->value : NULL;
}

static bool grow(PairMap *map) {
    PairMap grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 512};
    if (!(grown.slots = calloc(grown.capacity, sizeof(PairSlot))))
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *find(&grown, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

bool pair_map_add(PairMap *map, int a, int b, void *value) {
    if (4 * map->count >= map->capacity && !grow(map))
        return false;
    *find(map, key_of(a, b)) = (PairSlot){key_of(a, b), value};
    map->count++;
    return true;
}

void pair_map_remove(PairMap *map, int a, int b) {
    size_t mask = map->capacity - 1, hole = (size_t)(find(map, key_of(a, b)) - map->slots);
    for (size_t i = (hole + 1) & mask; map->slots[i].value; i = (i + 1) & mask)
        if (((i - home_of(map, map->slots[i].key)) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    map->slots[hole].value = NULL;
    map->count--;
}

void pair_map_free(PairMap *map) {
    free(map->slots);
    *map = (PairMap){0};
}
