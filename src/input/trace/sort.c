/* qsort is not stable and takes memory of its own. This merge sort takes linear time on a log that
 * is nearly in order, as most are. */
#include "input/trace/store.h"

#include <stdlib.h>

enum { SHORT_RUN = 16 };

typedef struct {
    double *arrival;
    uint32_t *row;
} Keys;

static void insertion_sort(Keys keys, size_t first, size_t end) {
    for (size_t i = first + 1; i < end; i++) {
        double arrival = keys.arrival[i];
        uint32_t row = keys.row[i];
        size_t j = i;
        for (; j > first && keys.arrival[j - 1] > arrival; j--) {
            keys.arrival[j] = keys.arrival[j - 1];
            keys.row[j] = keys.row[j - 1];
        }
        keys.arrival[j] = arrival;
        keys.row[j] = row;
    }
}

static void merge_sort(Keys keys, Keys spare, size_t first, size_t end) {
    if (end - first <= SHORT_RUN) {
        insertion_sort(keys, first, end);
        return;
    }
    size_t right = first + (end - first) / 2;
    merge_sort(keys, spare, first, right);
    merge_sort(keys, spare, right, end);
    size_t to = right;
    while (to > first && keys.arrival[to - 1] > keys.arrival[right])
        to--;
    size_t count = right - to;
    memcpy(spare.arrival, keys.arrival + to, count * sizeof *keys.arrival);
    memcpy(spare.row, keys.row + to, count * sizeof *keys.row);
    for (size_t left = 0; left < count; to++) {
        bool from_right = right < end && keys.arrival[right] < spare.arrival[left];
        keys.arrival[to] = *(from_right ? &keys.arrival[right] : &spare.arrival[left]);
        keys.row[to] = *(from_right ? &keys.row[right] : &spare.row[left]);
        right += from_right;
        left += !from_right;
    }
}

static void reorder(char *column, size_t width, const uint32_t *row, size_t count, char *spare) {
    for (size_t i = 0; i < count; i++) {
        if (width == 8)
            memcpy(spare + 8 * i, column + 8 * (size_t)row[i], 8);
        else
            memcpy(spare + 4 * i, column + 4 * (size_t)row[i], 4);
    }
    memcpy(column, spare, count * width);
}

bool store_sort(Store *store) {
    size_t count = (size_t)store->count;
    Keys keys = {store->column[ROLE_ARRIVAL], malloc(count * sizeof *keys.row)};
    double *spare = malloc((count + 1) * sizeof *spare);
    bool possible = keys.row && spare;
    if (possible) {
        for (size_t i = 0; i < count; i++)
            keys.row[i] = (uint32_t)i;
        merge_sort(keys, (Keys){spare, (uint32_t *)(spare + count / 2 + 1)}, 0, count);
        for (RoleSet left = store->allocated & ~HAS(ARRIVAL); left;) {
            Role role = take_role(&left);
            reorder(store->column[role], store_width(role), keys.row, count, (char *)spare);
        }
    }
    free(keys.row);
    free(spare);
    return possible;
}
