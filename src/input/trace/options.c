/* The keys of a workload that say how to read its trace. */
#include "input/trace/layout.h"

#include <math.h>

#include "input/settings_layers.h"

static const char *const MARKS[] = {"auto", "point", "comma", NULL};
static const char *const ORDERS[] = {"auto", "day-first", "month-first", NULL};

typedef struct {
    const Setting *columns, *tokens;
    Notation notation;
} Keys;

static const Field KEYS[] = {
    {"columns", FIELD_BRANCH, .offset = offsetof(Keys, columns)},
    {"tokens", FIELD_BRANCH, .offset = offsetof(Keys, tokens)},
    {"decimal", FIELD_CHOICE, offsetof(Keys, notation.stated_mark), .choices = MARKS},
    {"date_order", FIELD_CHOICE, offsetof(Keys, notation.stated_order), .choices = ORDERS},
};

const Names TRACE_KEYS = {KEYS, COUNT_OF(KEYS), sizeof *KEYS};

static const Field TOKEN_FIELDS[] = {
    {"input", FIELD_NUMBER, offsetof(TraceOptions, input_weight), .quantity = QUANTITY_WORK},
    {"output", FIELD_NUMBER, offsetof(TraceOptions, output_weight), .quantity = QUANTITY_WORK},
};

typedef struct {
    const char *column, *unit, *keep;
} Entry;

static const Field ENTRY_FIELDS[] = {
    {"column", FIELD_TEXT, offsetof(Entry, column), .required = true},
    {"unit", FIELD_TEXT, .offset = offsetof(Entry, unit)},
    {"keep", FIELD_TEXT, .offset = offsetof(Entry, keep)},
};

static Status find_role(const Setting *setting, Role *role, double *unit, Error *error) {
    Span key = span_of(setting->key);
    for (*role = 0; *role < ROLE_COUNT; ++*role)
        if (column_is(key, span_of(ROLES[*role].name), *role, unit) ||
            (*role == ROLE_FINISH && column_is(key, span_of("end"), *role, unit)))
            return STATUS_OK;
    Status status = setting_error(error, setting, "unknown key %s", setting->path);
    names_suggest(NAMES_OF(ROLES), setting->key, error);
    return status;
}

static Status read_entry(const Setting *setting, Layout *layout, Error *error) {
    Role role;
    double unit;
    TRY(find_role(setting, &role, &unit, error));
    Entry entry = {.column = setting->text};
    if (setting->kind != SETTING_SCALAR)
        TRY(setting_read(setting, ENTRY_FIELDS, COUNT_OF(ENTRY_FIELDS), &entry, error));
    if (entry.unit)
        unit = unit_factor(ROLES[role].quantity, entry.unit);
    if (isnan(unit) || (entry.unit && unit == 0))
        return setting_error(error, setting,
                             "%s has a unit that is unclear or does not suit it; use one such as "
                             "ms, s, Mbit or MB",
                             setting->path);
    if ((role == ROLE_STATUS) != (entry.keep != NULL))
        return setting_error(error, setting,
                             "%s: a status, and nothing else, says which rows to keep, as in "
                             "'status: {column: state, keep: done}'",
                             setting->path);
    if (layout->column[role].name)
        return setting_error(error, setting, "%s maps %s a second time", setting->path,
                             ROLES[role].name);
    layout->column[role] = (LayoutColumn){.name = entry.column, .unit = unit};
    layout->usable_status = entry.keep ? entry.keep : layout->usable_status;
    return STATUS_OK;
}

/* A list, or one text with commas as in sacct's --format. */
static Status read_header(const Setting *columns, Arena *arena, TraceOptions *options,
                          Error *error) {
    bool is_list = columns->kind == SETTING_LIST;
    options->header =
        ARENA_NEW(arena, Span, 1 + (is_list ? (size_t)columns->count : strlen(columns->text)));
    if (!options->header)
        return error_memory(error);
    for (Span rest = span_of(is_list ? "" : columns->text); !span_is_empty(rest);)
        options->header[options->header_count++] = span_trim(span_take_until(&rest, ','));
    for (int i = 0; is_list && i < columns->count; i++) {
        const Setting *item = columns->items[i];
        if (item->kind != SETTING_SCALAR)
            return setting_error(error, item, "%s must be a column's name", item->path);
        options->header[options->header_count++] = span_of(item->text);
    }
    if (options->header_count == 0)
        return setting_error(error, columns, "%s names no column", columns->path);
    return STATUS_OK;
}

Status trace_options_read(const Setting *workload, Arena *arena, TraceOptions *options,
                          Error *error) {
    Keys keys = {0};
    for (int i = 0; i < COUNT_OF(KEYS); i++) {
        const Setting *value = setting_find(workload, KEYS[i].key);
        if (value)
            TRY(setting_read_field(value, &KEYS[i], &keys, error));
    }
    *options = (TraceOptions){.input_weight = 1, .output_weight = 20, .notation = keys.notation};
    TRY(setting_read(keys.tokens, TOKEN_FIELDS, COUNT_OF(TOKEN_FIELDS), options, error));
    if (!keys.columns)
        return STATUS_OK;
    if (keys.columns->kind != SETTING_MAP)
        return read_header(keys.columns, arena, options, error);
    options->layout = ARENA_NEW(arena, Layout, 1);
    if (!options->layout)
        return error_memory(error);
    for (int i = 0; i < keys.columns->count; i++)
        TRY(read_entry(keys.columns->items[i], options->layout, error));
    return STATUS_OK;
}

Status trace_keys_from_options(const char *const *overrides, int count, Arena *arena,
                               const Setting **workload, Error *error) {
    static const char *const ROOT_KEYS[] = {"workload"};
    Setting root = {.kind = SETTING_MAP, .path = "", .file = "--set"};
    for (int i = 0; i < count; i++)
        TRY(layer_override(&root, overrides[i], 1, arena, error));
    layers_finish(&root);
    TRY(setting_check_keys(&root, NAMES_OF(ROOT_KEYS), error));
    *workload = setting_find(&root, "workload");
    return setting_check_keys(*workload, TRACE_KEYS, error);
}
