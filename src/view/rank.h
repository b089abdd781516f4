/* A candidate's rank, and the index that finds the least on a large cluster. */
#pragma once

#include "view/state.h"

/* The rankings that need only the ledger's counts. */
ALWAYS_INLINE double count_rank(const Ledger *ledger, Ranking ranking, double speed, int cores) {
    bool free = ledger->cores_held + cores <= ledger->service.cores;
    if (ranking == RANK_WEIGHTED_HELD)
        return (ledger->held + 1) / (speed * ledger->width);
    if (ranking == RANK_BUSY)
        return !free;
    return ranking == RANK_FREE_SPEED && free ? -speed : ledger->held;
}

ALWAYS_INLINE double rank_of(const Decision *decision, Ranking ranking, int candidate) {
    if (ranking >= RANK_WAIT) {
        Forecast forecast = decision_forecast(decision, candidate);
        return ranking == RANK_WAIT ? forecast.wait : forecast.finish;
    }
    if (!decision->all_allowed && !decision_allows(decision, candidate))
        return INFINITY;
    bool by_speed = ranking == RANK_WEIGHTED_HELD || ranking == RANK_FREE_SPEED;
    return count_rank(&decision->view->ledgers.of[candidate_station(decision, candidate)], ranking,
                      by_speed ? decision_speed(decision, candidate) : 0, decision->task->cores);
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
