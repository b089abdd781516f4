#include "input/trace/store.h"

#include <stdlib.h>

#include "base/cpu.h"

static inline void put(void *column, Role role, int64_t index, double value) {
    if (role < ROLE_HINT)
        ((double *)column)[index] = value;
    else if (role < ROLE_CORES)
        ((float *)column)[index] = (float)value;
    else
        ((int32_t *)column)[index] = (int32_t)value;
}

/* Zeros are left as calloc gives them, so a column of nothing else takes no real memory. */
static bool add_column(Store *store, Role role) {
    store->column[role] = calloc((size_t)store->capacity, store_width(role));
    if (!store->column[role])
        return false;
    store->allocated |= (RoleSet)1 << role;
    for (int64_t i = 0; i < store->count && ROLES[role].absent != 0; i++)
        put(store->column[role], role, i, ROLES[role].absent);
    return true;
}

static bool resize(Store *store, int64_t capacity) {
    for (RoleSet left = store->allocated; left;) {
        Role role = take_role(&left);
        void *column = realloc(store->column[role], (size_t)capacity * store_width(role));
        if (!column)
            return false;
        store->column[role] = column;
    }
    store->capacity = capacity;
    return true;
}

bool store_append(Store *store, RoleSet roles, const double *values) {
    if (UNLIKELY(store->count == store->capacity) &&
        !resize(store, store->capacity + store->capacity / 2 + 256))
        return false;
    for (RoleSet left = roles & ~store->allocated; left;) {
        Role role = take_role(&left);
        if (values[role] != ROLES[role].absent && !add_column(store, role))
            return false;
    }
    for (RoleSet left = store->allocated; left;) {
        Role role = take_role(&left);
        put(store->column[role], role, store->count,
            roles >> role & 1 ? values[role] : ROLES[role].absent);
    }
    store->count++;
    return true;
}

bool store_finish(Store *store, RoleSet roles) {
    if (!resize(store, store->count))
        return false;
    for (RoleSet left = roles & ~store->allocated; left;)
        if (!add_column(store, take_role(&left)))
            return false;
    return true;
}

void store_free(Store *store) {
    for (int role = 0; role < KEPT_ROLES; role++)
        free(store->column[role]);
    *store = (Store){0};
}
