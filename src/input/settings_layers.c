#include "input/settings_layers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/name_index.h"

/* Longer parts are cut in messages, so that long keys cannot multiply a tree's memory. */
enum { LONGEST_PATH = 72, LONGEST_KEY = 40 };

const char *setting_item_path(const char *parent, const char *key, int index, Arena *arena) {
    if (strlen(parent) > LONGEST_PATH)
        return parent;
    if (!key)
        return arena_printf(arena, "%s[%d]", parent, index);
    return arena_printf(arena, "%s%s%.*s", parent, *parent ? "." : "", LONGEST_KEY, key);
}

static int index_of(const Setting *map, const char *key) {
    for (int i = 0; map && map->kind == SETTING_MAP && i < map->count; i++)
        if (strcmp(map->items[i]->key, key) == 0)
            return i;
    return -1;
}

Setting *setting_child(const Setting *map, const char *key) {
    int index = index_of(map, key);
    return index < 0 ? NULL : map->items[index];
}

static void remove_item(Setting *parent, int index) {
    parent->count--;
    memmove(parent->items + index, parent->items + index + 1,
            (size_t)(parent->count + parent->stray_count - index) * sizeof *parent->items);
}

void setting_remove(Setting *map, const char *key) {
    int index = index_of(map, key);
    if (index >= 0)
        remove_item(map, index);
}

static bool make_room(Setting *map, int more, Arena *arena) {
    Setting **items = ARENA_NEW(arena, Setting *, map->count + map->stray_count + more);
    if (!items)
        return false;
    for (int i = 0; i < map->count + map->stray_count; i++)
        items[i < map->count ? i : i + more] = map->items[i];
    map->items = items;
    return true;
}

/* A null that has removed something is known to be spelt right; `quoted` marks it. */
static void replace(Setting **place, Setting *item) {
    if (setting_is_null(item))
        item->quoted = !setting_is_null(*place) || (*place)->quoted;
    *place = item;
}

bool setting_put(Setting *map, Setting *item, Arena *arena) {
    int index = index_of(map, item->key);
    if (index >= 0)
        replace(&map->items[index], item);
    else if (make_room(map, 1, arena))
        map->items[map->count++] = item;
    return !arena->failed;
}

static bool names_its_kind(const Setting *map) {
    return setting_find(map, "distribution") || setting_find(map, "process");
}

Status layer_merge(Setting *base, Setting *layer, Arena *arena, Error *error) {
    if (!make_room(base, layer->count, arena))
        return error_memory(error);
    NameIndex keys = {0};
    Status status = STATUS_OK;
    for (int i = 0; i < base->count && status == STATUS_OK; i++)
        if (name_index_add(&keys, base->items[i]->key, i) < 0)
            status = error_memory(error);
    for (int i = 0; i < layer->count && status == STATUS_OK; i++) {
        Setting *item = layer->items[i];
        int old = name_index_find(&keys, item->key);
        if (old < 0)
            base->items[base->count++] = item;
        else if (item->kind == SETTING_MAP && base->items[old]->kind == SETTING_MAP &&
                 !names_its_kind(item))
            status = layer_merge(base->items[old], item, arena, error);
        else
            replace(&base->items[old], item);
    }
    name_index_free(&keys);
    base->file = layer->file;
    base->line = layer->line;
    base->layer = layer->layer;
    return status;
}

void layers_finish(Setting *root) {
    int kept = 0, strays = 0;
    for (int i = 0; i < root->count; i++) {
        Setting *item = root->items[i];
        if (!setting_is_null(item)) {
            layers_finish(item);
            root->items[kept + strays] = root->items[kept];
            root->items[kept++] = item;
        } else if (!item->quoted) {
            root->items[kept + strays++] = item;
        }
    }
    root->count = kept;
    root->stray_count = strays;
}

/* Splits "a.b[0].c" in place. Returns how many keys there are, or 0 if it is no such path. */
static int split_path(char *path, char *keys[MAX_SETTINGS_DEPTH]) {
    int count = 0;
    for (char *key; (key = strsep(&path, ".["));) {
        size_t length = strlen(key);
        while (length > 0 && (key[length - 1] == ']' || key[length - 1] == ' '))
            key[--length] = '\0';
        if (length == 0 || count == MAX_SETTINGS_DEPTH)
            return 0;
        keys[count++] = key;
    }
    return count;
}

static Status find_in_list(const Setting *list, const char *key, const char *option, int *index,
                           Error *error) {
    char *end = NULL;
    long number = strtol(key, &end, 10);
    *index = isdigit((unsigned char)*key) && !*end && number < list->count ? (int)number : -1;
    for (int i = 0; *index < 0 && i < list->count; i++) {
        const Setting *name = setting_find(list->items[i], "name");
        if (name && name->text && strcmp(name->text, key) == 0)
            *index = i;
    }
    if (*index < 0)
        return error_at(error, option, 0,
                        "%s is a list of %d with no item '%s'; pick one by its number from 0, as "
                        "in %s.0",
                        list->path, list->count, key, list->path);
    return STATUS_OK;
}

/* The layer's new value for keys[0], which holds the rest of the keys as nested maps. */
static Status build_value(char *const *keys, int key_count, const char *text, Layer layer,
                          Arena *arena, Setting **value, Error *error) {
    if (!layer.path)
        return error_memory(error);
    if (key_count == 1) {
        TRY(layer_parse(text, strlen(text), &layer, arena, value, error));
    } else {
        Layer inner = layer;
        inner.path = setting_item_path(layer.path, keys[1], 0, arena);
        Setting *item = NULL;
        TRY(build_value(keys + 1, key_count - 1, text, inner, arena, &item, error));
        bool is_null = setting_is_null(item); /* removing a key creates no map for it */
        TRY(layer_parse("{}", is_null ? 0 : 2, &layer, arena, value, error));
        if (!is_null && !setting_put(*value, item, arena))
            return error_memory(error);
    }
    (*value)->key = keys[0];
    return STATUS_OK;
}

static Status assign(Setting *parent, char *const *keys, int key_count, const char *text,
                     Layer layer, Arena *arena, Error *error) {
    bool in_list = parent->kind == SETTING_LIST;
    int index = index_of(parent, keys[0]);
    if (in_list)
        TRY(find_in_list(parent, keys[0], layer.name, &index, error));
    if (key_count > 1 && index >= 0 && parent->items[index]->kind != SETTING_SCALAR)
        return assign(parent->items[index], keys + 1, key_count - 1, text, layer, arena, error);
    layer.path = setting_item_path(parent->path, in_list ? NULL : keys[0], index, arena);
    Setting *value = NULL;
    TRY(build_value(keys, key_count, text, layer, arena, &value, error));
    if (key_count > 1 && index >= 0 && setting_is_null(value))
        return STATUS_OK; /* a scalar holds no key to remove */
    if (!in_list)
        return setting_put(parent, value, arena) ? STATUS_OK : error_memory(error);
    value->key = NULL;
    if (setting_is_null(value))
        remove_item(parent, index);
    else
        parent->items[index] = value;
    return STATUS_OK;
}

Status layer_override(Setting *root, const char *assignment, short number, Arena *arena,
                      Error *error) {
    size_t length = strcspn(assignment, "=");
    char *path = arena_copy_text(arena, assignment, length);
    Layer layer = {.name = arena_printf(arena, "--set %.*s", (int)length, assignment),
                   .number = number,
                   .is_option = true};
    if (arena->failed)
        return error_memory(error);
    char *keys[MAX_SETTINGS_DEPTH];
    int key_count = split_path(path, keys);
    if (key_count == 0 || !assignment[length])
        return error_at(error, layer.name, 0, "write it as KEY=VALUE, such as workload.load=0.5");
    const char *text = assignment + length + 1;
    if (!text[strspn(text, " ")])
        return error_at(error, layer.name, 0, "the value is missing; null removes a key");
    return assign(root, keys, key_count, text, layer, arena, error);
}
