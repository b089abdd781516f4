#include "input/trace/notation.h"

/* As Slurm, pandas and Python's timedelta write it. */
static bool take_days_mark(Span *rest) {
    static const char *const MARKS[] = {"-", " days ", " days, ", " day, ", NULL};
    for (const char *const *mark = MARKS; *mark; mark++) {
        if (span_starts(*rest, *mark)) {
            rest->at += strlen(*mark);
            return true;
        }
    }
    return false;
}

bool read_elapsed(Span text, double *seconds) {
    unsigned long long part = 0, days = 0, minutes = 0;
    if (!span_take_digits(&text, 9, &part))
        return false;
    if (take_days_mark(&text)) {
        days = part;
        part = 0;
        if (!span_take_digits(&text, 2, &part))
            return false;
    }
    if (!span_take(&text, ':'))
        return false;
    if (span_find(text, ':')) {
        if (!span_take_digits(&text, 2, &minutes) || !span_take(&text, ':'))
            return false;
        part = part * 60 + minutes;
    }
    if (span_is_empty(text) || !is_digit(*text.at) || !read_plain_number(text, seconds))
        return false;
    *seconds += (double)(days * 1440 + part) * 60;
    return true;
}

/* The length of a space or apostrophe between thousands at the start of `rest`, or 0. */
static size_t gap_length(Span rest) {
    static const char *const GAPS[] = {" ", "'", "\u00a0", "\u202f", "\u2019", NULL};
    for (const char *const *gap = GAPS; *gap; gap++)
        if (span_starts(rest, *gap))
            return strlen(*gap);
    return 0;
}

static bool starts_with_three_digits(Span rest) {
    unsigned long long ignored = 0;
    return span_take_digits(&rest, 4, &ignored) == 3;
}

/* Finds which of '.' and ',' is the decimal mark in a number that has at least one of them. */
static Spelling find_mark(Span text, const char *first, Notation *notation, DecimalMark *mark) {
    const char *last = first;
    for (const char *c = first + 1; c < text.end; c++)
        last = *c == '.' || *c == ',' ? c : last;
    DecimalMark written = *last == '.' ? MARK_POINT : MARK_COMMA;
    DecimalMark other = written == MARK_POINT ? MARK_COMMA : MARK_POINT;
    const char *digits = text.at + (*text.at == '-' || *text.at == '+');
    bool either = first == last && first > digits && first - digits <= 3 && *digits != '0' &&
                  starts_with_three_digits((Span){last + 1, text.end});
    if (notation->stated_mark) {
        *mark = notation->stated_mark;
    } else if (!either) {
        *mark = first != last && *first == *last ? other : written;
        notation->seen_marks |= 1u << *mark;
    } else if (notation->seen_marks == 1u << MARK_COMMA) {
        *mark = MARK_COMMA;
        return written == MARK_COMMA ? SPELLING_OK : SPELLING_UNCLEAR_MARK;
    } else {
        *mark = MARK_POINT;
        if (written == MARK_COMMA && notation->seen_marks != 1u << MARK_POINT)
            return SPELLING_UNCLEAR_MARK;
    }
    return SPELLING_OK;
}

Spelling tidy_number(Span text, Notation *notation, char plain[LONGEST_NUMBER + 1]) {
    if (span_length(text) > LONGEST_NUMBER || span_find(text, '\0'))
        return SPELLING_BAD;
    const char *first = text.at;
    while (first < text.end && *first != '.' && *first != ',')
        first++;
    DecimalMark mark = MARK_POINT;
    Spelling spelling = first < text.end ? find_mark(text, first, notation, &mark) : SPELLING_OK;
    char decimal = mark == MARK_POINT ? '.' : ',', thousands = mark == MARK_POINT ? ',' : '.';
    size_t length = 0;
    bool in_fraction = false;
    while (text.at < text.end) {
        size_t gap = *text.at == thousands ? 1 : gap_length(text);
        if (gap && length && is_digit(plain[length - 1]) && !in_fraction &&
            starts_with_three_digits((Span){text.at + gap, text.end})) {
            text.at += gap;
            continue;
        }
        if (*text.at == thousands)
            return SPELLING_BAD;
        in_fraction |= *text.at == decimal;
        plain[length++] = *text.at == decimal ? '.' : *text.at;
        text.at++;
    }
    plain[length] = '\0';
    return spelling;
}

static Spelling read_untidy(Span text, Quantity quantity, double unit, Notation *notation,
                            double *value) {
    if (quantity == QUANTITY_TIME && span_find(text, 'd') && read_elapsed(text, value))
        return SPELLING_OK; /* the comma after its days is no decimal mark */
    char plain[LONGEST_NUMBER + 1];
    Spelling spelling = tidy_number(text, notation, plain);
    if (spelling != SPELLING_OK)
        return spelling;
    size_t taken = number_parse(plain, strlen(plain), value);
    if (taken > 0 && plain[taken] == '\0')
        *value = number_in_unit(*value, unit);
    else if (taken > 0 && quantity == QUANTITY_PLAIN && strcmp(plain + taken, "%") == 0)
        *value /= 100;
    else if (!quantity_parse(quantity, plain, value) &&
             !(quantity == QUANTITY_TIME && read_elapsed(span_of(plain), value)))
        return SPELLING_BAD;
    return SPELLING_OK;
}

Spelling read_amount(Span text, Quantity quantity, double unit, Notation *notation, double *value) {
    if (!notation_is_plain(notation) || !read_plain_number(text, value))
        return read_untidy(text, quantity, unit, notation, value);
    *value = number_in_unit(*value, unit);
    return SPELLING_OK;
}
