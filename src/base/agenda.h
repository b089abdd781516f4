/* A priority queue, least key first and equal keys in the order added. Items that come in key
 * order, as most do in a simulation, go on a list in constant time; only the rest need the heap. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"

typedef struct {
    ListLink link;
    double key;
    int position; /* in the heap, or -1 on the list */
} AgendaItem;

typedef struct {
    double key;
    int64_t order;
    AgendaItem *item;
} AgendaEntry;

typedef struct {
    int count, capacity;
    int64_t added;
    double greatest; /* of the keys added since it was last empty */
    AgendaEntry entries[];
} AgendaHeap;

/* Starts as {0}. */
typedef struct {
    List sorted;
    AgendaHeap *heap;
} Agenda;

bool agenda_heap_add(Agenda *agenda, AgendaItem *item);
void agenda_heap_remove(AgendaHeap *heap, int position);
void agenda_free(Agenda *agenda);

/* False if memory ran out. The list wins ties, so it takes no key that the heap may hold. */
static inline bool agenda_add(Agenda *agenda, AgendaItem *item, double key) {
    const AgendaHeap *heap = agenda->heap;
    item->key = key;
    if ((agenda->sorted.last && key < ((AgendaItem *)agenda->sorted.last)->key) ||
        (heap && heap->count && key <= heap->greatest))
        return agenda_heap_add(agenda, item);
    item->position = -1;
    list_append(&agenda->sorted, &item->link);
    return true;
}

static inline void agenda_remove(Agenda *agenda, AgendaItem *item) {
    if (item->position < 0)
        list_remove(&agenda->sorted, &item->link);
    else
        agenda_heap_remove(agenda->heap, item->position);
}

/* NULL if it is empty. */
static inline AgendaItem *agenda_first(const Agenda *agenda) {
    AgendaItem *first = (AgendaItem *)agenda->sorted.first;
    const AgendaHeap *heap = agenda->heap;
    if (heap && heap->count && (!first || heap->entries[0].key < first->key))
        return heap->entries[0].item;
    return first;
}

static inline double agenda_least_key(const Agenda *agenda) {
    const AgendaItem *first = agenda_first(agenda);
    return first ? first->key : INFINITY;
}

/* For an item that was taken: if its key is still the least, it comes before its equals again. */
static inline bool agenda_put_back(Agenda *agenda, AgendaItem *item) {
    if (item->key > agenda_least_key(agenda))
        return agenda_add(agenda, item, item->key);
    item->position = -1;
    list_prepend(&agenda->sorted, &item->link);
    return true;
}

static inline AgendaItem *agenda_take(Agenda *agenda) {
    AgendaItem *first = agenda_first(agenda);
    if (first)
        agenda_remove(agenda, first);
    return first;
}
