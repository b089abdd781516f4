/* From libyaml's events to a tree of settings. */
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/name_index.h"
#include "base/whole_file.h"
#include "input/settings_layers.h"

/* What a value comes to with its aliases expanded. */
typedef struct {
    size_t bytes, values;
    int depth;
} Extent;

typedef struct {
    const Setting *value;
    Extent extent;
} Anchor;

/* Aliases share their anchor's items until the whole text is known to be within the limits, so a
 * bomb is refused before it takes any memory. */
typedef struct {
    yaml_parser_t yaml;
    yaml_event_t event; /* the current one */
    const char *text;
    size_t length;
    const Layer *layer;
    Arena *arena;
    Error *error;
    Extent total;         /* its depth is the deepest within the value being read */
    Setting **open_items; /* those of the maps and lists not yet closed */
    size_t open_count, open_capacity;
    Anchor *anchors;
    size_t anchor_count, anchor_capacity;
    NameIndex anchor_names;
} Parser;

static long line_number(const Parser *parser, size_t lines_before) {
    return parser->layer->is_option ? 0 : (long)lines_before + 1;
}

#define refuse(parser, ...)                                                                        \
    error_at((parser)->error, (parser)->layer->name,                                               \
             line_number(parser, (parser)->event.start_mark.line), __VA_ARGS__)

static const char *advice_for(const Parser *parser) {
    static const char *const CAUSES[][2] = {
        {"```", "remove the lines of backticks"},
        {":\u00a0", "a colon is followed by a no-break space; type a plain one"},
        {"\n\u00a0", "indent with plain spaces, not no-break ones"},
        {"\n\t", "indent with spaces, not tabs"},
    };
    for (int i = 0; i < COUNT_OF(CAUSES); i++)
        if (memmem(parser->text, parser->length, CAUSES[i][0], strlen(CAUSES[i][0])))
            return CAUSES[i][1];
    return "check the indentation, brackets and quotes";
}

static Status refuse_syntax(const Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR)
        return error_memory(parser->error);
    const char *name = parser->layer->name;
    if (yaml->error == YAML_READER_ERROR) {
        size_t lines = 0;
        for (size_t i = 0; i < yaml->problem_offset && i < parser->length; i++)
            lines += parser->text[i] == '\n';
        return error_at(parser->error, name, line_number(parser, lines),
                        "not YAML text (%s); save it as UTF-8", yaml->problem);
    }
    (void)error_at(parser->error, name, line_number(parser, yaml->problem_mark.line),
                   "not valid YAML: %s", yaml->problem);
    if (yaml->context && !parser->layer->is_option)
        error_append(parser->error, " %s that starts on line %zu", yaml->context,
                     yaml->context_mark.line + 1);
    error_append(parser->error, "; %s", advice_for(parser));
    return STATUS_BAD_INPUT;
}

static Status advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->yaml, &parser->event) ? STATUS_OK : refuse_syntax(parser);
}

/* Counts a value that stands inside `depth` maps and lists. */
static Status count_value(Parser *parser, Extent extent, int depth) {
    Extent *total = &parser->total;
    total->bytes += extent.bytes;
    total->values += extent.values;
    if (depth + extent.depth > total->depth)
        total->depth = depth + extent.depth;
    if (total->depth > MAX_SETTINGS_DEPTH)
        return refuse(parser, "nested more than %d levels deep", MAX_SETTINGS_DEPTH);
    if (total->bytes > MAX_SETTINGS_BYTES || total->values > MAX_SETTINGS_VALUES)
        return refuse(parser,
                      "too large: a scenario may hold at most %d MB and %d values, with its "
                      "aliases expanded",
                      MAX_SETTINGS_BYTES >> 20, MAX_SETTINGS_VALUES);
    return STATUS_OK;
}

static Status push_item(Parser *parser, Setting *item) {
    if (!item || !RESERVE(parser->open_items, parser->open_capacity, parser->open_count + 1))
        return error_memory(parser->error);
    parser->open_items[parser->open_count++] = item;
    return STATUS_OK;
}

/* A copy that shares the items. */
static Setting *copy_of(const Setting *original, Arena *arena) {
    Setting *copy = ARENA_NEW(arena, Setting, 1);
    if (copy)
        *copy = *original;
    return copy;
}

static Status copy_scalar(Parser *parser, const char **copy) {
    const char *text = (const char *)parser->event.data.scalar.value;
    size_t length = parser->event.data.scalar.length;
    if (memchr(text, '\0', length))
        return refuse(parser, "text may not hold a NUL character");
    TRY(count_value(parser, (Extent){.bytes = length}, 0));
    *copy = arena_copy_text(parser->arena, text, length);
    return *copy ? STATUS_OK : error_memory(parser->error);
}

static Status read_scalar(Parser *parser, Setting *value) {
    TRY(copy_scalar(parser, &value->text));
    value->quoted = !parser->event.data.scalar.plain_implicit;
    static const char *const NULLS[] = {"", "~", "null"};
    if (!value->quoted && names_find(NAMES_OF(NULLS), value->text) >= 0)
        value->text = NULL;
    return STATUS_OK;
}

static Status read_value(Parser *parser, int depth, Setting **result);

static Status read_list_items(Parser *parser, int depth) {
    for (;;) {
        TRY(advance(parser));
        if (parser->event.type == YAML_SEQUENCE_END_EVENT)
            return STATUS_OK;
        Setting *item = NULL;
        TRY(read_value(parser, depth, &item));
        if (setting_is_null(item) && !parser->layer->lists_hold_null)
            return refuse(parser, "a list has an empty item; fill it in or remove it");
        TRY(push_item(parser, item));
    }
}

/* YAML's `<<: *anchor`: takes the keys that the map does not have itself. */
static Status inherit(Parser *parser, const Setting *source, NameIndex *keys) {
    if (source->kind == SETTING_SCALAR)
        return setting_error(parser->error, source, "'<<' takes a map, such as '<<: *defaults'");
    for (int i = 0; i < source->count; i++) {
        const Setting *item = source->items[i];
        if (source->kind == SETTING_LIST) {
            TRY(inherit(parser, item, keys));
        } else if (name_index_find(keys, item->key) < 0) {
            if (name_index_add(keys, item->key, 0) < 0)
                return error_memory(parser->error);
            TRY(push_item(parser, copy_of(item, parser->arena)));
        }
    }
    return STATUS_OK;
}

static Status read_map_items(Parser *parser, int depth, NameIndex *keys) {
    const Setting *inherited = NULL;
    for (;;) {
        TRY(advance(parser));
        if (parser->event.type == YAML_MAPPING_END_EVENT)
            return inherited ? inherit(parser, inherited, keys) : STATUS_OK;
        if (parser->event.type != YAML_SCALAR_EVENT || parser->event.data.scalar.length == 0)
            return refuse(parser, "a key must be a plain name");
        const char *key = NULL;
        TRY(copy_scalar(parser, &key));
        size_t line = parser->event.start_mark.line;
        int first_line = name_index_find(keys, key);
        if (first_line >= 0)
            return refuse(parser, "duplicate key '%.80s', first given on line %d; keep one", key,
                          first_line + 1);
        if (name_index_add(keys, key, (int)line) < 0)
            return error_memory(parser->error);
        Setting *item = NULL;
        TRY(advance(parser));
        TRY(read_value(parser, depth, &item));
        item->key = key;
        item->line = line_number(parser, line);
        if (strcmp(key, "<<") == 0)
            inherited = item;
        else
            TRY(push_item(parser, item));
    }
}

static Status read_items(Parser *parser, int depth, Setting *value) {
    size_t first = parser->open_count;
    NameIndex keys = {0};
    Status status = value->kind == SETTING_MAP ? read_map_items(parser, depth, &keys)
                                               : read_list_items(parser, depth);
    name_index_free(&keys);
    TRY(status);
    value->count = (int)(parser->open_count - first);
    value->items = ARENA_NEW(parser->arena, Setting *, value->count);
    if (!value->items)
        return error_memory(parser->error);
    for (int i = 0; i < value->count; i++)
        value->items[i] = parser->open_items[first + (size_t)i];
    parser->open_count = first;
    return STATUS_OK;
}

static Status read_alias(Parser *parser, int depth, Setting **result) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    int found = name_index_find(&parser->anchor_names, name);
    if (found < 0)
        return refuse(parser, "the alias *%.80s needs a whole value marked &%.80s above it", name,
                      name);
    TRY(count_value(parser, parser->anchors[found].extent, depth));
    *result = copy_of(parser->anchors[found].value, parser->arena);
    if (!*result)
        return error_memory(parser->error);
    (*result)->key = NULL;
    return STATUS_OK;
}

static Status add_anchor(Parser *parser, const char *name, Anchor anchor) {
    int place = name_index_add(&parser->anchor_names, name, (int)parser->anchor_count);
    if (place < 0 || !RESERVE(parser->anchors, parser->anchor_capacity, place + 1))
        return error_memory(parser->error);
    parser->anchor_count += (size_t)place == parser->anchor_count;
    parser->anchors[place] = anchor;
    return STATUS_OK;
}

static Setting *new_setting(const Parser *parser, SettingKind kind) {
    const Layer *layer = parser->layer;
    return copy_of(&(Setting){.kind = kind,
                              .layer = layer->number,
                              .in_file = layer->is_file,
                              .file = layer->name,
                              .line = line_number(parser, parser->event.start_mark.line)},
                   parser->arena);
}

/* Reads the value that starts at the current event, and stops on its last. */
static Status read_value(Parser *parser, int depth, Setting **result) {
    const yaml_event_t *event = &parser->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(parser, depth, result);
    SettingKind kind = event->type == YAML_SCALAR_EVENT          ? SETTING_SCALAR
                       : event->type == YAML_MAPPING_START_EVENT ? SETTING_MAP
                                                                 : SETTING_LIST;
    const char *anchor = (const char *)(kind == SETTING_SCALAR ? event->data.scalar.anchor
                                        : kind == SETTING_MAP  ? event->data.mapping_start.anchor
                                                               : event->data.sequence_start.anchor);
    if (anchor)
        anchor = arena_copy_text(parser->arena, anchor, strlen(anchor));
    Setting *value = *result = new_setting(parser, kind);
    if (!value || parser->arena->failed)
        return error_memory(parser->error);

    Extent before = parser->total;
    parser->total.depth = depth;
    TRY(count_value(parser, (Extent){.values = 1, .depth = kind != SETTING_SCALAR}, depth));
    TRY(kind == SETTING_SCALAR ? read_scalar(parser, value) : read_items(parser, depth + 1, value));
    Extent own = {parser->total.bytes - before.bytes, parser->total.values - before.values,
                  parser->total.depth - depth};
    if (before.depth > parser->total.depth)
        parser->total.depth = before.depth;
    return anchor ? add_anchor(parser, anchor, (Anchor){value, own}) : STATUS_OK;
}

/* Gives every value its path, and copies the items that an alias shares with its anchor. */
static bool expand(Setting *value, const char *path, Arena *arena) {
    value->path = path;
    bool shared = value->count > 0 && value->items[0]->path;
    Setting **items = shared ? ARENA_NEW(arena, Setting *, value->count) : value->items;
    for (int i = 0; i < value->count && !arena->failed; i++) {
        items[i] = shared ? copy_of(value->items[i], arena) : value->items[i];
        const char *item_path = setting_item_path(path, value->items[i]->key, i, arena);
        if (!arena->failed)
            expand(items[i], item_path, arena);
    }
    value->items = items;
    return !arena->failed;
}

static Status read_stream(Parser *parser, Setting **root) {
    *root = new_setting(parser, SETTING_SCALAR);
    if (!*root)
        return error_memory(parser->error);
    TRY(advance(parser));
    while (parser->event.type != YAML_STREAM_END_EVENT) {
        TRY(advance(parser));
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        Setting *document = NULL;
        TRY(advance(parser));
        TRY(read_value(parser, 0, &document));
        if (setting_is_null(document))
            continue;
        if (!setting_is_null(*root))
            return setting_error(parser->error, document,
                                 "a second YAML document starts here; remove the '---' above it");
        *root = document;
    }
    const char *path = parser->layer->path ? parser->layer->path : "";
    return expand(*root, path, parser->arena) ? STATUS_OK : error_memory(parser->error);
}

Status layer_parse(const char *text, size_t length, const Layer *layer, Arena *arena,
                   Setting **root, Error *error) {
    if (length > MAX_SETTINGS_BYTES)
        return error_at(error, layer->name, 0, "a scenario may be at most %d MB",
                        MAX_SETTINGS_BYTES >> 20);
    Parser parser = {
        .text = text, .length = length, .layer = layer, .arena = arena, .error = error};
    if (layer->shared)
        parser.total = (Extent){layer->shared->bytes, layer->shared->values, 0};
    if (!yaml_parser_initialize(&parser.yaml))
        return error_memory(error);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, length);
    Status status = read_stream(&parser, root);
    if (layer->shared)
        *layer->shared = (LayerSize){parser.total.bytes, parser.total.values};
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    free(parser.open_items);
    free(parser.anchors);
    name_index_free(&parser.anchor_names);
    return status;
}

static Status parse_alone(const char *text, size_t length, Layer layer, Arena *arena,
                          Setting **root, Error *error) {
    layer.name = arena_copy_text(arena, layer.name, strlen(layer.name));
    if (!layer.name)
        return error_memory(error);
    TRY(layer_parse(text, length, &layer, arena, root, error));
    if (setting_is_null(*root))
        (*root)->kind = SETTING_MAP;
    layers_finish(*root);
    return STATUS_OK;
}

Status settings_parse(const char *text, size_t length, const char *name, Arena *arena,
                      Setting **root, Error *error) {
    return parse_alone(text, length, (Layer){.name = name ? name : "settings"}, arena, root, error);
}

Status settings_parse_file(const char *path, Arena *arena, Setting **root, Error *error) {
    char *text = NULL;
    size_t length = 0;
    TRY(whole_file_read(path, MAX_SETTINGS_BYTES, "a settings file", &text, &length, error));
    Status status =
        parse_alone(text, length, (Layer){.name = path, .is_file = true}, arena, root, error);
    free(text);
    return status;
}
