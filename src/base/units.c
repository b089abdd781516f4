#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/number.h"

enum { LONGEST_QUANTITY = 127 };

/* A unit is times * 10^exponent / per of its base unit, so that scaling can stay in decimal. */
typedef struct {
    uint64_t times; /* 0 if there is no such unit */
    int exponent;
    uint64_t per;
} Scale;

typedef struct {
    const char *spellings; /* with a space after each */
    Scale scale;
} Unit;

static const Scale ONE = {1, 0, 1};
static const Scale NO_UNIT = {0, 0, 1};

static const Unit TIMES[] = {
    {"ns nanosecond nanoseconds ", {1, -9, 1}},
    {"us \u00b5s \u03bcs usec microsecond microseconds ", {1, -6, 1}},
    {"ms msec millisecond milliseconds ", {1, -3, 1}},
    {"s sec secs second seconds ", {1, 0, 1}},
    {"m min mins minute minutes ", {60, 0, 1}},
    {"h hr hrs hour hours ", {3600, 0, 1}},
    {"d day days ", {86400, 0, 1}},
};

static const Unit DISTANCES[] = {
    {"m metre metres meter meters ", {1, 0, 1}},
    {"km ", {1, 3, 1}},
};

static const Unit POWERS[] = {
    {"w watt watts ", {1, 0, 1}},
    {"mw ", {1, -3, 1}},
    {"kw ", {1, 3, 1}},
};

/* What 0 of each logarithmic unit is. */
static const struct {
    Quantity quantity;
    const char *spellings;
    double decibels;
} LEVELS[] = {
    {QUANTITY_POWER, "dbm ", -30},
    {QUANTITY_POWER, "dbw ", 0},
    {QUANTITY_POWER_DENSITY, "dbm/hz ", -30},
    {QUANTITY_POWER_DENSITY, "dbw/hz ", 0},
    {QUANTITY_GAIN, "db ", 0},
};

/* In any letter case, since nobody means a millibit or a millihertz. */
static const Unit MULTIPLES[] = {
    {"k kilo ", {1, 3, 1}},   {"m mega ", {1, 6, 1}},      {"g giga ", {1, 9, 1}},
    {"t tera ", {1, 12, 1}},  {"ki ", {1 << 10, 0, 1}},    {"mi ", {1 << 20, 0, 1}},
    {"gi ", {1 << 30, 0, 1}}, {"ti ", {1ULL << 40, 0, 1}},
};

/* A stretch of text that need not end in a NUL. */
typedef struct {
    const char *start;
    size_t length;
} Span;

static Span trimmed(const char *start, size_t length) {
    while (length && *start == ' ')
        start++, length--;
    while (length && start[length - 1] == ' ')
        length--;
    return (Span){start, length};
}

static bool is_spelled(Span text, const char *spellings) {
    for (const char *end; (end = strchr(spellings, ' ')); spellings = end + 1)
        if ((size_t)(end - spellings) == text.length &&
            strncasecmp(spellings, text.start, text.length) == 0)
            return true;
    return false;
}

static Scale look_up(const Unit *units, int count, Span text) {
    for (int i = 0; i < count; i++)
        if (is_spelled(text, units[i].spellings))
            return units[i].scale;
    return NO_UNIT;
}

static Scale multiple_of(Span text, const char *base) {
    for (size_t cut = 0; cut < text.length; cut++)
        if (is_spelled((Span){text.start + cut, text.length - cut}, base))
            return cut ? look_up(MULTIPLES, COUNT_OF(MULTIPLES), (Span){text.start, cut}) : ONE;
    return NO_UNIT;
}

static Scale time_scale(Span text) {
    return look_up(TIMES, COUNT_OF(TIMES), text);
}

static Scale data_scale(Span text) {
    Scale bits = multiple_of(text, "bit bits ");
    if (bits.times)
        return bits;
    Scale scale = multiple_of(text, "b byte bytes ");
    if (scale.times && text.start[text.length - 1] == 'b')
        /* "Mb" is a megabit, but whoever writes "mb" may mean either. */
        return text.length > 1 && isupper((unsigned char)text.start[0]) ? scale : NO_UNIT;
    scale.times *= 8;
    return scale;
}

static Scale work_scale(Span text) {
    return multiple_of(text, "cycle cycles ");
}

static Scale distance_scale(Span text) {
    return look_up(DISTANCES, COUNT_OF(DISTANCES), text);
}

static Scale count_scale(Span text) {
    return text.length == 0 || is_spelled(text, "task tasks req requests ") ? ONE : NO_UNIT;
}

/* Reads "AMOUNT/TIME". */
static Scale rate_scale(Span text, Scale (*amount_scale)(Span)) {
    const char *slash = memchr(text.start, '/', text.length);
    if (!slash)
        return NO_UNIT;
    size_t before = (size_t)(slash - text.start);
    Scale amount = amount_scale(trimmed(text.start, before));
    Scale time = time_scale(trimmed(slash + 1, text.length - before - 1));
    if (!time.times)
        return NO_UNIT;
    return (Scale){amount.times, amount.exponent - time.exponent, time.times};
}

static Scale data_rate_scale(Span text) {
    Scale scale = multiple_of(text, "bps ");
    if (!scale.times)
        return rate_scale(text, data_scale);
    scale.times *= text.start[text.length - 3] == 'B' ? 8 : 1;
    return scale;
}

static Scale hertz_or_rate_scale(Span text, Scale (*amount_scale)(Span)) {
    Scale scale = multiple_of(text, "hz ");
    return scale.times ? scale : rate_scale(text, amount_scale);
}

static Scale scale_of(Quantity quantity, const char *unit) {
    Span text = trimmed(unit, strlen(unit));
    if (text.length == 0)
        return quantity == QUANTITY_DATA || quantity == QUANTITY_DATA_RATE ||
                       quantity == QUANTITY_POWER_DENSITY
                   ? NO_UNIT
                   : ONE;
    switch (quantity) {
    case QUANTITY_PLAIN:
    case QUANTITY_GAIN:
        break;
    case QUANTITY_TIME:
        return time_scale(text);
    case QUANTITY_DATA:
        return data_scale(text);
    case QUANTITY_DATA_RATE:
        return data_rate_scale(text);
    case QUANTITY_WORK:
        return work_scale(text);
    case QUANTITY_SPEED:
        return hertz_or_rate_scale(text, work_scale);
    case QUANTITY_FREQUENCY:
        return hertz_or_rate_scale(text, count_scale);
    case QUANTITY_BANDWIDTH:
        return multiple_of(text, "hz ");
    case QUANTITY_POWER:
        return *text.start == 'M' ? NO_UNIT : look_up(POWERS, COUNT_OF(POWERS), text);
    case QUANTITY_POWER_DENSITY:
        return is_spelled(text, "w/hz ") ? ONE : NO_UNIT;
    case QUANTITY_DISTANCE:
        return distance_scale(text);
    case QUANTITY_VELOCITY:
        return rate_scale(text, distance_scale);
    }
    return NO_UNIT;
}

static double factor_of(Scale scale) {
    return scale.times ? number_from_decimal(scale.times, scale.exponent) / (double)scale.per : 0;
}

double unit_factor(Quantity quantity, const char *unit) {
    return factor_of(scale_of(quantity, unit));
}

/* Scales the digits as written, so that the result is rounded once: 100 ms is the double 0.1. */
static double scaled(double number, Span written, Scale scale) {
    uint64_t digits = 0;
    long exponent = scale.exponent;
    bool in_fraction = false, too_long = false;
    for (const char *c = written.start; c < written.start + written.length; c++) {
        if (*c == 'e' || *c == 'E') {
            exponent += strtol(c + 1, NULL, 10);
            break;
        }
        in_fraction |= *c == '.';
        if (isdigit((unsigned char)*c)) {
            too_long |= __builtin_mul_overflow(digits, 10, &digits) ||
                        __builtin_add_overflow(digits, *c - '0', &digits);
            exponent -= in_fraction;
        }
    }
    if (too_long || __builtin_mul_overflow(digits, scale.times, &digits))
        return number * factor_of(scale);
    return copysign(number_from_decimal(digits, (int)exponent), number) / (double)scale.per;
}

/* Drops the underscores of 1_000_000, and makes plain the spaces that word processors write. */
static bool tidy(const char *text, char plain[LONGEST_QUANTITY + 1]) {
    size_t length = 0;
    for (const char *c = text; *c; c++) {
        if (length == LONGEST_QUANTITY)
            return false;
        if (*c == '_' && c > text && isdigit((unsigned char)c[-1]) && isdigit((unsigned char)c[1]))
            continue;
        int space_length = *c == '\t'                     ? 1
                           : strncmp(c, "\u00a0", 2) == 0 ? 2
                           : strncmp(c, "\u202f", 3) == 0 ? 3
                                                          : 0;
        plain[length++] = space_length ? ' ' : *c;
        c += space_length ? space_length - 1 : 0;
    }
    plain[length] = '\0';
    return true;
}

bool quantity_parse(Quantity quantity, const char *text, double *value) {
    char plain[LONGEST_QUANTITY + 1] = "";
    if (!tidy(text, plain))
        return false;
    Span written = trimmed(plain, strlen(plain));
    double number = 0;
    written.length = number_parse(written.start, written.length, &number);
    if (written.length == 0)
        return false;
    const char *unit = written.start + written.length;
    Scale scale = scale_of(quantity, unit);
    double result = NAN;
    if (number == 0 && (scale.times || !*unit)) /* zero is the same in any unit */
        result = 0;
    else if (scale.times)
        result = scaled(number, written, scale);
    for (int i = 0; i < COUNT_OF(LEVELS); i++)
        if (LEVELS[i].quantity == quantity &&
            is_spelled(trimmed(unit, strlen(unit)), LEVELS[i].spellings))
            result = pow(10, (number + LEVELS[i].decibels) / 10);
    if (!isfinite(result))
        return false;
    *value = result;
    return true;
}

const char *quantity_description(Quantity quantity) {
    static const char *const DESCRIPTIONS[] = {
        [QUANTITY_PLAIN] = "a number, such as 0.8",
        [QUANTITY_TIME] = "a time, such as '100 ms'",
        [QUANTITY_DATA] = "a size with its unit, such as '3 Mbit' or '10 MB'",
        [QUANTITY_DATA_RATE] = "a rate with its unit, such as '14 Mbit/s'",
        [QUANTITY_WORK] = "an amount of work, such as 150 or '2 Gcycles'",
        [QUANTITY_SPEED] = "a speed, such as 400 or '2.5 GHz'",
        [QUANTITY_FREQUENCY] = "a number per second, such as 20 or '300/min'",
        [QUANTITY_BANDWIDTH] = "a bandwidth, such as '20 MHz'",
        [QUANTITY_POWER] = "a power, such as '200 W', '100 mW' or '23 dBm'",
        [QUANTITY_POWER_DENSITY] = "a power per hertz, such as '-174 dBm/Hz'",
        [QUANTITY_GAIN] = "a gain, such as 0.0001 or '-40 dB'",
        [QUANTITY_DISTANCE] = "a distance, such as 500 or '1.5 km'",
        [QUANTITY_VELOCITY] = "a speed, such as '1.5 m/s' or '50 km/h'",
    };
    return DESCRIPTIONS[quantity];
}
