/* The kept columns of a trace, as they grow and are sorted. */
#pragma once

#include "input/trace/record.h"

/* Starts as {0}. A column is NULL for as long as all its values are the role's `absent`. */
typedef struct {
    int64_t count, capacity;
    void *column[KEPT_ROLES];
    RoleSet allocated;
} Store;

/* Each of these gives false if memory runs out. */

/* Appends the `roles` of `values`, in which names are already numbers. */
bool store_append(Store *store, RoleSet roles, const double *values);

/* A stable sort by arrival, which takes 12 more bytes a record while it runs. */
bool store_sort(Store *store);

/* Trims the columns, and makes those of `roles` that are still NULL. */
bool store_finish(Store *store, RoleSet roles);

void store_free(Store *store);

static inline size_t store_width(Role role) {
    return role < ROLE_HINT ? 8 : 4;
}
