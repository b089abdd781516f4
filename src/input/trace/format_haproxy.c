/* HAProxy's HTTP log (`option httplog`), with or without a syslog prefix. */
#include "input/trace/reader.h"

enum { REQUEST, QUEUE, CONNECT, RESPONSE, TOTAL, HTTP_TIMERS, TCP_TIMERS = 3 };

typedef struct {
    Span accepted, backend, server;
    Span rest;                 /* what follows the timers */
    double timer[HTTP_TIMERS]; /* milliseconds, or -1 */
    int timer_count;
} Entry;

/* Finds the brackets that hold a date such as 05/Aug/2012:00:50:12.093. */
static bool take_accept_time(Span *rest, Span *time) {
    while (!span_is_empty(*rest)) {
        span_take_until(rest, '[');
        if (span_length(*rest) > 20 && rest->at[2] == '/' && rest->at[6] == '/') {
            *time = span_take_until(rest, ']');
            return true;
        }
    }
    return false;
}

static bool read_entry(Span line, Entry *entry) {
    if (!take_accept_time(&line, &entry->accepted))
        return false;
    span_take_word(&line);
    entry->server = span_take_word(&line);
    entry->backend = span_take_until(&entry->server, '/');
    Span timers = span_take_word(&line);
    entry->rest = line;
    entry->timer_count = 0;
    do {
        bool none = span_take(&timers, '-');
        span_take(&timers, '+'); /* logged before the end, under `option logasap` */
        unsigned long long value = 0;
        if (!span_take_digits(&timers, 15, &value))
            return false;
        entry->timer[entry->timer_count++] = none ? -1 : (double)value;
    } while (entry->timer_count < HTTP_TIMERS && span_take(&timers, '/'));
    return span_is_empty(timers) && !span_is_empty(entry->server) && !span_is_empty(line) &&
           (entry->timer_count == HTTP_TIMERS || entry->timer_count == TCP_TIMERS);
}

static bool is_entry(Span line) {
    Entry entry;
    return read_entry(line, &entry);
}

static bool recognise(Reader *reader, Lines sample) {
    (void)reader;
    /* A restart logs a line for each proxy and server before the first request. */
    for (Span line; sample.number < 100 * SAMPLE_LINES && lines_next(&sample, &line);)
        if (is_entry(line))
            return true;
    return false;
}

static Status add_request(Reader *reader, Span line) {
    TraceFile *file = reader->file;
    Entry entry;
    if (!read_entry(line, &entry))
        return reader_reject(reader, "the line has no accept time and timers");
    if (entry.timer_count == TCP_TIMERS)
        return reader_skip(reader, "it is a TCP session, which has no response time");
    Record record;
    record.has = HAS(ARRIVAL);
    if (read_time(entry.accepted, 1, &reader->notation, &file->clock,
                  &record.value[ROLE_ARRIVAL]) != SPELLING_OK)
        return reader_reject_value(reader, ROLE_ARRIVAL, entry.accepted, SPELLING_BAD);
    file->http_rows++;
    const double *timer = entry.timer;
    if (timer[RESPONSE] < 0)
        return reader_skip(reader, "no server answered");

    record_set(&record, ROLE_DURATION, timer[RESPONSE] / 1000);
    record_name(&record, ROLE_NODE, entry.server);
    char path[PATH_CLASS_SIZE];
    span_take_until(&entry.rest, '"'); /* HAProxy escapes any quote in a captured header */
    record_name(&record, ROLE_CLASS, path_class(span_take_until(&entry.rest, '"'), path));
    if (reader->observations) {
        if (dictionary_add(&file->backends, entry.backend) < 0)
            return error_memory(reader->error);
        /* Tr stops at the response headers, while the server is busy until the end. */
        double ready = greater(timer[REQUEST], 0) + greater(timer[CONNECT], 0);
        double queued = greater(timer[QUEUE], 0);
        record_set(&record, ROLE_READY, ready / 1000);
        record_set(&record, ROLE_QUEUED, queued / 1000);
        record_set(&record, ROLE_RESPONSE,
                   greater(timer[TOTAL] - ready, queued + timer[RESPONSE]) / 1000);
    }
    int64_t before = file->store.count;
    TRY(reader_add(reader, &record));
    file->total_time += file->store.count > before ? timer[TOTAL] / 1000 : 0;
    return STATUS_OK;
}

static Status read_haproxy(Reader *reader) {
    TRY(reader_begin(reader, "haproxy", "haproxy"));
    reader->keeps_zeros = true;
    return reader_each_line(reader, add_request);
}

const Syntax HAPROXY_SYNTAX = {recognise, read_haproxy};
