#include "base/name_index.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct NameEntry {
    const char *name; /* NULL if the entry is free */
    uint32_t hash;
    int number;
} NameEntry;

/* FNV-1a, with the well-mixed high half folded in. */
static uint32_t hash_of(const char *name) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
    return (uint32_t)(hash ^ hash >> 32);
}

static NameEntry *place_of(const NameIndex *index, const char *name, uint32_t hash) {
    for (size_t at = hash;; at++) {
        NameEntry *entry = &index->entries[at & (index->capacity - 1)];
        if (!entry->name || (entry->hash == hash && strcmp(entry->name, name) == 0))
            return entry;
    }
}

static bool grow(NameIndex *index) {
    NameIndex larger = {.count = index->count, .capacity = index->capacity * 2};
    if (larger.capacity == 0)
        larger.capacity = 16;
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->entries[i].name)
            *place_of(&larger, index->entries[i].name, index->entries[i].hash) = index->entries[i];
    free(index->entries);
    *index = larger;
    return true;
}

int name_index_find(const NameIndex *index, const char *name) {
    if (index->count == 0)
        return -1;
    const NameEntry *entry = place_of(index, name, hash_of(name));
    return entry->name ? entry->number : -1;
}

int name_index_add(NameIndex *index, const char *name, int number) {
    if (2 * index->count >= index->capacity && !grow(index))
        return -1;
    uint32_t hash = hash_of(name);
    NameEntry *entry = place_of(index, name, hash);
    if (!entry->name) {
        *entry = (NameEntry){name, hash, number};
        index->count++;
    }
    return entry->number;
}

void name_index_free(NameIndex *index) {
    free(index->entries);
    *index = (NameIndex){0};
}
