/* Choosing each server's discipline and cores from how its requests overlap. */
#include "study/fit.h"

static const double MOST_IMPOSSIBLE = 0.02; /* of the requests that waited; clocks jitter */
static const double LEAST_WAITING = 0.05;   /* of all requests, to be sure of a queue */
static const double NEGLIGIBLE_SLOPE = 0.01;

typedef struct {
    Server *servers;
    int count;
    const FitOptions *options;
    double errors; /* standard errors by which the slope may fall short of 0 */
    Evidence evidence;
    bool failed;
} Trial;

static void try_model(Trial *trial, Discipline discipline, int cores) {
    trial->evidence = (Evidence){0};
    for (Server *server = trial->servers; server < trial->servers + trial->count; server++) {
        server->discipline = discipline;
        server->cores = cores;
        trial->failed |= !server_recover(server, &trial->evidence);
    }
}

static double slope_noise(const Evidence *evidence, double errors) {
    return greater(NEGLIGIBLE_SLOPE, errors * evidence_slope_error(evidence));
}

static bool has_enough_cores(const Evidence *evidence, Discipline discipline, double errors) {
    if (discipline == DISCIPLINE_FIFO)
        return (double)evidence->impossible <= MOST_IMPOSSIBLE * (double)evidence->waited;
    return evidence_slope(evidence) >= -slope_noise(evidence, errors);
}

static int peak_requests(const Trial *trial) {
    int peak = 1;
    for (const Server *server = trial->servers; server < trial->servers + trial->count; server++)
        for (int64_t i = 0; i < server->count; i++)
            peak = server->visits[i].found < peak ? peak : server->visits[i].found + 1;
    return peak < MAX_CORES ? peak : MAX_CORES;
}

/* Leaves the servers with the fewest cores that explain the log. */
static void find_cores(Trial *trial, Discipline discipline) {
    int stated = trial->options->cores;
    int low = stated ? stated : 1, high = stated ? stated : peak_requests(trial);
    while (low < high) {
        int cores = (int)sqrt((double)low * high); /* few are likelier than many */
        try_model(trial, discipline, cores);
        if (has_enough_cores(&trial->evidence, discipline, trial->errors))
            high = cores;
        else
            low = cores + 1;
    }
    try_model(trial, discipline, low);
}

/* With enough cores fifo explains any log, but then hardly a request waits. */
static bool shows_queue(const Evidence *evidence) {
    return has_enough_cores(evidence, DISCIPLINE_FIFO, 0) && evidence->waited >= 30 &&
           (double)evidence->waited >= LEAST_WAITING * (double)evidence->requests;
}

static void choose(Trial *trial) {
    const FitOptions *options = trial->options;
    find_cores(trial, options->discipline_stated ? options->discipline : DISCIPLINE_FIFO);
    if (!options->discipline_stated && !shows_queue(&trial->evidence))
        find_cores(trial, DISCIPLINE_PS);
}

/* Whether one server plainly differs from the choice made for all, which has less noise. */
static bool stands_apart(Trial *alone) {
    Discipline discipline = alone->servers->discipline;
    try_model(alone, discipline, alone->servers->cores);
    const Evidence *evidence = &alone->evidence;
    return fabs(evidence_slope(evidence)) > slope_noise(evidence, 4) ||
           (evidence->impossible > 10 && !has_enough_cores(evidence, discipline, 0));
}

bool fit_disciplines(Fit *fit, const FitOptions *options, Evidence *evidence) {
    Trial trial = {fit->servers, fit->server_count, options, .errors = 3};
    choose(&trial);
    trial.count = 1;
    trial.errors = 2;
    Server *end = fit->servers + fit->server_count;
    int apart = 0;
    for (trial.servers = fit->servers; trial.servers < end; trial.servers++)
        apart += stands_apart(&trial);
    /* Where several differ, the choice for all is a compromise that suits none. */
    bool mixed = 10 * apart > fit->server_count;
    for (trial.servers = fit->servers; trial.servers < end; trial.servers++) {
        if (mixed || (apart > 0 && stands_apart(&trial)))
            choose(&trial);
        trial.failed |= !server_recover(trial.servers, evidence);
    }
    return !trial.failed;
}
