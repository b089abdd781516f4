/* The Standard Workload Format of the Parallel Workloads Archive. */
#include "input/trace/reader.h"

enum {
    SUBMIT = 1,
    RUN_TIME = 3,
    PROCESSORS_GIVEN = 4,
    MEMORY_USED = 6,
    PROCESSORS_ASKED = 7,
    TIME_ASKED = 8,
    MEMORY_ASKED = 9,
    USER = 11,
    FIELD_TOTAL = 18,
};

static bool split(Span line, Span fields[FIELD_TOTAL]) {
    for (int i = 0; i < FIELD_TOTAL; i++)
        fields[i] = span_take_word(&line);
    return !span_is_empty(fields[FIELD_TOTAL - 1]);
}

/* 0 if unknown. */
static double known(Span text) {
    double value = 0;
    return *text.at != '-' && read_plain_number(text, &value) ? value : 0;
}

static bool is_job(Span line) {
    Span fields[FIELD_TOTAL];
    double value;
    bool numeric = split(line, fields);
    for (int i = SUBMIT; numeric && i <= TIME_ASKED; i++)
        numeric = read_plain_number(fields[i], &value);
    return numeric && *line.at != ';';
}

static bool recognise(Reader *reader, Lines sample) {
    (void)reader;
    Span line;
    for (int tried = 0; tried < SAMPLE_LINES && lines_next_filled(&sample, &line);) {
        if (span_starts(line, "; Version:") || span_starts(line, "; MaxJobs:") || is_job(line))
            return true;
        tried += *line.at != ';';
    }
    return false;
}

static Status add_job(Reader *reader, Span line) {
    if (*line.at == ';' || *line.at == '#')
        return STATUS_OK;
    Span fields[FIELD_TOTAL];
    if (!split(line, fields))
        return reader->lines.unfinished && is_digit(*line.at)
                   ? reader_cut_off(reader)
                   : reader_reject(reader, "it has fewer than 18 fields");
    Record record;
    record.has = HAS(ARRIVAL) | HAS(DURATION);
    if (!read_plain_number(fields[RUN_TIME], &record.value[ROLE_DURATION]))
        return reader_reject_value(reader, ROLE_DURATION, fields[RUN_TIME], SPELLING_BAD);
    if (record.value[ROLE_DURATION] == -1)
        return reader_skip(reader, "its run time is unknown");
    if (*fields[SUBMIT].at == '-')
        return reader_skip(reader, "its submit time is unknown");
    if (read_time(fields[SUBMIT], 1, &reader->notation, &reader->file->clock,
                  &record.value[ROLE_ARRIVAL]) != SPELLING_OK)
        return reader_reject_value(reader, ROLE_ARRIVAL, fields[SUBMIT], SPELLING_BAD);

    double cores = known(fields[PROCESSORS_GIVEN]), kilobytes = known(fields[MEMORY_USED]);
    cores = cores ? cores : known(fields[PROCESSORS_ASKED]);
    kilobytes = kilobytes ? kilobytes : known(fields[MEMORY_ASKED]);
    double hint = known(fields[TIME_ASKED]);
    if (cores)
        record_set(&record, ROLE_CORES, cores);
    if (kilobytes) /* of each processor */
        record_set(&record, ROLE_MEMORY, kilobytes * 8192 * greater(cores, 1));
    if (hint)
        record_set(&record, ROLE_HINT, hint);
    if (*fields[USER].at != '-')
        record_name(&record, ROLE_CLASS, fields[USER]);
    return reader_add(reader, &record);
}

static Status read_swf(Reader *reader) {
    TRY(reader_begin(reader, "swf", "swf"));
    return reader_each_line(reader, add_job);
}

const Syntax SWF_SYNTAX = {recognise, read_swf};
