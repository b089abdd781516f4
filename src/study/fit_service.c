#include "study/fit_service.h"

#include <stdlib.h>

static int by_entering(const void *left, const void *right) {
    const Visit *a = left, *b = right;
    if (a->enter != b->enter)
        return a->enter < b->enter ? -1 : 1;
    if (a->leave != b->leave)
        return a->leave < b->leave ? -1 : 1;
    return a->row - b->row;
}

bool server_prepare(Server *server) {
    qsort(server->visits, (size_t)server->count, sizeof *server->visits, by_entering);
    Agenda present = {0};
    int32_t count = 0;
    bool possible = true;
    for (Visit *visit = server->visits; possible && visit < server->visits + server->count;
         visit++) {
        for (; agenda_least_key(&present) <= visit->enter + server->resolution; count--)
            agenda_take(&present);
        visit->found = count++;
        possible = agenda_add(&present, &visit->item, visit->leave);
    }
    agenda_free(&present);
    return possible;
}

/* A request starts when it has come and the first of the cores is free. */
static bool recover_fifo(Server *server, Agenda *cores, Evidence *evidence) {
    int used = 0;
    for (Visit *visit = server->visits; visit < server->visits + server->count; visit++) {
        double start = visit->enter;
        if (used == server->cores)
            start = greater(start, agenda_least_key(cores));
        visit->service = greater(0, visit->leave - start);
        evidence->waited += visit->held || start > visit->enter + server->resolution;
        evidence->impossible += visit->leave < start - server->resolution;
        if (visit->leave < start)
            continue;
        if (used == server->cores)
            agenda_take(cores);
        else
            used++;
        if (!agenda_add(cores, &visit->item, visit->leave))
            return false;
    }
    return true;
}

/* `served` is what a request that had been there all along would have received. */
static bool recover_ps(Server *server, Agenda *present) {
    Visit *next = server->visits, *end = next + server->count;
    double now = 0, served = 0;
    for (int64_t count = 0; next < end || count > 0;) {
        bool enters = next < end && next->enter < agenda_least_key(present);
        Visit *visit = enters ? next++ : (Visit *)agenda_take(present);
        double time = enters ? visit->enter : visit->leave;
        served = count ? served + (time - now) * lesser(1, server->cores / (double)count) : 0;
        now = time;
        visit->service = enters ? served : served - visit->service;
        count += enters ? 1 : -1;
        if (enters && !agenda_add(present, &visit->item, visit->leave))
            return false;
    }
    return true;
}

/* Square roots tame heavy tails and, unlike logarithms, allow a time that was logged as 0. */
static void weigh(const Server *server, Evidence *evidence) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (const Visit *visit = server->visits; visit < server->visits + server->count; visit++) {
        if (visit->work == 0)
            continue;
        double crowding = log1p(visit->found), size = sqrt(visit->service / visit->work);
        n++;
        x += crowding;
        y += size;
        xx += crowding * crowding;
        xy += crowding * size;
        yy += size * size;
    }
    evidence->requests += server->count;
    if (y > 0) {
        double mean = y / n;
        evidence->xx += xx - x * x / n;
        evidence->xy += xy / mean - x;
        evidence->yy += greater(0, yy / (mean * mean) - n);
    }
}

bool server_recover(Server *server, Evidence *evidence) {
    Agenda agenda = {0};
    bool possible = server->discipline == DISCIPLINE_PS ? recover_ps(server, &agenda)
                                                        : recover_fifo(server, &agenda, evidence);
    agenda_free(&agenda);
    if (possible)
        weigh(server, evidence);
    return possible;
}

double evidence_slope(const Evidence *evidence) {
    return evidence->xx > 1e-6 ? evidence->xy / evidence->xx : 0;
}

double evidence_slope_error(const Evidence *evidence) {
    return evidence->xx > 1e-6 ? sqrt(evidence->yy / (double)evidence->requests / evidence->xx)
                               : INFINITY;
}
