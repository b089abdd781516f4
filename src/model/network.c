/* The backbone: its links and the shortest paths over them. */
#include <stdlib.h>

#include "base/agenda.h"
#include "base/control.h"
#include "model/build.h"
#include "model/route.h"

/* Counts links on the first pass, when `links` is NULL, and stores them on the second. */
typedef struct {
    Link *links;
    int64_t count;
} LinkList;

static void join(LinkList *list, int a, int b, double rate, double latency) {
    if (list->links) {
        list->links[list->count] = (Link){a, b, rate, latency};
        list->links[list->count + 1] = (Link){b, a, rate, latency};
    }
    list->count += 2;
}

static void generate_links(const Model *model, const int *members, int count, LinkList *list) {
    const Network *network = &model->network;
    Topology topology = network->topology;
    double rate = network->rate, latency = network->latency;
    bool chords = topology == TOPOLOGY_RING_WITH_CHORDS && count > 3;
    for (int i = 0; i < count && list->count <= MAX_LINKS; i++) {
        if ((topology == TOPOLOGY_RING || topology == TOPOLOGY_RING_WITH_CHORDS) &&
            (i + 1 < count || count > 2))
            join(list, members[i], members[(i + 1) % count], rate, latency);
        if (chords && (count % 2 || i < count / 2))
            join(list, members[i], members[(i + count / 2) % count], rate, latency);
        if (topology == TOPOLOGY_STAR && i > 0)
            join(list, members[0], members[i], rate, latency);
        for (int j = 0; topology == TOPOLOGY_MESH && j < i; j++)
            join(list, members[j], members[i], rate, latency);
    }
    for (int i = 0; i < model->node_count && list->count <= MAX_LINKS; i++) {
        const Node *node = &model->nodes[i];
        if (node->remote && topology == TOPOLOGY_NONE)
            join(list, NO_NODE, i, node->remote_rate, node->remote_latency);
        for (int j = 0; node->remote && topology != TOPOLOGY_NONE && j < count; j++)
            join(list, members[j], i, node->remote_rate, node->remote_latency);
    }
}

/* Of parallel links, the one that routes use comes first. */
static int compare_links(const void *left, const void *right) {
    const Link *a = left, *b = right;
    if (a->from != b->from)
        return a->from - b->from;
    if (a->to != b->to)
        return a->to - b->to;
    if (a->latency != b->latency)
        return a->latency < b->latency ? -1 : 1;
    return (a->rate < b->rate) - (a->rate > b->rate);
}

static Status gather_links(Model *model, Arena *arena, Error *error) {
    Network *network = &model->network;
    int *members = ARENA_NEW(arena, int, model->node_count), count = 0;
    if (!members)
        return error_memory(error);
    for (int i = 0; i < model->node_count; i++)
        if (!model->nodes[i].remote)
            members[count++] = i;
    if (!count && network->topology != TOPOLOGY_NONE)
        return error_input(error, "every node is behind a link of its own, so none is on the "
                                  "backbone; remove network.backbone");
    LinkList list = {NULL, network->link_count};
    generate_links(model, members, count, &list);
    if (list.count > MAX_LINKS)
        return error_input(error,
                           "the backbone has over %d links, counting each direction; use a "
                           "sparser topology",
                           MAX_LINKS);
    list = (LinkList){ARENA_NEW(arena, Link, list.count + 1), network->link_count};
    if (!list.links)
        return error_memory(error);
    for (int i = 0; i < network->link_count; i++)
        list.links[i] = network->links[i];
    generate_links(model, members, count, &list);
    qsort(list.links, (size_t)list.count, sizeof(Link), compare_links);
    network->links = list.links;
    network->link_count = (int)list.count;
    return STATUS_OK;
}

typedef struct {
    AgendaItem item;
    double latency; /* whole picoseconds, so that equal paths tie exactly */
    int hops, link;
    bool queued;
} Label;

typedef struct {
    const Model *model;
    int *first_entry, *entries; /* the links that lead into each node */
    Label *labels;              /* [threads * nodes] */
} Search;

/* Dijkstra's algorithm, backwards from one destination. */
static Status route_to(void *context, int destination, int worker, Error *error) {
    const Search *search = context;
    const Model *model = search->model;
    const Network *network = &model->network;
    Label *labels = search->labels + (size_t)worker * model->node_count;
    for (int i = 0; i < model->node_count; i++)
        labels[i] = (Label){.latency = i == destination ? 0 : INFINITY, .link = -1};
    Agenda open = {0};
    bool ok = agenda_add(&open, &labels[destination].item, 0);
    for (Label *reached; ok && (reached = (Label *)agenda_take(&open));) {
        int node = (int)(reached - labels);
        reached->queued = false;
        if (model->nodes[node].remote && node != destination)
            continue;
        for (int e = search->first_entry[node]; ok && e < search->first_entry[node + 1]; e++) {
            int index = search->entries[e], hops = reached->hops + 1;
            Label *label = &labels[network->links[index].from];
            double latency = reached->latency + round(network->links[index].latency * 1e12);
            if (latency > label->latency || (latency == label->latency && hops > label->hops))
                continue;
            if (latency == label->latency && hops == label->hops) {
                label->link = index < label->link ? index : label->link;
                continue;
            }
            if (label->queued)
                agenda_remove(&open, &label->item);
            *label = (Label){.latency = latency, .hops = hops, .link = index, .queued = true};
            ok = agenda_add(&open, &label->item, latency);
        }
    }
    agenda_free(&open);
    uint16_t *next_hop = network->next_hop + (size_t)destination * model->node_count;
    for (int i = 0; i < model->node_count; i++)
        next_hop[i] = labels[i].link < 0 ? NO_HOP : labels[i].link - network->first_link[i];
    return ok ? STATUS_OK : error_memory(error);
}

static Status find_routes(Model *model, const Control *given, Arena *arena, Arena *scratch,
                          Error *error) {
    Network *network = &model->network;
    int count = model->node_count;
    Control control = {.threads = count < 200 ? 1 : control_threads(given),
                       .stop = given ? given->stop : NULL};
    network->first_link = ARENA_NEW(arena, int, count + 1);
    network->next_hop = ARENA_NEW(arena, uint16_t, (size_t)count * count);
    Search search = {model, ARENA_NEW(scratch, int, count + 2),
                     ARENA_NEW(scratch, int, network->link_count + 1),
                     ARENA_NEW(scratch, Label, (size_t)count * control_threads(&control))};
    if (arena->failed || scratch->failed)
        return error_memory(error);
    for (int i = 0; i < network->link_count; i++) {
        const Link *link = &network->links[i];
        if (++network->first_link[link->from + 1] >= NO_HOP)
            return error_input(error, "node '%s' has over %d links", model->nodes[link->from].name,
                               NO_HOP - 1);
        search.first_entry[link->to + 2]++;
    }
    for (int i = 0; i < count; i++) {
        network->first_link[i + 1] += network->first_link[i];
        search.first_entry[i + 2] += search.first_entry[i + 1];
    }
    for (int i = 0; i < network->link_count; i++)
        search.entries[search.first_entry[network->links[i].to + 1]++] = i;
    TRY(parallel_for(&control, count, route_to, &search, error));
    for (int to = 0; to < count; to++)
        for (int from = 0; from < count; from++)
            network->connected &= model->nodes[from].remote || route_exists(model, from, to);
    return STATUS_OK;
}

/* Of equal paths a route takes the first link, so the routes from one node form a tree. */
static Status list_fan_outs(Model *model, Arena *arena, Error *error) {
    enum { MOST_NODES = 128 };
    Network *network = &model->network;
    int count = model->node_count;
    if (count > MOST_NODES)
        return STATUS_OK;
    if (!(network->fan_out = ARENA_NEW(arena, int, (size_t)count *count)))
        return error_memory(error);
    for (int from = 0; from < count; from++) {
        bool reached[MOST_NODES] = {false};
        int *next = network->fan_out + (size_t)from * count;
        for (int to = 0; to < count; to++)
            for (int at = from; at != to && route_exists(model, at, to);) {
                int link = route_link(model, at, to);
                at = network->links[link].to;
                if (!reached[at])
                    *next++ = link;
                reached[at] = true;
            }
        *next = -1;
    }
    return STATUS_OK;
}

Status network_build(Model *model, const Control *control, Arena *arena, Error *error) {
    Network *network = &model->network;
    network->connected = true;
    if (network->topology != TOPOLOGY_NONE && model->node_count > MAX_BACKBONE_NODES)
        return error_input(error, "a backbone joins at most %d nodes, and there are %d",
                           MAX_BACKBONE_NODES, model->node_count);
    TRY(gather_links(model, arena, error));
    if (network->topology != TOPOLOGY_NONE) {
        Arena scratch = {0};
        Status status = find_routes(model, control, arena, &scratch, error);
        arena_free(&scratch);
        return status ? status : list_fan_outs(model, arena, error);
    }
    if (network->link_count &&
        !(network->remote_link = ARENA_NEW(arena, int, 2 * model->node_count)))
        return error_memory(error);
    for (int i = 0; i < network->link_count; i++) {
        const Link *link = &network->links[i];
        network->remote_link[link->from == NO_NODE ? 2 * link->to : 2 * link->from + 1] = i;
    }
    return STATUS_OK;
}
