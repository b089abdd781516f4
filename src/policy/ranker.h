/* The ranker: one small network prices each candidate, and the cheapest wins.
 *
 *     score = (finish - run) exp(a) + run exp(b) + expense
 *
 * The network gives a and b. With both 0 this is earliest-finish; b carries what the task's work
 * will cost the tasks that come after it. */
#pragma once

#include "policy/ranker_features.h"

enum { HEAD_DELAY, HEAD_RUN, HEADS, RANKER_HIDDEN = 12, RANKER_UNITS = HEADS + RANKER_HIDDEN };

typedef struct {
    float input[INPUT_COUNT][RANKER_UNITS]; /* straight to the heads, then to the hidden units */
    float output[RANKER_HIDDEN][HEADS];
    float target; /* the logarithm of the response to keep below, over Prices.tail */
} RankerWeights;

/* The parameters of its Tuning are a set of weights for each of these problems. The order is part
 * of the policy file format. */
typedef enum {
    SET_PLAIN,
    SET_UNEVEN,  /* traces, bursts and batches */
    SET_UNSURE,  /* inexact sizes */
    SET_SORTING, /* nodes that reorder their queues */
    SET_SHARING, /* nodes that share their cores */
    SET_SENDING, /* transfers */
    SET_HOLDING,
    SET_UNEVEN_SORTING,
    SET_UNEVEN_SHARING,
    SET_UNEVEN_MIXED, /* with any other complication */
    SET_DEVICES,      /* that can run their own tasks */
    SET_SWAMPED,      /* the same, with more work than they and the nodes can do */
    SET_ONE_QUEUE,    /* devices that cannot send while they compute */
    RANKER_SETS
} RankerSet;

RankerSet ranker_set(const Model *model, bool hold);

/* The first set of its family. What is learned in one family is of no use in the other. */
static inline RankerSet ranker_family(int set) {
    return set < SET_DEVICES ? SET_PLAIN : SET_DEVICES;
}

/* Its runs' state begins with a Slate. On a strange kind of model it leaves a and b at 0. */
extern const Policy RANKER;
