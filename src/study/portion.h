/* One progress figure for many jobs that each report their own. */
#pragma once

#include "base/control.h"

typedef struct {
    const Control *control; /* that shows the figure; may be NULL */
    double total, done;     /* of the portions' weights */
} Workpile;

typedef struct {
    Workpile *pile;
    const char *activity; /* shown in place of the job's own */
    double weight, fraction;
} Portion;

Portion portion_add(Workpile *pile, const char *activity, double weight);

/* The control to do the portion's job with. The portion must not move while that is in use. */
Control portion_control(Portion *portion);
