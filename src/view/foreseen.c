/* Ledgers kept without reports, for nodes whose tasks end exactly as predicted. Only `held` and
 * `busy_until` are kept up. */
#include "view/state.h"

bool view_can_foresee(const View *view) {
    return view->model->observe.work == WORK_EXACT && !view->is_late && !(view->needs & NEED_USE);
}

bool view_begin_foresight(View *view) {
    int count = view->model->node_count;
    if (!view->needs)
        return true;
    view->foreseen_pool = (Pool){&view->arena, NULL};
    view->foreseen = ARENA_NEW(&view->arena, ForeseenQueue, count);
    return view->foreseen && calendar_create(&view->first_ends, count, &view->arena);
}

int64_t view_foreseen_count(const View *view) {
    return view->foreseen_count;
}

void view_keep_notes(View *view, Notes notes) {
    view->notes = notes;
}

void *view_last_note(const View *view, int node) {
    return view->ledgers.failed ? NULL : view->foreseen[node].last + 1;
}

void view_foresee(View *view, int node, double begin, double end) {
    ForeseenQueue *queue = &view->foreseen[node];
    Foreseen *task = pool_take(&view->foreseen_pool, sizeof *task + view->notes.size);
    if (UNLIKELY(!task)) {
        view->ledgers.failed = true;
        return;
    }
    *task = (Foreseen){NULL, INFINITY, begin};
    if (view->ledgers.held[node]++) {
        queue->last->next = task;
        queue->last->next_end = end;
    } else {
        queue->first = task;
        calendar_set(&view->first_ends, node, end);
    }
    queue->last = task;
    view->foreseen_count++;
    view->ledgers.busy_until[node] = end;
    note_change(view, node);
}

void foreseen_advance(View *view, double now) {
    for (double end; (end = calendar_time(&view->first_ends)) <= now;) {
        int node = calendar_station(&view->first_ends);
        Foreseen *task = view->foreseen[node].first;
        calendar_set(&view->first_ends, node, task->next_end);
        view->foreseen[node].first = task->next;
        view->ledgers.held[node]--;
        view->foreseen_count--;
        note_change(view, node);
        if (view->notes.on_end)
            view->notes.on_end(view->notes.context, task + 1, node, end);
        pool_give(&view->foreseen_pool, task);
    }
}

void view_end_foreseen(View *view) {
    if (view->notes.on_end)
        foreseen_advance(view, DBL_MAX);
}
