/* The tasks of one instant, as a policy is offered them. */
#include <stdlib.h>

#include "sim/state.h"

static void merge(const Size *from, Size *to, int first, int middle, int end) {
    int left = first, right = middle;
    while (left < middle && right < end) {
        bool takes_right = from[right].seconds < from[left].seconds;
        to[first++] = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
    for (int rest = left < middle ? left : right; first < end;)
        to[first++] = from[rest++];
}

/* Gives whichever of the two arrays ends up sorted. Equal ones keep their order. On a hundred
 * tasks at an instant, qsort adds three times as much to each. */
static const Size *shortest_first(Size *sizes, Size *spare, int count) {
    for (int width = 1; width < count; width *= 2) {
        for (int first = 0; first < count; first += 2 * width) {
            int middle = first + width < count ? first + width : count;
            merge(sizes, spare, first, middle, middle + width < count ? middle + width : count);
        }
        Size *merged = spare;
        spare = sizes;
        sizes = merged;
    }
    return sizes;
}

void offers_arrange(Sim *sim) {
    Offers *offers = &sim->offers;
    int count = (int)(sim->offered_end - sim->offered);
    if (!RESERVE(offers->tasks, offers->task_capacity, count) ||
        !RESERVE(offers->sizes, offers->size_capacity, 2 * count)) {
        sim_out_of_memory(sim);
        return;
    }
    for (int i = 0; i < count; i++) {
        double work = view_believed_work(sim->view, &sim->arrived[i]);
        offers->sizes[i] = (Size){work, work / sim->arrived[i].cpu_share, i};
    }
    const Size *sizes = offers->sizes;
    if (sim->options.order == OFFER_SHORTEST_FIRST)
        sizes = shortest_first(offers->sizes, offers->sizes + count, count);
    for (int i = 0; i < count; i++) {
        offers->tasks[i] = sim->arrived[sizes[i].index];
        offers->tasks[i].work = sizes[i].work;
    }
    sim->offered = offers->tasks;
    sim->offered_end = offers->tasks + count;
}

void offers_free(Offers *offers) {
    free(offers->tasks);
    free(offers->sizes);
}
