/* From the cells of a sacct row to a record. */
#include "input/trace/sacct.h"

#include <math.h>

#include "base/number.h"

/* A count or size such as 12, 1.50K or 62.50G; 0 if there is none. */
static double take_scaled(Span *rest, double bare) {
    double value = 0;
    rest->at += number_parse(rest->at, span_length(*rest), &value);
    for (int power = 1; power <= 5; power++)
        if (span_take(rest, " KMGTP"[power]))
            return ldexp(value, 10 * power);
    return value * bare;
}

static double count_of(Span text) {
    return take_scaled(&text, 1);
}

/* The value after "mem=" or "cpu=" in a list of resources, or an empty span. */
static Span resource(Span list, const char *key) {
    while (!span_is_empty(list)) {
        Span item = span_take_until(&list, ',');
        if (span_length(item) > 4 && memcmp(item.at, key, 4) == 0)
            return (Span){item.at + 4, item.end};
    }
    return list;
}

static double memory_bytes(const Span *field, double cores) {
    Span text = resource(field[SACCT_RESOURCES], "mem=");
    if (span_is_empty(text))
        text = field[SACCT_MEMORY_ASKED];
    double bytes = take_scaled(&text, 1 << 20);
    return bytes * greater(1, span_take(&text, 'c')   ? cores
                              : span_take(&text, 'n') ? count_of(field[SACCT_NODES])
                                                      : 1);
}

static bool is_unset(Span time) {
    return span_is_empty(time) ||
           (!is_digit(*time.at) && (span_is(time, "Unknown") || span_is(time, "None")));
}

static bool has_not_ended(Span state) {
    return span_is(state, "RUNNING") || span_is(state, "PENDING") || span_is(state, "SUSPENDED");
}

static void add_extras(const SacctColumns *columns, const Span *field, Record *record) {
    double cores = count_of(field[SACCT_CPUS]), limit = 0;
    cores = cores > 0 ? cores : count_of(resource(field[SACCT_RESOURCES], "cpu="));
    cores = cores > 0 ? cores : count_of(field[SACCT_CPUS_ASKED]);
    if (cores > 0)
        record_set(record, ROLE_CORES, cores);
    double bytes = memory_bytes(field, cores);
    if (bytes > 0)
        record_set(record, ROLE_MEMORY, 8 * bytes);
    if (columns->limit_in_minutes)
        limit = 60 * count_of(field[SACCT_LIMIT]);
    else if (!read_elapsed(field[SACCT_LIMIT], &limit))
        limit = 0;
    if (limit > 0)
        record_set(record, ROLE_HINT, limit);
    SacctField owner = columns->cell[SACCT_USER] >= 0 ? SACCT_USER : SACCT_NAME;
    if (columns->cell[owner] >= 0)
        record_name(record, ROLE_CLASS, field[owner]);
}

Status sacct_add_job(Reader *reader, const SacctColumns *columns, const Span *cells) {
    static const struct {
        SacctField field;
        Role role;
        const char *unset;
    } TIMES[] = {{SACCT_START, ROLE_START, "the job never started"},
                 {SACCT_END, ROLE_FINISH, "the job has not ended"},
                 {SACCT_SUBMIT, ROLE_ARRIVAL, "the job has no submit time"}};
    TraceFile *file = reader->file;
    Span field[SACCT_USED];
    for (int i = 0; i < SACCT_USED; i++)
        field[i] = columns->cell[i] < 0 ? EMPTY_SPAN : cells[columns->cell[i]];
    if (span_find(field[SACCT_ID], '.')) {
        file->rows++;
        file->step_rows++;
        return STATUS_OK;
    }
    Record record;
    record.has = 0;
    for (int i = 0; i < COUNT_OF(TIMES); i++) {
        Span text = field[TIMES[i].field];
        if (columns->cell[TIMES[i].field] < 0)
            continue;
        if (is_unset(text))
            return reader_skip(reader, TIMES[i].unset);
        double seconds;
        Spelling spelling = read_time(text, 1, &reader->notation, &file->clock, &seconds);
        if (spelling != SPELLING_OK)
            return reader_reject_value(reader, TIMES[i].role, text, spelling);
        record_set(&record, TIMES[i].role, seconds);
    }
    if (!(record.has & HAS(FINISH)) && has_not_ended(field[SACCT_STATE]))
        return reader_skip(reader, TIMES[1].unset);
    if (!(record.has & HAS(START) && record.has & HAS(FINISH))) {
        double seconds;
        if (read_amount(field[SACCT_ELAPSED], QUANTITY_TIME, 1, &reader->notation, &seconds))
            return reader_reject_value(reader, ROLE_DURATION, field[SACCT_ELAPSED], SPELLING_BAD);
        record_set(&record, ROLE_DURATION, seconds);
    }
    if (!span_is_empty(field[SACCT_CPUS]) && !is_digit(*field[SACCT_CPUS].at))
        return reader_reject_value(reader, ROLE_CORES, field[SACCT_CPUS], SPELLING_BAD);
    add_extras(columns, field, &record);
    return reader_add(reader, &record);
}
