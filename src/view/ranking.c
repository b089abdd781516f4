/* Finding the least candidate: by a scan, or on a large cluster by branch and bound over a tree of
 * the nodes in order of speed. A leaf's key does not change with time, and bounds its node's rank
 * from below; the rank itself is always worked out as the scan would. */
#include <stdlib.h>

#include "view/state.h"
#include "view/wait.h"

typedef struct {
    double key;      /* the least of the subtree */
    double slowness; /* the least 1 / speed */
    int ties;        /* leaves that have the key */
} Branch;

struct NodeIndex {
    int leaves;      /* a power of two; branch i has children 2i and 2i + 1 */
    bool any_shared; /* a task may finish before the work ahead of it does */
    Branch *branches;
};

/* The rankings that need only the ledger's counts. */
ALWAYS_INLINE double count_rank(const Ledger *ledger, Ranking ranking, double speed, int cores) {
    bool free = ledger->cores_held + cores <= ledger->service.cores;
    if (ranking == RANK_WEIGHTED_HELD)
        return (ledger->held + 1) / (speed * ledger->service.cores);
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

static double fastest_class(const Model *model, int node) {
    const Node *of = &model->nodes[node];
    double speed = of->speed;
    for (int i = 0; i < of->class_speed_count; i++)
        speed = greater(speed, of->class_speeds[i].speed);
    return speed * (of->throughput_count ? greater(of->throughput[0], 1) : 1);
}

/* For the rankings by time: the soonest that any task could start, or -INFINITY for at once. */
static double key_of(View *view, Ranking ranking, int node) {
    const Ledger *ledger = &view->ledgers.of[node];
    if (!node_is_open(view, node))
        return INFINITY;
    if (ranking < RANK_WAIT)
        return count_rank(ledger, ranking, fastest_class(view->model, node) * ledger->factor, 1);
    double wait = 0;
    if (!discipline_shares_cores(ledger->service.discipline))
        wait = queue_wait(&view->ledgers, node, &(Claim){-1, -INFINITY, 0, 1, 0});
    else if (ranking == RANK_WAIT ||
             (ledger->service.cores == 1 && !view->model->nodes[node].throughput_count))
        wait = station_backlog(&view->ledgers, node);
    return wait > 0 ? view->ledgers.now + wait : -INFINITY;
}

static void combine(Branch *branches, Ranking ranking, int parent) {
    const Branch *left = &branches[2 * parent], *right = left + 1;
    /* A slower node that frees as soon does not finish as soon. */
    bool right_ties =
        right->key <= left->key && (ranking != RANK_FINISH || right->slowness <= left->slowness);
    branches[parent].key = lesser(left->key, right->key);
    branches[parent].ties = (left->key <= right->key) * left->ties + right_ties * right->ties;
}

static void refresh(View *view) {
    for (int i = 0; i < view->changed_count; i++) {
        int node = view->changed[i];
        view->is_changed[node] = false;
        for (int ranking = 0; ranking < RANKING_COUNT; ranking++) {
            NodeIndex *index = view->indexes[ranking];
            if (!index)
                continue;
            int at = index->leaves + view->place_of[node];
            double key = key_of(view, ranking, node);
            if (key == index->branches[at].key)
                continue;
            for (index->branches[at].key = key; (at /= 2);)
                combine(index->branches, ranking, at);
        }
    }
    view->changed_count = 0;
}

static int faster_first(const void *left, const void *right, void *context) {
    const Node *nodes = context;
    int a = *(const int *)left, b = *(const int *)right;
    return nodes[a].speed != nodes[b].speed ? (nodes[a].speed < nodes[b].speed ? 1 : -1) : a - b;
}

static bool order_by_speed(View *view) {
    int count = view->model->node_count;
    view->by_speed = ARENA_NEW(&view->arena, int, count);
    view->place_of = ARENA_NEW(&view->arena, int, count);
    view->changed = ARENA_NEW(&view->arena, int, count);
    bool *is_changed = ARENA_NEW(&view->arena, bool, count);
    if (view->arena.failed)
        return false;
    for (int i = 0; i < count; i++)
        view->by_speed[i] = i;
    qsort_r(view->by_speed, (size_t)count, sizeof(int), faster_first, view->model->nodes);
    for (int i = 0; i < count; i++)
        view->place_of[view->by_speed[i]] = i;
    view->is_changed = is_changed;
    return true;
}

/* NULL if memory ran out. */
static NodeIndex *index_for(View *view, Ranking ranking) {
    const Model *model = view->model;
    if (view->indexes[ranking]) {
        refresh(view);
        return view->indexes[ranking];
    }
    if (!view->is_changed && !order_by_speed(view))
        return NULL;
    int leaves = 1;
    while (leaves < model->node_count)
        leaves *= 2;
    NodeIndex *index = ARENA_NEW(&view->arena, NodeIndex, 1);
    Branch *branches = ARENA_NEW(&view->arena, Branch, 2 * leaves);
    if (view->arena.failed)
        return NULL;
    *index = (NodeIndex){.leaves = leaves, .branches = branches};
    for (int i = 0; i < leaves; i++) {
        int node = i < model->node_count ? view->by_speed[i] : NO_NODE;
        branches[leaves + i] = node == NO_NODE ? (Branch){INFINITY, 1e100, 0}
                                               : (Branch){key_of(view, ranking, node),
                                                          1 / fastest_class(model, node), 1};
        index->any_shared |=
            node != NO_NODE && discipline_shares_cores(model->nodes[node].discipline);
    }
    for (int i = leaves - 1; i > 0; i--) {
        combine(branches, ranking, i);
        branches[i].slowness = lesser(branches[2 * i].slowness, branches[2 * i + 1].slowness);
    }
    return view->indexes[ranking] = index;
}

typedef struct {
    const Decision *decision;
    const NodeIndex *index;
    Ranking ranking;
    Random *random;  /* NULL to give ties to the faster node */
    double demand;   /* over a speed, the least run time */
    double transfer; /* the least to any node */
    int best;
    double rank, cutoff;
} Search;

ALWAYS_INLINE double bound_of(const Search *search, const Branch *branch) {
    if (search->ranking < RANK_WAIT)
        return branch->key;
    double wait = branch->key - search->decision->now;
    if (search->ranking == RANK_WAIT)
        return greater(wait, search->transfer);
    double run = search->demand * branch->slowness;
    if (search->index->any_shared && isfinite(wait))
        wait = lesser(wait, run);
    return greater(wait, search->transfer) + clock_round_up(search->decision->model, run);
}

static void visit(Search *search, int leaf) {
    View *view = search->decision->view;
    int node = view->by_speed[leaf];
    double rank = rank_of(search->decision, search->ranking, node);
    if (rank < search->rank) {
        search->best = node;
        search->rank = rank;
        /* A bound and its rank round differently; without slack, every tie would be visited. */
        search->cutoff = rank - 1e-12 * fabs(rank);
    }
    if (view->ledgers.residual)
        note_change(view, node);
}

/* Depth first, the more promising child first, and of equal ones either in proportion to its ties.
 */
static void descend(Search *search, int root) {
    const Branch *branches = search->index->branches;
    int leaves = search->index->leaves, depth = 1;
    struct {
        double bound;
        int at;
    } later[32] = {{bound_of(search, &branches[root]), root}};
    while (depth) {
        int at = later[--depth].at;
        double bound = later[depth].bound;
        while (bound < search->cutoff && at < leaves) {
            const Branch *children = &branches[2 * at];
            double left = bound_of(search, children), right = bound_of(search, children + 1);
            bool by_lot = search->random &&
                          random_below(search->random, children[0].ties + children[1].ties) >=
                              children[0].ties;
            at = 2 * at + ((right < left) | ((right <= left) & by_lot));
            bound = lesser(left, right);
            later[depth].bound = greater(left, right);
            later[depth++].at = at ^ 1;
        }
        if (bound < search->cutoff)
            visit(search, at - leaves);
    }
}

static Search search_for(const Decision *decision, const NodeIndex *index, Ranking ranking,
                         Random *random) {
    const Model *model = decision->model;
    const Task *task = decision->task;
    Search search = {decision,          index, ranking, random, .best = NO_NODE, .rank = INFINITY,
                     .cutoff = INFINITY};
    search.demand = task->work / (task->cpu_share * decision->view->top_factor);
    if (ranking >= RANK_WAIT && model->has_transfers && decision->home != NO_NODE &&
        (model->network.next_hop || !(model->network.radio.bandwidth > 0))) {
        double transfer = decision_forecast(decision, decision->home).transfer;
        search.transfer = isfinite(transfer) ? transfer : 0;
    }
    return search;
}

int decision_least(const Decision *decision, Ranking ranking, Random *random) {
    int local = decision->model->node_count;
    NodeIndex *index = local > MOST_SCANNED ? index_for(decision->view, ranking) : NULL;
    if (!index)
        return scan(decision, ranking, random);
    Search search = search_for(decision, index, ranking, random);
    descend(&search, 1);
    double own = decision->count > local ? rank_of(decision, ranking, local) : INFINITY;
    if (own < search.rank ||
        (isfinite(own) && own == search.rank && !random_below(random, index->branches[1].ties + 1)))
        return local;
    return search.best == NO_NODE ? scan(decision, ranking, random) : search.best;
}

int decision_shortlist(const Decision *decision, int most, int *candidates) {
    const Model *model = decision->model;
    int count = 0;
    NodeIndex *index = model->node_count > most ? index_for(decision->view, RANK_WAIT) : NULL;
    if (!index) {
        for (int i = 0; i < model->node_count && count < most; i++)
            if (decision_allows(decision, i))
                candidates[count++] = i;
    } else {
        /* Where distance matters, one place is kept for the home node. */
        bool near = most > 1 && (model->network.next_hop || model->network.radio.bandwidth > 0) &&
                    decision_allows(decision, decision->home);
        if (near)
            candidates[count++] = decision->home;
        int size = 1;
        while ((model->node_count + size - 1) / size > most - near)
            size *= 2;
        Search start = search_for(decision, index, RANK_WAIT, NULL);
        for (int first = 0; first < model->node_count; first += size) {
            Search search = start;
            descend(&search, (index->leaves + first) / size);
            if (search.best != NO_NODE && !(near && search.best == decision->home))
                candidates[count++] = search.best;
        }
    }
    if (decision_allows(decision, model->node_count))
        candidates[count++] = model->node_count;
    return count;
}
