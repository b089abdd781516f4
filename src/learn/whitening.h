/* The ranker's inputs are far from independent, and not centred on every model. Steps taken alike
 * in each weight would nearly all fall along a few directions; these are taken alike in what the
 * weights do. */
#pragma once

#include "learn/course.h"
#include "policy/ranker.h"

/* The inverse of the Cholesky factor of the inputs' second moments. */
typedef struct {
    float rows[INPUT_COUNT][INPUT_COUNT];
} Whitening;

/* From one training episode of each subject that `sets` [subjects] gives this set of weights. */
Status whitening_fit(Whitening *whitening, RankerSet set, const RankerSet *sets,
                     const Course *course, const Policy *ranker, const Control *control,
                     Error *error);

/* Turns a step in the whitened inputs' weights into one in the network's own. */
void whitening_apply(const Whitening *whitening, RankerWeights *step);
