/* strtod and printf are exact but follow the locale, and strtod makes a native trace slower to read
 * than pandas (84 MB/s against 103). Numbers of everyday size are converted here with 128-bit
 * integers, just as exactly; the C library does the rest, on text that has no decimal point. */
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"

typedef unsigned __int128 Wide;

enum {
    MAX_FIVES = 27,       /* 5^27 is the last power under 2^63 */
    MAX_EXACT_TENS = 22,  /* 10^22 is the last power that a double holds */
    MAX_DIGITS = 19,      /* that always fit 64 bits */
    DECIDING_DIGITS = 780 /* later ones matter only by being zero or not */
};

// clang-format off
static const uint64_t FIVES[MAX_FIVES + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
    19073486328125, 95367431640625, 476837158203125, 2384185791015625, 11920928955078125,
    59604644775390625, 298023223876953125, 1490116119384765625, 7450580596923828125};
static const double TENS[MAX_EXACT_TENS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
// clang-format on

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double number_from_decimal(uint64_t digits, int exponent) {
    if (digits <= UINT64_C(1) << 53 && abs(exponent) <= MAX_EXACT_TENS) {
        double exact = (double)(int64_t)digits;
        return exponent < 0 ? exact / TENS[-exponent] : exact * TENS[exponent];
    }
    if (digits == 0)
        return 0;
    if (abs(exponent) > MAX_FIVES) {
        char text[48];
        snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, exponent);
        return strtod(text, NULL);
    }
    if (exponent >= 0)
        return (double)((Wide)digits * FIVES[exponent]) * power_of_two(exponent);

    /* A quotient of 62 or 63 bits, whose last bit says if it is inexact, rounds correctly. */
    int up = __builtin_clzll(digits), down = __builtin_clzll(FIVES[-exponent]);
    Wide dividend = (Wide)(digits << up) << 62;
    uint64_t divisor = FIVES[-exponent] << down;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (Wide)quotient * divisor != dividend;
    return (double)(int64_t)quotient * power_of_two(exponent + down - up - 62);
}

/* The digits from `at` to `end`, less any point, times 10^exponent. */
static double from_many_digits(const char *at, const char *end, long exponent) {
    char text[DECIDING_DIGITS + 32] = "0";
    size_t length = 1;
    bool more = false;
    for (; at < end; at++) {
        if (*at == '.' || (*at == '0' && length == 1))
            continue;
        if (length < DECIDING_DIGITS) {
            text[length++] = *at;
        } else {
            more |= *at != '0';
            exponent++;
        }
    }
    snprintf(text + length, sizeof text - length, "%de%ld", more, exponent - 1);
    return strtod(text, NULL);
}

/* Adds any "e-7" at `at` to `exponent`, and returns what follows it. */
static const char *parse_exponent(const char *at, const char *end, long *exponent) {
    if (end - at < 2 || (*at | 0x20) != 'e')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (digit == end || !is_digit(*digit))
        return at;
    long written = 0;
    for (; digit < end && is_digit(*digit); digit++)
        written = written < 100000000 ? written * 10 + (*digit - '0') : written;
    *exponent += at[1] == '-' ? -written : written;
    return digit;
}

size_t number_parse(const char *text, size_t length, double *value) {
    if (length == 0)
        return 0;
    const char *end = text + length, *first = text + (*text == '-' || *text == '+'), *at = first;
    uint64_t digits = 0;
    for (; at < end && is_digit(*at); at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    long count = at - first, exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = ++at;
        for (; at < end && is_digit(*at); at++)
            digits = digits * 10 + (uint64_t)(*at - '0');
        exponent = fraction - at;
        count -= exponent;
    }
    if (count == 0)
        return 0;
    if (at == end && exponent == 0 && count < MAX_DIGITS && first == text) {
        *value = (double)(int64_t)digits;
        return length;
    }
    const char *last = at;
    at = parse_exponent(at, end, &exponent);
    for (const char *c = first; count > MAX_DIGITS && (*c == '0' || *c == '.'); c++)
        count -= *c == '0';
    double size = UNLIKELY(count > MAX_DIGITS || labs(exponent) > 1000)
                      ? from_many_digits(first, last, exponent)
                      : number_from_decimal(digits, (int)exponent);
    if (isinf(size))
        return 0;
    *value = *text == '-' ? -size : size;
    return (size_t)(at - text);
}

/* A positive number as digits * 10^exponent. */
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

/* `value` rounded to `count` significant digits. `magnitude` is floor(log10(value)). */
static Decimal round_to_digits(double value, int magnitude, int count) {
    int scale = count - 1 - magnitude;
    if (scale >= 0 && scale <= MAX_FIVES) {
        int twos;
        Wide scaled = (Wide)(uint64_t)(frexp(value, &twos) * 0x1p53) * FIVES[scale];
        int shift = 53 - twos - scale;
        scaled = shift > 0 ? ((scaled >> (shift - 1)) + 1) >> 1 : scaled << -shift;
        return (Decimal){(uint64_t)scaled, -scale};
    }
    char text[48];
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    uint64_t digits = 0;
    const char *at = text;
    for (; *at != 'e'; at++)
        digits = is_digit(*at) ? digits * 10 + (uint64_t)(*at - '0') : digits;
    return (Decimal){digits, (int)strtol(at + 1, NULL, 10) - (count - 1)};
}

static Decimal shortest_decimal(double value) {
    if (value < 1e15 && value == (double)(int64_t)value)
        return (Decimal){(uint64_t)value, 0};
    int magnitude = (int)floor(ilogb(value) * 0.30102999566398120) + 1;
    magnitude -= value < number_from_decimal(1, magnitude);
    Decimal decimal;
    int count = isnormal(value) ? 15 : 1;
    do
        decimal = round_to_digits(value, magnitude, count);
    while (count++ < 17 && number_from_decimal(decimal.digits, decimal.exponent) != value);
    for (; decimal.digits % 10 == 0 && decimal.digits; decimal.digits /= 10)
        decimal.exponent++;
    return decimal;
}

static size_t write_digits(uint64_t digits, char *text) {
    char backwards[20];
    size_t count = 0;
    do
        backwards[sizeof backwards - ++count] = (char)('0' + digits % 10);
    while (digits /= 10);
    memcpy(text, backwards + sizeof backwards - count, count);
    return count;
}

/* With no exponent. */
static size_t write_plain(Decimal decimal, char *text) {
    size_t length = write_digits(decimal.digits, text);
    if (decimal.exponent >= 0) {
        memset(text + length, '0', (size_t)decimal.exponent);
        return length + (size_t)decimal.exponent;
    }
    size_t places = (size_t)-decimal.exponent;
    if (places >= length) {
        size_t zeros = places - length + 1;
        memmove(text + zeros, text, length);
        memset(text, '0', zeros);
        length += zeros;
    }
    char *point = text + length - places;
    memmove(point + 1, point, places);
    *point = '.';
    return length + 1;
}

size_t number_format(double value, char text[NUMBER_TEXT_SIZE]) {
    if (!isfinite(value))
        return (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%s",
                                isnan(value) ? "nan" : (value < 0 ? "-inf" : "inf"));
    char *at = text;
    if (value < 0)
        *at++ = '-';
    value = fabs(value);
    Decimal decimal = shortest_decimal(value);
    if (value == 0 || (value >= 1e-5 && value < 1e16)) {
        at += write_plain(decimal, at);
        *at = '\0';
    } else {
        int places = (int)write_digits(decimal.digits, at) - 1;
        at += write_plain((Decimal){decimal.digits, -places}, at);
        at += snprintf(at, 16, "e%d", decimal.exponent + places);
    }
    return (size_t)(at - text);
}

size_t number_format_time(int64_t origin, double seconds, char text[NUMBER_TEXT_SIZE]) {
    if (!(seconds >= 0 && seconds < 1e18))
        return number_format((double)origin + seconds, text);
    char plain[NUMBER_TEXT_SIZE];
    size_t length = write_plain(shortest_decimal(seconds), plain);
    const char *point = memchr(plain, '.', length);
    size_t tail = point ? (size_t)(plain + length - point) : 0;
    int64_t whole = origin + (int64_t)seconds;

    char *at = text;
    if (whole < 0)
        *at++ = '-';
    at += write_digits((uint64_t)(whole < 0 ? -whole - (tail > 0) : whole), at);
    memcpy(at, plain + length - tail, tail);
    /* Below zero the fraction counts from the next second down: -3 + 0.25 is -2.75. */
    for (size_t i = 1; whole < 0 && i < tail; i++)
        at[i] = (char)('9' - at[i] + '0' + (i == tail - 1));
    at[tail] = '\0';
    return (size_t)(at + tail - text);
}
