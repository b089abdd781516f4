/* Branch and bound over a tree of the nodes in order of speed. A leaf's key does not change with
 * time, and bounds its node's rank from below; the rank itself is worked out as a scan would. */
#include <stdlib.h>

#include "view/rank.h"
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

static double fastest_class(const Model *model, int node) {
    const Node *of = &model->nodes[node];
    double speed = of->speed;
    for (int i = 0; i < of->class_speed_count; i++)
        speed = greater(speed, of->class_speeds[i].speed);
    return speed * (of->throughput_count ? greater(of->throughput[0], 1) : 1);
}

/* For the rankings by time: the soonest that any task could start, or -INFINITY for at once; or
 * the factor by which a new sender would be slowed. */
static double key_of(View *view, Ranking ranking, int node) {
    const Ledger *ledger = &view->ledgers.of[node];
    if (!node_is_open(view, node))
        return INFINITY;
    if (ranking < RANK_WAIT)
        return count_rank(ledger, ranking, fastest_class(view->model, node) * ledger->factor, 1);
    if (ranking == RANK_FINISH && view->ledgers.flows_of_device)
        return greater(1, ((double)ledger->busy_cores + ledger->pending_flows + 1) /
                              ledger->service.cores);
    double wait = 0;
    if (!discipline_shares_cores(ledger->service.discipline))
        wait = queue_wait(&view->ledgers, node, &(Claim){-1, -INFINITY, 0, 1, 0});
    else if (ranking == RANK_WAIT ||
             (ledger->service.cores == 1 && !view->model->nodes[node].throughput_count))
        wait = station_backlog(&view->ledgers, node);
    return wait > 0 ? view->ledgers.now + wait : -INFINITY;
}

/* False if the parent stays as it was. */
ALWAYS_INLINE bool combine(Branch *branches, Ranking ranking, int parent) {
    const Branch *left = &branches[2 * parent], *right = left + 1;
    /* A slower node that frees as soon does not finish as soon. */
    int right_ties = (right->key <= left->key) &
                     ((ranking != RANK_FINISH) | (right->slowness <= left->slowness));
    double key = lesser(left->key, right->key);
    int ties = (left->ties & -(left->key <= right->key)) + (right->ties & -right_ties);
    bool changes = (key != branches[parent].key) | (ties != branches[parent].ties);
    branches[parent].key = key;
    branches[parent].ties = ties;
    return changes;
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
            index->branches[at].key = key_of(view, ranking, node);
            while ((at /= 2) && combine(index->branches, ranking, at))
                continue;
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
    Random *random; /* NULL to give ties to the faster node */
    double now;
    double demand;   /* over a speed, the least run time; 0 if that does not count */
    double transfer; /* the least to any node */
    int best;
    double rank, cutoff;
} Search;

/* How much of a bound's formula a search needs. */
typedef enum { BOUND_KEY, BOUND_TIME, BOUND_SENDERS, BOUND_ANY } BoundKind;

ALWAYS_INLINE double bound_of(const Search *search, BoundKind kind, const Branch *branch) {
    if (kind == BOUND_KEY)
        return branch->key;
    double wait = branch->key - search->now, run = search->demand * branch->slowness;
    if (kind == BOUND_TIME)
        return greater(wait, search->transfer) + run;
    if (kind == BOUND_SENDERS)
        return isinf(branch->key)
                   ? INFINITY
                   : clock_round_up(search->decision->model, search->transfer + run * branch->key);
    if (search->index->any_shared && isfinite(wait))
        wait = lesser(wait, run);
    return greater(wait, search->transfer) + clock_round_up(search->decision->model, run);
}

static void visit(Search *search, int node) {
    View *view = search->decision->view;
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
ALWAYS_INLINE void descend_with(Search *search, BoundKind kind, int root) {
    const Search fixed = *search;
    const Branch *branches = fixed.index->branches;
    int leaves = fixed.index->leaves, depth = 1, later[32];
    double later_bound[32];
    later[0] = root;
    later_bound[0] = bound_of(&fixed, kind, &branches[root]);
    /* One draw seeds a multiplicative generator, which is all that the lots need. */
    uint64_t lot = fixed.random ? random_bits(fixed.random) | 1 : 0;
    while (depth--) {
        int at = later[depth];
        double bound = later_bound[depth], cutoff = search->cutoff;
        while (bound < cutoff && at < leaves) {
            const Branch *children = &branches[2 * at];
            double left = bound_of(&fixed, kind, children),
                   right = bound_of(&fixed, kind, children + 1);
            lot *= UINT64_C(0xd1342543de82ef95);
            int by_lot = (int)((lot >> 32) * (uint64_t)(children[0].ties + children[1].ties) >>
                               32) >= children[0].ties;
            at = 2 * at + ((right < left) | ((right <= left) & by_lot));
            bound = lesser(left, right);
            later_bound[depth] = greater(left, right);
            later[depth++] = at ^ 1;
        }
        if (bound < cutoff)
            visit(search, fixed.decision->view->by_speed[at - leaves]);
    }
}

static void descend(Search *search, int root) {
    const List *own_flows = search->decision->view->ledgers.flows_of_device;
    if (search->ranking == RANK_FINISH && own_flows) {
        descend_with(search, BOUND_SENDERS, root);
        /* The bound does not hold where the device is a sender already. */
        for (ListLink *link = own_flows[search->decision->source].first; link; link = link->next)
            visit(search, OWNER_OF(link, Flow, of_device)->station);
    } else if (search->ranking < RANK_WAIT)
        descend_with(search, BOUND_KEY, root);
    else if (search->ranking == RANK_WAIT ||
             !(search->index->any_shared || search->decision->model->slot > 0))
        descend_with(search, BOUND_TIME, root);
    else
        descend_with(search, BOUND_ANY, root);
}

static Search search_for(const Decision *decision, const NodeIndex *index, Ranking ranking,
                         Random *random) {
    const Model *model = decision->model;
    const Task *task = decision->task;
    Search search = {decision,          index, ranking, random, .best = NO_NODE, .rank = INFINITY,
                     .cutoff = INFINITY};
    search.now = decision->now;
    if (ranking == RANK_FINISH)
        search.demand = task->work / (task->cpu_share * decision->view->top_factor);
    if (ranking >= RANK_WAIT && model->has_transfers && decision->home != NO_NODE &&
        (model->network.next_hop || !(model->network.radio.bandwidth > 0))) {
        double transfer = decision_forecast(decision, decision->home).transfer;
        search.transfer = isfinite(transfer) ? transfer : 0;
    }
    return search;
}

Least index_least(const Decision *decision, Ranking ranking, Random *random) {
    const NodeIndex *index = index_for(decision->view, ranking);
    if (!index)
        return (Least){NO_NODE, INFINITY, 0};
    Search search = search_for(decision, index, ranking, random);
    descend(&search, 1);
    return (Least){search.best, search.rank, index->branches[1].ties};
}

int index_least_by_band(const Decision *decision, int most, int *nodes) {
    const NodeIndex *index = index_for(decision->view, RANK_WAIT);
    int total = decision->model->node_count, size = 1, count = 0;
    if (!index)
        return 0;
    while ((total + size - 1) / size > most)
        size *= 2;
    Search start = search_for(decision, index, RANK_WAIT, NULL);
    for (int first = 0; first < total; first += size) {
        Search search = start;
        descend(&search, (index->leaves + first) / size);
        if (search.best != NO_NODE)
            nodes[count++] = search.best;
    }
    return count;
}
