/* The bands that the tuning of sita, fpi and card starts from. */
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
