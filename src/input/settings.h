/* A scenario's text as a tree that remembers where each value came from. Each part of the product
 * reads and checks its own branch. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"

typedef enum { SETTING_SCALAR, SETTING_LIST, SETTING_MAP } SettingKind;

/* Keys whose value is null are left out of the tree. */
typedef struct Setting {
    SettingKind kind;
    short layer;      /* higher for a later file or option */
    bool quoted;      /* text, however much it looks like a number */
    bool in_file;     /* `file` is a real file, which paths are relative to */
    const char *key;  /* within its map, or NULL */
    const char *path; /* for messages, such as "nodes.server.speed[2]" */
    const char *file; /* or the option that set it, such as "--set workload.load" */
    long line;        /* 0 for an option */
    const char *text; /* a scalar's */
    int count;
    /* A map's keys that were set to null but removed nothing. They follow the items, so that a
     * misspelt one can be refused. */
    int stray_count;
    struct Setting **items; /* [count] a list's items or a map's values, in the order written */
} Setting;

/* The value under `key`; NULL if there is none, or `map` is NULL or not a map. */
const Setting *setting_find(const Setting *map, const char *key);

/* For a key that takes one value or a list of them. A NULL setting has none. An empty list counts
 * as one value, which its reader will refuse. */
int setting_value_count(const Setting *setting);
const Setting *setting_value(const Setting *setting, int index);

/* Fills `error` with the setting's file and line, and gives STATUS_BAD_INPUT. */
#define setting_error(error, setting, ...)                                                         \
    error_at(error, (setting)->file, (setting)->line, __VA_ARGS__)

typedef enum {
    FIELD_NUMBER, /* double, in the base unit of `quantity` */
    FIELD_INT,    /* int */
    FIELD_COUNT,  /* int64_t */
    FIELD_BOOL,   /* bool */
    FIELD_CHOICE, /* an int or enum: the index in `choices` */
    FIELD_TEXT,   /* const char *, which lives as long as the tree */
    FIELD_BRANCH, /* const Setting *, for the caller to read */
} FieldType;

/* One key of a map, and where in a struct its value goes. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows are written in this order
typedef struct {
    const char *key;
    FieldType type;
    size_t offset;
    Quantity quantity;
    double min, max; /* of a number; a `max` of 0 means no upper limit */
    bool above_min;  /* `min` itself is refused */
    bool required;
    const char *const *choices; /* ends with NULL */
} Field;

/* Reads one value into the struct at `target`. */
Status setting_read_field(const Setting *value, const Field *field, void *target, Error *error);

/* Refuses anything but a map whose keys are all among `keys`. A NULL map passes. */
Status setting_check_keys(const Setting *map, Names keys, Error *error);

/* What messages call a setting: its path, or "the file" for the root. */
const char *setting_name(const Setting *setting);

/* Reads a map into `target`, which holds the defaults. A NULL map changes nothing. An unknown key
 * is refused with the nearest known one. */
Status setting_read(const Setting *map, const Field *fields, int field_count, void *target,
                    Error *error);

/* The tree as JSON, with numbers and booleans typed; reading that JSON as a scenario gives the
 * same tree. NULL if memory runs out. */
json_t *setting_to_json(const Setting *setting);

/* The values in `source` as a JSON object that setting_read would read back. Leaves out branches.
 */
json_t *fields_to_json(const Field *fields, int field_count, const void *source);

enum { MAX_SETTINGS_BYTES = 16 << 20, MAX_SETTINGS_DEPTH = 32, MAX_SETTINGS_VALUES = 4000000 };

/* Parses YAML (or JSON) text. `name` stands for the file in messages. */
Status settings_parse(const char *text, size_t length, const char *name, Arena *arena,
                      Setting **root, Error *error);

/* The same for a file. */
Status settings_parse_file(const char *path, Arena *arena, Setting **root, Error *error);

/* The path that a scalar names, taken from the folder of the file that holds it. NULL if memory
 * runs out. */
const char *setting_file_path(const Setting *setting, Arena *arena);
