#include "view/wait.h"

#include "view/cores.h"
#include "view/sharing.h"

double memory_wait(Ledgers *ledgers, int station, const Claim *claim) {
    const Ledger *ledger = &ledgers->of[station];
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
    double for_memory = claim->memory > 0 ? memory_wait(ledgers, station, claim) : 0;
    if (cores_held(ledgers, station) + claim->cores <= ledger->service.cores)
        return for_memory;
    double free = cores_free_at(ledgers, station, claim, ledger_clock(ledger, ledgers->heard));
    return greater(seconds_until(ledgers, ledger, free), for_memory);
}

double station_backlog(Ledgers *ledgers, int station) {
    const Ledger *ledger = &ledgers->of[station];
    double clock = ledger_clock(ledger, ledgers->now);
    if (!ledgers->held[station] || !ledgers->timed)
        return 0;
    if (ledger->service.is_plain)
        return queue_wait(ledgers, station, NULL);
    if (discipline_shares_cores(ledger->service.discipline)) {
        Sharing sharing = sharing_of(ledgers, station);
        return shared_backlog(&sharing);
    }
    double heard = heard_clock(ledgers, station);
    double work = cores_work_left(ledgers, station, heard, ledger->queued + ledger->incoming);
    return greater(work / ledger->service.cores - (clock - heard), 0) / ledger->factor;
}
