/* Numbers, lengths of time and dates, as files spell them. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/number.h"
#include "base/units.h"
#include "input/span.h"

typedef enum { MARK_UNKNOWN, MARK_POINT, MARK_COMMA } DecimalMark;
typedef enum { ORDER_UNKNOWN, ORDER_DAY_FIRST, ORDER_MONTH_FIRST } DateOrder;

/* What settles 1,234 and 01/02/2024: the user's word, or else the file's other values. */
typedef struct {
    DecimalMark stated_mark;
    DateOrder stated_order;
    unsigned seen_marks, seen_orders; /* a bit for each value of the enum */
    bool seen_time_alone;             /* a time of day with no date */
    bool learning;                    /* from a sample of the file, so every value is looked at */
    int last_day;                     /* the date last read, as YYYYMMDD */
    int64_t last_midnight;            /* and as seconds since 1970 */
} Notation;

/* Whether 1.234 needs no second thought. */
static inline bool notation_is_plain(const Notation *notation) {
    return !notation->learning && notation->stated_mark != MARK_COMMA &&
           notation->seen_marks != 1u << MARK_COMMA;
}

typedef enum {
    SPELLING_OK,
    SPELLING_BAD,
    SPELLING_UNCLEAR_MARK,
    SPELLING_UNCLEAR_ORDER,
    SPELLING_UNCLEAR_UNIT, /* a time with no unit that is too large to be in seconds */
} Spelling;

/* Times are seconds from `origin`, which the first of them sets. */
typedef struct {
    bool set;
    int64_t origin;
} TraceClock;

/* Where a unit is asked for, it is its size in the base unit, or 0 if none was named. */
static inline double number_in_unit(double number, double unit) {
    /* 1000 is exact and 0.001 is not, so dividing keeps 9 ms equal to 0.009 s. */
    return unit == 0 || unit == 1 ? number : unit < 1 ? number / rint(1 / unit) : number * unit;
}

enum { LONGEST_NUMBER = 100 };

/* Copies a number without its thousands marks, and with a point for its decimal mark. */
Spelling tidy_number(Span text, Notation *notation, char plain[LONGEST_NUMBER + 1]);

/* A number as programs write it, and nothing else. */
static inline bool read_plain_number(Span text, double *value) {
    return !span_is_empty(text) &&
           number_parse(text.at, span_length(text), value) == span_length(text);
}

/* A number, perhaps with thousands marks, a decimal comma or its own unit. A time may also be
 * [days-]HH:MM:SS. Each call adds to what `notation` has seen. */
Spelling read_amount(Span text, Quantity quantity, double unit, Notation *notation, double *value);

/* A number of `unit`, or a date and time, which is UTC if it names no zone. */
Spelling read_time(Span text, double unit, Notation *notation, TraceClock *clock, double *seconds);
Spelling time_from_number(double number, double unit, TraceClock *clock, double *seconds);

/* Slurm's [[days-]HH:]MM:SS. */
bool read_elapsed(Span text, double *seconds);

/* The origin of a trace whose first arrival is in this second. */
int64_t origin_for(int64_t second);

/* A time that has lost no digit: whole + fraction / 10^places. */
typedef struct {
    int64_t whole;
    unsigned long long fraction;
    int places;
} Moment;

/* Takes the digits after a decimal mark. */
void take_fraction(Span *rest, Moment *moment);

/* Seconds since 1970. A time of day alone counts from midnight. */
Spelling read_date(Span text, Notation *notation, Moment *moment);
