/* Branch and bound over a tree of the nodes in order of speed. A leaf's key does not change with
 * time, and bounds its node's rank from below; the rank itself is worked out as a scan would. */
#include <stdlib.h>

#include "view/rank.h"
#include "view/wait.h"

/* Branch i has children 2i and 2i + 1. Each array is [2 * leaves]. */
struct NodeIndex {
    int leaves;       /* a power of two */
    bool any_shared;  /* a task may finish before the work ahead of it does */
    double *key;      /* the least of the subtree */
    int *ties;        /* leaves that have the key */
    double *slowness; /* the least 1 / speed */
    bool *outpaced;   /* its ties do not count for its parent */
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
    if (view->closed_nodes && !node_is_open(view, node))
        return INFINITY;
    if (ranking < RANK_WAIT) {
        double speed =
            ranks_by_speed(ranking) ? fastest_class(view->model, node) * ledger->factor : 0;
        return count_rank(&view->ledgers, node, ranking, speed, 1);
    }
    if (view->is_plain) {
        double free = plain_free_at(view, node);
        return free > view->ledgers.now ? free : -INFINITY;
    }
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

typedef struct {
    double key;
    int ties;
} Branch;

ALWAYS_INLINE Branch parent_of(const NodeIndex *index, size_t at, Branch own) {
    double key = lesser(index->key[at ^ 1], own.key);
    int own_count = (own.key <= key) > index->outpaced[at];
    int other_count = (index->key[at ^ 1] <= key) > index->outpaced[at ^ 1];
    return (Branch){key, own.ties * own_count + index->ties[at ^ 1] * other_count};
}

static void set_key(const NodeIndex *of, int place, double key) {
    const NodeIndex index = *of;
    size_t at = (size_t)index.leaves + (size_t)place;
    if (index.key[at] == key)
        return;
    index.key[at] = key;
    for (Branch branch = {key, 1}; at > 1; at /= 2) {
        branch = parent_of(&index, at, branch);
        index.key[at / 2] = branch.key;
        index.ties[at / 2] = branch.ties;
    }
}

static void refresh(View *view) {
    for (int i = 0; i < view->changed_count; i++) {
        int node = view->changed[i];
        view->is_changed[node] = false;
        for (unsigned left = view->indexed; left; left &= left - 1) {
            Ranking ranking = __builtin_ctz(left);
            set_key(view->indexes[ranking], view->place_of[node], key_of(view, ranking, node));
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

NEVER_INLINE NodeIndex *create_index(View *view, Ranking ranking) {
    const Model *model = view->model;
    Arena *arena = &view->arena;
    int leaves = 1;
    while (leaves < model->node_count)
        leaves *= 2;
    NodeIndex *index = ARENA_NEW(arena, NodeIndex, 1);
    if (!index || (!view->is_changed && !order_by_speed(view)))
        return NULL;
    *index = (NodeIndex){.leaves = leaves,
                         .key = ARENA_NEW(arena, double, 2 * leaves),
                         .ties = ARENA_NEW(arena, int, 2 * leaves),
                         .slowness = ARENA_NEW(arena, double, 2 * leaves),
                         .outpaced = ARENA_NEW(arena, bool, 2 * leaves)};
    if (arena->failed)
        return NULL;
    for (int i = 0; i < leaves; i++) {
        int node = i < model->node_count ? view->by_speed[i] : NO_NODE;
        index->key[leaves + i] = node == NO_NODE ? INFINITY : key_of(view, ranking, node);
        index->ties[leaves + i] = node != NO_NODE;
        index->slowness[leaves + i] = node == NO_NODE ? 1e100 : 1 / fastest_class(model, node);
        index->any_shared |=
            node != NO_NODE && discipline_shares_cores(model->nodes[node].discipline);
    }
    for (size_t i = (size_t)leaves - 1; i > 0; i--) {
        const double *slowness = &index->slowness[2 * i];
        index->slowness[i] = lesser(slowness[0], slowness[1]);
        /* A slower node that frees as soon does not finish as soon. */
        index->outpaced[2 * i + 1] = ranking == RANK_FINISH && slowness[1] > slowness[0];
        Branch branch = parent_of(index, 2 * i, (Branch){index->key[2 * i], index->ties[2 * i]});
        index->key[i] = branch.key;
        index->ties[i] = branch.ties;
    }
    view->indexed |= 1U << ranking;
    return view->indexes[ranking] = index;
}

/* NULL if memory ran out. */
static NodeIndex *index_for(View *view, Ranking ranking) {
    if (!view->indexes[ranking])
        return create_index(view, ranking);
    refresh(view);
    return view->indexes[ranking];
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
typedef enum { BOUND_KEY, BOUND_WAIT, BOUND_FINISH, BOUND_SENDERS, BOUND_ANY } BoundKind;

ALWAYS_INLINE double bound_of(const Search *search, const NodeIndex *index, BoundKind kind,
                              size_t at) {
    double key = index->key[at];
    if (kind == BOUND_KEY)
        return key;
    double wait = key - search->now;
    if (kind == BOUND_WAIT)
        return greater(wait, search->transfer);
    double run = search->demand * index->slowness[at];
    if (kind == BOUND_FINISH)
        return greater(wait, search->transfer) + run;
    if (kind == BOUND_SENDERS)
        return isinf(key) ? INFINITY
                          : clock_round_up(search->decision->model, search->transfer + run * key);
    if (index->any_shared && isfinite(wait))
        wait = lesser(wait, run);
    return greater(wait, search->transfer) + clock_round_up(search->decision->model, run);
}

/* Times that are not negative compare as their bits do, and sooner. */
static inline uint64_t bits_of(double time) {
    uint64_t bits;
    memcpy(&bits, &time, sizeof bits);
    return bits;
}

static void visit(Search *search, int node) {
    View *view = search->decision->view;
    double rank = rank_of(search->decision, search->ranking, node, search->rank);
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
ALWAYS_INLINE void descend_with(Search *search, BoundKind kind, size_t root) {
    const Search fixed = *search;
    const NodeIndex index = *fixed.index;
    const size_t leaves = (size_t)index.leaves;
    size_t later[32], depth = 1;
    later[0] = root;
    double later_bound[32];
    later_bound[0] = bound_of(&fixed, &index, kind, root);
    /* One draw seeds a multiplicative generator, which is all that the lots need. */
    uint64_t lot = fixed.random ? random_bits(fixed.random) | 1 : 0;
    while (depth--) {
        size_t at = later[depth];
        double bound = later_bound[depth], cutoff = search->cutoff;
        while (bound < cutoff && at < leaves) {
            at *= 2;
            /* The eight branches two levels further down are one cache line. */
            size_t ahead = 4 * at & (2 * leaves - 1);
            __builtin_prefetch(&index.key[ahead]);
            __builtin_prefetch(&index.ties[ahead]);
            if (kind >= BOUND_FINISH)
                __builtin_prefetch(&index.slowness[ahead]);
            double left = bound_of(&fixed, &index, kind, at),
                   right = bound_of(&fixed, &index, kind, at + 1);
            lot *= UINT64_C(0xd1342543de82ef95);
            uint64_t left_ties = (unsigned)index.ties[at],
                     ties = left_ties + (unsigned)index.ties[at + 1];
            bool by_lot = (lot >> 32) * ties >> 32 >= left_ties;
            at += kind == BOUND_KEY ? (right < left) | ((right <= left) & by_lot)
                                    : bits_of(right) < bits_of(left) + by_lot;
            bound = lesser(left, right);
            later_bound[depth] = greater(left, right);
            later[depth++] = at ^ 1;
        }
        if (bound < cutoff)
            visit(search, fixed.decision->view->by_speed[at - leaves]);
    }
}

static void descend(Search *search, size_t root) {
    const List *own_flows = search->decision->view->ledgers.flows_of_device;
    if (search->ranking == RANK_FINISH && own_flows) {
        descend_with(search, BOUND_SENDERS, root);
        /* The bound does not hold where the device is a sender already. */
        for (ListLink *link = own_flows[search->decision->source].first; link; link = link->next)
            visit(search, OWNER_OF(link, Flow, of_device)->station);
    } else if (search->ranking < RANK_WAIT)
        descend_with(search, BOUND_KEY, root);
    else if (search->ranking == RANK_WAIT)
        descend_with(search, BOUND_WAIT, root);
    else if (!search->index->any_shared && !(search->decision->model->slot > 0))
        descend_with(search, BOUND_FINISH, root);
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
    return (Least){search.best, search.rank, index->ties[1]};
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
        descend(&search, (size_t)((index->leaves + first) / size));
        if (search.best != NO_NODE)
            nodes[count++] = search.best;
    }
    return count;
}
