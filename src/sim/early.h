/* For a caller that steps runs one answer at a time, as an environment does. */
#pragma once

#include "sim/sim.h"
#include "view/view.h"

/* Whether, under RunOptions.ends_early, each task's end is known when it is placed. The run then
 * tells `on_end` at once and counts no placed task as being in the system, and its clock stops at
 * the last arrival. */
bool sim_foresees(const Sim *sim);

/* For turns over more runs than the cache holds: these start to load what an answer to the open
 * decision will need. Each reads what the one before loads, so let some time pass between them. */
void sim_prefetch(const Sim *sim, const Decision *decision);
void sim_prefetch_parts(const Sim *sim, int answer);
void sim_prefetch_tasks(const Sim *sim, int answer);

static inline void prefetch(const void *start, size_t size) {
    enum { LINE = 64 };
    if (!start)
        return;
    for (size_t at = 0; at < size; at += LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

/* The view of a run, in which to keep notes on its foreseen tasks. */
View *sim_view(const Sim *sim);
