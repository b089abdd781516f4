/* Groups of nodes and of devices. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "input/scenario_reader.h"

enum { LONGEST_NAME = 100 };

/* In the order of Discipline. */
static const char *const DISCIPLINES[] = {"fifo", "sjf", "edf", "ps", "per-sender", NULL};

static const Field NODE_FIELDS[] = {
    POSITIVE(Node, speed, "speed", .quantity = QUANTITY_SPEED),
    NESTED("count"),
    WHOLE(Node, cores, "cores", .min = 1, .max = MAX_CORES),
    CHOICE(Node, discipline, "discipline", DISCIPLINES),
    NUMBER(Node, price_per_second, "price_per_second", .min = 0),
    NUMBER(Node, price_per_work, "price_per_work", .min = 0),
    NESTED("link"),
};

static const Field REMOTE_LINK_FIELDS[] = {
    POSITIVE(Node, remote_rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Node, remote_latency, "latency", .quantity = QUANTITY_TIME),
};

static const Field DEVICE_FIELDS[] = {
    NESTED("count"),
    NUMBER(Device, speed, "speed", .quantity = QUANTITY_SPEED),
    WHOLE(Device, lanes, "lanes", .min = 1, .max = MAX_LANES),
    FLAG(Device, shared_queue, "shared_queue"),
    NESTED("home"),
    NESTED("access"),
};

static const Field OWN_ACCESS_FIELDS[] = {
    POSITIVE(Device, access_rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Device, access_latency, "latency", .quantity = QUANTITY_TIME),
};

static Status count_members(Reader *reader, Group *group) {
    static const Field COUNT = {"count", FIELD_INT, .max = MAX_MACHINES};
    const Setting *settings = group->settings, *count = setting_find(settings, "count");
    group->count = 1;
    if (count)
        return setting_read_field(count, &COUNT, &group->count, reader->error);
    for (int i = 0; i < settings->count; i++)
        if (settings->items[i]->kind == SETTING_LIST && settings->items[i]->count > 1)
            return setting_error(reader->error, settings->items[i],
                                 "%s lists %d values for a group of one; add 'count: %d'",
                                 settings->items[i]->path, settings->items[i]->count,
                                 settings->items[i]->count);
    return STATUS_OK;
}

/* Finds the groups in `map`, and how many members they have in all. */
static Status read_groups(Reader *reader, const Setting *map, Fields fields, const char *example,
                          Groups *groups, int *total) {
    if (map->kind != SETTING_MAP)
        return setting_error(reader->error, map, "%s must be a map of named groups, such as '%s'",
                             map->path, example);
    if (map->stray_count > 0)
        return setting_error(reader->error, map->items[map->count],
                             "%s is empty, and there is no such group to remove; a group looks "
                             "like '%s'",
                             map->items[map->count]->path, example);
    groups->items = ARENA_NEW(reader->arena, Group, map->count);
    if (!groups->items)
        return error_memory(reader->error);
    int others = reader->model->node_count, members = 0;
    for (; groups->count < map->count; groups->count++) {
        Setting *settings = map->items[groups->count];
        if (settings->kind != SETTING_MAP)
            return setting_error(reader->error, settings, "%s must be a named group, such as '%s'",
                                 settings->path, example);
        if (strlen(settings->key) > LONGEST_NAME)
            return setting_error(reader->error, settings, "a group's name may be at most %d bytes",
                                 LONGEST_NAME);
        TRY(setting_check_keys(settings, (Names){fields.rows, fields.count, sizeof(Field)},
                               reader->error));
        Group *group = &groups->items[groups->count];
        *group = (Group){.name = settings->key, .first = members, .settings = settings};
        TRY(count_members(reader, group));
        members += group->count;
        if (others + members > MAX_MACHINES)
            return setting_error(reader->error, settings,
                                 "a scenario may have at most %d nodes and devices", MAX_MACHINES);
        if (name_index_add(&groups->groups, group->name, groups->count) < 0)
            return error_memory(reader->error);
    }
    *total = members;
    return STATUS_OK;
}

/* Names the model's node or device `index`, which is in `group`. */
static Status name_member(Reader *reader, Groups *groups, const Group *group, int index,
                          const char **name) {
    *name = setting_find(group->settings, "count")
                ? arena_printf(reader->arena, "%s%d", group->name, index - group->first)
                : group->name;
    int owner = *name ? name_index_add(&groups->names, *name, index) : -1;
    if (owner < 0)
        return error_memory(reader->error);
    if (owner != index)
        return setting_error(reader->error, group->settings,
                             "the name '%s' is used twice; rename the group %s", *name,
                             group->settings->path);
    return STATUS_OK;
}

static Status read_node_group(Reader *reader, const Group *group) {
    Node *nodes = reader->model->nodes + group->first;
    const Setting *link = setting_find(group->settings, "link");
    for (int i = 0; i < group->count; i++) {
        nodes[i] = (Node){.cores = 1, .remote = link != NULL, .remote_rate = INFINITY};
        TRY(name_member(reader, &reader->nodes, group, group->first + i, &nodes[i].name));
        if (strcasecmp(nodes[i].name, "local") == 0)
            return setting_error(reader->error, group->settings,
                                 "no node can be called 'local', which means the device itself");
    }
    TRY(require_key(reader, group->settings, "speed", "2.5 GHz"));
    TRY(deal_fields(reader, group->settings, FIELDS_OF(NODE_FIELDS), nodes, group->count,
                    sizeof *nodes));
    return deal_fields(reader, link, FIELDS_OF(REMOTE_LINK_FIELDS), nodes, group->count,
                       sizeof *nodes);
}

Status read_nodes(Reader *reader) {
    Model *model = reader->model;
    const char *example = "server: {count: 4, speed: 100}";
    const Setting *map = setting_find(reader->root, "nodes");
    if (map)
        TRY(read_groups(reader, map, FIELDS_OF(NODE_FIELDS), example, &reader->nodes,
                        &model->node_count));
    if (model->node_count == 0)
        return setting_error(reader->error, map ? map : reader->root,
                             "a scenario needs at least one node, such as 'nodes: {%s}'", example);
    model->nodes = ARENA_NEW(reader->arena, Node, model->node_count);
    if (!model->nodes)
        return error_memory(reader->error);
    for (int i = 0; i < reader->nodes.count; i++)
        TRY(read_node_group(reader, &reader->nodes.items[i]));
    return STATUS_OK;
}

static Status read_homes(Reader *reader, const Setting *homes, Device *devices, int count) {
    bool is_list = homes->kind == SETTING_LIST && homes->count > 0;
    int home_count = is_list ? homes->count : 1;
    for (int i = 0; i < home_count; i++) {
        const Setting *setting = is_list ? homes->items[i] : homes;
        int home = NO_NODE;
        TRY(read_node_name(reader, setting, &home));
        if (reader->model->nodes[home].remote)
            return setting_error(reader->error, setting,
                                 "%s cannot be '%s': a node behind a 'link' is nobody's home",
                                 setting->path, setting->text);
        for (int device = i; device < count; device += home_count)
            devices[device].home = home;
    }
    return STATUS_OK;
}

static Status read_device_group(Reader *reader, const Group *group, int *lane_count) {
    Device *devices = reader->model->devices + group->first;
    for (int i = 0; i < group->count; i++) {
        devices[i] = reader->default_device;
        TRY(name_member(reader, &reader->devices, group, group->first + i, &devices[i].name));
    }
    TRY(deal_fields(reader, group->settings, FIELDS_OF(DEVICE_FIELDS), devices, group->count,
                    sizeof *devices));
    TRY(deal_fields(reader, setting_find(group->settings, "access"), FIELDS_OF(OWN_ACCESS_FIELDS),
                    devices, group->count, sizeof *devices));
    for (int i = 0; i < group->count; i++) {
        devices[i].first_lane = *lane_count;
        *lane_count += devices[i].lanes;
        if (*lane_count > MAX_LANES)
            return setting_error(reader->error, group->settings,
                                 "the devices may have at most %d lanes in all", MAX_LANES);
    }
    const Setting *homes = setting_find(group->settings, "home");
    return homes ? read_homes(reader, homes, devices, group->count) : STATUS_OK;
}

Status read_devices(Reader *reader) {
    Model *model = reader->model;
    const Setting *map = setting_find(reader->root, "devices");
    if (map)
        TRY(read_groups(reader, map, FIELDS_OF(DEVICE_FIELDS), "phone: {count: 20, speed: 1 GHz}",
                        &reader->devices, &model->device_count));
    model->has_devices = reader->devices.count > 0;
    if (map && model->has_devices && model->device_count == 0)
        return setting_error(reader->error, map,
                             "there are no devices to start tasks; give a count above 0, or remove "
                             "'devices' to start them all at one dispatcher");
    if (!model->has_devices)
        model->device_count = 1;
    model->devices = ARENA_NEW(reader->arena, Device, model->device_count);
    if (!model->devices)
        return error_memory(reader->error);
    model->devices[0] = reader->default_device;
    int lane_count = 0;
    for (int i = 0; i < reader->devices.count; i++)
        TRY(read_device_group(reader, &reader->devices.items[i], &lane_count));
    return STATUS_OK;
}
