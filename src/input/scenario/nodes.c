/* The keys of a group of nodes. */
#include <math.h>
#include <strings.h>

#include "input/scenario/reader.h"

/* In the order of Discipline. */
static const char *const DISCIPLINES[] = {"fifo", "sjf", "edf", "ps", "per-sender", NULL};

static const Field NODE_FIELDS[] = {
    POSITIVE(Node, speed, "speed", .quantity = QUANTITY_SPEED),
    NESTED("count"),
    WHOLE(Node, cores, "cores", .min = 1, .max = MAX_CORES),
    CHOICE(Node, discipline, "discipline", DISCIPLINES),
    POSITIVE(Node, memory, "memory", .quantity = QUANTITY_DATA),
    WHOLE(Node, max_in_flight, "max_in_flight", .min = 1),
    NUMBER(Node, price_per_second, "price_per_second", .min = 0),
    NUMBER(Node, price_per_work, "price_per_work", .min = 0),
    NESTED("class_speed"),
    NESTED("throughput"),
    NESTED("power"),
    NESTED("link"),
    NESTED("position"),
    NESTED("positions"),
};

static const Field POWER_FIELDS[] = {
    NUMBER(Node, idle_power, "idle", .quantity = QUANTITY_POWER),
    NUMBER(Node, busy_power, "busy", .quantity = QUANTITY_POWER),
};

static const Field LINK_FIELDS[] = {
    POSITIVE(Node, remote_rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Node, remote_latency, "latency", .quantity = QUANTITY_TIME),
};

static Status read_class_speeds(Reader *reader, const Setting *map, Node *common) {
    static const Field SPEED = POSITIVE(ClassSpeed, speed, "", .quantity = QUANTITY_SPEED);
    if (map->kind != SETTING_MAP)
        return setting_error(reader->error, map,
                             "%s must give a speed for each class, such as {video: 800}",
                             map->path);
    ClassSpeed *speeds = ARENA_NEW(reader->arena, ClassSpeed, map->count);
    if (!speeds)
        return error_memory(reader->error);
    for (int i = 0; i < map->count; i++) {
        speeds[i].class_name = map->items[i]->key;
        TRY(setting_read_field(map->items[i], &SPEED, &speeds[i], reader->error));
    }
    common->class_speeds = speeds;
    common->class_speed_count = map->count;
    return STATUS_OK;
}

static Status read_throughput(Reader *reader, const Setting *list, Node *common) {
    static const Field MULTIPLE = {"", FIELD_NUMBER, .above_min = true};
    if (list->kind != SETTING_LIST || list->count == 0)
        return setting_error(reader->error, list,
                             "%s must list the work done by 1, 2, ... tasks together, as multiples "
                             "of speed, such as [1, 1.8, 2.4]",
                             list->path);
    double *multiples = ARENA_NEW(reader->arena, double, list->count);
    if (!multiples)
        return error_memory(reader->error);
    for (int i = 0; i < list->count; i++)
        TRY(setting_read_field(list->items[i], &MULTIPLE, &multiples[i], reader->error));
    common->throughput = multiples;
    common->throughput_count = list->count;
    common->discipline = DISCIPLINE_PS;
    return STATUS_OK;
}

/* What every member has before its values are dealt. */
static Status read_common(Reader *reader, const Setting *settings, Node *common) {
    *common = (Node){.cores = 1,
                     .remote = setting_find(settings, "link"),
                     .remote_rate = INFINITY,
                     .busy_power = NAN};
    if (setting_find(settings, "class_speed"))
        TRY(read_class_speeds(reader, setting_find(settings, "class_speed"), common));
    if (setting_find(settings, "throughput"))
        TRY(read_throughput(reader, setting_find(settings, "throughput"), common));
    return STATUS_OK;
}

static Status check_node(Reader *reader, const Setting *settings, Node *node) {
    if (strcasecmp(node->name, "local") == 0)
        return setting_error(reader->error, settings,
                             "no node can be called 'local', which means the device itself");
    if (!(node->speed > 0))
        return require_key(reader, settings, "speed", "2.5 GHz");
    if (node->throughput_count && node->discipline != DISCIPLINE_PS)
        return setting_error(reader->error, setting_find(settings, "discipline"),
                             "%s has a throughput table, so its discipline must be ps",
                             settings->path);
    if (isnan(node->busy_power))
        node->busy_power = node->idle_power;
    if (node->busy_power < node->idle_power)
        return setting_error(reader->error, setting_find(settings, "power"),
                             "%s.power.busy is the whole draw, so it must be at least power.idle",
                             settings->path);
    return STATUS_OK;
}

static Status read_group(Reader *reader, const Group *group) {
    const Setting *settings = group->settings;
    Node *nodes = reader->model->nodes + group->first, common;
    TRY(read_common(reader, settings, &common));
    for (int i = 0; i < group->count; i++)
        nodes[i] = common;
    if (!common.remote && reader->graph.node_count > 0)
        TRY(take_graph_nodes(reader, group));
    TRY(deal_fields(reader, settings, FIELDS_OF(NODE_FIELDS), nodes, group->count, sizeof *nodes));
    TRY(deal_fields(reader, setting_find(settings, "power"), FIELDS_OF(POWER_FIELDS), nodes,
                    group->count, sizeof *nodes));
    TRY(deal_fields(reader, setting_find(settings, "link"), FIELDS_OF(LINK_FIELDS), nodes,
                    group->count, sizeof *nodes));
    for (int i = 0; i < group->count; i++) {
        TRY(name_member(reader, &reader->nodes, group, i, &nodes[i].name));
        TRY(check_node(reader, settings, &nodes[i]));
    }
    return STATUS_OK;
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
    TRY(match_graph_nodes(reader));
    for (int i = 0; i < reader->nodes.count; i++)
        TRY(read_group(reader, &reader->nodes.items[i]));
    return STATUS_OK;
}
