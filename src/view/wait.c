#include "view/wait.h"

#include <stdlib.h>
#include <string.h>

/* A longer queue is poured over the cores instead, which is off by less than one task. */
enum { MOST_REPLAYED = 32 };

/* The ends of more running tasks are sorted all at once. */
enum { MOST_INSERTED = 128 };

static void plan_insert(Plan *plan, double end, int cores) {
    int at = plan->count;
    while (at > 0 && plan->ends[at - 1] > end)
        at--;
    memmove(plan->ends + at + cores, plan->ends + at, (size_t)(plan->count - at) * sizeof(double));
    for (int i = 0; i < cores; i++)
        plan->ends[at + i] = end;
    plan->count += cores;
}

static int sooner_first(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* When `wanted` cores are free at once. */
static double plan_free_at(const Plan *plan, int cores, int wanted, double heard) {
    int lacking = wanted - (cores - plan->count);
    return lacking > 0 ? greater(plan->ends[lacking - 1], heard) : heard;
}

static void plan_replay(Plan *plan, const Ledger *ledger, double heard) {
    int cores = ledger->service.cores;
    double begin = heard;
    for (const ListLink *link = ledger->waiting.first; link; link = link->next) {
        const Booking *booking = (const Booking *)link;
        double due = ledger_clock(ledger, booking->due);
        double free = plan_free_at(plan, cores, booking->cores, begin);
        if (free >= due)
            continue;
        begin = free;
        int lacking = booking->cores - (cores - plan->count);
        if (lacking > 0) {
            plan->count -= lacking;
            memmove(plan->ends, plan->ends + lacking, (size_t)plan->count * sizeof(double));
        }
        double end = greater(begin, ledger_clock(ledger, booking->earliest)) + booking->seconds;
        plan_insert(plan, lesser(end, due), booking->cores);
    }
    /* Tasks start in order, so a core that a wide task left idle is of no use before it starts. */
    if (begin > heard)
        plan_insert(plan, begin, cores - plan->count);
}

static const Plan *plan_of(Ledgers *ledgers, int station, double heard) {
    Ledger *ledger = &ledgers->of[station];
    Plan *plan = &ledger->plan;
    bool ages = ledgers->residual || ledgers->heard != ledgers->now;
    if (!isnan(plan->now) && (!ages || plan->heard == heard))
        return plan;
    plan->count = 0;
    int cores = ledger->service.cores;
    if (!RESERVE(plan->ends, plan->capacity,
                 ledger->cores_held < cores ? ledger->cores_held : cores)) {
        ledgers->failed = true;
        return plan;
    }
    int waiting = ledger->held;
    for (const ListLink *link = ledger->running.first; link; link = link->next, waiting--) {
        const Booking *booking = (const Booking *)link;
        double end = expected_end(ledgers, booking, heard);
        if (ledger->held - waiting < MOST_INSERTED)
            plan_insert(plan, end, booking->cores);
        else
            for (int i = 0; i < booking->cores; i++)
                plan->ends[plan->count++] = end;
    }
    if (ledger->held - waiting > MOST_INSERTED)
        qsort(plan->ends, (size_t)plan->count, sizeof(double), sooner_first);
    plan->replayed = ledger->service.discipline == DISCIPLINE_FIFO && waiting <= MOST_REPLAYED;
    if (plan->replayed)
        plan_replay(plan, ledger, heard);
    plan->heard = heard;
    plan->now = ledgers->now;
    return plan;
}

/* The level that `work` core-seconds reach when poured over the cores, each from when it frees. */
static double poured(const Plan *plan, int cores, double work, double heard) {
    double level = heard;
    int filling = cores - plan->count;
    for (int i = 0; i < plan->count; i++, filling++) {
        double next = greater(plan->ends[i], level), room = (next - level) * filling;
        if (filling && room >= work)
            break;
        work -= room;
        level = next;
    }
    return level + work / filling;
}

static double memory_wait(Ledgers *ledgers, int station, const Claim *claim) {
    const Ledger *ledger = &ledgers->of[station];
    if (!(claim->memory > 0))
        return 0;
    double excess = ledger->memory + claim->memory - node_room(&ledgers->model->nodes[station]);
    if (!(excess > 0 && ledger->memory > 0))
        return 0;
    /* Memory frees about in step with the work, which only the running cores do. */
    double cores = ledger->service.cores,
           working = lesser(greater((double)ledger->busy_cores, 1), cores);
    return station_backlog(ledgers, station) * cores / working * lesser(excess / ledger->memory, 1);
}

double general_queue_wait(Ledgers *ledgers, int station, const Claim *claim) {
    const Ledger *ledger = &ledgers->of[station];
    int cores = ledger->service.cores;
    double for_memory = memory_wait(ledgers, station, claim);
    if (ledger->cores_held + claim->cores <= cores)
        return for_memory;
    double heard = heard_clock(ledgers, station);
    const Plan *plan = plan_of(ledgers, station, heard);
    double ahead = plan->replayed ? 0 : ledger->queued + ledger->incoming;
    if (ledger->service.discipline != DISCIPLINE_FIFO)
        ahead = sum_tree_up_to(ledger->tree, ledger->service.discipline == DISCIPLINE_SJF
                                                 ? claim->seconds
                                                 : claim->due)
                    .weight;
    double free = plan_free_at(plan, cores, claim->cores, heard);
    if (ahead > 0)
        free = greater(free, poured(plan, cores, ahead, heard));
    return greater((free - ledger_clock(ledger, ledgers->now)) / ledger->factor, for_memory);
}

/* What a flow that has outlived its estimate is taken to have left. */
static double overdue_seconds(const Ledgers *ledgers, int station) {
    const Model *model = ledgers->model;
    if (!ledgers->residual || station >= model->node_count)
        return 0;
    double slope = ledgers->residual->slope;
    return model->workload.mean_demand / model->nodes[station].speed * (1 + slope);
}

/* The work that the flows get done by the time that each has had up to `level` more service. */
static double work_up_to(const Ledgers *ledgers, int station, double clock, double level) {
    const Ledger *ledger = &ledgers->of[station];
    Sums all = sum_tree_total(ledger->tree), overdue = sum_tree_up_to(ledger->tree, clock);
    Sums ending = isinf(level) ? all : sum_tree_up_to(ledger->tree, clock + level);
    double work = ending.moment - overdue.moment - clock * (ending.weight - overdue.weight);
    if (all.weight > ending.weight)
        work += level * (all.weight - ending.weight);
    if (ledger->pending_flows)
        work += lesser(ledger->pending_work, ledger->pending_flows * level);
    return greater(work, 0) + overdue.weight * lesser(overdue_seconds(ledgers, station), level);
}

static double capacity_at(const Ledgers *ledgers, int station, int64_t sharers) {
    int cores = ledgers->of[station].service.cores;
    sharers = sharers > cores ? sharers : cores;
    return (double)sharers * station_share(ledgers->model, station, cores, sharers);
}

double station_backlog(Ledgers *ledgers, int station) {
    const Ledger *ledger = &ledgers->of[station];
    double clock = ledger_clock(ledger, ledgers->now);
    if (!ledger->held || !ledgers->timed)
        return 0;
    if (discipline_shares_cores(ledger->service.discipline))
        return work_up_to(ledgers, station, clock, INFINITY) /
               (capacity_at(ledgers, station, ledger->busy_cores) * ledger->factor);
    if (ledger->service.cores == 1 && ledger->service.discipline == DISCIPLINE_FIFO)
        return queue_wait(ledgers, station, NULL);
    double heard = heard_clock(ledgers, station), work = ledger->queued + ledger->incoming;
    for (const ListLink *link = ledger->running.first; link; link = link->next) {
        const Booking *booking = (const Booking *)link;
        work += (expected_end(ledgers, booking, heard) - heard) * booking->cores;
    }
    return greater(work / ledger->service.cores - (clock - heard), 0) / ledger->factor;
}

double shared_finish(Ledgers *ledgers, int station, const Claim *claim, double after) {
    const Model *model = ledgers->model;
    const Ledger *ledger = &ledgers->of[station];
    int cores = ledger->service.cores;
    double alone = claim->seconds / station_share(model, station, cores, claim->cores);
    after = greater(after, memory_wait(ledgers, station, claim));
    if (!ledger->held || !ledgers->timed)
        return after + alone / ledger->factor;

    const Flow *own = ledger->service.discipline == DISCIPLINE_PER_SENDER
                          ? pair_map_get(&ledgers->flow_of, station, claim->sender)
                          : NULL;
    double clock = ledger_clock(ledger, ledgers->now);
    double ahead = own ? own->waiting + (own->cores ? greater(own->end - clock, 0) : 0) : 0;
    int64_t sharers = ledger->busy_cores + ledger->pending_flows + (own ? 0 : claim->cores);
    if (model->slot > 0 && ledger->service.discipline == DISCIPLINE_PER_SENDER) {
        /* Slots lose what a sender leaves of its share, so count on no sender making room. */
        double rate = ledger->factor * station_share(model, station, cores, sharers);
        return greater(after, ahead / rate) + claim->seconds / rate;
    }
    /* The service that one flow gets until the claim ends, and the part of it that is slowed. */
    double level = greater(ahead, after * ledger->rate) + claim->seconds, slowed = level;
    bool batches = station < model->node_count && model->nodes[station].throughput_count;
    double room = cores - claim->cores - ledger->pending_flows + (own != NULL);
    if (cores > 1 && !batches && room >= 0) {
        double overdue = overdue_seconds(ledgers, station);
        double key = sum_tree_key_from_top(ledger->tree, room);
        slowed = isinf(key) ? 0 : lesser(key > clock ? key - clock : overdue, level);
    }
    double idle = level - ahead - claim->seconds;
    double work = work_up_to(ledgers, station, clock, slowed) +
                  greater(slowed - ahead - idle, 0) * claim->cores;
    double seconds = work / capacity_at(ledgers, station, sharers) + level - slowed;
    return greater(after + alone / ledger->factor, seconds / ledger->factor);
}
