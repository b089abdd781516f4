#include "base/name_index.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct NameEntry {
    const char *name; /* NULL if the entry is free */
    size_t length;
    uint32_t hash;
    int number;
} NameEntry;

static uint64_t mix(uint64_t hash, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15u;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Eight bytes at a time, since a trace has names in every row. */
static uint32_t hash_of(const char *name, size_t length) {
    uint64_t hash = length, word;
    for (; length >= 8; name += 8, length -= 8) {
        memcpy(&word, name, 8);
        hash = mix(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)*name++;
    return (uint32_t)mix(hash, word);
}

static NameEntry *place_of(const NameIndex *index, NameEntry wanted) {
    for (size_t at = wanted.hash;; at++) {
        NameEntry *entry = &index->entries[at & (index->capacity - 1)];
        if (!entry->name || (entry->hash == wanted.hash && entry->length == wanted.length &&
                             memcmp(entry->name, wanted.name, wanted.length) == 0))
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
            *place_of(&larger, index->entries[i]) = index->entries[i];
    free(index->entries);
    *index = larger;
    return true;
}

int name_index_find_part(const NameIndex *index, const char *name, size_t length) {
    if (index->count == 0)
        return -1;
    const NameEntry *entry = place_of(index, (NameEntry){name, length, hash_of(name, length), 0});
    return entry->name ? entry->number : -1;
}

int name_index_find(const NameIndex *index, const char *name) {
    return name_index_find_part(index, name, strlen(name));
}

int name_index_add_part(NameIndex *index, const char *name, size_t length, int number) {
    if (2 * index->count >= index->capacity && !grow(index))
        return -1;
    NameEntry wanted = {name, length, hash_of(name, length), number};
    NameEntry *entry = place_of(index, wanted);
    if (!entry->name) {
        *entry = wanted;
        index->count++;
    }
    return entry->number;
}

int name_index_add(NameIndex *index, const char *name, int number) {
    return name_index_add_part(index, name, strlen(name), number);
}

void name_index_free(NameIndex *index) {
    free(index->entries);
    *index = (NameIndex){0};
}
