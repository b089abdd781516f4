/* Each server's speed, from the time that it took over its requests. */
#include "study/fit.h"

#include <string.h>

#include "base/number.h"

enum { MAX_ROUNDS = 200 };

/* A server with few requests is drawn towards the mean, as if it had also had this many at it. */
static const double PRIOR_REQUESTS = 5;

static void speeds_from_work(Fit *fit) {
    for (Server *server = fit->servers; server < fit->servers + fit->server_count; server++) {
        double work = 0, seconds = 0;
        for (int64_t i = 0; i < server->count; i++) {
            work += server->visits[i].work;
            seconds += server->visits[i].service;
        }
        server->speed = work > 0 && seconds > 0 ? work / seconds : 1;
    }
}

/* sqrt(service) is taken as the product of a class's size and a server's slowness. */
typedef struct {
    const int32_t *class_id; /* or NULL */
    int class_count;
    double *size, *class_total, *weight; /* [class_count] */
    double *slowness, *server_total;     /* [servers] */
} Product;

static int class_of(const Product *product, const Visit *visit) {
    return product->class_id ? product->class_id[visit->row] : 0;
}

/* One round of proportional fitting. Gives the largest relative change of a slowness. */
static double improve(const Fit *fit, Product *product) {
    memset(product->weight, 0, (size_t)product->class_count * sizeof *product->weight);
    for (int s = 0; s < fit->server_count; s++)
        for (int64_t i = 0; i < fit->servers[s].count; i++)
            product->weight[class_of(product, &fit->servers[s].visits[i])] += product->slowness[s];
    for (int c = 0; c < product->class_count; c++)
        product->size[c] =
            product->weight[c] > 0 ? product->class_total[c] / product->weight[c] : 0;
    double change = 0;
    for (int s = 0; s < fit->server_count; s++) {
        const Server *server = &fit->servers[s];
        double expected = 0;
        for (int64_t i = 0; i < server->count; i++)
            expected += product->size[class_of(product, &server->visits[i])];
        double prior = PRIOR_REQUESTS * expected / (double)server->count;
        double slowness =
            expected > 0 ? (product->server_total[s] + prior) / (expected + prior) : 1;
        change = greater(change, fabs(slowness / product->slowness[s] - 1));
        product->slowness[s] = slowness;
    }
    return change;
}

/* Servers are compared on requests of the same class. */
static bool speeds_from_classes(Fit *fit) {
    const Trace *trace = fit->log.trace;
    int classes = trace->class_id ? trace->class_count : 1;
    Product product = {.class_id = trace->class_id,
                       .class_count = classes,
                       .size = ARENA_NEW(&fit->arena, double, classes),
                       .class_total = ARENA_NEW(&fit->arena, double, classes),
                       .weight = ARENA_NEW(&fit->arena, double, classes),
                       .slowness = ARENA_NEW(&fit->arena, double, fit->server_count),
                       .server_total = ARENA_NEW(&fit->arena, double, fit->server_count)};
    if (fit->arena.failed)
        return false;
    for (int s = 0; s < fit->server_count; s++) {
        product.slowness[s] = 1;
        for (int64_t i = 0; i < fit->servers[s].count; i++) {
            const Visit *visit = &fit->servers[s].visits[i];
            product.server_total[s] += sqrt(visit->service);
            product.class_total[class_of(&product, visit)] += sqrt(visit->service);
        }
    }
    for (int round = 0; round < MAX_ROUNDS && improve(fit, &product) > 1e-4; round++)
        continue;
    double capacity = 0, cores = 0;
    for (int s = 0; s < fit->server_count; s++) {
        Server *server = &fit->servers[s];
        server->speed = 1 / (product.slowness[s] * product.slowness[s]);
        capacity += server->speed * server->cores;
        cores += server->cores;
    }
    for (int s = 0; s < fit->server_count; s++)
        fit->servers[s].speed *= cores / capacity;
    return true;
}

bool fit_speeds(Fit *fit) {
    if (fit->work_is_logged)
        speeds_from_work(fit);
    else if (!speeds_from_classes(fit))
        return false;
    /* The scenario shows four digits, and work must be reckoned at the speed that it shows. */
    for (Server *server = fit->servers; server < fit->servers + fit->server_count; server++) {
        int exponent = (int)floor(log10(server->speed)) - 3;
        server->speed =
            number_from_decimal((uint64_t)rint(server->speed / pow(10, exponent)), exponent);
    }
    return true;
}
