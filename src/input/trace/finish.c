/* What happens once the last row is read: the report of skips, the sort and the origin. */
#include "input/trace/reader.h"

#include <inttypes.h>
#include <math.h>

static Status check_skips(Reader *reader) {
    const TraceFile *file = reader->file;
    int64_t unreadable = 0;
    const Skip *commonest = NULL;
    for (const Skip *skip = file->skips; skip < file->skips + file->skip_count; skip++) {
        unreadable += skip->unreadable ? skip->count : 0;
        if (!commonest || skip->count > commonest->count)
            commonest = skip;
    }
    char reason[256];
    if (!commonest && file->store.count == 0)
        return error_at(reader->error, reader->place.file, 0, "the trace has no tasks");
    if (commonest && (file->store.count == 0 || 2 * unreadable > file->rows)) {
        skip_describe(commonest, reason, sizeof reason);
        return error_at(reader->error, commonest->first.file, commonest->first.line,
                        "only %" PRId64 " of %" PRId64 " rows are usable as %s; in this one and "
                        "%" PRId64 " more, %s. If it is another format, name it with "
                        "--trace-format, or map its columns with workload.columns",
                        file->store.count, file->rows, file->format, commonest->count - 1, reason);
    }
    for (const Skip *skip = file->skips; skip < file->skips + file->skip_count; skip++) {
        skip_describe(skip, reason, sizeof reason);
        control_warn(reader->control, "%s:%ld: skipped %" PRId64 " %s: %s", skip->first.file,
                     skip->first.line, skip->count,
                     skip->count == 1 ? "row" : "rows, of which this is the first", reason);
    }
    return STATUS_OK;
}

/* The origin came from the first time in the file, which need not be the first arrival. */
static void settle_origin(TraceFile *file) {
    double *arrival = file->store.column[ROLE_ARRIVAL];
    int64_t origin = origin_for(file->clock.origin + (int64_t)floor(arrival[0]));
    double shift = (double)(file->clock.origin - origin);
    for (int64_t i = 0; shift != 0 && i < file->store.count; i++)
        arrival[i] += shift;
    file->clock.origin = origin;
}

/* Whether, taken as days, the times are whole seconds, and some have the endless decimals that come
 * of dividing by 86,400. */
static bool are_seconds_in_days(const double *times, int64_t count) {
    bool is_endless = false;
    for (int64_t i = 0; i < count; i++) {
        if (fabs(remainder(times[i] * 86400, 1)) > 1e-4)
            return false;
        is_endless |= fabs(remainder(times[i] * 1e6, 1)) > 1e-2;
    }
    return is_endless && count > 2;
}

/* A spreadsheet may save a date as its days since 1900: here those from 1970 to 2100. */
static bool has_day_numbers(const TraceFile *file) {
    const double *arrival = file->store.column[ROLE_ARRIVAL];
    int64_t count = file->store.count;
    return file->clock.origin == 0 && arrival[0] >= 25569 && arrival[count - 1] < 73051 &&
           (file->has_dates || (file->arrival_lacks_unit && are_seconds_in_days(arrival, count)));
}

Status reader_finish(Reader *reader) {
    TraceFile *file = reader->file;
    Store *store = &file->store;
    TRY(check_skips(reader));
    RoleSet kept = file->roles & (((RoleSet)1 << KEPT_ROLES) - 1);
    kept &= ~(HAS(READY) | HAS(QUEUED) | HAS(RESPONSE));
    const char **class_name = ARENA_NEW(&file->arena, const char *, file->classes.count + 1);
    if (!class_name || (file->out_of_order_rows && !store_sort(store)) ||
        !store_finish(store, kept))
        return error_memory(reader->error);
    settle_origin(file);
    if (has_day_numbers(file))
        return error_at(reader->error, reader->place.file, 0,
                        "its dates have become a spreadsheet's day numbers; "
                        "format the column as a date and time, and save it again%s",
                        file->has_dates ? "" : ", or if they are seconds, call it arrival_s");
    for (int i = 0; i < file->classes.count; i++)
        class_name[i] = file->classes.entries[i].name;
    file->trace = (Trace){
        .count = store->count,
        .origin = file->clock.origin,
        .arrival = store->column[ROLE_ARRIVAL],
        .size = store->column[ROLE_WORK],
        .data = store->column[ROLE_DATA],
        .result_data = store->column[ROLE_RESULT_DATA],
        .deadline = store->column[ROLE_DEADLINE],
        .cpu_share = store->column[ROLE_CPU_SHARE],
        .held_for = store->column[ROLE_HELD_FOR],
        .hint = store->column[ROLE_HINT],
        .memory = store->column[ROLE_MEMORY],
        .cores = store->column[ROLE_CORES],
        .class_id = store->column[ROLE_CLASS],
        .class_count = file->classes.count,
        .class_name = class_name,
        .size_is_duration = file->size_is_duration,
    };
    return STATUS_OK;
}
