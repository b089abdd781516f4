/* What a plan costs: each task's own forecast, plus the delay that the batch causes itself. */
#include "policy/batch/window.h"

/* A task past a node's limit would be sent elsewhere, so any plan within the limits must win. */
static const double PAST_LIMIT = 1000;

static inline void refresh(const Window *window, Queue *queue) {
    if (queue->plan == window->plan)
        return;
    queue->plan = window->plan;
    queue->taken = 0;
    queue->busy_from = queue->busy_until = 0;
    if (queue->cores > 1) {
        queue->free[0] = (Cores){queue->late_at, queue->cores - queue->early.count};
        queue->free[1] = queue->early;
        queue->free_count = 2;
    }
}

static double cores_free_at(const Queue *queue, int wanted) {
    int at = queue->free_count - 1;
    while (at > 0 && (wanted -= queue->free[at].count) > 0)
        at--;
    return queue->free[at].at;
}

static void take_cores(Queue *queue, int wanted, double until) {
    Cores *free = queue->free;
    int count = queue->free_count, lacking = wanted;
    while (count > 0 && free[count - 1].count <= lacking)
        lacking -= free[--count].count;
    if (count > 0)
        free[count - 1].count -= lacking;
    queue->free_count = count + 1;
    for (; count > 0 && free[count - 1].at < until; count--)
        free[count] = free[count - 1];
    free[count] = (Cores){until, wanted};
}

/* When a stage that could start at `ready` does start. */
ALWAYS_INLINE double serve(const Window *window, const Stage *stage, double ready, double deadline,
                           bool keep) {
    Queue *queue = stage->queue;
    if (queue->cores > 1) {
        double start = greater(ready, cores_free_at(queue, stage->cores));
        if (keep && start < deadline)
            take_cores(queue, stage->cores, lesser(start + stage->seconds, deadline));
        return start;
    }
    if (window->overtakes && ready + stage->seconds <= queue->busy_from)
        return ready;
    double start = greater(ready, queue->busy_until);
    if (keep && start < deadline) {
        queue->busy_from = start > queue->busy_until ? start : queue->busy_from;
        queue->busy_until = lesser(start + stage->seconds, deadline);
    }
    return start;
}

/* A task part of the way along its option. */
typedef struct {
    const Member *member;
    const Option *option;
    double delay;  /* behind its own forecast */
    double caused; /* to others, beyond what their own delays count */
    int stage;
    bool past_limit;
} Trip;

ALWAYS_INLINE void take_stage(Window *window, Trip *trip, bool keep) {
    const Stage *stage = &trip->option->stages[trip->stage++];
    Queue *queue = stage->queue;
    refresh(window, queue);
    double ready = greater(stage->start, stage->reach + trip->delay);
    double start = serve(window, stage, ready, trip->member->deadline, keep);
    trip->delay = start - stage->start;
    /* Two tasks that share a core each lose the shorter one's time, where in a queue only the
     * second would. */
    if (queue->discipline == DISCIPLINE_PS ||
        (queue->discipline == DISCIPLINE_PER_SENDER && queue->last_sender != stage->sender))
        trip->caused += start - ready;
    trip->past_limit |= queue->taken >= queue->room;
    if (keep) {
        queue->taken++;
        queue->last_sender = stage->sender;
    }
}

static inline Trip trip_begin(const Window *window, int member, int choice) {
    const Member *of = &window->members[member];
    return (Trip){of, &of->options[choice], .stage = 0};
}

static inline bool trip_is_over(const Trip *trip) {
    return trip->stage == trip->option->stage_count;
}

static inline double trip_cost(const Trip *trip) {
    double finish = trip->option->finish + trip->delay, deadline = trip->member->deadline;
    double cost = trip->caused + (finish <= deadline ? finish : 2 * deadline);
    return trip->past_limit ? PAST_LIMIT * cost : cost;
}

ALWAYS_INLINE double whole_trip(Window *window, int member, int choice, bool keep) {
    Trip trip = trip_begin(window, member, choice);
    while (!trip_is_over(&trip))
        take_stage(window, &trip, keep);
    return trip_cost(&trip);
}

double plan_peek(Window *window, int member, int choice) {
    return whole_trip(window, member, choice, false);
}

double plan_add(Window *window, int member, int choice) {
    return whole_trip(window, member, choice, true);
}

/* When a trip reaches its next station. */
typedef struct {
    double at;
    Trip *trip;
} Due;

/* Each task takes its first stage in turn, and the later ones in the order of time. */
void plan_evaluate(Window *window, Plan *plan) {
    Trip trips[WIDE_WINDOW];
    Due dues[WIDE_WINDOW]; /* soonest last */
    int begun = 0, due_count = 0;
    double cost = 0;
    plan_begin(window);
    while (begun < window->count || due_count > 0) {
        Trip *trip = begun < window->count ? &trips[begun] : dues[--due_count].trip;
        if (begun < window->count) {
            *trip = trip_begin(window, begun, plan->choice[begun]);
            begun++;
        }
        take_stage(window, trip, true);
        if (trip_is_over(trip)) {
            cost += trip_cost(trip);
            continue;
        }
        double at = window->overtakes ? trip->option->stages[trip->stage].reach + trip->delay : 0;
        int place = due_count++;
        for (; place > 0 && dues[place - 1].at <= at; place--)
            dues[place] = dues[place - 1];
        dues[place] = (Due){at, trip};
    }
    plan->cost = cost;
}
