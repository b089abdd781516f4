/* The rules whose parameters are fitted to a workload; docs/ranker.md gives each. Their `data` is
 * a Tuning whose parameters are the struct of the same name. */
#pragma once

#include "policy/tuned.h"

/* A value that varies from the first node to the last is read between this many knots. Knots and
 * factors are logarithms. */
enum { KNOTS = 10 };

/* Which node gets the smallest tasks. */
typedef enum { ORDER_SLOWEST_FIRST, ORDER_FASTEST_FIRST, ORDER_LEAST_WAIT_FIRST } NodeOrder;

typedef struct {
    float order;        /* a NodeOrder; only card can go by wait */
    float width[KNOTS]; /* of a node's band, over its share of the capacity */
} SitaParameters;

typedef struct {
    SitaParameters sita;
    float weight, local_weight; /* of the delay to later tasks */
    float node_weight[KNOTS];
    float sharers_weight; /* of the delay to the tasks already on a node that shares its cores */
} FpiParameters;

typedef struct {
    SitaParameters sita;
    float scale, threshold[KNOTS]; /* over the size in the middle of the band */
} CardParameters;

typedef struct {
    float
        last_takes_rest; /* 0 to send a task that fits under no threshold to its earliest finish */
    float slowest_first; /* among equal waits */
    float scale, threshold[KNOTS];
} DiceParameters;

typedef struct {
    float penalty;                 /* V */
    float local_drift, link_drift; /* the weights of those queues beside a node's */
} LyapunovParameters;

extern const Policy SITA, FPI, CARD, DICE, LEAST_COST, LYAPUNOV;

/* These rules weigh every candidate up to this many nodes, and a short list beyond. */
enum { MOST_WEIGHED = 64 };

typedef struct {
    int count;
    int candidate[MOST_WEIGHED + 1];
    Forecast forecast[MOST_WEIGHED + 1];
} Shortlist;

void shortlist_fill(Shortlist *list, const Decision *decision);

/* Writes the places in the list from least wait to most; equal waits go by speed. */
void shortlist_order(const Shortlist *list, bool slowest_first, Random *random,
                     int order[MOST_WEIGHED + 1]);
