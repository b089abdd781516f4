#include "input/settings.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Products of a few numbers within these bounds neither overflow nor vanish. */
static const double SMALLEST = 1e-60, LARGEST = 1e60;

const Setting *setting_find(const Setting *map, const char *key) {
    if (!map || map->kind != SETTING_MAP)
        return NULL;
    for (int i = 0; i < map->count; i++)
        if (strcmp(map->items[i]->key, key) == 0)
            return map->items[i];
    return NULL;
}

int setting_value_count(const Setting *setting) {
    if (!setting)
        return 0;
    return setting->kind == SETTING_LIST && setting->count > 0 ? setting->count : 1;
}

const Setting *setting_value(const Setting *setting, int index) {
    return setting->kind == SETTING_LIST && setting->count > 0 ? setting->items[index] : setting;
}

const char *setting_name(const Setting *setting) {
    return setting->path && *setting->path ? setting->path : "the file";
}

const char *setting_file_path(const Setting *setting, Arena *arena) {
    const char *slash = setting->in_file ? strrchr(setting->file, '/') : NULL;
    if (!slash || setting->text[0] == '/' || strcmp(setting->text, "-") == 0)
        return setting->text;
    return arena_printf(arena, "%.*s/%s", (int)(slash - setting->file), setting->file,
                        setting->text);
}

static Status refuse(const Setting *value, const char *wanted, Error *error) {
    if (value->kind == SETTING_SCALAR)
        return setting_error(error, value, "%s must be %s, not '%.80s'", setting_name(value),
                             wanted, value->text);
    return setting_error(error, value, "%s must be %s, not a %s", setting_name(value), wanted,
                         value->kind == SETTING_LIST ? "list" : "map");
}

static Status refuse_range(const Setting *value, const char *relation, double bound, Error *error) {
    return setting_error(error, value, "%s must be %s %.16g, not '%s'", setting_name(value),
                         relation, bound, value->text);
}

static Status read_number(const Setting *value, const Field *field, double *number, Error *error) {
    bool whole = field->type != FIELD_NUMBER;
    if (value->kind != SETTING_SCALAR || !quantity_parse(field->quantity, value->text, number) ||
        (whole && *number != floor(*number)))
        return refuse(value, whole ? "a whole number" : quantity_description(field->quantity),
                      error);
    double largest = field->type == FIELD_INT ? INT_MAX : whole ? 0x1p53 - 1 : LARGEST;
    double min = fmax(field->min, -largest);
    double max = field->max != 0 ? fmin(field->max, largest) : largest;
    if (*number < min || (field->above_min && *number == min))
        return refuse_range(value, field->above_min ? "above" : "at least", min, error);
    if (*number > max)
        return refuse_range(value, "at most", max, error);
    if (*number != 0 && fabs(*number) < SMALLEST)
        return refuse_range(value, "no closer to zero than", SMALLEST, error);
    return STATUS_OK;
}

static Status read_bool(const Setting *value, bool *truth, Error *error) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on"};
    int word = value->kind == SETTING_SCALAR ? names_find(NAMES_OF(WORDS), value->text) : -1;
    if (word < 0)
        return refuse(value, "true or false", error);
    *truth = word % 2;
    return STATUS_OK;
}

static Status read_choice(const Setting *value, const char *const *choices, int *choice,
                          Error *error) {
    Names names = {choices, 0, sizeof *choices};
    while (choices[names.count])
        names.count++;
    if (value->kind != SETTING_SCALAR)
        return refuse(value, "a name", error);
    int found = names_find(names, value->text);
    if (found < 0) {
        (void)setting_error(error, value, "%s cannot be '%.80s'", setting_name(value), value->text);
        names_suggest(names, value->text, error);
        return STATUS_BAD_INPUT;
    }
    *choice = found;
    return STATUS_OK;
}

Status setting_read_field(const Setting *value, const Field *field, void *target, Error *error) {
    void *place = (char *)target + field->offset;
    double number = 0;
    switch (field->type) {
    case FIELD_NUMBER:
        TRY(read_number(value, field, &number, error));
        *(double *)place = number;
        break;
    case FIELD_INT:
        TRY(read_number(value, field, &number, error));
        *(int *)place = (int)number;
        break;
    case FIELD_COUNT:
        TRY(read_number(value, field, &number, error));
        *(int64_t *)place = (int64_t)number;
        break;
    case FIELD_BOOL:
        return read_bool(value, place, error);
    case FIELD_CHOICE:
        return read_choice(value, field->choices, place, error);
    case FIELD_TEXT:
        if (value->kind != SETTING_SCALAR || !*value->text)
            return refuse(value, "a name", error);
        *(const char **)place = value->text;
        break;
    case FIELD_BRANCH:
        *(const Setting **)place = value;
        break;
    }
    return STATUS_OK;
}

Status setting_check_keys(const Setting *map, Names keys, Error *error) {
    if (!map)
        return STATUS_OK;
    if (map->kind != SETTING_MAP) {
        (void)refuse(map, "a map of keys and values", error);
        if (keys.count > 0)
            error_append(error, "; write it like {%s: ...}", names_at(keys, 0));
        return STATUS_BAD_INPUT;
    }
    for (int i = 0; i < map->count + map->stray_count; i++) {
        const Setting *item = map->items[i];
        int known = names_find(keys, item->key);
        if (known >= 0 && strcmp(names_at(keys, known), item->key) == 0)
            continue;
        (void)setting_error(error, item, "unknown key '%.80s'%s%s", item->key,
                            *map->path ? " in " : "", map->path);
        if (!item->text && item->kind == SETTING_SCALAR && strchr(item->key, ':'))
            error_append(error, "; put a space after the colon");
        else
            names_suggest(keys, item->key, error);
        return STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

Status setting_read(const Setting *map, const Field *fields, int field_count, void *target,
                    Error *error) {
    TRY(setting_check_keys(map, (Names){fields, field_count, sizeof *fields}, error));
    for (int i = 0; map && i < field_count; i++) {
        const Setting *value = setting_find(map, fields[i].key);
        if (value)
            TRY(setting_read_field(value, &fields[i], target, error));
        else if (fields[i].required)
            return setting_error(error, map, "%s needs the key '%s'", setting_name(map),
                                 fields[i].key);
    }
    return STATUS_OK;
}
