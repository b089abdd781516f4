/* From the cells of a row to a record. */
#include "input/trace/layout.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"

Status mapping_begin(Reader *reader, const Mapping *mapping) {
    TraceFile *file = reader->file;
    bool mapped = mapping->layout == &LAYOUTS[0] && !mapping->strict;
    file->strict = mapping->strict;
    file->has_dates = mapping->layout->has_dates;
    file->is_task_log = mapping->is_task_log;
    for (const MappedCell *cell = mapping->cells; cell < mapping->cells + mapping->count; cell++)
        if (cell->role == ROLE_ARRIVAL)
            file->arrival_lacks_unit = cell->unit == 0 && !mapping->is_task_log;
    /* An empty column still says that its tasks have no deadline, no data and so on. */
    if (mapping->strict)
        file->roles |= mapping->roles & (HAS(DATA) | HAS(RESULT_DATA) | HAS(DEADLINE) |
                                         HAS(CPU_SHARE) | HAS(HINT) | HAS(MEMORY) | HAS(CORES));
    return reader_begin(reader, mapped ? "mapped" : mapping->layout->name,
                        mapped ? "mapped" : mapping->layout->kind);
}

static Spelling read_cell(Notation *notation, TraceClock *clock, const MappedCell *cell, Span text,
                          double *value) {
    if (ROLES[cell->role].kind == VALUE_TIME)
        return read_time(text, cell->unit, notation, clock, value);
    return read_amount(text, ROLES[cell->role].quantity, cell->unit, notation, value);
}

void mapping_learn(Reader *reader, const Mapping *mapping, const Span *cells) {
    reader->notation.learning = true;
    for (const MappedCell *cell = mapping->cells; cell < mapping->cells + mapping->count; cell++) {
        TraceClock clock = {0};
        double value;
        if (ROLES[cell->role].kind != VALUE_NAME && cells[cell->cell].at)
            read_cell(&reader->notation, &clock, cell, cells[cell->cell], &value);
    }
    reader->notation.learning = false;
}

static Spelling convert_number(Reader *reader, const MappedCell *cell, double number,
                               double *value) {
    if (ROLES[cell->role].kind == VALUE_TIME)
        return time_from_number(number, cell->unit, &reader->file->clock, value);
    *value = number_in_unit(number, cell->unit);
    return SPELLING_OK;
}

static bool means_none(Role role, Span text, bool strict) {
    if (role == ROLE_DEADLINE && (span_is(text, "inf") || span_is(text, "infinity")))
        return true;
    return span_is(text, "none") || span_is(text, "null") ||
           (!strict && (span_is(text, "-") || span_is(text, "nan") || span_is(text, "na") ||
                        span_is(text, "n/a") || span_is(text, "unknown")));
}

/* A spreadsheet would run text that starts with one of these, so writers put an apostrophe first.
 */
static Span unescape(Span text) {
    if (span_length(text) > 1 && *text.at == '\'' && text.at[1] && strchr("=+-@\t\r", text.at[1]))
        text.at++;
    return text;
}

enum { GROUP_SHOWN = 16, JOINED_SIZE = 128 };

static Span join_names(Span group, Span name, char joined[JOINED_SIZE]) {
    size_t first = span_length(span_cut(group, GROUP_SHOWN));
    size_t second = span_length(span_cut(name, JOINED_SIZE - first - 1));
    memcpy(joined, group.at, first);
    joined[first] = '/';
    memcpy(joined + first + 1, name.at, second);
    return (Span){joined, joined + first + 1 + second};
}

Status mapping_add_row(Reader *reader, const Mapping *mapping, const Span *cells,
                       const double *numbers) {
    TraceFile *file = reader->file;
    Record *record = &reader->record;
    record->has = 0;
    char spelled[ROLE_COUNT][NUMBER_TEXT_SIZE], joined[JOINED_SIZE];
    for (const MappedCell *cell = mapping->cells; cell < mapping->cells + mapping->count; cell++) {
        Role role = cell->role;
        Span text = cells[cell->cell];
        double *value = &record->value[role];
        if (!text.at) {
            double number = numbers[cell->cell];
            if (ROLES[role].kind != VALUE_NAME &&
                convert_number(reader, cell, number, value) == SPELLING_OK) {
                record->has |= (RoleSet)1 << role;
                continue;
            }
            text = (Span){spelled[role], spelled[role] + number_format(number, spelled[role])};
        }
        if (role == ROLE_STATUS) {
            if (span_is(text, mapping->usable_status))
                continue;
            if (!file->is_task_log)
                return reader_skip(reader, "its status is not that of a completed task");
        }
        if (ROLES[role].kind == VALUE_NAME) {
            record_name(record, role, unescape(text));
            continue;
        }
        Spelling spelling = span_is_empty(text)
                                ? SPELLING_BAD
                                : read_cell(&reader->notation, &file->clock, cell, text, value);
        if (spelling == SPELLING_OK)
            record->has |= (RoleSet)1 << role;
        else if (cell->required || !(span_is_empty(text) || means_none(role, text, file->strict)))
            return reader_reject_value(reader, role, text, spelling);
    }
    if (mapping->layout->start_is_positive && record->has & HAS(START) &&
        record->value[ROLE_START] <= (double)-file->clock.origin)
        return reader_skip(reader, "it started before the trace");
    if (record->has & HAS(GROUP) && record->has & HAS(CLASS))
        record->name[ROLE_CLASS] =
            join_names(record->name[ROLE_GROUP], record->name[ROLE_CLASS], joined);
    return reader_add(reader, record);
}
