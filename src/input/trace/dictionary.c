#include "input/trace/dictionary.h"

#include <stdlib.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15u;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static int32_t *find_slot(const Dictionary *dictionary, Span name) {
    uint64_t hash = span_length(name), word;
    const char *at = name.at;
    for (; name.end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        hash = mix(hash, word);
    }
    for (word = 0; at < name.end; at++)
        word = word << 8 | (unsigned char)*at;
    for (hash = mix(hash, word);; hash++) {
        int32_t *slot = &dictionary->slots[hash & (dictionary->slot_count - 1)];
        if (*slot == 0 || span_equals(dictionary_at(dictionary, *slot - 1), name))
            return slot;
    }
}

int dictionary_find(const Dictionary *dictionary, Span name) {
    return dictionary->count ? *find_slot(dictionary, name) - 1 : -1;
}

static bool double_slots(Dictionary *dictionary) {
    size_t count = dictionary->slot_count ? 2 * dictionary->slot_count : 256;
    int32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = count;
    for (int i = 0; i < dictionary->count; i++)
        *find_slot(dictionary, dictionary_at(dictionary, i)) = i + 1;
    return true;
}

int dictionary_add(Dictionary *dictionary, Span name) {
    if (2 * (size_t)dictionary->count >= dictionary->slot_count && !double_slots(dictionary))
        return -1;
    int32_t *slot = find_slot(dictionary, name);
    if (*slot == 0) {
        const char *copy = arena_copy_text(&dictionary->arena, name.at, span_length(name));
        if (!copy || !RESERVE(dictionary->entries, dictionary->capacity, dictionary->count + 1))
            return -1;
        dictionary->entries[dictionary->count] = (DictionaryEntry){copy, span_length(name)};
        *slot = ++dictionary->count;
    }
    return *slot - 1;
}

Names dictionary_names(const Dictionary *dictionary) {
    return (Names){dictionary->entries, dictionary->count, sizeof *dictionary->entries};
}

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->entries);
    free(dictionary->slots);
    arena_free(&dictionary->arena);
    *dictionary = (Dictionary){0};
}
