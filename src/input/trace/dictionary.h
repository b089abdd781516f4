/* Numbers the distinct names in a file, in order of first appearance. */
#pragma once

#include "base/memory.h"
#include "base/name_index.h"
#include "base/text.h"
#include "input/span.h"

typedef struct {
    const char *name;
    size_t length;
} DictionaryEntry;

/* Starts as {0}. */
typedef struct {
    DictionaryEntry *entries; /* [count] */
    int count;
    size_t capacity;
    NameIndex index;
    Arena arena;
} Dictionary;

/* The name's number, or -1 if it has none. */
int dictionary_find(const Dictionary *dictionary, Span name);

/* Numbers the name if it is new. Gives -1 if memory runs out. */
int dictionary_add(Dictionary *dictionary, Span name);

Names dictionary_names(const Dictionary *dictionary);
void dictionary_free(Dictionary *dictionary);

static inline Span dictionary_at(const Dictionary *dictionary, int number) {
    DictionaryEntry entry = dictionary->entries[number];
    return (Span){entry.name, entry.name + entry.length};
}
