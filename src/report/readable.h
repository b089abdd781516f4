/* Numbers as people read them: a fitting unit, a few digits, and commas between thousands. */
#pragma once

#include "base/memory.h"
#include "sim/metrics.h"

/* arena_printf that gives "" if memory runs out, which the arena remembers. */
#define text_in(arena, ...) text_or_empty(arena_printf(arena, __VA_ARGS__))

static inline const char *text_or_empty(const char *text) {
    return text ? text : "";
}

/* Returned by value, so that it can stand in a call to printf. */
typedef struct {
    char text[64];
} Readable;

/* One way to show a set of values. */
typedef struct {
    double factor;    /* the value of one `unit` */
    const char *unit; /* such as "ms" or "%", or "" */
    int decimals;
} Scale;

#define PERCENT ((Scale){0.01, "%", 1})

/* The unit and decimals that give `typical` this many significant digits. */
Scale scale_for(MetricUnit unit, double typical, int digits);

/* Each gives "-" for a value that is not finite. */
Readable readable_number(double value, int decimals);
Readable readable_scaled(Scale scale, double value); /* with its unit */
Readable readable(MetricUnit unit, double value);    /* three digits, with its unit */
Readable readable_change(double change);             /* "+1.2%" */

/* "± 0.3" in the unit of `scale`, rounded up; "" if there is none. */
Readable readable_margin(Scale scale, double margin);

/* "p99" for p99_response, "work rate" for work_rate. */
Readable metric_label(Metric metric);
