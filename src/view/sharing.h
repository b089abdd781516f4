/* Predictions for a station that shares its cores. They are inline because a decision makes them
 * for every candidate in one loop. */
#pragma once

#include "view/wait.h"

/* The station as it stands. */
typedef struct {
    const Model *model;
    const Ledger *ledger;
    int station;
    double clock;
    Sums overdue;           /* the flows that have outlived their estimates */
    double overdue_seconds; /* what each of those is taken to have left */
} Sharing;

ALWAYS_INLINE Sharing sharing_of(const Ledgers *ledgers, int station) {
    const Model *model = ledgers->model;
    const Ledger *ledger = &ledgers->of[station];
    Sharing sharing = {model, ledger, station, .clock = ledger_clock(ledger, ledgers->now)};
    if (UNLIKELY(ledger->first_empty <= sharing.clock)) {
        sharing.overdue = sum_tree_up_to(ledger->tree, sharing.clock);
        if (ledgers->residual && station < model->node_count)
            sharing.overdue_seconds = model->workload.mean_demand / model->nodes[station].speed *
                                      (1 + ledgers->residual->slope);
    }
    return sharing;
}

/* The work that the flows get done by the time that each has had up to `level` more service.
 * `ending` are those that empty by then. */
ALWAYS_INLINE double work_up_to(const Sharing *sharing, double level, Sums ending) {
    const Ledger *ledger = sharing->ledger;
    Sums overdue = sharing->overdue;
    double work =
        ending.moment - overdue.moment - sharing->clock * (ending.weight - overdue.weight);
    if (level < INFINITY)
        work += level * (ledger->flows.weight - ending.weight);
    if (ledger->pending_flows)
        work += lesser(ledger->pending_work, ledger->pending_flows * level);
    return greater(work, 0) + overdue.weight * lesser(sharing->overdue_seconds, level);
}

ALWAYS_INLINE double share_among(const Sharing *sharing, int64_t sharers) {
    return station_share(sharing->model, sharing->station, sharing->ledger->service, sharers);
}

ALWAYS_INLINE double capacity_at(const Sharing *sharing, int64_t sharers) {
    int cores = sharing->ledger->service.cores;
    sharers = sharers > cores ? sharers : cores;
    return (double)sharers * share_among(sharing, sharers);
}

ALWAYS_INLINE double shared_backlog(const Sharing *sharing) {
    const Ledger *ledger = sharing->ledger;
    return work_up_to(sharing, INFINITY, ledger->flows) /
           (capacity_at(sharing, ledger->busy_cores) * ledger->factor);
}

/* The part of `level` seconds of service in which more tasks share the station than it has cores.
 */
ALWAYS_INLINE double slowed_part(const Sharing *sharing, double room, double level) {
    const Ledger *ledger = sharing->ledger;
    if (ledger->service.cores == 1 || ledger->service.batches || room < 0)
        return level;
    double key = sum_tree_key_from_top(ledger->tree, room), clock = sharing->clock;
    return isinf(key) ? 0 : lesser(key > clock ? key - clock : sharing->overdue_seconds, level);
}

/* For a claim that reaches the station in `after` seconds. It is said to start with the backlog. */
ALWAYS_INLINE Span shared_span(Ledgers *ledgers, int station, const Claim *claim, double after) {
    const Sharing sharing = sharing_of(ledgers, station);
    const Ledger *ledger = sharing.ledger;
    double ready = after;
    if (UNLIKELY(claim->memory > 0))
        ready = greater(after, memory_wait(ledgers, station, claim));
    double alone = ready + claim->seconds / share_among(&sharing, claim->cores) / ledger->factor;
    if (!ledgers->held[station] || !ledgers->timed)
        return (Span){after, alone};

    double start = greater(after, shared_backlog(&sharing));
    bool by_sender = ledger->service.discipline == DISCIPLINE_PER_SENDER;
    const Flow *own = by_sender ? pair_map_get(&ledgers->flow_of, station, claim->sender) : NULL;
    double ahead = own ? own->waiting + (own->cores ? greater(own->end - sharing.clock, 0) : 0) : 0;
    int64_t sharers = ledger->busy_cores + ledger->pending_flows + (own ? 0 : claim->cores);
    if (by_sender && sharing.model->slot > 0) {
        /* Slots lose what a sender leaves of its share, so count on no sender making room. */
        double rate = ledger->factor * share_among(&sharing, sharers);
        return (Span){start, greater(ready, ahead / rate) + claim->seconds / rate};
    }
    /* The service that one flow gets until the claim ends, and the part of it that is slowed. */
    double level = greater(ahead, ready * ledger->rate) + claim->seconds;
    int room = ledger->service.cores - claim->cores - ledger->pending_flows + (own != NULL);
    double slowed = slowed_part(&sharing, room, level), idle = level - ahead - claim->seconds;
    double work =
        work_up_to(&sharing, slowed, sum_tree_up_to(ledger->tree, sharing.clock + slowed));
    work += greater(slowed - ahead - idle, 0) * claim->cores;
    double seconds = work / capacity_at(&sharing, sharers) + level - slowed;
    return (Span){start, greater(alone, seconds / ledger->factor)};
}
