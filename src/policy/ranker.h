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

/* The parameters of its Tuning are two sets of weights. Devices that can run their own tasks pose
 * so different a problem that what is learned with them is kept apart. */
enum { RANKER_SETS = 2 };

static inline int ranker_set(const Model *model) {
    return model->candidate_count > model->node_count;
}

/* Its runs' state begins with a Slate. On a strange kind of model it leaves a and b at 0. */
extern const Policy RANKER;
