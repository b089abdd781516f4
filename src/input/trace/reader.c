/* From a record as a format gives it to a row of the store. */
#include "input/trace/reader.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"

enum {
    MAX_LOG_CLASSES = 4096, /* later ones share the class "other" */
    LONGEST_NAME = 255,
    HALF_A_DAY = 12 * 3600,
};

static const RoleSet KEPT = ((RoleSet)1 << KEPT_ROLES) - 1;
static const RoleSet OBSERVED = HAS(READY) | HAS(QUEUED) | HAS(RESPONSE);
static const RoleSet NAMED = HAS(CLASS) | HAS(SOURCE) | HAS(NODE);
static const RoleSet TOKENS = HAS(INPUT_TOKENS) | HAS(OUTPUT_TOKENS);
static const RoleSet NOT_AMOUNTS = HAS(ARRIVAL) | HAS(START) | HAS(FINISH) | HAS(CLASS) |
                                   HAS(SOURCE) | HAS(NODE) | HAS(STATUS) | HAS(GROUP);

Status reader_begin(Reader *reader, const char *format, const char *kind) {
    TraceFile *file = reader->file;
    if (file->format && strcmp(file->format, format) != 0)
        return error_at(reader->error, reader->place.file, 0,
                        "its format is %s, and that of the file before it is %s; the files of one "
                        "trace must be alike",
                        format, file->format);
    file->format = format;
    file->kind = kind;
    return STATUS_OK;
}

static Status count_row(Reader *reader) {
    if (UNLIKELY(++reader->file->rows > MAX_TRACE_RECORDS))
        return reader_error(reader, "a trace may have at most 200 million records");
    return STATUS_OK;
}

static Status count_skip(Reader *reader, Role role, const char *reason, bool unreadable) {
    TraceFile *file = reader->file;
    Skip *skip = file->skips, *end = skip + file->skip_count;
    while (skip < end && (skip->reason != reason || skip->role != role))
        skip++;
    if (skip == file->skips + MAX_SKIP_REASONS)
        skip--;
    else if (skip == end)
        file->skips[file->skip_count++] = (Skip){reason, 0, reader->place, unreadable, role};
    skip->count++;
    return count_row(reader);
}

void skip_describe(const Skip *skip, char *text, size_t size) {
    bool has_role = skip->role != ROLE_COUNT;
    snprintf(text, size, "%s%s%s", has_role ? ROLES[skip->role].name : "", has_role ? " " : "",
             skip->reason);
}

Status reader_skip(Reader *reader, const char *reason) {
    return count_skip(reader, ROLE_COUNT, reason, false);
}

Status reader_reject(Reader *reader, const char *reason) {
    if (reader->file->strict)
        return reader_error(reader, "%s", reason);
    return count_skip(reader, ROLE_COUNT, reason, true);
}

Status reader_cut_off(Reader *reader) {
    return reader_error(reader, "the file is cut off in the middle of this row; fetch it again, "
                                "or delete the row");
}

Status reader_reject_value(Reader *reader, Role role, Span text, Spelling spelling) {
    const char *name = ROLES[role].name;
    if (spelling == SPELLING_UNCLEAR_MARK)
        return reader_error(reader,
                            "%s '%.*s' may have a decimal mark or a thousands mark; set "
                            "workload.decimal to point or comma",
                            name, SPAN_SHOWN(text));
    if (spelling == SPELLING_UNCLEAR_ORDER)
        return reader_error(reader,
                            "%s '%.*s' may have its day or its month first; set "
                            "workload.date_order to day-first or month-first",
                            name, SPAN_SHOWN(text));
    if (spelling == SPELLING_UNCLEAR_UNIT)
        return reader_error(reader,
                            "%s '%.*s' is too large to be in seconds; name its unit in the header "
                            "or in workload.columns, as in '%s_ms'",
                            name, SPAN_SHOWN(text), name);
    bool missing = span_is_empty(text);
    if (!reader->file->strict)
        return count_skip(reader, role, missing ? "is missing" : "is not valid", !missing);
    if (missing)
        return reader_error(reader, "%s is missing; it must be %s", name, ROLES[role].wanted);
    return reader_error(reader, "%s is '%.*s'; it must be %s", name, SPAN_SHOWN(text),
                        ROLES[role].wanted);
}

static Status reject_number(Reader *reader, Role role, double value) {
    char text[NUMBER_TEXT_SIZE];
    number_format(value, text);
    return reader_reject_value(reader, role, span_of(text), SPELLING_BAD);
}

static Status number_class(Reader *reader, Span name, double *number) {
    Dictionary *classes = &reader->file->classes;
    if (UNLIKELY(classes->count >= MAX_LOG_CLASSES) && dictionary_find(classes, name) < 0) {
        if (!reader->file->strict)
            name = span_of("other");
        else if (classes->count == MAX_MACHINES)
            return reader_error(reader, "a trace may have at most a million classes");
    }
    *number = dictionary_add(classes, name);
    return *number < 0 ? error_memory(reader->error) : STATUS_OK;
}

static Status number_machine(Reader *reader, Machines *machines, Span name, double *number) {
    int known = machines->names.count, found = dictionary_add(&machines->names, name);
    if (found < 0 || !RESERVE(machines->mentions, machines->capacity, machines->names.count))
        return error_memory(reader->error);
    if (found > 2 * MAX_MACHINES)
        return reader_error(reader, "it names more machines than the limit of a million");
    if (found == known)
        machines->mentions[found] = (Mention){.first = reader->place};
    *number = found;
    return STATUS_OK;
}

static Status number_name(Reader *reader, Role role, Span name, double *number) {
    TraceFile *file = reader->file;
    name = span_cut(name, LONGEST_NAME);
    if (role == ROLE_CLASS)
        return number_class(reader, name, number);
    return number_machine(reader, role == ROLE_NODE ? &file->nodes : &file->sources, name, number);
}

/* A record with no name, where others have one, has the name "". */
static Status number_names(Reader *reader, Record *record) {
    TraceFile *file = reader->file;
    for (RoleSet left = (record->has | file->roles) & NAMED; left;) {
        Role role = take_role(&left);
        if (!(file->roles >> role & 1) && file->store.count > 0)
            TRY(number_name(reader, role, EMPTY_SPAN, &record->value[role]));
        if (!(record->has >> role & 1))
            record_name(record, role, EMPTY_SPAN);
        TRY(number_name(reader, role, record->name[role], &record->value[role]));
    }
    return STATUS_OK;
}

/* Keeps the lines that trace_bind may have to name. */
static Status note_places(Reader *reader, const Record *record) {
    TraceFile *file = reader->file;
    const double *value = record->value;
    if (record->has & HAS(DEADLINE) && value[ROLE_DEADLINE] < file->shortest_deadline) {
        file->shortest_deadline = value[ROLE_DEADLINE];
        file->shortest_deadline_place = reader->place;
        /* On a clock that is over ten years old, its reading is no length that anyone means. */
        double origin = (double)file->clock.origin;
        if (origin > 3e8 && !file->is_task_log && value[ROLE_DEADLINE] >= origin &&
            value[ROLE_DEADLINE] < 1.1 * origin)
            return reader_error(reader, "the deadline looks like a time on the clock; give the "
                                        "seconds allowed from arrival");
    }
    if (record->has & HAS(LANE) && value[ROLE_LANE] > 0) {
        double source = 0;
        if (record->has & HAS(SOURCE))
            source = value[ROLE_SOURCE];
        else
            TRY(number_name(reader, ROLE_SOURCE, EMPTY_SPAN, &source));
        Mention *mention = &file->sources.mentions[(int)source];
        if (value[ROLE_LANE] > mention->lane)
            *mention = (Mention){mention->first, (int)value[ROLE_LANE], reader->place};
    }
    return STATUS_OK;
}

static Status keep(Reader *reader, Record *record) {
    TraceFile *file = reader->file;
    double *value = record->value;
    for (RoleSet left = record->has & ~NOT_AMOUNTS; left;) {
        Role role = take_role(&left);
        file->sum[role] += value[role];
        file->count[role]++;
    }
    if (UNLIKELY(value[ROLE_ARRIVAL] < reader->last_arrival)) {
        file->out_of_order_rows++;
        if (reader->notation.seen_time_alone &&
            reader->last_arrival - value[ROLE_ARRIVAL] > HALF_A_DAY)
            return reader_error(reader,
                                "the time of day goes back by over 12 hours, as it would past "
                                "midnight; add the dates, or if it is all one day, sort the rows");
    }
    reader->last_arrival = value[ROLE_ARRIVAL];

    bool is_duration = (record->has & (HAS(WORK) | HAS(DURATION))) == HAS(DURATION);
    if (is_duration)
        record_set(record, ROLE_WORK, value[ROLE_DURATION]);
    if (file->store.count > 0 &&
        (is_duration != file->size_is_duration || (record->has ^ file->roles) & HAS(WORK)))
        return reader_error(reader, "this task's size is not given in the same way as those before "
                                    "it; use either work or duration throughout");
    file->size_is_duration = is_duration;
    TRY(number_names(reader, record));
    TRY(note_places(reader, record));
    file->roles |= record->has;
    RoleSet kept = record->has & KEPT & (reader->observations ? ~(RoleSet)0 : ~OBSERVED);
    if (!store_append(&file->store, kept, value))
        return error_memory(reader->error);
    return count_row(reader);
}

static void work_out(const Reader *reader, Record *record) {
    const double *value = record->value;
    RoleSet given = record->has;
    if (given & TOKENS && !(given & HAS(WORK))) {
        double input = given & HAS(INPUT_TOKENS) ? value[ROLE_INPUT_TOKENS] : 0;
        double output = given & HAS(OUTPUT_TOKENS) ? value[ROLE_OUTPUT_TOKENS] : 0;
        record_set(record, ROLE_WORK,
                   input * reader->options.input_weight + output * reader->options.output_weight);
    } else if (given & HAS(WORK_PER_BIT) && given & HAS(DATA) && !(given & HAS(WORK))) {
        record_set(record, ROLE_WORK, value[ROLE_DATA] * value[ROLE_WORK_PER_BIT]);
    }
    if (given & HAS(INPUT_TOKENS) && !(given & HAS(HINT)))
        record_set(record, ROLE_HINT, value[ROLE_INPUT_TOKENS]);

    if (!(record->has & (HAS(WORK) | HAS(DURATION)))) {
        if (given & HAS(FINISH) && given & (HAS(START) | HAS(ARRIVAL)))
            record_set(record, ROLE_DURATION,
                       value[ROLE_FINISH] - value[given & HAS(START) ? ROLE_START : ROLE_ARRIVAL]);
        else if (given & HAS(RESPONSE))
            record_set(record, ROLE_DURATION, value[ROLE_RESPONSE]);
    }
    if (given & HAS(START) && !(given & HAS(ARRIVAL)))
        record_set(record, ROLE_ARRIVAL, value[ROLE_START]);
    else if (!(given & HAS(ARRIVAL)))
        record_set(record, ROLE_ARRIVAL,
                   given & HAS(FINISH) && record->has & HAS(DURATION)
                       ? value[ROLE_FINISH] - value[ROLE_DURATION]
                       : 0);
    if (reader->observations && given & HAS(FINISH) && !(given & HAS(RESPONSE)))
        record_set(record, ROLE_RESPONSE, value[ROLE_FINISH] - value[ROLE_ARRIVAL]);
}

/* A random deadline can be 0. In any other file, 0 may have been meant as none. */
static bool is_drawn_deadline(const TraceFile *file, Role role, double value) {
    return file->is_task_log && role == ROLE_DEADLINE && value == 0;
}

Status reader_add(Reader *reader, Record *record) {
    TraceFile *file = reader->file;
    double *value = record->value;
    if (record->has & HAS(CORES) && !file->strict && value[ROLE_CORES] >= 0)
        value[ROLE_CORES] = greater(1, ceil(value[ROLE_CORES]));
    for (RoleSet left = record->has & ~NOT_AMOUNTS; left;) {
        Role role = take_role(&left);
        if (UNLIKELY(
                !(value[role] >= ROLES[role].least && value[role] <= ROLES[role].most) ||
                (role >= ROLE_CORES && role <= ROLE_LANE && value[role] != (int)value[role])) &&
            !is_drawn_deadline(file, role, value[role]))
            return reject_number(reader, role, value[role]);
    }
    if (record->has & HAS(ARRIVAL) && !file->is_task_log &&
        UNLIKELY(value[ROLE_ARRIVAL] < (double)-file->clock.origin))
        return reject_number(reader, ROLE_ARRIVAL,
                             value[ROLE_ARRIVAL] + (double)file->clock.origin);
    work_out(reader, record);
    if (record->has & HAS(STATUS)) /* of a task log, where it says that the task was dropped */
        record->has &= ~HAS(RESPONSE);

    if (record->has & HAS(WORK)) {
        if (value[ROLE_WORK] == 0 && !file->strict)
            return reader_skip(reader, "it has no work");
    } else if (record->has & HAS(DURATION)) {
        if (value[ROLE_DURATION] < 0)
            return reader_reject(reader, "it ends before it starts");
        file->zero_duration_rows += value[ROLE_DURATION] == 0;
        if (value[ROLE_DURATION] == 0 && !file->strict && !reader->keeps_zeros)
            return reader_skip(reader, "it ran for 0 s");
    }
    return keep(reader, record);
}
