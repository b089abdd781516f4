#include "view/cores.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_REPLAYED = 32,  /* a longer queue is poured over the cores, off by less than one task */
    MOST_INSERTED = 128, /* the ends of more running tasks are sorted all at once */
};

void cores_free(Cores *cores) {
    if (!cores)
        return;
    free(cores->running.of);
    free(cores->plan.of);
    free(cores);
}

/* How many come later than `end`. */
static inline int count_later(const Ends *ends, double end) {
    int first = 0;
    for (int left = ends->count; left > 0; left /= 2)
        first += ends->of[first + (left - 1) / 2] > end ? (left + 1) / 2 : 0;
    return first;
}

static inline void insert(Ends *ends, double end, int cores) {
    int at = count_later(ends, end);
    memmove(ends->of + at + cores, ends->of + at, (size_t)(ends->count - at) * sizeof(double));
    for (int i = 0; i < cores; i++)
        ends->of[at + i] = end;
    ends->count += cores;
}

static bool make_room(Ledgers *ledgers, Ends *ends, int64_t count) {
    ledgers->failed |= !RESERVE(ends->of, ends->capacity, count + 1);
    return !ledgers->failed;
}

void cores_take(Ledgers *ledgers, const Ledger *ledger, const Booking *booking) {
    Cores *cores = ledger->cores;
    cores_replan(cores);
    cores->is_current =
        cores->is_current && make_room(ledgers, &cores->running, ledger->busy_cores);
    if (!cores->is_current)
        return;
    double end = planned_end(ledger, booking);
    insert(&cores->running, end, booking->cores);
    cores->total += end * booking->cores;
}

void cores_release(const Ledger *ledger, const Booking *booking) {
    Cores *cores = ledger->cores;
    Ends *ends = &cores->running;
    if (!cores->is_current)
        return;
    double end = planned_end(ledger, booking);
    int at = count_later(ends, end);
    ends->count -= booking->cores;
    memmove(ends->of + at, ends->of + at + booking->cores,
            (size_t)(ends->count - at) * sizeof(double));
    cores->total = ends->count ? cores->total - end * booking->cores : 0;
}

static int later_first(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* Where sizes are inexact, every end moves with time, and the list is of use only this once. */
static void list_running(const Ledgers *ledgers, const Ledger *ledger, double heard) {
    Cores *cores = ledger->cores;
    Ends *ends = &cores->running;
    int tasks = 0;
    ends->count = 0;
    cores->total = 0;
    for (const ListLink *link = ledger->running.first; link; link = link->next) {
        const Booking *booking = (const Booking *)link;
        double end = ledgers->residual ? expected_end(ledgers, booking, heard)
                                       : planned_end(ledger, booking);
        cores->total += end * booking->cores;
        if (++tasks <= MOST_INSERTED)
            insert(ends, end, booking->cores);
        else
            for (int i = 0; i < booking->cores; i++)
                ends->of[ends->count++] = end;
    }
    if (tasks > MOST_INSERTED)
        qsort(ends->of, (size_t)ends->count, sizeof(double), later_first);
    cores->is_current = !ledgers->residual;
}

/* NULL if memory ran out. */
static Cores *cores_of(Ledgers *ledgers, Ledger *ledger, double heard) {
    if (!ledger->cores && !(ledger->cores = calloc(1, sizeof(Cores)))) {
        ledgers->failed = true;
        return NULL;
    }
    Cores *cores = ledger->cores;
    bool ages = ledgers->residual || ledgers->heard != ledgers->now;
    if (ages && cores->heard != heard)
        cores_replan(cores);
    if (cores->is_current || cores->widest_claim)
        return cores;
    if (!make_room(ledgers, &cores->running, ledger->busy_cores))
        return NULL;
    list_running(ledgers, ledger, heard);
    return cores;
}

/* When `wanted` of `cores` cores are free at once. */
static double free_at(const Ends *ends, int cores, int wanted, double heard) {
    int lacking = wanted - (cores - ends->count);
    return lacking > 0 ? greater(ends->of[ends->count - lacking], heard) : heard;
}

static void replay(Ends *plan, int cores, const Ledger *ledger, double heard) {
    double begin = heard;
    for (const ListLink *link = ledger->waiting.first; link; link = link->next) {
        const Booking *booking = (const Booking *)link;
        double due = ledger_clock(ledger, booking->due);
        double free = free_at(plan, cores, booking->cores, begin);
        if (free >= due)
            continue;
        begin = free;
        int lacking = booking->cores - (cores - plan->count);
        plan->count -= lacking > 0 ? lacking : 0;
        double end = greater(begin, ledger_clock(ledger, booking->earliest)) + booking->seconds;
        insert(plan, lesser(end, due), booking->cores);
    }
    /* Tasks start in order, so a core that a wide task left idle is of no use before it starts. */
    if (begin > heard)
        insert(plan, begin, cores - plan->count);
}

/* Cores beyond all that the waiting tasks and the claim could take play no part. */
static bool make_plan(Ledgers *ledgers, int station, int claimed) {
    const Ledger *ledger = &ledgers->of[station];
    Cores *cores = ledger->cores;
    const Ends *running = &cores->running;
    int64_t wanted = cores_held(ledgers, station) - ledger->busy_cores + claimed;
    int kept = wanted < running->count ? (int)wanted : running->count;
    cores->plan_cores = ledger->service.cores - (running->count - kept);
    if (!make_room(ledgers, &cores->plan, cores->plan_cores > kept ? cores->plan_cores : kept))
        return false;
    cores->plan.count = kept;
    memcpy(cores->plan.of, running->of + running->count - kept, (size_t)kept * sizeof(double));
    replay(&cores->plan, cores->plan_cores, ledger, cores->heard);
    return true;
}

/* The level that `work` core-seconds reach when poured over the cores, each from when it frees. */
static double poured(const Ends *ends, int cores, double work, double heard) {
    double level = heard;
    int filling = cores - ends->count;
    for (int i = ends->count; i-- > 0; filling++) {
        double next = greater(ends->of[i], level), room = (next - level) * filling;
        if (filling && room >= work)
            break;
        work -= room;
        level = next;
    }
    return level + work / filling;
}

static double work_ahead(const Ledger *ledger, const Claim *claim) {
    Discipline discipline = ledger->service.discipline;
    if (discipline == DISCIPLINE_FIFO)
        return ledger->queued + ledger->incoming;
    return sum_tree_up_to(ledger->tree, discipline == DISCIPLINE_SJF ? claim->seconds : claim->due)
        .weight;
}

double cores_free_at(Ledgers *ledgers, int station, const Claim *claim, double heard) {
    Ledger *ledger = &ledgers->of[station];
    Cores *cores = cores_of(ledgers, ledger, heard);
    if (!cores)
        return heard;
    bool replays =
        ledger->service.discipline == DISCIPLINE_FIFO && ledger->waiting_count <= MOST_REPLAYED;
    if (cores->widest_claim < claim->cores) {
        cores->heard = cores->widest_claim ? cores->heard : heard;
        if (replays && !make_plan(ledgers, station, claim->cores))
            return heard;
        cores->widest_claim = claim->cores;
    }
    if (replays)
        return free_at(&cores->plan, cores->plan_cores, claim->cores, heard);
    double free = free_at(&cores->running, ledger->service.cores, claim->cores, heard);
    double ahead = work_ahead(ledger, claim);
    return ahead > 0 ? greater(free, poured(&cores->running, ledger->service.cores, ahead, heard))
                     : free;
}

double cores_work_left(Ledgers *ledgers, int station, double heard, double work) {
    Ledger *ledger = &ledgers->of[station];
    const Cores *cores = ledger->busy_cores > MOST_INSERTED && !ledgers->residual
                             ? cores_of(ledgers, ledger, heard)
                             : NULL;
    if (cores) {
        const Ends *ends = &cores->running;
        work += cores->total - heard * ends->count;
        for (int i = ends->count; i-- > 0 && ends->of[i] < heard;)
            work += heard - ends->of[i];
        return work;
    }
    for (const ListLink *link = ledger->running.first; link; link = link->next) {
        const Booking *booking = (const Booking *)link;
        work += (expected_end(ledgers, booking, heard) - heard) * booking->cores;
    }
    return work;
}
