/* strptime must be told the spelling beforehand, and has no fractions of a second. Told it, it
 * reads a dated trace at 111 MB/s where 100 are wanted, which leaves no time to try another. */
#include "input/trace/notation.h"

#include <time.h>

static const char *const MONTHS[] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};

/* A third of a date. */
typedef struct {
    int value;
    int digits; /* 0 for a month's name */
} Part;

static bool take_number(Span *rest, int most, int *value) {
    unsigned long long digits = 0;
    int count = span_take_digits(rest, most, &digits);
    *value = (int)digits;
    return count > 0;
}

static bool take_part(Span *rest, Part *part) {
    Span word = {rest->at, rest->at};
    if (take_number(rest, 4, &part->value)) {
        part->digits = (int)(rest->at - word.at);
        return true;
    }
    while (word.end < rest->end && is_letter(*word.end))
        word.end++;
    rest->at = word.end;
    for (int month = 0; month < 12 && span_length(word) >= 3; month++) {
        const char *name = MONTHS[month], *c = word.at;
        while (c < word.end && (*c | 0x20) == *name)
            c++, name++;
        if (c == word.end) {
            *part = (Part){month + 1, 0};
            return true;
        }
    }
    return false;
}

static bool take_divider(Span *rest) {
    bool found = span_take(rest, '-') || span_take(rest, '/') || span_take(rest, '.') ||
                 span_take(rest, ',');
    return span_take(rest, ' ') || found;
}

static Spelling find_order(int first, int second, Notation *notation, DateOrder *order) {
    *order = notation->stated_order;
    if (*order || first == second)
        return SPELLING_OK;
    if (first > 12 || second > 12) {
        *order = first > 12 ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
        notation->seen_orders |= 1u << *order;
    }
    if (notation->seen_orders == 1u << ORDER_DAY_FIRST)
        *order = ORDER_DAY_FIRST;
    else if (notation->seen_orders == 1u << ORDER_MONTH_FIRST)
        *order = ORDER_MONTH_FIRST;
    else
        return SPELLING_UNCLEAR_ORDER;
    return SPELLING_OK;
}

/* Most rows are on the day of the row before, and timegm takes as long as the rest of a row. */
static Spelling find_midnight(int year, int month, int day, Notation *notation, int64_t *seconds) {
    int key = (year * 100 + month) * 100 + day;
    if (year < 1900)
        return SPELLING_BAD;
    if (key != notation->last_day) {
        struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
        int64_t midnight = timegm(&date);
        if (date.tm_mon != month - 1 || date.tm_mday != day)
            return SPELLING_BAD;
        notation->last_day = key;
        notation->last_midnight = midnight;
    }
    *seconds = notation->last_midnight;
    return SPELLING_OK;
}

static Spelling take_day(Span *rest, Notation *notation, int64_t *seconds) {
    Part first, second, third;
    if (!take_part(rest, &first))
        return SPELLING_BAD;
    bool dotted = rest->at < rest->end && *rest->at == '.';
    if (!take_divider(rest) || !take_part(rest, &second) || !take_divider(rest) ||
        !take_part(rest, &third) || second.digits > 2)
        return SPELLING_BAD;
    if (first.digits == 4 && third.digits <= 2)
        return find_midnight(first.value, second.value, third.value, notation, seconds);
    if (first.digits > 2 || (third.digits != 2 && third.digits != 4))
        return SPELLING_BAD;
    DateOrder order = first.digits == 0 ? ORDER_MONTH_FIRST : ORDER_DAY_FIRST;
    if (first.digits && second.digits && (!dotted || notation->stated_order) &&
        find_order(first.value, second.value, notation, &order) != SPELLING_OK)
        return SPELLING_UNCLEAR_ORDER;
    int year = third.value + (third.digits == 4 ? 0 : third.value < 69 ? 2000 : 1900);
    Part month = order == ORDER_MONTH_FIRST ? first : second;
    Part day = order == ORDER_MONTH_FIRST ? second : first;
    return find_midnight(year, month.value, day.value, notation, seconds);
}

static bool take_time_of_day(Span *rest, Moment *moment) {
    int hour, minute, second = 0;
    if (!take_number(rest, 2, &hour) || !span_take(rest, ':') || !take_number(rest, 2, &minute) ||
        (span_take(rest, ':') && !take_number(rest, 2, &second)))
        return false;
    if (span_take(rest, '.') || span_take(rest, ','))
        take_fraction(rest, moment);
    span_take(rest, ' ');
    if (!span_is_empty(*rest) && (span_starts(*rest, "am") || span_starts(*rest, "pm"))) {
        if (hour > 12 && (hour > 23 || span_starts(*rest, "am")))
            return false;
        hour = hour % 12 + (span_starts(*rest, "pm") ? 12 : 0);
        *rest = span_trim((Span){rest->at + 2, rest->end});
    }
    moment->whole += hour * 3600 + minute * 60 + second;
    return hour <= 24 && minute < 60 && second <= 60;
}

static bool read_zone(Span rest, Moment *moment) {
    if (span_is_empty(rest) || span_is(rest, "z") || span_is(rest, "utc") || span_is(rest, "gmt"))
        return true;
    int sign = span_take(&rest, '+') ? 1 : span_take(&rest, '-') ? -1 : 0;
    int hours, minutes;
    if (!sign || !take_number(&rest, 2, &hours))
        return false;
    span_take(&rest, ':');
    take_number(&rest, 2, &minutes);
    moment->whole -= sign * (hours * 3600 + minutes * 60);
    if (span_take(&rest, ' ')) /* the zone's name, as Go writes it after the offset */
        while (rest.at < rest.end && is_letter(*rest.at))
            rest.at++;
    return span_is_empty(rest) && hours < 24 && minutes < 60;
}

static void skip_weekday(Span *rest) {
    static const char *const DAYS[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun", NULL};
    if (span_is_empty(*rest) || !is_letter(*rest->at))
        return;
    for (const char *const *day = DAYS; *day; day++) {
        if (span_starts(*rest, *day)) {
            span_take_until(rest, ' ');
            return;
        }
    }
}

Spelling read_date(Span text, Notation *notation, Moment *moment) {
    *moment = (Moment){0};
    bool time_alone = span_length(text) >= 7 && (text.at[1] == ':' || text.at[2] == ':');
    notation->seen_time_alone |= time_alone;
    if (!time_alone) {
        skip_weekday(&text);
        Spelling spelling = take_day(&text, notation, &moment->whole);
        if (spelling != SPELLING_OK || span_is_empty(text))
            return spelling;
        if (*text.at == '\0' || !strchr("Tt :,_", *text.at++))
            return SPELLING_BAD;
        span_take(&text, ' ');
    }
    return take_time_of_day(&text, moment) && read_zone(text, moment) ? SPELLING_OK : SPELLING_BAD;
}
