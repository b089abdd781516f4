/* One JSON object a line; a key within an object is known as "outer.inner".
 * Where 100 MB/s are wanted, jansson alone parses Mooncake's lines at 45 and cJSON at 91; yajl is
 * fast enough but has no maintainer. So lines are scanned here, and jansson decodes escapes. */
#include "input/trace/layout.h"

#include <stdlib.h>

enum { MAX_KEYS = 1024, LONGEST_KEY = 256, MAX_DEPTH = 8 };

typedef struct {
    Dictionary keys;
    Span names[MAX_KEYS], cells[MAX_KEYS];
    json_t *decoded[MAX_KEYS]; /* holds the text of a cell that had escapes */
    int next;                  /* the key that is likely to come next */
    char path[LONGEST_KEY];
    bool failed;
} Object;

static void skip_blanks(Span *rest) {
    while (rest->at < rest->end && is_blank(*rest->at))
        rest->at++;
}

static bool take_symbol(Span *rest, char symbol) {
    skip_blanks(rest);
    return span_take(rest, symbol);
}

/* Starts after the opening quote. */
static bool take_string(Span *rest, Span *text, bool *has_escape) {
    for (const char *c = rest->at; c < rest->end; c++) {
        if (*c == '"') {
            *text = (Span){rest->at, c};
            rest->at = c + 1;
            return true;
        }
        if (*c == '\\' && c + 1 < rest->end) {
            *has_escape = true;
            c++;
        }
    }
    return false;
}

/* Starts after the opening bracket. */
static bool skip_nested(Span *rest) {
    for (size_t depth = 1; rest->at < rest->end;) {
        char c = *rest->at++;
        Span ignored;
        if (c == '"' && !take_string(rest, &ignored, &(bool){false}))
            return false;
        depth += (c | 0x20) == '{';
        if ((c | 0x20) == '}' && --depth == 0)
            return true;
    }
    return false;
}

static void set_cell(Object *object, size_t path_length, Span value) {
    Span key = {object->path, object->path + path_length};
    int known = object->keys.count, cell = object->next;
    if (cell >= known || !span_equals(object->names[cell], key))
        cell = known < MAX_KEYS ? dictionary_add(&object->keys, key)
                                : dictionary_find(&object->keys, key);
    object->failed |= cell < 0 && known < MAX_KEYS;
    if (cell < 0)
        return;
    object->names[cell] = dictionary_at(&object->keys, cell);
    object->cells[cell] = value;
    object->next = cell + 1;
}

/* `text` has its quotes just outside it. NULL if an escape is wrong. */
static json_t *decode(Span text) {
    return json_loadb(text.at - 1, span_length(text) + 2, JSON_DECODE_ANY, NULL);
}

/* Puts `key` after the first `prefix` bytes of the path, if it fits. Gives the path's length. */
static size_t extend_path(Object *object, size_t prefix, Span key, bool has_escape) {
    json_t *decoded = has_escape ? decode(key) : NULL;
    key = decoded ? span_of(json_string_value(decoded)) : key;
    if (prefix + span_length(key) < LONGEST_KEY)
        memcpy(object->path + prefix, key.at, span_length(key));
    json_decref(decoded);
    return prefix + span_length(key);
}

/* Starts after the opening brace. The first `prefix` bytes of the path name the object. */
static bool take_object(Object *object, Span *rest, size_t prefix, int depth) {
    if (take_symbol(rest, '}'))
        return true;
    do {
        Span key, value;
        bool has_escape = false;
        if (!take_symbol(rest, '"') || !take_string(rest, &key, &has_escape) ||
            !take_symbol(rest, ':'))
            return false;
        size_t length = extend_path(object, prefix, key, has_escape);
        bool fits = length < LONGEST_KEY;
        if (fits && depth < MAX_DEPTH && take_symbol(rest, '{')) {
            object->path[length] = '.';
            if (!take_object(object, rest, length + 1, depth + 1))
                return false;
            continue;
        }
        if (take_symbol(rest, '[') || span_take(rest, '{')) {
            if (!skip_nested(rest))
                return false;
            continue;
        }
        if (span_take(rest, '"')) {
            if (!take_string(rest, &value, &has_escape))
                return false;
        } else {
            value.at = rest->at;
            while (rest->at < rest->end && *rest->at != ',' && *rest->at != '}' && *rest->at > ' ')
                rest->at++;
            value.end = rest->at;
            if (span_is_empty(value))
                return false;
            if (*value.at == 'n' && span_is(value, "null"))
                value.end = value.at;
        }
        if (fits)
            set_cell(object, length, value);
    } while (take_symbol(rest, ','));
    return span_take(rest, '}');
}

static bool read_object(Object *object, Span line) {
    for (int i = 0; i < object->keys.count; i++)
        object->cells[i] = EMPTY_SPAN;
    object->next = 0;
    if (!span_take(&line, '{') || !take_object(object, &line, 0, 0))
        return false;
    take_symbol(&line, ',');
    return span_is_empty(line);
}

/* Only a string has a backslash, so the quotes round the cell are there to take. */
static bool decode_escapes(Object *object, const Mapping *mapping) {
    for (int i = 0; i < mapping->count; i++) {
        int cell = mapping->cells[i].cell;
        Span text = object->cells[cell];
        if (!span_find(text, '\\') || text.at == json_string_value(object->decoded[cell]))
            continue;
        json_decref(object->decoded[cell]);
        object->decoded[cell] = decode(text);
        if (!json_is_string(object->decoded[cell]))
            return false;
        object->cells[cell] = span_of(json_string_value(object->decoded[cell]));
    }
    return true;
}

static bool starts_object(Span line) {
    return span_take(&line, '{') && take_symbol(&line, '"');
}

static bool recognise(Reader *reader, Lines sample) {
    (void)reader;
    Span line;
    Lines first = sample;
    return sample_has(sample, starts_object) ||
           (lines_next_filled(&first, &line) && (span_is(line, "{") || span_is(line, "[") ||
                                                 (span_take(&line, '[') && starts_object(line))));
}

static Status find_mapping(Reader *reader, Object *object, Mapping *mapping) {
    TRY(mapping_find(reader, object->names, object->keys.count, mapping));
    if (!mapping->layout)
        return mapping_refuse(reader, object->names, object->keys.count);
    return mapping_begin(reader, mapping);
}

static Status read_objects(Reader *reader, Object *object) {
    Lines *lines = &reader->lines, sample = lines_sample(lines);
    Span line;
    for (int i = 0; i < LEARNING_ROWS && lines_next_filled(&sample, &line); i++)
        if (read_object(object, line) && !reader->place.line)
            reader->place.line = sample.number;
    if (!reader->place.line)
        return reader_error(reader, "no line is a whole JSON object, as in JSON Lines; to turn a "
                                    "JSON array into that, use jq -c '.[]'");
    Mapping mapping;
    TRY(find_mapping(reader, object, &mapping));
    sample = lines_sample(lines);
    for (int i = 0; i < LEARNING_ROWS && lines_next_filled(&sample, &line); i++)
        if (read_object(object, line))
            mapping_learn(reader, &mapping, object->cells);

    while (lines_next_filled(lines, &line)) {
        reader->place.line = lines->number;
        int known = object->keys.count;
        bool whole = read_object(object, line);
        if (object->failed)
            return error_memory(reader->error);
        if (object->keys.count > known)
            TRY(find_mapping(reader, object, &mapping));
        if (whole && decode_escapes(object, &mapping))
            TRY(mapping_add_row(reader, &mapping, object->cells, NULL));
        else if (lines->unfinished && *line.at == '{')
            return reader_cut_off(reader);
        else if (!span_is(line, "[") && !span_is(line, "]") && !line_is_remark(line) &&
                 !span_starts(line, "//"))
            TRY(reader_reject(reader, "the line is not one whole JSON object"));
    }
    return lines->status;
}

static Status read_json_lines(Reader *reader) {
    Object *object = calloc(1, sizeof *object);
    if (!object)
        return error_memory(reader->error);
    for (int i = 0; i < MAX_KEYS; i++)
        object->names[i] = object->cells[i] = EMPTY_SPAN;
    Status status = read_objects(reader, object);
    for (int i = 0; i < object->keys.count; i++)
        json_decref(object->decoded[i]);
    dictionary_free(&object->keys);
    free(object);
    return status;
}

const Syntax JSON_LINES_SYNTAX = {recognise, read_json_lines};
