/* Predictions from one station's ledger, assuming no further arrivals. */
#pragma once

#include "view/ledger.h"

/* The task that a prediction is for. */
typedef struct {
    double seconds; /* of service */
    double due, memory;
    int cores, sender;
} Claim;

static inline double heard_clock(const Ledgers *ledgers, int station) {
    bool own = station >= ledgers->model->node_count && station_is_own(ledgers->model, station);
    return ledger_clock(&ledgers->of[station], own ? ledgers->now : ledgers->heard);
}

/* When a running task of a queue should end, on the ledger's clock; no sooner than `heard`. */
static inline double expected_end(const Ledgers *ledgers, const Booking *booking, double heard) {
    const Residual *residual = ledgers->residual;
    double end = booking->begin + booking->seconds, elapsed = heard - booking->begin;
    if (residual && elapsed > 0 && booking->station < ledgers->model->stations.links)
        end = heard +
              greater(booking->seconds + residual->slope * elapsed, residual->floor * elapsed);
    return greater(lesser(end, ledger_clock(&ledgers->of[booking->station], booking->due)), heard);
}

/* When a fifo queue with one core will have served all that is booked, on its clock. */
ALWAYS_INLINE double free_after(const Ledgers *ledgers, const Ledger *ledger, double heard) {
    double end = greater(ledger->busy_until, heard);
    if (ledgers->residual && ledger->running.first)
        end = expected_end(ledgers, (const Booking *)ledger->running.first, heard);
    return end + ledger->queued + ledger->incoming;
}

static inline double single_core_free_at(const Ledgers *ledgers, int station) {
    return free_after(ledgers, &ledgers->of[station], heard_clock(ledgers, station));
}

double general_queue_wait(Ledgers *ledgers, int station, const Claim *claim);

/* Seconds until the claim could start at a station that does not share its cores. */
static inline double queue_wait(Ledgers *ledgers, int station, const Claim *claim) {
    const Ledger *ledger = &ledgers->of[station];
    if (ledger->service.cores > 1 || ledger->service.discipline != DISCIPLINE_FIFO)
        return general_queue_wait(ledgers, station, claim);
    double wait = single_core_free_at(ledgers, station) - ledger_clock(ledger, ledgers->now);
    return greater(wait, 0) / ledger->factor;
}

/* Seconds until the claim would end at a shared station that it reaches in `after` seconds. */
double shared_finish(Ledgers *ledgers, int station, const Claim *claim, double after);

/* Seconds in which the station, working flat out, would clear all that is booked. */
double station_backlog(Ledgers *ledgers, int station);
