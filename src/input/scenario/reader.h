/* What the files that read a scenario's branches share. */
#pragma once

#include <stddef.h>

#include "base/name_index.h"
#include "input/scenario.h"
#include "input/settings_layers.h"
#include "input/topology.h"

typedef struct {
    const char *name;
    int first, count; /* of the model's nodes or devices */
    Setting *settings;
    bool numbered;        /* its members' names end in their number */
    Places places;        /* as given; it may have none, or one for all */
    int first_graph_node; /* of the topology file */
} Group;

typedef struct {
    int count;
    Group *items;     /* [count] */
    NameIndex groups; /* index into `items` */
    NameIndex names;  /* of the members that are not numbered */
    int member_count;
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
    Setting *backbone;     /* or NULL */
    Arena scratch;         /* freed once the model is built */

    /* The backbone's file; without one, the graph has no nodes. */
    Graph graph;
    const char *graph_path;
    int *graph_nodes; /* [graph.node_count] the model's node for each */
    const Setting
        *graph_group; /* the one group that takes its count and names from the file, or NULL */

    const Setting *first_placed; /* the first setting that gave a position, or NULL */
    bool in_degrees;             /* as it did */
    int waypoint_count;
    Waypoint *waypoints; /* [waypoint_count] all the devices' tracks */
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

Status check_keys(Reader *reader, const Setting *map, Fields fields);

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

/* A constant, or a map that names a distribution. `range` bounds every value that it can take.
 * A NULL setting changes nothing. */
Status read_distribution(Reader *reader, Setting *setting, Field range, Distribution *distribution);

/* The steps of scenario_load, in order. */
Status read_layers(Reader *reader);
Status read_access(Reader *reader);
Status read_backbone(Reader *reader);
Status read_nodes(Reader *reader);
Status read_devices(Reader *reader);
Status read_links(Reader *reader);
Status read_workload(Reader *reader);
Status read_mobility(Reader *reader);
Status read_positions(Reader *reader);
Status read_outages(Reader *reader);

/* Finds the groups in `map`, whose keys are `fields`, and how many members they have in all. */
Status read_groups(Reader *reader, const Setting *map, Fields fields, const char *example,
                   Groups *groups, int *total);

/* Whether the group's size is left to the file that `source` names: it has no count, or one that it
 * inherited, which is then removed. */
bool count_gives_way(Setting *group, const Setting *source);

/* Enters the member's name, which is made from the group's if `*name` is NULL. */
Status name_member(Reader *reader, Groups *groups, const Group *group, int member,
                   const char **name);

/* A node or device by its name, or by its index from 0; -1 if there is none. */
int find_member(const Groups *groups, const char *name);
Status read_node_name(Reader *reader, const Setting *setting, int *node);

/* Reads [a, b] or {from: a, to: b}. */
Status read_link_ends(Reader *reader, const Setting *link, int *from, int *to);
void add_link(Network *network, Link link, bool one_way);

/* The steps that take in a topology file, in order. */
Status read_graph(Reader *reader, Setting *file, bool keep_rates);
Status match_graph_nodes(Reader *reader);
Status take_graph_nodes(Reader *reader, const Group *group);
Status take_graph_links(Reader *reader);

Status read_group_places(Reader *reader, Group *group);

/* Refuses positions in degrees beside positions in metres. */
Status agree_on_units(Reader *reader, const Setting *source, bool in_degrees);

/* The parts of read_workload. */
Status read_arrivals(Reader *reader, Setting *workload, TaskClass *class);
Status apply_trace_options(Reader *reader, Setting *workload);
Status read_trace(Reader *reader, Setting *const *classes, int class_count);

/* The text of a built-in scenario, or NULL. */
const char *builtin_text(const char *name);
