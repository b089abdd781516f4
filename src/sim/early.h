/* For a caller that steps runs one answer at a time, as an environment does. */
#pragma once

#include "sim/sim.h"

/* Whether, under RunOptions.ends_early, each task's end is known when it is placed. The run then
 * counts no placed task as being in the system, and its clock stops at the last arrival. */
bool sim_foresees(const Sim *sim);

/* Such a run tells `on_end` a few dozen tasks at a time. This is the last one placed, or NULL if
 * it has been told. */
const Outcome *sim_last_foreseen(const Sim *sim);

/* For turns over more runs than the cache holds: these start to load what an answer to the open
 * decision will need. The second reads what the first loads, so let some time pass between them. */
void sim_prefetch(const Sim *sim, const Decision *decision);
void sim_prefetch_parts(const Sim *sim, int answer);

static inline void prefetch(const void *start, size_t size) {
    enum { LINE = 64 };
    for (size_t at = 0; at < size; at += LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}
