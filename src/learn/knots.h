/* Where the knots of the tuned rules start, and how they move. */
#pragma once

#include "policy/tuned_rules.h"

/* With a positive `slope`, the nodes for small tasks get less than their share of the load. */
static inline void start_bands(SitaParameters *sita, NodeOrder order, float slope) {
    sita->order = (float)order;
    for (int i = 0; i < KNOTS; i++)
        sita->width[i] =
            -slope * (float)((KNOTS - 1 - i) * (KNOTS - 1 - i)) / ((KNOTS - 1) * (KNOTS - 1));
}

/* The order is not tuned. A little more load can swamp a node, so the widths move slowly. */
static inline void scale_bands(SitaParameters *scales, float width) {
    scales->order = 0;
    for (int i = 0; i < KNOTS; i++)
        scales->width[i] = width;
}

/* Neighbouring knots mostly move together: the best curves are smooth, and noise is not. */
static inline void smooth_step(float step[KNOTS]) {
    float smooth[KNOTS] = {0};
    for (int i = 0; i < KNOTS; i++)
        for (int j = 0; j < KNOTS; j++)
            smooth[i] += 0.7f * step[j] / (1 + 0.75f * (float)((i - j) * (i - j)));
    for (int i = 0; i < KNOTS; i++)
        step[i] = smooth[i];
}
