/* The access links and the backbone. */
#include <math.h>

#include "input/scenario_reader.h"

typedef struct {
    double rate, latency;
    int is_parallel;
    bool reserve;
} Access;

typedef struct {
    int topology; /* index into TOPOLOGIES */
    double rate, latency;
} Backbone;

typedef struct {
    Link link;
    bool one_way;
} ListedLink;

static const char *const ACCESS_DISCIPLINES[] = {"fifo", "parallel", NULL};

/* In the order of Topology, from TOPOLOGY_RING. */
static const char *const TOPOLOGIES[] = {"ring", "ring-with-chords", "mesh", "star", NULL};

static const Field NETWORK_FIELDS[] = {NESTED("access"), NESTED("backbone")};

static const Field ACCESS_FIELDS[] = {
    POSITIVE(Access, rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Access, latency, "latency", .quantity = QUANTITY_TIME),
    CHOICE(Access, is_parallel, "discipline", ACCESS_DISCIPLINES),
    FLAG(Access, reserve, "reserve"),
};

static const Field BACKBONE_FIELDS[] = {
    CHOICE(Backbone, topology, "topology", TOPOLOGIES),
    NESTED("links"),
    POSITIVE(Backbone, rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Backbone, latency, "latency", .quantity = QUANTITY_TIME),
};

static const Field LINK_FIELDS[] = {
    NESTED("from"),
    NESTED("to"),
    POSITIVE(ListedLink, link.rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(ListedLink, link.latency, "latency", .quantity = QUANTITY_TIME),
    FLAG(ListedLink, one_way, "one_way"),
};

Status read_access(Reader *reader) {
    const Setting *network = setting_find(reader->root, "network");
    TRY(read_fields(reader, network, FIELDS_OF(NETWORK_FIELDS), NULL));
    Access access = {.rate = INFINITY};
    TRY(read_fields(reader, setting_find(network, "access"), FIELDS_OF(ACCESS_FIELDS), &access));
    reader->model->network.access_is_fifo = !access.is_parallel;
    reader->model->network.reserve = access.reserve;
    reader->default_device = (Device){.name = "dispatcher",
                                      .lanes = 1,
                                      .access_rate = access.rate,
                                      .access_latency = access.latency,
                                      .home = NO_NODE};
    return STATUS_OK;
}

static Status read_link(Reader *reader, const Setting *item, ListedLink *listed) {
    const Setting *from = setting_find(item, "from"), *to = setting_find(item, "to");
    if (item->kind == SETTING_MAP) {
        TRY(read_fields(reader, item, FIELDS_OF(LINK_FIELDS), listed));
    } else if (item->count == 2) {
        from = item->items[0];
        to = item->items[1];
    }
    if (!from || !to)
        return setting_error(reader->error, item,
                             "%s must name two nodes, as [a, b] or {from: a, to: b}", item->path);
    TRY(read_node_name(reader, from, &listed->link.from));
    TRY(read_node_name(reader, to, &listed->link.to));
    const Node *start = &reader->model->nodes[listed->link.from];
    const Node *end = &reader->model->nodes[listed->link.to];
    if (start == end)
        return setting_error(reader->error, item, "%s joins '%s' to itself", item->path, end->name);
    if (start->remote || end->remote)
        return setting_error(reader->error, item,
                             "%s names '%s', whose group's 'link' already joins it to every node; "
                             "remove one of the two",
                             item->path, start->remote ? start->name : end->name);
    return STATUS_OK;
}

static void add_link(Network *network, Link link, bool one_way) {
    network->links[network->link_count++] = link;
    if (one_way)
        return;
    Link back = link;
    back.from = link.to;
    back.to = link.from;
    network->links[network->link_count++] = back;
}

static Status read_links(Reader *reader, const Setting *list) {
    if (list->kind != SETTING_LIST)
        return setting_error(reader->error, list, "%s must be a list, such as [[a, b], [b, c]]",
                             list->path);
    Network *network = &reader->model->network;
    network->topology = TOPOLOGY_LISTED;
    network->links = ARENA_NEW(reader->arena, Link, 2 * list->count);
    if (!network->links)
        return error_memory(reader->error);
    for (int i = 0; i < list->count; i++) {
        ListedLink listed = {.link = {.rate = network->rate, .latency = network->latency}};
        TRY(read_link(reader, list->items[i], &listed));
        add_link(network, listed.link, listed.one_way);
    }
    return STATUS_OK;
}

Status read_backbone(Reader *reader) {
    Network *network = &reader->model->network;
    Setting *map = setting_child(setting_find(reader->root, "network"), "backbone");
    Backbone backbone = {.rate = INFINITY};
    TRY(read_fields(reader, map, FIELDS_OF(BACKBONE_FIELDS), &backbone));
    network->rate = backbone.rate;
    network->latency = backbone.latency;
    if (!map)
        return STATUS_OK;
    TRY(settle_rivals(reader, map, "topology", map, "links"));
    if (setting_find(map, "links"))
        return read_links(reader, setting_find(map, "links"));
    if (!setting_find(map, "topology"))
        return setting_error(reader->error, map,
                             "%s needs a 'topology', such as ring, or 'links' or a 'file'",
                             map->path);
    network->topology = TOPOLOGY_RING + backbone.topology;
    return STATUS_OK;
}
