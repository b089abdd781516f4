#include "sim/early.h"

#include "sim/state.h"
#include "view/state.h"

bool sim_foresees(const Sim *sim) {
    return sim->servers != NULL;
}

View *sim_view(const Sim *sim) {
    return sim->view;
}

void sim_prefetch(const Sim *sim, const Decision *decision) {
    prefetch(sim, offsetof(Sim, placed));
    __builtin_prefetch(&sim->error);
    prefetch(OWNER_OF(decision, View, decision), offsetof(View, allowed));
}

void sim_prefetch_parts(const Sim *sim, int answer) {
    const View *view = sim->view;
    size_t nodes = (size_t)sim->model->node_count;
    prefetch(sim->offered, 2 * sizeof(Task) + offsetof(Task, work));
    if (nodes > MOST_SCANNED)
        return;
    prefetch(view->ledgers.held, nodes * sizeof(int));
    prefetch(view->ledgers.busy_until, nodes * sizeof(double));
    prefetch(view->forecasts.wait, 4 * nodes * sizeof(double));
    if (!view->foreseen) {
        prefetch(sim->jobs.unused, sizeof(Job));
        prefetch(view->bookings.unused, 3 * view->booking_size);
        for (size_t i = 0; i < nodes; i++)
            prefetch(&view->ledgers.of[i], offsetof(Ledger, waiting));
        return;
    }
    prefetch(view->first_ends.matches, (view->first_ends.leaves + nodes) * sizeof(Match));
    prefetch(view->foreseen, nodes * sizeof *view->foreseen);
    __builtin_prefetch(view->foreseen_pool.unused);
    __builtin_prefetch(sim->servers + answer);
    __builtin_prefetch(sim->uncounted + sim->uncounted_count + 1);
}

void sim_prefetch_tasks(const Sim *sim, int answer) {
    const View *view = sim->view;
    if (!view->foreseen)
        return;
    __builtin_prefetch(view->foreseen[answer].last);
    __builtin_prefetch(view->foreseen[calendar_station(&view->first_ends)].first);
}
