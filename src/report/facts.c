#include "report/facts.h"

#include <math.h>
#include <stdlib.h>

#include "base/json_output.h"
#include "base/number.h"
#include "report/readable.h"

enum { LONGEST_LIST = 12 };

static void write_scalar(const json_t *value, bool exact, FILE *stream) {
    double number = json_number_value(value);
    char text[NUMBER_TEXT_SIZE];
    if (json_is_string(value)) {
        fputs(json_string_value(value), stream);
    } else if (!json_is_number(value)) {
        fputs(json_is_true(value) ? "true" : json_is_false(value) ? "false" : "", stream);
    } else if (!exact && fabs(number) >= 1e4) {
        fputs(readable_number(number, 0).text, stream);
    } else {
        double steps = pow(10, scale_for(SHOW_NUMBER, number, 6).decimals);
        bool rounds = !exact && fabs(number) > 1e-4;
        fwrite(text, 1, number_format(rounds ? round(number * steps) / steps : number, text),
               stream);
    }
}

static bool is_nested(const json_t *value) {
    return json_is_object(value) || json_is_array(value);
}

static void add_row(Sheet *sheet, const char *path, const json_t *value, bool exact) {
    char *text = NULL;
    size_t size = 0, count = json_is_array(value) ? json_array_size(value) : 1;
    FILE *stream = open_memstream(&text, &size);
    for (size_t i = 0; stream && i < count && (exact || i < LONGEST_LIST); i++) {
        fputs(i ? ", " : "", stream);
        write_scalar(json_is_array(value) ? json_array_get(value, i) : value, exact, stream);
    }
    if (stream && !exact && count > LONGEST_LIST)
        fprintf(stream, " and %zu more", count - LONGEST_LIST);
    if (!stream || fclose(stream) != 0)
        sheet->arena.failed = true;
    sheet_cell(sheet, "%s", path);
    sheet_cell(sheet, "%s", text && (*text || exact) ? text : "-");
    free(text);
}

/* A row for each value, named by its dotted path. `exact` keeps every digit. */
static void add_rows(Sheet *sheet, const char *path, const json_t *value, bool exact) {
    const char *key = NULL;
    json_t *item = NULL;
    size_t index = 0;
    bool holds_nested = false;
    json_array_foreach(value, index, item) holds_nested |= is_nested(item);
    if (!path)
        return;
    if (json_is_object(value))
        json_object_foreach((json_t *)value, key, item) add_rows(
            sheet, arena_printf(&sheet->arena, "%s%s%s", path, *path ? "." : "", key), item, exact);
    else if (holds_nested)
        json_array_foreach(value, index, item)
            add_rows(sheet, arena_printf(&sheet->arena, "%s[%zu]", path, index), item, exact);
    else
        add_row(sheet, path, value, exact);
}

Status facts_write(json_t *facts, const char *title, Format format, bool styled, FILE *stream,
                   Error *error) {
    if (format == FORMAT_JSON || !facts)
        return json_write(facts, stream, error);
    Sheet sheet = {.styled = styled};
    sheet_table(&sheet, "%s", title);
    sheet_column(&sheet, ALIGN_LEFT, "key");
    sheet_column(&sheet, ALIGN_LEFT, "value");
    add_rows(&sheet, "", facts, format == FORMAT_CSV);
    json_decref(facts);
    Status status = sheet_write(&sheet, format, stream, error);
    sheet_free(&sheet);
    return status;
}
