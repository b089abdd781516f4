/* Finding the least candidate: by a scan, or on a large cluster through an index. */
#include "view/rank.h"

static int first_allowed(const Decision *decision) {
    int candidate = 0;
    while (candidate + 1 < decision->count && !decision_allows(decision, candidate))
        candidate++;
    return candidate;
}

ALWAYS_INLINE int scan_for(const Decision *decision, Ranking ranking, Random *random) {
    double counts[MOST_SCANNED + 1], least = INFINITY;
    const double *ranks = counts;
    const int count = decision->count;
    if (ranking >= RANK_WAIT) {
        const Forecasts *forecasts = decision_forecasts(decision);
        ranks = ranking == RANK_WAIT ? forecasts->wait : forecasts->finish;
    }
    for (int i = 0; i < count; i++) {
        if (ranking < RANK_WAIT)
            counts[i] = rank_of(decision, ranking, i, INFINITY);
        least = lesser(least, ranks[i]);
    }
    if (UNLIKELY(least == INFINITY))
        return first_allowed(decision);
    uint8_t tied[MOST_SCANNED + 2];
    uint64_t mask = 0;
    for (int i = count; i-- > 0;)
        mask = 2 * mask + (ranks[i] <= least);
    double lot = random_uniform(random);
    if (!(mask & (mask - 1)))
        return __builtin_ctzll(mask);
    int ties = 0;
    for (; mask; mask &= mask - 1)
        tied[ties++] = (uint8_t)__builtin_ctzll(mask);
    return tied[(int)(lot * ties)];
}

static int scan(const Decision *decision, Ranking ranking, Random *random) {
    return ranking == RANK_HELD   ? scan_for(decision, RANK_HELD, random)
           : ranking == RANK_BUSY ? scan_for(decision, RANK_BUSY, random)
                                  : scan_for(decision, ranking, random);
}

int decision_least(const Decision *decision, Ranking ranking, Random *random) {
    int local = decision->model->node_count;
    if (local <= MOST_SCANNED)
        return scan(decision, ranking, random);
    Least least = index_least(decision, ranking, random);
    double own = decision->count > local ? rank_of(decision, ranking, local, INFINITY) : INFINITY;
    if (least.node == NO_NODE) /* one draw, as a scan makes */
        return own < INFINITY && !random_below(random, 1) ? local : first_allowed(decision);
    bool stays = own < least.rank || (own == least.rank && !random_below(random, least.ties + 1));
    return stays ? local : least.node;
}

int decision_shortlist(const Decision *decision, int most, int *candidates) {
    const Model *model = decision->model;
    int count = 0;
    if (model->node_count > most) {
        /* Where distance matters, one place is kept for the home node. */
        bool near = most > 1 && (model->network.next_hop || model->network.radio.bandwidth > 0) &&
                    decision_allows(decision, decision->home);
        count = index_least_by_band(decision, most - near, candidates);
        for (int i = 0; i < count; i++)
            near &= candidates[i] != decision->home;
        if (near)
            candidates[count++] = decision->home;
    }
    bool lists_all = !count;
    for (int i = 0; lists_all && i < model->node_count && count < most; i++)
        if (decision_allows(decision, i))
            candidates[count++] = i;
    if (decision_allows(decision, model->node_count))
        candidates[count++] = model->node_count;
    return count;
}
