/* nginx's access log: the combined format, followed somewhere by $request_time. */
#include "input/trace/reader.h"

typedef struct {
    Span time, request, request_time, request_length, upstream, msec;
} Entry;

/* A word, or what is within quotes or brackets. `key` is what stood before any '='. */
static Span take_field(Span *rest, Span *key, char *opening) {
    while (span_take(rest, ' ') || span_take(rest, '\t'))
        continue;
    *key = (Span){rest->at, rest->at};
    const char *c = rest->at;
    while (c < rest->end && (is_letter(*c) || *c == '_'))
        c++;
    if (c > rest->at && c < rest->end && (*c == '=' || *c == ':')) {
        key->end = c;
        rest->at = c + 1;
    }
    *opening = span_take(rest, '"') ? '"' : span_take(rest, '[') ? '[' : ' ';
    Span field = span_take_until(rest, *opening == '[' ? ']' : *opening);
    /* Under escape=json, a quote within a value has a backslash before it. */
    while (*opening == '"' && field.end > field.at && field.end[-1] == '\\' && rest->at < rest->end)
        field.end = span_take_until(rest, '"').end;
    if (*opening == '[' && span_take(rest, ':')) { /* an IPv6 address and its port */
        field.at--;
        field.end = span_take_word(rest).end;
    }
    return field;
}

static size_t count_digits(Span text) {
    const char *c = text.at;
    while (c < text.end && is_digit(*c))
        c++;
    return (size_t)(c - text.at);
}

/* nginx writes seconds with three decimals. So it does $msec, which has ten digits before them. */
static bool is_seconds(Span text) {
    size_t whole = count_digits(text);
    return whole > 0 && whole < 9 && span_length(text) == whole + 4 && text.at[whole] == '.' &&
           count_digits((Span){text.at + whole + 1, text.end}) == 3;
}

static bool is_address(Span text) {
    const char *colon = memrchr(text.at, ':', span_length(text));
    return colon && colon > text.at && colon + 1 < text.end &&
           count_digits((Span){colon + 1, text.end}) == (size_t)(text.end - colon - 1);
}

/* A request that was retried lists every upstream tried; the last one served it. */
static Span last_listed(Span text) {
    const char *space = memrchr(text.at, ' ', span_length(text));
    return (Span){space ? space + 1 : text.at, text.end};
}

static void read_extras(Span rest, Entry *entry) {
    Span previous = EMPTY_SPAN, unnamed_time = EMPTY_SPAN, key;
    for (char opening; !span_is_empty(rest);) {
        Span field = take_field(&rest, &key, &opening);
        if (span_length(field) == 14 && count_digits(field) == 10 && field.at[10] == '.') {
            entry->msec = field;
        } else if (span_is(key, "unix")) {
            entry->upstream = (Span){key.at, field.end};
        } else if (span_is(key, "rt") || span_is(key, "request_time")) {
            entry->request_time = field;
        } else if (span_is(key, "rl") || span_is(key, "request_length")) {
            entry->request_length = field;
        } else if (span_is(key, "ua") || span_is(key, "upstream_addr") ||
                   span_is(key, "upstream") ||
                   (span_is_empty(key) && (opening != '"' || !span_is_empty(unnamed_time)) &&
                    is_address(field))) {
            entry->upstream = last_listed(field);
        } else if (!span_is_empty(key)) {
            field = EMPTY_SPAN;
        } else if (span_is_empty(unnamed_time) && is_seconds(field)) {
            unnamed_time = field;
            /* ingress-nginx has the request's length before it, and a name in brackets after. */
            if (span_starts(span_trim(rest), "[") &&
                count_digits(previous) == span_length(previous))
                entry->request_length = previous;
        }
        previous = field;
    }
    if (span_is_empty(entry->request_time))
        entry->request_time = unnamed_time;
}

static bool read_entry(Span line, Entry *entry) {
    *entry = (Entry){EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN};
    do {
        span_take_until(&line, '[');
        entry->time = span_take_until(&line, ']');
    } while (!span_is_empty(line) && (span_length(entry->time) < 19 || !is_digit(*entry->time.at) ||
                                      (entry->time.at[2] != '/' && entry->time.at[4] != '-')));
    Span key;
    char opening = ' ';
    for (int i = 0; i < 3 && opening != '"'; i++)
        entry->request = take_field(&line, &key, &opening);
    Span status = span_take_word(&line);
    if (opening != '"' || span_length(status) != 3 || count_digits(status) != 3)
        return false;
    read_extras(line, entry);
    return true;
}

static bool is_entry(Span line) {
    Entry entry;
    return read_entry(line, &entry);
}

static bool is_timed_entry(Span line) {
    Entry entry;
    return read_entry(line, &entry) && !span_is_empty(entry.request_time);
}

static bool recognise(Reader *reader, Lines sample) {
    (void)reader;
    return sample_has(sample, is_entry);
}

static Status add_request(Reader *reader, Span line) {
    Entry entry;
    if (!read_entry(line, &entry))
        return reader_reject(reader, "the line is not in the combined format");
    Record record;
    record.has = HAS(ARRIVAL) | HAS(DURATION);
    if (read_time(entry.time, 1, &reader->notation, &reader->file->clock,
                  &record.value[ROLE_ARRIVAL]) != SPELLING_OK)
        return reader_reject_value(reader, ROLE_ARRIVAL, entry.time, SPELLING_BAD);
    double exact; /* a fit needs the overlaps that whole seconds hide */
    if (reader->observations &&
        read_time(entry.msec, 1, &reader->notation, &reader->file->clock, &exact) == SPELLING_OK &&
        floor(exact) == record.value[ROLE_ARRIVAL])
        record.value[ROLE_ARRIVAL] = exact;
    if (!read_plain_number(entry.request_time, &record.value[ROLE_DURATION]))
        return reader_reject(reader, "the line has no $request_time");
    record_set(&record, ROLE_RESPONSE, record.value[ROLE_DURATION]);
    double bytes;
    if (read_plain_number(entry.request_length, &bytes))
        record_set(&record, ROLE_HINT, bytes);
    if (!span_is_empty(entry.upstream) && !span_is(entry.upstream, "-"))
        record_name(&record, ROLE_NODE, entry.upstream);
    char path[PATH_CLASS_SIZE];
    record_name(&record, ROLE_CLASS, path_class(entry.request, path));
    return reader_add(reader, &record);
}

static Status read_nginx(Reader *reader) {
    TRY(reader_begin(reader, "nginx", "nginx"));
    reader->keeps_zeros = reader->file->arrival_is_end = true;
    Lines sample = lines_sample(&reader->lines);
    if (sample_has(sample, is_entry) && !sample_has(sample, is_timed_entry))
        return reader_error(reader, "this access log does not say how long requests took; add "
                                    "$request_time and $upstream_addr to its log_format");
    return reader_each_line(reader, add_request);
}

const Syntax NGINX_SYNTAX = {recognise, read_nginx};
