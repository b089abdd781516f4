#include "view/ledger.h"

#include "view/cores.h"
#include "view/wait.h"

static void set_rate(Ledgers *ledgers, int station, double time) {
    Ledger *ledger = &ledgers->of[station];
    ledger->clock = ledger_clock(ledger, time);
    ledger->clock_time = time;
    ledger->rate = ledger->factor;
    if (!discipline_shares_cores(ledger->service.discipline))
        return;
    ledger->rate *= station_share(ledgers->model, station, ledger->service, ledger->busy_cores);
    if (!ledger->tree)
        ledger->clock = 0;
}

void ledger_set_factor(Ledgers *ledgers, int station, double time, double factor) {
    Ledger *ledger = &ledgers->of[station];
    ledger->down = !(factor > 0);
    ledger->factor = ledger->down ? 1 : factor;
    set_rate(ledgers, station, time);
    if (ledger->cores)
        cores_forget(ledger->cores);
}

static double least_key(const SumNode *tree) {
    double key = INFINITY;
    for (; tree; tree = tree->child[0])
        key = tree->key;
    return key;
}

static void flow_detach(Ledger *ledger, Flow *flow) {
    if (flow->cores) {
        sum_tree_remove(&ledger->tree, &flow->node);
        ledger->flows = sum_tree_total(ledger->tree);
        if (flow->node.key <= ledger->first_empty)
            ledger->first_empty = least_key(ledger->tree);
    } else if (flow->count) {
        ledger->pending_flows--;
        ledger->pending_work = ledger->pending_flows ? ledger->pending_work - flow->waiting : 0;
    }
}

static void flow_attach(Ledgers *ledgers, Ledger *ledger, Flow *flow) {
    if (flow->cores) {
        sum_tree_add(&ledger->tree, &flow->node, flow->end + flow->waiting, flow->cores,
                     ++ledgers->serial);
        ledger->flows = sum_tree_total(ledger->tree);
        ledger->first_empty = lesser(ledger->first_empty, flow->node.key);
    } else if (flow->count) {
        ledger->pending_flows++;
        ledger->pending_work += flow->waiting;
    }
}

static Flow *flow_for(Ledgers *ledgers, const Ledger *ledger, const Booking *booking) {
    bool by_sender = ledger->service.discipline == DISCIPLINE_PER_SENDER;
    Flow *flow =
        by_sender ? pair_map_get(&ledgers->flow_of, booking->station, booking->sender) : NULL;
    if (flow)
        return flow;
    flow = POOL_TAKE(&ledgers->flows, Flow);
    if (!flow ||
        (by_sender && !pair_map_add(&ledgers->flow_of, booking->station, booking->sender, flow))) {
        ledgers->failed = true;
        return NULL;
    }
    *flow = (Flow){.station = booking->station};
    if (ledgers->flows_of_device && booking->station < ledgers->model->node_count)
        list_append(&ledgers->flows_of_device[booking->sender], &flow->of_device);
    return flow;
}

static void flow_close(Ledgers *ledgers, const Booking *booking) {
    if (ledgers->of[booking->station].service.discipline == DISCIPLINE_PER_SENDER)
        pair_map_remove(&ledgers->flow_of, booking->station, booking->sender);
    if (ledgers->flows_of_device && booking->station < ledgers->model->node_count)
        list_remove(&ledgers->flows_of_device[booking->sender], &booking->flow->of_device);
    pool_give(&ledgers->flows, booking->flow);
}

static void post_shared(Ledgers *ledgers, Ledger *ledger, Booking *booking) {
    Flow *flow = booking->flow = flow_for(ledgers, ledger, booking);
    if (!flow)
        return;
    flow_detach(ledger, flow);
    flow->count++;
    flow->waiting += booking->charge;
    flow_attach(ledgers, ledger, flow);
}

static void post_queued(Ledgers *ledgers, Ledger *ledger, Booking *booking) {
    Discipline discipline = ledger->service.discipline;
    list_append(&ledger->waiting, &booking->link);
    ledger->waiting_count++;
    if (discipline != DISCIPLINE_FIFO) {
        sum_tree_add(&ledger->tree, &booking->order,
                     discipline == DISCIPLINE_SJF ? booking->seconds : booking->due,
                     booking->charge, ++ledgers->serial);
    } else if (ledger->service.cores == 1) {
        /* It is charged for the time that the core must idle for it, and not past its deadline. */
        double free = single_core_free_at(ledgers, booking->station);
        double begin = greater(free, ledger_clock(ledger, booking->earliest));
        double allowed = greater(ledger_clock(ledger, booking->due) - begin, 0);
        booking->charge = begin - free + lesser(booking->seconds, allowed);
    }
}

void ledger_post(Ledgers *ledgers, Booking *booking) {
    Ledger *ledger = &ledgers->of[booking->station];
    booking->stage = STAGE_INCOMING;
    ledgers->held[booking->station]++;
    ledger->extra_cores += booking->cores - 1;
    if (!ledgers->timed)
        return;
    booking->charge = booking->seconds * booking->cores;
    booking->flow = NULL;
    if (discipline_shares_cores(ledger->service.discipline))
        post_shared(ledgers, ledger, booking);
    else
        post_queued(ledgers, ledger, booking);
    ledger->incoming += booking->charge;
    ledger->memory += booking->memory;
    if (ledger->cores)
        cores_replan(ledger->cores);
}

void ledger_join(Ledgers *ledgers, Booking *booking) {
    Ledger *ledger = &ledgers->of[booking->station];
    booking->stage = STAGE_QUEUED;
    ledger->incoming = greater(ledger->incoming - booking->charge, 0);
    ledger->queued += booking->charge;
}

static void stop_waiting(Ledger *ledger, Booking *booking) {
    double *charges = booking->stage == STAGE_INCOMING ? &ledger->incoming : &ledger->queued;
    *charges = greater(*charges - booking->charge, 0);
    if (discipline_shares_cores(ledger->service.discipline)) {
        if (booking->flow)
            booking->flow->waiting = greater(booking->flow->waiting - booking->charge, 0);
        return;
    }
    list_remove(&ledger->waiting, &booking->link);
    ledger->waiting_count--;
    if (ledger->service.discipline != DISCIPLINE_FIFO)
        sum_tree_remove(&ledger->tree, &booking->order);
    if (!ledger->waiting.first)
        ledger->incoming = ledger->queued = 0;
}

void ledger_start(Ledgers *ledgers, Booking *booking, double time, double begin) {
    Ledger *ledger = &ledgers->of[booking->station];
    Flow *flow = booking->flow;
    ledger->busy_cores += booking->cores;
    if (flow) {
        set_rate(ledgers, booking->station, time);
        flow_detach(ledger, flow);
    }
    stop_waiting(ledger, booking);
    booking->stage = STAGE_RUNNING;
    booking->begin = ledger_clock(ledger, begin);
    list_append(&ledger->running, &booking->link);
    ledger->last_start = begin;
    ledgers->busy_until[booking->station] = planned_end(ledger, booking);
    if (ledger->cores)
        cores_take(ledgers, ledger, booking);
    if (flow) {
        flow->cores = booking->cores;
        flow->end = booking->begin + booking->seconds;
        flow_attach(ledgers, ledger, flow);
    }
}

void ledger_remove(Ledgers *ledgers, Booking *booking, double time) {
    Ledger *ledger = &ledgers->of[booking->station];
    bool was_running = booking->stage == STAGE_RUNNING;
    int held = --ledgers->held[booking->station];
    ledger->extra_cores -= booking->cores - 1;
    if (ledgers->timed) {
        Flow *flow = booking->flow;
        if (flow)
            flow_detach(ledger, flow);
        if (was_running) {
            list_remove(&ledger->running, &booking->link);
            ledger->busy_cores -= booking->cores;
            ledgers->busy_until[booking->station] = -INFINITY;
            if (ledger->cores)
                cores_release(ledger, booking);
        } else {
            stop_waiting(ledger, booking);
        }
        ledger->memory = held ? ledger->memory - booking->memory : 0;
        if (ledger->cores)
            cores_replan(ledger->cores);
        if (flow) {
            flow->cores = was_running ? 0 : flow->cores;
            flow->count--;
            flow_attach(ledgers, ledger, flow);
            if (was_running)
                set_rate(ledgers, booking->station, time);
            if (!flow->count)
                flow_close(ledgers, booking);
        }
    }
    booking->stage = STAGE_UNHEARD;
}
