/* Finding the least candidate: by a scan, or on a large cluster through an index. */
#include "view/rank.h"

ALWAYS_INLINE int scan_for(const Decision *decision, Ranking ranking, Random *random) {
    const double *ranks = decision->view->ranks;
    int count = decision->count, ties = 0, chosen = 0;
    if (ranking >= RANK_WAIT) {
        const Forecasts *forecasts = decision_forecasts(decision);
        ranks = ranking == RANK_WAIT ? forecasts->wait : forecasts->finish;
    } else {
        for (int i = 0; i < count; i++)
            decision->view->ranks[i] = rank_of(decision, ranking, i);
    }
    double least = INFINITY;
    for (int i = 0; i < count; i++)
        least = lesser(ranks[i], least);
    if (UNLIKELY(isinf(least))) {
        while (chosen + 1 < count && !decision_allows(decision, chosen))
            chosen++;
        return chosen;
    }
    for (int i = 0; i < count; i++)
        ties += ranks[i] <= least;
    int pick = random_below(random, ties);
    for (int i = 0, seen = 0; i < count; i++) {
        seen += ranks[i] <= least;
        chosen += seen <= pick;
    }
    return chosen;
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
    if (least.node == NO_NODE)
        return scan(decision, ranking, random);
    double own = decision->count > local ? rank_of(decision, ranking, local) : INFINITY;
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
