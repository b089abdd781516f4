#include "study/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_output.h"
#include "base/name_index.h"
#include "base/number.h"
#include "input/settings_layers.h"

/* The values of one key, as they are read. */
typedef struct {
    const char *option; /* for messages */
    size_t count, capacity;
    const char **values;
    NameIndex seen;
    Arena *arena;
    Error *error;
} Values;

static Status refuse_size(const Values *values) {
    return error_at(values->error, values->option, 0, "a sweep has at most %d cells", MAX_CELLS);
}

static Status add_value(Values *values, const char *text) {
    if (!text || !RESERVE(values->values, values->capacity, values->count + 1))
        return error_memory(values->error);
    int place = name_index_add(&values->seen, text, (int)values->count);
    if (place < 0)
        return error_memory(values->error);
    if (place < (int)values->count)
        return error_at(values->error, values->option, 0, "the value %s is there twice", text);
    if (values->count == MAX_CELLS)
        return refuse_size(values);
    values->values[values->count++] = text;
    return STATUS_OK;
}

/* A number and the unit after it. */
typedef struct {
    double number;
    const char *unit;
    int unit_length;
} Bound;

static bool read_bound(const char *text, const char *end, Bound *bound) {
    text += strspn(text, " ");
    while (end > text && end[-1] == ' ')
        end--;
    size_t used = end > text ? number_parse(text, (size_t)(end - text), &bound->number) : 0;
    bound->unit = text + used;
    bound->unit_length = (int)(end - bound->unit);
    return used > 0;
}

static Status add_range(Values *values, const char *text, Bound from, Bound to) {
    const char *colon = strchr(text, ':');
    bool multiplies = colon && (colon[1] == 'x' || colon[1] == '*');
    Bound step = {1, "", 0}, unit = from.unit_length ? from : to;
    bool valid = !colon || read_bound(colon + 1 + multiplies, text + strlen(text), &step);
    unit = unit.unit_length ? unit : step;
    for (int i = 0; i < 2; i++) {
        Bound other = i ? to : step;
        valid &=
            !other.unit_length || (other.unit_length == unit.unit_length &&
                                   memcmp(other.unit, unit.unit, (size_t)unit.unit_length) == 0);
    }
    double steps = multiplies ? log(to.number / from.number) / log(step.number)
                              : (to.number - from.number) / step.number;
    if (!valid || !(steps >= 0) || isinf(steps) || (!colon && steps != floor(steps)))
        return error_at(values->error, values->option, 0,
                        "'%s' is no range; write one as 1..5, 0.5..0.9:0.1, 10..30:10ms or "
                        "1..64:x2, with a single unit",
                        text);
    if (steps >= MAX_CELLS)
        return refuse_size(values);
    for (int i = 0; i <= steps + 1e-9; i++) {
        double value =
            multiplies ? from.number * pow(step.number, i) : from.number + i * step.number;
        if (!multiplies && fabs(value) < 1e-9 * fabs(step.number))
            value = 0; /* what rounding left of it */
        char digits[NUMBER_TEXT_SIZE];
        int length = (int)number_format(as_in_json(value), digits);
        TRY(add_value(values, arena_printf(values->arena, "%.*s%.*s", length, digits,
                                           unit.unit_length, unit.unit)));
    }
    return STATUS_OK;
}

static const char *quoted(const char *text, Arena *arena) {
    json_t *string = json_text(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY);
    const char *copy = dumped ? arena_printf(arena, "%s", dumped) : NULL;
    json_decref(string);
    free(dumped);
    return copy;
}

static bool write_flow(const Setting *setting, Arena *arena, FILE *stream) {
    if (setting->kind == SETTING_SCALAR) {
        const char *text = setting_is_null(setting) ? "null"
                           : setting->quoted        ? quoted(setting->text, arena)
                                                    : setting->text;
        return text && fputs(text, stream) >= 0;
    }
    bool is_map = setting->kind == SETTING_MAP, written = true;
    fputc(is_map ? '{' : '[', stream);
    for (int i = 0; written && i < setting->count; i++) {
        const char *key = is_map ? setting->items[i]->key : "";
        key = strpbrk(key, ":,#[]{}&*!|>'\"%@`") ? quoted(key, arena) : key;
        written = key && fprintf(stream, "%s%s%s", i ? ", " : "", key, is_map ? ": " : "") >= 0 &&
                  write_flow(setting->items[i], arena, stream);
    }
    return fputc(is_map ? '}' : ']', stream) != EOF && written;
}

static Status add_item(Values *values, const Setting *item) {
    const char *text = item->kind == SETTING_SCALAR && !item->quoted ? item->text : NULL;
    const char *dots = text ? strstr(text, "..") : NULL;
    Bound from, to;
    if (dots && read_bound(text, dots, &from) && read_bound(dots + 2, strchrnul(dots, ':'), &to))
        return add_range(values, text, from, to);
    char *flow = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&flow, &size);
    bool written = stream && write_flow(item, values->arena, stream);
    written &= stream && fclose(stream) == 0;
    Status status = add_value(values, written ? arena_copy_text(values->arena, flow, size) : NULL);
    free(flow);
    return status;
}

static Status read_values(Values *values, const char *text) {
    const char *sequence = arena_printf(values->arena, "[%s]", text);
    if (!sequence)
        return error_memory(values->error);
    Setting *list = NULL;
    TRY(layer_parse(sequence, strlen(sequence),
                    &(Layer){.name = values->option, .is_option = true, .lists_hold_null = true},
                    values->arena, &list, values->error));
    if (list->count == 1 && list->items[0]->kind == SETTING_LIST)
        list = list->items[0];
    if (list->kind != SETTING_LIST || list->count == 0)
        return error_at(values->error, values->option, 0, "give some values, such as 1,2,4");
    for (int i = 0; i < list->count; i++)
        TRY(add_item(values, list->items[i]));
    return STATUS_OK;
}

static Status add_key(Grid *grid, const char *varied, Values *values) {
    Arena *arena = values->arena;
    const char *equals = strchr(varied, '=');
    if (!equals || equals == varied)
        return error_input(values->error,
                           "--vary takes KEY=VALUES, such as workload.load=0.5,0.7,0.9, not '%s'",
                           varied);
    const char *key = arena_copy_text(arena, varied, (size_t)(equals - varied));
    if (!key || !(values->option = arena_printf(arena, "--vary %s", key)))
        return error_memory(values->error);
    for (int i = 0; i < grid->key_count; i++)
        if (strcmp(grid->keys[i], key) == 0)
            return error_input(values->error, "%s is varied twice; list its values together", key);
    TRY(read_values(values, equals + 1));
    if ((double)grid->cell_count * (double)values->count > MAX_CELLS)
        return refuse_size(values);
    const char **kept = ARENA_NEW(arena, const char *, values->count);
    if (!kept)
        return error_memory(values->error);
    for (size_t i = 0; i < values->count; i++)
        kept[i] = values->values[i];
    grid->keys[grid->key_count] = key;
    grid->values[grid->key_count] = kept;
    grid->value_count[grid->key_count++] = (int)values->count;
    grid->cell_count *= (int)values->count;
    return STATUS_OK;
}

Status grid_read(Grid *grid, const char *const *varied, int count, Arena *arena, Error *error) {
    *grid = (Grid){.cell_count = 1};
    if (count < 1 || count > MAX_VARIED)
        return error_input(error, "a sweep varies from 1 to %d keys", MAX_VARIED);
    Status status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < count; i++) {
        Values values = {.arena = arena, .error = error};
        status = add_key(grid, varied[i], &values);
        free(values.values);
        name_index_free(&values.seen);
    }
    return status;
}

void grid_cell(const Grid *grid, int cell, const char *values[MAX_VARIED]) {
    for (int i = grid->key_count - 1; i >= 0; i--) {
        values[i] = grid->values[i][cell % grid->value_count[i]];
        cell /= grid->value_count[i];
    }
}
