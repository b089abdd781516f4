/* A candidate's rank, and the index that finds the least on a large cluster. */
#pragma once

#include "view/state.h"

static inline bool ranks_by_speed(Ranking ranking) {
    return ranking == RANK_WEIGHTED_HELD || ranking == RANK_FREE_SPEED;
}

/* The rankings that need only the ledger's counts. */
ALWAYS_INLINE double count_rank(const Ledgers *ledgers, int station, Ranking ranking, double speed,
                                int cores) {
    const Ledger *ledger = &ledgers->of[station];
    int held = ledgers->held[station];
    if (ranking == RANK_HELD)
        return held;
    if (ranking == RANK_WEIGHTED_HELD)
        return (held + 1) / (speed * ledger->width);
    bool free = cores_held(ledgers, station) + cores <= ledger->service.cores;
    return ranking == RANK_BUSY ? !free : free ? -speed : held;
}

/* Exact if it is no more than `limit`. */
ALWAYS_INLINE double rank_of(const Decision *decision, Ranking ranking, int candidate,
                             double limit) {
    if (ranking >= RANK_WAIT) {
        Forecast forecast = forecast_within(decision, candidate, limit);
        return ranking == RANK_WAIT ? forecast.wait : forecast.finish;
    }
    if (!decision->all_allowed && !decision_allows(decision, candidate))
        return INFINITY;
    return count_rank(&decision->view->ledgers, candidate_station(decision, candidate), ranking,
                      ranks_by_speed(ranking) ? decision_speed(decision, candidate) : 0,
                      decision->task->cores);
}

typedef struct {
    int node; /* NO_NODE if none is allowed, or memory ran out */
    double rank;
    int ties; /* about how many nodes rank as low */
} Least;

Least index_least(const Decision *decision, Ranking ranking, Random *random);

/* Cuts the nodes, in order of speed, into at most `most` bands, and gives from each the allowed
 * node that frees first. Returns how many it wrote. */
int index_least_by_band(const Decision *decision, int most, int *nodes);
