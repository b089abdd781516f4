/* Times as seconds from an origin, which is subtracted while they are still exact decimals. */
#include "input/trace/notation.h"

#include <math.h>

#include "base/number.h"

/* Seconds since 1970 pass the first in the year 5138; milliseconds passed it in 1973. */
static const double LATEST_WITHOUT_UNIT = 1e11, LATEST = 1e15;

int64_t origin_for(int64_t second) {
    return second >= 0 && second < 100000 ? 0 : second;
}

static void set_origin(TraceClock *clock, int64_t second) {
    if (!clock->set)
        *clock = (TraceClock){true, origin_for(second)};
}

void take_fraction(Span *rest, Moment *moment) {
    while (span_take(rest, '0'))
        moment->places++;
    moment->places += span_take_digits(rest, 19, &moment->fraction);
    while (rest->at < rest->end && is_digit(*rest->at))
        rest->at++;
}

/* `moment` is in units of 10^-shift seconds. */
static inline double since_origin(Moment moment, int shift, TraceClock *clock) {
    if (clock->set && shift == 0 && moment.places == 0)
        return (double)(moment.whole - clock->origin);
    int64_t per_second = 1;
    for (int i = 0; i < shift; i++)
        per_second *= 10;
    if (!clock->set)
        set_origin(clock, moment.whole / per_second);
    __int128 whole = moment.whole - (__int128)clock->origin * per_second;
    unsigned long long digits = (unsigned long long)whole;
    bool inexact = whole != digits;
    for (int i = 0; i < moment.places && digits; i++)
        inexact |= __builtin_mul_overflow(digits, 10, &digits);
    if (inexact || __builtin_add_overflow(digits, moment.fraction, &digits))
        return ((double)whole + number_from_decimal(moment.fraction, -moment.places)) /
               (double)per_second;
    return number_from_decimal(digits, -moment.places - shift);
}

Spelling time_from_number(double number, double unit, TraceClock *clock, double *seconds) {
    double value = number_in_unit(number, unit);
    if (!(fabs(value) < (unit ? LATEST : LATEST_WITHOUT_UNIT)))
        return !unit && value > 0 && value < 1e20 ? SPELLING_UNCLEAR_UNIT : SPELLING_BAD;
    set_origin(clock, (int64_t)floor(value));
    *seconds = unit > 0 && unit < 1
                   ? number_in_unit(number - (double)clock->origin * rint(1 / unit), unit)
                   : value - (double)clock->origin;
    return SPELLING_OK;
}

/* Digits with at most a point, in seconds or thousandths of them. */
static bool read_exact(Span text, double unit, TraceClock *clock, double *seconds) {
    int shift = unit == 0 || unit == 1 ? 0
                : unit == 1e-3         ? 3
                : unit == 1e-6         ? 6
                : unit == 1e-9         ? 9
                                       : -1;
    unsigned long long whole = 0;
    if (shift < 0 || !span_take_digits(&text, 19, &whole) || whole > INT64_MAX)
        return false;
    Moment moment = {.whole = (int64_t)whole};
    if (span_take(&text, '.'))
        take_fraction(&text, &moment);
    if (!span_is_empty(text) || (double)moment.whole * (unit ? unit : 1) >= LATEST_WITHOUT_UNIT)
        return false;
    *seconds = since_origin(moment, shift, clock);
    return true;
}

Spelling read_time(Span text, double unit, Notation *notation, TraceClock *clock, double *seconds) {
    if (notation_is_plain(notation) && read_exact(text, unit, clock, seconds))
        return SPELLING_OK;
    Moment moment;
    Spelling spelling = read_date(text, notation, &moment);
    if (spelling == SPELLING_OK)
        *seconds = since_origin(moment, 0, clock);
    if (spelling != SPELLING_BAD)
        return spelling;

    char plain[LONGEST_NUMBER + 1];
    spelling = tidy_number(text, notation, plain);
    if (spelling != SPELLING_OK || read_exact(span_of(plain), unit, clock, seconds))
        return spelling;
    double number;
    if (read_plain_number(span_of(plain), &number))
        return time_from_number(number, unit, clock, seconds);
    if (quantity_parse(QUANTITY_TIME, plain, &number))
        return time_from_number(number, 1, clock, seconds);
    return SPELLING_BAD;
}
