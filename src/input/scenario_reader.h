/* What the files that read a scenario's branches share. */
#pragma once

#include <stddef.h>

#include "base/name_index.h"
#include "input/scenario.h"
#include "input/settings_layers.h"

typedef struct {
    const char *name;
    int first, count; /* of the model's nodes or devices */
    Setting *settings;
} Group;

typedef struct {
    int count;
    Group *items;     /* [count] */
    NameIndex groups; /* index into `items` */
    NameIndex names;  /* of their members */
} Groups;

typedef struct {
    const ScenarioRequest *request;
    const Control *control;
    Scenario *scenario;
    Model *model;
    Setting *root;
    Arena *arena; /* the scenario's */
    Error *error;
    Groups nodes, devices;
    Device default_device; /* with the rate and latency of network.access */
} Reader;

/* Rows of a Field table. A NESTED key is known to its table, and read by the table's user. */
#define NUMBER(Type, member, key, ...)                                                             \
    { key, FIELD_NUMBER, offsetof(Type, member), __VA_ARGS__ }
#define POSITIVE(Type, member, key, ...) NUMBER(Type, member, key, __VA_ARGS__, .above_min = true)
#define WHOLE(Type, member, key, ...)                                                              \
    { key, FIELD_INT, offsetof(Type, member), __VA_ARGS__ }
#define FLAG(Type, member, name)                                                                   \
    { name, FIELD_BOOL, .offset = offsetof(Type, member) }
#define CHOICE(Type, member, key, names)                                                           \
    { key, FIELD_CHOICE, offsetof(Type, member), .choices = names }
#define NESTED(key)                                                                                \
    { key, .type = FIELD_BRANCH }

typedef struct {
    const Field *rows;
    int count;
} Fields;

#define FIELDS_OF(table) ((Fields){table, COUNT_OF(table)})

/* setting_read, but NESTED keys are only recognised. */
Status read_fields(Reader *reader, const Setting *map, Fields fields, void *target);

/* The same for `count` structs of `size` bytes, among which a list of values is dealt out. */
Status deal_fields(Reader *reader, const Setting *map, Fields fields, void *targets, int count,
                   size_t size);

/* Two keys that say the same thing in different ways. If both are given, the one from the earlier
 * layer is removed; in one layer, they are refused. Either map may be NULL. */
Status settle_rivals(Reader *reader, Setting *map_a, const char *key_a, Setting *map_b,
                     const char *key_b);

/* The map's `kind_key` has chosen a kind, to which only `keys` (each followed by a space) apply.
 * Others are removed if an earlier layer left them, and otherwise refused. */
Status keep_keys_of_kind(Reader *reader, Setting *map, const char *kind_key, const char *kind,
                         const char *keys);

/* Refuses a map that lacks `key`; `example` is a value for it. */
Status require_key(Reader *reader, const Setting *map, const char *key, const char *example);

/* Gives the path to open, and makes the setting absolute so that the tree holds anywhere. */
Status read_path(Reader *reader, Setting *setting, const char **path);

/* A node by its name, or by its index from 0. */
Status read_node_name(Reader *reader, const Setting *setting, int *node);

/* A constant, or a map that names a distribution. `range` bounds every value that it can take.
 * A NULL setting changes nothing. */
Status read_distribution(Reader *reader, Setting *setting, Field range, Distribution *distribution);

/* The steps of scenario_load, in order. */
Status read_layers(Reader *reader);
Status read_access(Reader *reader);
Status read_nodes(Reader *reader);
Status read_devices(Reader *reader);
Status read_backbone(Reader *reader);
Status read_workload(Reader *reader);

/* The parts of read_workload. */
Status read_arrivals(Reader *reader, Setting *workload, TaskClass *class);
Status apply_trace_options(Reader *reader, Setting *workload);
Status read_trace(Reader *reader, Setting *const *classes, int class_count);

/* The text of a built-in scenario, or NULL. */
const char *builtin_text(const char *name);
