/* Tables of positions, and position traces. */
#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "input/table.h"
#include "input/topology/geography.h"
#include "input/topology/graph.h"
#include "input/trace/notation.h"

enum { MAX_ROWS = 20000000, MOST_TITLE_ROWS = 20, SAMPLE_ROWS = 1000, CELL_SIZE = 64 };

typedef enum { LONGITUDE, LATITUDE, EAST, NORTH, TIME, DEVICE, TASK, ROLE_COUNT } Role;

static const struct {
    const char *name;
    Role role;
} HEADINGS[] = {
    {"longitude", LONGITUDE}, {"lon", LONGITUDE},  {"long", LONGITUDE}, {"lng", LONGITUDE},
    {"latitude", LATITUDE},   {"lat", LATITUDE},   {"x", EAST},         {"y", NORTH},
    {"time", TIME},           {"timestamp", TIME}, {"t", TIME},         {"device", DEVICE},
    {"source", DEVICE},       {"id", DEVICE},      {"arrival", TASK},   {"work", TASK},
    {"duration", TASK},
};

typedef struct {
    Lines lines;
    Table table;
    char separator;
    int column[ROLE_COUNT];    /* or -1 */
    double factor[ROLE_COUNT]; /* of the unit that the heading names */
    bool in_degrees;
    Notation notation;
    TraceClock clock;
    PlaceRow *rows;
    size_t row_capacity;
} Sheet;

/* What the rest of a heading, such as " (km)" or "_ms", makes of its values; 0 if it is no unit. */
static double heading_factor(Role role, Span rest) {
    if (span_is_empty(rest))
        return 1;
    if (!strchr(" _([", *rest.at))
        return 0;
    char unit[CELL_SIZE];
    size_t length = 0;
    for (; rest.at < rest.end && length + 1 < sizeof unit; rest.at++)
        if (!strchr(" _()[]", *rest.at))
            unit[length++] = *rest.at;
    unit[length] = '\0';
    if (role == LONGITUDE || role == LATITUDE)
        return strncasecmp(unit, "deg", 3) == 0 || strcmp(unit, "\u00b0") == 0;
    if (role == DEVICE)
        return strcasecmp(unit, "id") == 0 || strcasecmp(unit, "name") == 0;
    return role == TASK ? 1 : unit_factor(role == TIME ? QUANTITY_TIME : QUANTITY_DISTANCE, unit);
}

/* Whether the row last read is a header with both coordinates. Earlier HEADINGS win. */
static bool match_header(Sheet *sheet) {
    for (int role = 0; role < ROLE_COUNT; role++)
        sheet->column[role] = -1;
    for (int h = 0; h < COUNT_OF(HEADINGS); h++) {
        Role role = HEADINGS[h].role;
        for (int i = 0; i < sheet->table.count && sheet->column[role] < 0; i++) {
            Span cell = sheet->table.cells[i];
            if (!span_starts(cell, HEADINGS[h].name))
                continue;
            cell.at += strlen(HEADINGS[h].name);
            sheet->factor[role] = heading_factor(role, cell);
            sheet->column[role] = sheet->factor[role] > 0 ? i : -1;
        }
    }
    sheet->in_degrees = sheet->column[LONGITUDE] >= 0 && sheet->column[LATITUDE] >= 0;
    return sheet->in_degrees || (sheet->column[EAST] >= 0 && sheet->column[NORTH] >= 0);
}

/* Leaves the lines after the header, which may stand under a title. */
static bool find_header(Sheet *sheet) {
    for (int i = 0; i < MOST_TITLE_ROWS; i++) {
        Lines ahead = lines_sample(&sheet->lines);
        Span line = {0};
        do {
            if (!lines_next_filled(&ahead, &line)) {
                sheet->lines.status = ahead.status;
                return false;
            }
        } while (line_is_remark(line));
        sheet->separator = table_separator(line);
        if (!table_next(&sheet->table, &sheet->lines, sheet->separator))
            return false;
        if (match_header(sheet))
            return true;
    }
    return false;
}

/* Takes the row under the header if it gives units. */
static Status read_units(Sheet *sheet, Error *error) {
    Lines sample = lines_sample(&sheet->lines);
    Table *row = &sheet->table;
    if (!table_next(row, &sample, sheet->separator) || !table_lacks_digits(row))
        return STATUS_OK;
    int named = 0, odd = -1, known = 0;
    for (Role role = 0; role <= TIME; role++) {
        char text[UNIT_TEXT_SIZE];
        int column = sheet->column[role];
        Span written = column < 0 ? EMPTY_SPAN : table_unit(row, column, text);
        if (span_is_empty(written))
            continue;
        double factor = heading_factor(role, written);
        named++;
        known += factor > 0;
        if (factor == 0 || (sheet->factor[role] != 1 && factor != sheet->factor[role]))
            odd = column;
        else
            sheet->factor[role] = factor;
    }
    if (named && !known)
        return STATUS_OK;
    if (odd >= 0)
        return error_at(error, sheet->lines.name, row->line, TABLE_ODD_UNIT,
                        SPAN_SHOWN(row->cells[odd]));
    table_next(row, &sheet->lines, sheet->separator);
    return STATUS_OK;
}

static Span cell_of(const Sheet *sheet, Role role) {
    int column = sheet->column[role];
    return column < sheet->table.count ? sheet->table.cells[column] : EMPTY_SPAN;
}

static Spelling read_coordinate(Sheet *sheet, Role role, double *value) {
    Span cell = cell_of(sheet, role);
    bool has_minus_sign = span_starts(cell, "\u2212");
    cell.at += has_minus_sign ? strlen("\u2212") : 0;
    /* Degrees have no thousands, so a comma in them can only be a decimal one. */
    Notation degrees = {.stated_mark = span_find(cell, ',') ? MARK_COMMA : MARK_POINT};
    Spelling spelling =
        sheet->in_degrees
            ? read_amount(cell, QUANTITY_PLAIN, 0, &degrees, value)
            : read_amount(cell, QUANTITY_DISTANCE, sheet->factor[role], &sheet->notation, value);
    *value *= has_minus_sign ? -1 : 1;
    return spelling == SPELLING_OK && fabs(*value) > 1e12 ? SPELLING_BAD : spelling;
}

static Spelling read_row(Sheet *sheet, bool is_trace, PlaceRow *row) {
    *row = (PlaceRow){.line = sheet->table.line};
    Spelling x = read_coordinate(sheet, sheet->in_degrees ? LONGITUDE : EAST, &row->place.x);
    Spelling y = read_coordinate(sheet, sheet->in_degrees ? LATITUDE : NORTH, &row->place.y);
    if (x != SPELLING_OK || y != SPELLING_OK)
        return x != SPELLING_OK ? x : y;
    if ((sheet->in_degrees && !degrees_are_in_range(row->place)) ||
        (is_trace && span_is_empty(cell_of(sheet, DEVICE))))
        return SPELLING_BAD;
    double unit = sheet->factor[TIME] == 1 ? 0 : sheet->factor[TIME];
    return is_trace
               ? read_time(cell_of(sheet, TIME), unit, &sheet->notation, &sheet->clock, &row->time)
               : SPELLING_OK;
}

/* The first rows together settle how to read 1,234 and 01/02/2024. */
static void learn_notation(Sheet *sheet, bool is_trace) {
    Lines sample = lines_sample(&sheet->lines);
    sheet->notation.learning = true;
    for (int i = 0; i < SAMPLE_ROWS && table_next(&sheet->table, &sample, sheet->separator); i++)
        read_row(sheet, is_trace, &(PlaceRow){0});
    sheet->notation.learning = false;
    if (sheet->separator == ';' && !sheet->notation.seen_marks)
        sheet->notation.seen_marks = 1u << MARK_COMMA;
    sheet->clock = (TraceClock){0};
}

static const char *const DOUBTS[] = {
    [SPELLING_UNCLEAR_MARK] =
        "a number here can be read two ways; write it with a decimal point and no thousands marks",
    [SPELLING_UNCLEAR_ORDER] =
        "the day and month here could be either way round; write dates as 2024-02-01",
    [SPELLING_UNCLEAR_UNIT] =
        "the time here is too large for seconds; name its unit in the header, as in time_ms",
};

static Status read_rows(Sheet *sheet, bool is_trace, Arena *arena, Places *places, Error *error) {
    const char *path = sheet->lines.name;
    long first_skipped = 0;
    while (table_next(&sheet->table, &sheet->lines, sheet->separator)) {
        if (places->count + places->skipped == MAX_ROWS)
            return error_at(error, path, sheet->table.line, "a file may hold at most %d positions",
                            MAX_ROWS);
        if (table_has_totals(&sheet->table) && !(is_trace && sheet->column[DEVICE] == 0)) {
            control_warn(sheet->lines.control, "%s:%ld: skipped a row of totals", path,
                         sheet->table.line);
            continue;
        }
        if (!RESERVE(sheet->rows, sheet->row_capacity, places->count + 1))
            return error_memory(error);
        PlaceRow *row = &sheet->rows[places->count];
        Spelling spelling = read_row(sheet, is_trace, row);
        if (spelling > SPELLING_BAD)
            return error_at(error, path, row->line, "%s", DOUBTS[spelling]);
        if (spelling == SPELLING_BAD) {
            first_skipped = places->skipped++ ? first_skipped : row->line;
            continue;
        }
        places->count++;
        Span device = is_trace ? cell_of(sheet, DEVICE) : EMPTY_SPAN;
        if (is_trace && !(row->device = arena_copy_text(arena, device.at, span_length(device))))
            return error_memory(error);
    }
    TRY(sheet->lines.status);
    places->origin = sheet->clock.origin;
    const char *wanted = sheet->in_degrees
                             ? "a latitude within 90 and a longitude within 180 degrees"
                             : "numbers for x and y";
    const char *also = is_trace ? ", a device, and a time" : "";
    if (places->count == 0 || places->skipped > places->count)
        return error_at(error, path, first_skipped, "%s; a row needs %s%s",
                        places->skipped ? "most rows cannot be read" : "there are no rows", wanted,
                        also);
    if (places->skipped)
        control_warn(sheet->lines.control,
                     "%s:%ld: skipped %d of %d rows, from this one, that lack %s%s", path,
                     first_skipped, places->skipped, places->count + places->skipped, wanted, also);
    places->rows = ARENA_NEW(arena, PlaceRow, places->count);
    if (!places->rows)
        return error_memory(error);
    memcpy(places->rows, sheet->rows, (size_t)places->count * sizeof(PlaceRow));
    return STATUS_OK;
}

static Status read_sheet(Sheet *sheet, bool is_trace, Arena *arena, Places *places, Error *error) {
    if (!find_header(sheet)) {
        TRY(sheet->lines.status);
        return error_at(error, sheet->lines.name, 1,
                        "positions need a header with 'latitude' and 'longitude', or with 'x' and "
                        "'y' in metres");
    }
    if (is_trace && (sheet->column[DEVICE] < 0 || sheet->column[TIME] < 0))
        return error_at(error, sheet->lines.name, sheet->table.line,
                        "a position trace also needs the columns 'device' and 'time'");
    *places = (Places){.in_degrees = sheet->in_degrees};
    TRY(read_units(sheet, error));
    learn_notation(sheet, is_trace);
    return read_rows(sheet, is_trace, arena, places, error);
}

static void close_sheet(Sheet *sheet) {
    lines_close(&sheet->lines);
    table_free(&sheet->table);
    free(sheet->rows);
}

Status places_read(const char *path, bool is_trace, const Control *control, Arena *arena,
                   Places *places, Error *error) {
    Sheet sheet = {0};
    Status status = lines_open(&sheet.lines, path, control, error);
    if (status == STATUS_OK)
        status = read_sheet(&sheet, is_trace, arena, places, error);
    close_sheet(&sheet);
    return status;
}

bool places_recognises(const char *path) {
    Error ignored;
    Sheet sheet = {0};
    bool known = lines_open(&sheet.lines, path, NULL, &ignored) == STATUS_OK &&
                 find_header(&sheet) && sheet.column[TASK] < 0;
    close_sheet(&sheet);
    return known;
}
