#include "input/trace/dictionary.h"

#include <stdlib.h>

int dictionary_find(const Dictionary *dictionary, Span name) {
    return name_index_find_part(&dictionary->index, name.at, span_length(name));
}

int dictionary_add(Dictionary *dictionary, Span name) {
    int known = dictionary_find(dictionary, name);
    if (known >= 0)
        return known;
    size_t length = span_length(name);
    const char *copy = arena_copy_text(&dictionary->arena, name.at, length);
    if (!copy || !RESERVE(dictionary->entries, dictionary->capacity, dictionary->count + 1) ||
        name_index_add_part(&dictionary->index, copy, length, dictionary->count) < 0)
        return -1;
    dictionary->entries[dictionary->count] = (DictionaryEntry){copy, length};
    return dictionary->count++;
}

Names dictionary_names(const Dictionary *dictionary) {
    return (Names){dictionary->entries, dictionary->count, sizeof *dictionary->entries};
}

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->entries);
    name_index_free(&dictionary->index);
    arena_free(&dictionary->arena);
    *dictionary = (Dictionary){0};
}
