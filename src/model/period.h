/* Multiples of a length of time, such as a slot. */
#pragma once

#include <math.h>

/* The length is kept as a ratio, so that the third multiple of 0.1 s is the double 0.3. */
typedef struct {
    double seconds, per;
    double frequency; /* per / seconds */
} Period;

static inline Period period_of(double seconds) {
    double per = round(1 / seconds);
    return per >= 1 && 1 / per == seconds ? (Period){1, per, per}
                                          : (Period){seconds, 1, 1 / seconds};
}

static inline double period_time(const Period *period, double multiple) {
    return multiple * period->seconds / period->per;
}

/* A time within a billionth of a period of a multiple counts as that multiple. The second term
 * keeps that so after many millions of periods. */
static inline double period_tolerance(double multiple) {
    return 1e-9 + fabs(multiple) * 1e-15;
}

/* Adding this rounds a double to the nearest whole number. floor and ceil would each take a branch
 * on processors that lack an instruction for them. */
#define PERIOD_ROUNDER 0x1.8p52

static inline double period_floor(const Period *period, double time) {
    double multiple = time * period->frequency;
    return multiple - 0.5 + period_tolerance(multiple) + PERIOD_ROUNDER - PERIOD_ROUNDER;
}

static inline double period_ceil(const Period *period, double time) {
    double multiple = time * period->frequency;
    return multiple + 0.5 - period_tolerance(multiple) + PERIOD_ROUNDER - PERIOD_ROUNDER;
}

/* `time` must be finite. */
static inline double period_round_up(const Period *period, double time) {
    return period_time(period, period_ceil(period, time));
}

static inline double period_round_down(const Period *period, double time) {
    return period_time(period, period_floor(period, time));
}
