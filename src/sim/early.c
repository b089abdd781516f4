#include "sim/early.h"

#include "sim/state.h"
#include "view/state.h"

bool sim_foresees(const Sim *sim) {
    return sim->free_at != NULL;
}

const Outcome *sim_last_foreseen(const Sim *sim) {
    return sim->foreseen_count ? &sim->foreseen[sim->foreseen_count - 1] : NULL;
}

void sim_prefetch(const Sim *sim, const Decision *decision) {
    prefetch(sim, offsetof(Sim, error.message));
    prefetch(&sim->now, offsetof(Sim, transit) - offsetof(Sim, now));
    prefetch(&sim->lane_free, offsetof(Sim, held) - offsetof(Sim, lane_free));
    prefetch(&sim->should_reoffer, offsetof(Sim, growth) - offsetof(Sim, should_reoffer) + 1);
    prefetch(OWNER_OF(decision, View, decision), sizeof(View));
}

void sim_prefetch_parts(const Sim *sim, int answer) {
    const View *view = sim->view;
    size_t nodes = (size_t)sim->model->node_count;
    if (nodes > MOST_SCANNED)
        return;
    for (const Ledger *ledger = view->ledgers.of; ledger < view->ledgers.of + nodes; ledger++) {
        __builtin_prefetch(&ledger->held);
        __builtin_prefetch(&ledger->busy_until);
        __builtin_prefetch(&ledger->queued);
    }
    prefetch(view->forecasts.wait, nodes * sizeof(double));
    prefetch(view->forecasts.run, nodes * sizeof(double));
    prefetch(view->forecasts.transfer, nodes * sizeof(double));
    prefetch(view->forecasts.finish, nodes * sizeof(double));
    prefetch(sim->feed.tasks + sim->feed.at, 2 * sizeof(Task));
    __builtin_prefetch(&sim->stations[answer].busy);
    if (!view->schedules)
        return;
    prefetch(view->first_end, nodes * sizeof(double));
    prefetch(view->schedules, nodes * 4 * sizeof(size_t));
    prefetch(sim->foreseen + sim->foreseen_count, sizeof(Outcome));
    __builtin_prefetch(sim->free_at + answer);
}
