/* Ledgers kept without reports, for nodes whose tasks end exactly as predicted. */
#include <stdlib.h>
#include <string.h>

#include "view/state.h"

struct Schedule {
    struct {
        double begin, end;
    } * tasks;
    size_t first, count, capacity;
};

bool view_can_foresee(const View *view) {
    const Observe *observe = &view->model->observe;
    return observe->work == WORK_EXACT && !view->is_late && !(view->needs & NEED_USE) &&
           (!view->needs || view->model->node_count <= MOST_SCANNED);
}

static void show_first(View *view, int node) {
    Ledger *ledger = &view->ledgers.of[node];
    const Schedule *schedule = &view->schedules[node];
    ledger->cores_held = ledger->held = (int)(schedule->count - schedule->first);
    ledger->busy_cores = ledger->held > 0;
    ledger->last_start = schedule->tasks[schedule->first].begin;
    view->first_end[node] = schedule->tasks[schedule->first].end;
    note_change(view, node);
}

static bool make_room(View *view, int node) {
    int count = view->model->node_count;
    if (!view->schedules) {
        view->first_end = ARENA_NEW(&view->arena, double, count);
        if (!view->first_end || !(view->schedules = ARENA_NEW(&view->arena, Schedule, count)))
            return false;
        for (int i = 0; i < count; i++)
            view->first_end[i] = INFINITY;
    }
    Schedule *schedule = &view->schedules[node];
    if (schedule->first && schedule->first >= schedule->count / 2) {
        schedule->count -= schedule->first;
        memmove(schedule->tasks, schedule->tasks + schedule->first,
                schedule->count * sizeof *schedule->tasks);
        schedule->first = 0;
    }
    return schedule->count < MAX_TASKS_IN_SYSTEM &&
           RESERVE(schedule->tasks, schedule->capacity, schedule->count + 64);
}

void view_foresee(View *view, int node, double begin, double end) {
    if (UNLIKELY(!view->schedules ||
                 view->schedules[node].count + 2 > view->schedules[node].capacity) &&
        !make_room(view, node)) {
        view->ledgers.failed = true;
        return;
    }
    Schedule *schedule = &view->schedules[node];
    schedule->tasks[schedule->count].begin = begin;
    schedule->tasks[schedule->count++].end = end;
    /* An entry that never ends follows the last, so that an empty node needs no special case. */
    schedule->tasks[schedule->count].begin = schedule->tasks[schedule->count].end = INFINITY;
    view->ledgers.of[node].busy_until = end;
    show_first(view, node);
}

void foreseen_advance(View *view, double now) {
    uint32_t ended = 0;
    for (int node = 0; node < view->model->node_count; node++)
        ended |= (uint32_t)(view->first_end[node] <= now) << node;
    for (; ended; ended &= ended - 1) {
        int node = __builtin_ctz(ended);
        Schedule *schedule = &view->schedules[node];
        do
            schedule->first++;
        while (schedule->tasks[schedule->first].end <= now);
        show_first(view, node);
    }
}

void foreseen_free(View *view) {
    for (int i = 0; view->schedules && i < view->model->node_count; i++)
        free(view->schedules[i].tasks);
}
