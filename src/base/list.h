/* A doubly linked list whose links live inside its items. */
#pragma once

#include <stddef.h>

/* The struct that has `pointer` as its `field`. */
#define OWNER_OF(pointer, Type, field) ((Type *)((char *)(pointer)-offsetof(Type, field)))

typedef struct ListLink {
    struct ListLink *previous, *next;
} ListLink;

/* Starts as {0}. */
typedef struct {
    ListLink *first, *last;
} List;

static inline void list_append(List *list, ListLink *link) {
    *link = (ListLink){list->last, NULL};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void list_prepend(List *list, ListLink *link) {
    *link = (ListLink){NULL, list->first};
    *(list->first ? &list->first->previous : &list->last) = link;
    list->first = link;
}

static inline void list_remove(List *list, ListLink *link) {
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
}
