#include "base/agenda.h"

#include <stdlib.h>

static bool before(const AgendaEntry *a, const AgendaEntry *b) {
    return (a->key < b->key) | ((a->key == b->key) & (a->order < b->order));
}

static void put(AgendaHeap *heap, int position, AgendaEntry entry) {
    heap->entries[position] = entry;
    entry.item->position = position;
}

static void sift_up(AgendaHeap *heap, int position, AgendaEntry entry) {
    while (position > 0 && before(&entry, &heap->entries[(position - 1) / 2])) {
        put(heap, position, heap->entries[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    put(heap, position, entry);
}

bool agenda_heap_add(Agenda *agenda, AgendaItem *item) {
    AgendaHeap *heap = agenda->heap;
    if (!heap || heap->count == heap->capacity) {
        int capacity = heap ? 2 * heap->capacity : 4;
        heap = realloc(heap, sizeof *heap + (size_t)capacity * sizeof(AgendaEntry));
        if (!heap)
            return false;
        if (!agenda->heap)
            *heap = (AgendaHeap){0};
        heap->capacity = capacity;
        agenda->heap = heap;
    }
    if (!heap->count || item->key > heap->greatest)
        heap->greatest = item->key;
    sift_up(heap, heap->count++, (AgendaEntry){item->key, heap->added++, item});
    return true;
}

/* Moves the hole to the bottom without comparing to the entry that fills it, which nearly always
 * belongs there: the descent then has no branch to mispredict. */
void agenda_heap_remove(AgendaHeap *heap, int position) {
    int count = --heap->count;
    if (position == count)
        return;
    AgendaEntry last = heap->entries[count];
    for (int child; (child = 2 * position + 1) < count; position = child) {
        child += (child + 1 < count) & before(&heap->entries[child + 1], &heap->entries[child]);
        put(heap, position, heap->entries[child]);
    }
    sift_up(heap, position, last);
}

void agenda_free(Agenda *agenda) {
    free(agenda->heap);
    *agenda = (Agenda){0};
}
