/* A piece of a line, which does not end in a NUL. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *at, *end;
} Span;

/* The two arguments of "%.*s", cut to a length that suits a message. */
#define SPAN_SHOWN(span) (int)span_length(span_cut(span, 60)), (span).at

#define EMPTY_SPAN span_of("")

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline Span span_of(const char *text) {
    return (Span){text, text + strlen(text)};
}

static inline size_t span_length(Span span) {
    return (size_t)(span.end - span.at);
}

static inline bool span_is_empty(Span span) {
    return span.at == span.end;
}

static inline const char *span_find(Span span, char c) {
    return memchr(span.at, c, span_length(span));
}

static inline bool span_equals(Span a, Span b) {
    return span_length(a) == span_length(b) &&
           (!a.at || !b.at || memcmp(a.at, b.at, span_length(a)) == 0);
}

/* These two ignore letter case. */
static inline bool span_starts(Span span, const char *text) {
    size_t length = strlen(text);
    return span_length(span) >= length && strncasecmp(span.at, text, length) == 0;
}

static inline bool span_is(Span span, const char *text) {
    return span_length(span) == strlen(text) && span_starts(span, text);
}

static inline Span span_trim(Span span) {
    while (span.at < span.end && is_blank(*span.at))
        span.at++;
    while (span.at < span.end && is_blank(span.end[-1]))
        span.end--;
    return span;
}

/* The first `most` bytes, or fewer so as not to split a UTF-8 character. */
static inline Span span_cut(Span span, size_t most) {
    if (span_length(span) > most)
        for (span.end = span.at + most; span.end > span.at && (*span.end & 0xc0) == 0x80;)
            span.end--;
    return span;
}

/* Steps over `c` if it comes next. */
static inline bool span_take(Span *rest, char c) {
    bool found = rest->at < rest->end && *rest->at == c;
    rest->at += found;
    return found;
}

/* Takes what comes before the next `c`, or else all, and steps over the `c`. */
static inline Span span_take_until(Span *rest, char c) {
    const char *found = span_find(*rest, c);
    Span taken = {rest->at, found ? found : rest->end};
    rest->at = found ? found + 1 : rest->end;
    return taken;
}

/* Takes the next run of characters that are not blank. */
static inline Span span_take_word(Span *rest) {
    const char *at = rest->at;
    while (at < rest->end && is_blank(*at))
        at++;
    Span word = {at, at};
    while (word.end < rest->end && !is_blank(*word.end))
        word.end++;
    rest->at = word.end;
    return word;
}

/* Takes up to `most` digits, adding them to the end of `value`, and returns how many. */
static inline int span_take_digits(Span *rest, int most, unsigned long long *value) {
    const char *at = rest->at, *end = rest->end - at > most ? at + most : rest->end;
    unsigned long long digits = *value;
    for (; at < end && is_digit(*at); at++)
        digits = digits * 10 + (unsigned)(*at - '0');
    *value = digits;
    int count = (int)(at - rest->at);
    rest->at = at;
    return count;
}
