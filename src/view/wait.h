/* Predictions from one station's ledger, assuming no further arrivals. */
#pragma once

#include "view/ledger.h"

/* The task that a prediction is for. */
typedef struct {
    double seconds; /* of service */
    double due, memory;
    int cores, sender;
} Claim;

/* Seconds from now at which a service would start and end. */
typedef struct {
    double start, end;
} Span;

static inline double heard_clock(const Ledgers *ledgers, int station) {
    bool own = station >= ledgers->model->node_count && station_is_own(ledgers->model, station);
    return ledger_clock(&ledgers->of[station], own ? ledgers->now : ledgers->heard);
}

/* When a running task of a queue ends, on the ledger's clock, if its size is as believed. */
static inline double planned_end(const Ledger *ledger, const Booking *booking) {
    return lesser(booking->begin + booking->seconds, ledger_clock(ledger, booking->due));
}

/* When it should end, given how long it has run; no sooner than `heard`. */
static inline double expected_end(const Ledgers *ledgers, const Booking *booking, double heard) {
    const Residual *residual = ledgers->residual;
    double end = booking->begin + booking->seconds, elapsed = heard - booking->begin;
    if (residual && elapsed > 0 && booking->station < ledgers->model->stations.links)
        end = heard +
              greater(booking->seconds + residual->slope * elapsed, residual->floor * elapsed);
    return greater(lesser(end, ledger_clock(&ledgers->of[booking->station], booking->due)), heard);
}

/* When a fifo queue with one core will have served all that is booked, on its clock. */
ALWAYS_INLINE double free_after(const Ledgers *ledgers, int station, double heard) {
    const Ledger *ledger = &ledgers->of[station];
    double end = greater(ledgers->busy_until[station], heard);
    if (ledgers->residual && ledger->running.first)
        end = expected_end(ledgers, (const Booking *)ledger->running.first, heard);
    return end + ledger->queued + ledger->incoming;
}

static inline double single_core_free_at(const Ledgers *ledgers, int station) {
    return free_after(ledgers, station, heard_clock(ledgers, station));
}

/* Seconds until a reading of a queue's clock. */
ALWAYS_INLINE double seconds_until(const Ledgers *ledgers, const Ledger *ledger, double reading) {
    return greater(reading - ledger_clock(ledger, ledgers->now), 0) / ledger->factor;
}

ALWAYS_INLINE double link_wait(const Ledgers *ledgers, int station) {
    const Ledger *ledger = &ledgers->of[station];
    double heard = ledger_clock(ledger, ledgers->heard);
    return seconds_until(ledgers, ledger, free_after(ledgers, station, heard));
}

/* Seconds until the memory of a claim that takes some should be free. */
double memory_wait(Ledgers *ledgers, int station, const Claim *claim);

double general_queue_wait(Ledgers *ledgers, int station, const Claim *claim);

/* Seconds until the claim could start at a station that does not share its cores. */
ALWAYS_INLINE double queue_wait(Ledgers *ledgers, int station, const Claim *claim) {
    const Ledger *ledger = &ledgers->of[station];
    if (!ledger->service.is_plain)
        return general_queue_wait(ledgers, station, claim);
    return seconds_until(ledgers, ledger, single_core_free_at(ledgers, station));
}

/* Seconds in which the station, working flat out, would clear all that is booked. */
double station_backlog(Ledgers *ledgers, int station);
