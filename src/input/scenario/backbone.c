/* The backbone: a topology by name, a list of links, or a file. */
#include <math.h>
#include <string.h>

#include "input/scenario/reader.h"

typedef struct {
    int topology; /* index into TOPOLOGIES */
    double rate, latency;
    bool file_rates;
} Backbone;

typedef struct {
    Link link;
    bool one_way;
} ListedLink;

/* In the order of Topology, from TOPOLOGY_RING. */
static const char *const TOPOLOGIES[] = {"ring", "ring-with-chords", "mesh", "star", NULL};

static const Field BACKBONE_FIELDS[] = {
    CHOICE(Backbone, topology, "topology", TOPOLOGIES),
    NESTED("links"),
    NESTED("file"),
    POSITIVE(Backbone, rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Backbone, latency, "latency", .quantity = QUANTITY_TIME),
    FLAG(Backbone, file_rates, "file_rates"),
};

static const Field LINK_FIELDS[] = {
    NESTED("from"),
    NESTED("to"),
    POSITIVE(ListedLink, link.rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(ListedLink, link.latency, "latency", .quantity = QUANTITY_TIME),
    FLAG(ListedLink, one_way, "one_way"),
};

Status read_link_ends(Reader *reader, const Setting *link, int *from, int *to) {
    bool is_pair = link->kind == SETTING_LIST && link->count == 2;
    const Setting *start = is_pair ? link->items[0] : setting_find(link, "from");
    const Setting *end = is_pair ? link->items[1] : setting_find(link, "to");
    if (!start || !end)
        return setting_error(reader->error, link,
                             "%s must name two nodes, as [a, b] or {from: a, to: b}", link->path);
    TRY(read_node_name(reader, start, from));
    TRY(read_node_name(reader, end, to));
    if (*from == *to)
        return setting_error(reader->error, link, "%s joins '%s' to itself", link->path, end->text);
    return STATUS_OK;
}

void add_link(Network *network, Link link, bool one_way) {
    network->links[network->link_count++] = link;
    if (!one_way)
        network->links[network->link_count++] = (Link){link.to, link.from, link.rate, link.latency};
}

static Status read_link(Reader *reader, const Setting *item) {
    Model *model = reader->model;
    ListedLink listed = {.link = {.rate = model->network.rate, .latency = model->network.latency}};
    if (item->kind == SETTING_MAP)
        TRY(read_fields(reader, item, FIELDS_OF(LINK_FIELDS), &listed));
    TRY(read_link_ends(reader, item, &listed.link.from, &listed.link.to));
    const Node *start = &model->nodes[listed.link.from], *end = &model->nodes[listed.link.to];
    if (start->remote || end->remote)
        return setting_error(reader->error, item,
                             "%s names '%s', whose group's 'link' already joins it to every node; "
                             "remove one of the two",
                             item->path, start->remote ? start->name : end->name);
    add_link(&model->network, listed.link, listed.one_way);
    return STATUS_OK;
}

static Status read_listed_links(Reader *reader, const Setting *list) {
    if (list->kind != SETTING_LIST)
        return setting_error(reader->error, list, "%s must be a list, such as [[a, b], [b, c]]",
                             list->path);
    reader->model->network.links = ARENA_NEW(reader->arena, Link, 2 * list->count);
    if (!reader->model->network.links)
        return error_memory(reader->error);
    for (int i = 0; i < list->count; i++)
        TRY(read_link(reader, list->items[i]));
    return STATUS_OK;
}

Status read_backbone(Reader *reader) {
    Setting *map = reader->backbone =
        setting_child(setting_find(reader->root, "network"), "backbone");
    TRY(settle_rivals(reader, map, "topology", map, "links"));
    TRY(settle_rivals(reader, map, "topology", map, "file"));
    TRY(settle_rivals(reader, map, "links", map, "file"));
    const Setting *topology = setting_find(map, "topology");
    if (topology && topology->kind == SETTING_SCALAR && strpbrk(topology->text, "./"))
        return setting_error(reader->error, topology,
                             "%s takes a name, such as ring; give a path as %s.file",
                             topology->path, map->path);
    Backbone backbone = {.rate = INFINITY, .file_rates = true};
    TRY(read_fields(reader, map, FIELDS_OF(BACKBONE_FIELDS), &backbone));
    Network *network = &reader->model->network;
    network->rate = backbone.rate;
    network->latency = backbone.latency;
    if (!map)
        return STATUS_OK;
    network->topology = topology ? TOPOLOGY_RING + backbone.topology : TOPOLOGY_LISTED;
    if (setting_find(map, "file"))
        return read_graph(reader, setting_child(map, "file"), backbone.file_rates);
    if (!topology && !setting_find(map, "links"))
        return setting_error(reader->error, map,
                             "%s needs a 'topology', such as ring, or 'links' or a 'file'; set it "
                             "to null for no backbone",
                             map->path);
    return STATUS_OK;
}

Status read_links(Reader *reader) {
    const Setting *list = setting_find(reader->backbone, "links");
    if (list)
        return read_listed_links(reader, list);
    return reader->graph.node_count > 0 ? take_graph_links(reader) : STATUS_OK;
}
