#include "input/scenario/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Status check_keys(Reader *reader, const Setting *map, Fields fields) {
    return setting_check_keys(map, (Names){fields.rows, fields.count, sizeof(Field)},
                              reader->error);
}

Status read_fields(Reader *reader, const Setting *map, Fields fields, void *target) {
    TRY(check_keys(reader, map, fields));
    for (const Field *field = fields.rows; field < fields.rows + fields.count; field++) {
        const Setting *value = setting_find(map, field->key);
        if (value && field->type != FIELD_BRANCH)
            TRY(setting_read_field(value, field, target, reader->error));
    }
    return STATUS_OK;
}

static size_t size_of_field(const Field *field) {
    if (field->type == FIELD_BOOL)
        return sizeof(bool);
    return field->type == FIELD_INT || field->type == FIELD_CHOICE ? sizeof(int) : sizeof(double);
}

static Status deal_field(Reader *reader, const Setting *value, const Field *field, char *targets,
                         int count, size_t size) {
    int value_count = setting_value_count(value);
    Field alone = *field;
    alone.offset = 0;
    for (int i = 0; i < value_count; i++) {
        max_align_t read;
        TRY(setting_read_field(setting_value(value, i), &alone, &read, reader->error));
        for (int member = i; member < count; member += value_count)
            memcpy(targets + (size_t)member * size + field->offset, &read, size_of_field(field));
    }
    return STATUS_OK;
}

Status deal_fields(Reader *reader, const Setting *map, Fields fields, void *targets, int count,
                   size_t size) {
    TRY(check_keys(reader, map, fields));
    for (const Field *field = fields.rows; field < fields.rows + fields.count; field++) {
        const Setting *value = setting_find(map, field->key);
        if (value && field->type != FIELD_BRANCH)
            TRY(deal_field(reader, value, field, targets, count, size));
    }
    return STATUS_OK;
}

Status settle_rivals(Reader *reader, Setting *map_a, const char *key_a, Setting *map_b,
                     const char *key_b) {
    const Setting *a = setting_find(map_a, key_a), *b = setting_find(map_b, key_b);
    if (!a || !b)
        return STATUS_OK;
    if (a->layer == b->layer)
        return setting_error(reader->error, a->line > b->line ? a : b,
                             "%s and %s cannot both be given; remove one", a->path, b->path);
    if (a->layer < b->layer)
        setting_remove(map_a, key_a);
    else
        setting_remove(map_b, key_b);
    return STATUS_OK;
}

static bool is_listed(const char *key, const char *keys) {
    size_t length = strlen(key);
    for (; *keys; keys = strchr(keys, ' ') + 1)
        if (strncmp(keys, key, length) == 0 && keys[length] == ' ')
            return true;
    return false;
}

Status keep_keys_of_kind(Reader *reader, Setting *map, const char *kind_key, const char *kind,
                         const char *keys) {
    const Setting *chooser = setting_find(map, kind_key);
    for (int i = map ? map->count - 1 : -1; i >= 0; i--) {
        const Setting *item = map->items[i];
        if (item == chooser || is_listed(item->key, keys))
            continue;
        if (!chooser || item->layer >= chooser->layer)
            return setting_error(reader->error, item,
                                 "%s does not go with '%s: %s', whose keys are: %.*s", item->path,
                                 kind_key, kind, (int)strlen(keys) - 1, keys);
        setting_remove(map, item->key);
    }
    return STATUS_OK;
}

Status require_key(Reader *reader, const Setting *map, const char *key, const char *example) {
    if (setting_find(map, key))
        return STATUS_OK;
    return setting_error(reader->error, map, "%s needs '%s', such as '%s: %s'", setting_name(map),
                         key, key, example);
}

static Status note_input(Reader *reader, const char *path) {
    Scenario *scenario = reader->scenario;
    if (!path || !RESERVE(scenario->inputs, scenario->input_capacity, scenario->input_count + 1))
        return error_memory(reader->error);
    scenario->inputs[scenario->input_count++] = path;
    return STATUS_OK;
}

Status read_path(Reader *reader, Setting *setting, const char **path) {
    if (setting->kind != SETTING_SCALAR || !*setting->text)
        return setting_error(reader->error, setting, "%s must be the path of a file",
                             setting->path);
    *path = setting_file_path(setting, reader->arena);
    if (!*path)
        return error_memory(reader->error);
    if (strcmp(*path, "-") == 0)
        return note_input(reader, *path);
    if (setting->line > 0 && access(*path, R_OK) != 0)
        return setting_error(reader->error, setting, "cannot open %s: %s", *path, strerror(errno));
    char *folder = **path == '/' ? NULL : getcwd(NULL, 0);
    setting->text = folder ? arena_printf(reader->arena, "%s/%s", folder, *path) : *path;
    free(folder);
    return note_input(reader, setting->text);
}
