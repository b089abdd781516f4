#include "input/trace/reader.h"

/* Digits alone, or a long run of hexadecimal ones such as a hash or a UUID. */
static bool is_identifier(Span segment) {
    bool letters = false;
    for (const char *c = segment.at; c < segment.end; c++) {
        if (is_digit(*c))
            continue;
        if (*c != '-' && !((*c | 0x20) >= 'a' && (*c | 0x20) <= 'f'))
            return false;
        letters = true;
    }
    return span_length(segment) >= (letters ? 16 : 1);
}

Span path_class(Span request, char buffer[PATH_CLASS_SIZE]) {
    span_take_until(&request, ' ');
    Span path = span_take_until(&request, ' ');
    path = span_take_until(&path, '?');
    if (span_starts(path, "https://") || span_starts(path, "http://")) { /* as in HTTP/2 */
        const char *slash = span_find((Span){path.at + 8 - (path.at[4] == ':'), path.end}, '/');
        path = slash ? (Span){slash, path.end} : span_of("/");
    }
    char *to = buffer;
    while (span_take(&path, '/')) {
        const char *slash = span_find(path, '/');
        Span segment = {path.at, slash ? slash : path.end};
        path.at = segment.end;
        if (is_identifier(segment))
            segment = span_of("{id}");
        if (span_length(segment) >= (size_t)(buffer + PATH_CLASS_SIZE - to))
            break;
        *to++ = '/';
        memcpy(to, segment.at, span_length(segment));
        to += span_length(segment);
    }
    return to > buffer ? (Span){buffer, to} : span_of("other");
}
