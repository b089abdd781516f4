/* A backbone from a topology file, whose nodes are in turn those of the scenario's that are not
 * remote. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "input/scenario/reader.h"

Status read_graph(Reader *reader, Setting *file, bool keep_rates) {
    TRY(read_path(reader, file, &reader->graph_path));
    Graph *graph = &reader->graph;
    TRY(graph_read(reader->graph_path, reader->control, &reader->scratch, graph, reader->error));
    for (int i = 0; !keep_rates && i < graph->link_count; i++)
        graph->links[i].rate = NAN;

    const Setting *groups = setting_find(reader->root, "nodes");
    Setting *local = NULL;
    int local_count = 0;
    for (int i = 0; groups && i < groups->count; i++) {
        if (!setting_find(groups->items[i], "link")) {
            local = groups->items[i];
            local_count++;
        }
    }
    if (local_count == 1 && count_gives_way(local, file))
        reader->graph_group = local;
    return STATUS_OK;
}

Status match_graph_nodes(Reader *reader) {
    int wanted = reader->graph.node_count, count = 0;
    if (wanted == 0)
        return STATUS_OK;
    reader->graph_nodes = ARENA_NEW(&reader->scratch, int, reader->model->node_count);
    if (!reader->graph_nodes)
        return error_memory(reader->error);
    for (Group *group = reader->nodes.items; group < reader->nodes.items + reader->nodes.count;
         group++) {
        group->first_graph_node = count;
        for (int i = 0; !setting_find(group->settings, "link") && i < group->count; i++)
            reader->graph_nodes[count++] = group->first + i;
    }
    if (count != wanted)
        return setting_error(reader->error, setting_find(reader->backbone, "file"),
                             "%s has %d nodes, but the groups under 'nodes' have %d; make their "
                             "counts add up, or keep one group with no count",
                             reader->graph_path, wanted, count);
    return STATUS_OK;
}

/* Labels need not be unique, or be there at all. Those nodes take their id as well. */
static Status name_by_labels(Reader *reader, const Group *group, NameIndex *labels) {
    Node *nodes = reader->model->nodes + group->first;
    const GraphNode *listed = reader->graph.nodes;
    for (int i = 0; i < group->count; i++) {
        const char *label = listed[i].label ? listed[i].label : group->name;
        int first = name_index_add(labels, label, i);
        if (first < 0)
            return error_memory(reader->error);
        bool is_unique = first == i && listed[i].label && strcasecmp(label, "local") != 0;
        const char *joint = listed[i].label ? "-" : "";
        if (is_unique) {
            nodes[i].name = arena_printf(reader->arena, "%s", label);
            continue;
        }
        nodes[i].name = arena_printf(reader->arena, "%s%s%s", label, joint, listed[i].id);
        nodes[first].name = arena_printf(reader->arena, "%s%s%s", label, joint, listed[first].id);
    }
    return reader->arena->failed ? error_memory(reader->error) : STATUS_OK;
}

Status take_graph_nodes(Reader *reader, const Group *group) {
    for (int i = 0; i < group->count; i++)
        reader->model->nodes[group->first + i].speed =
            reader->graph.nodes[group->first_graph_node + i].speed;
    if (group->settings != reader->graph_group)
        return STATUS_OK;
    NameIndex labels = {0};
    Status status = name_by_labels(reader, group, &labels);
    name_index_free(&labels);
    return status;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double *figure_of(Link *link, bool is_rate) {
    return is_rate ? &link->rate : &link->latency;
}

/* Where the file gives no rate or latency: the scenario's, or else the median of the other links.
 */
static Status fill_gaps(Reader *reader, bool is_rate) {
    Network *network = &reader->model->network;
    double *known = ARENA_NEW(&reader->scratch, double, network->link_count);
    if (!known)
        return error_memory(reader->error);
    int known_count = 0;
    const Link *gap = NULL;
    for (Link *link = network->links; link < network->links + network->link_count; link++) {
        if (!isnan(*figure_of(link, is_rate)))
            known[known_count++] = *figure_of(link, is_rate);
        else if (!gap)
            gap = link;
    }
    const char *key = is_rate ? "rate" : "latency";
    double value = is_rate ? network->rate : network->latency;
    bool is_given = setting_find(reader->backbone, key);
    if (gap && !is_given && known_count > 0) {
        qsort(known, (size_t)known_count, sizeof *known, compare_numbers);
        value = known[known_count / 2];
    }
    /* Even a rate that was asked for is worth a word, when it stands beside the file's own. */
    if (gap && (!is_given || (is_rate && known_count > 0)))
        control_warn(reader->control,
                     "%s gives no %s for some links, such as %s to %s; they get %g %s, %s",
                     reader->graph_path, key, reader->model->nodes[gap->from].name,
                     reader->model->nodes[gap->to].name, is_rate ? value / 1e6 : value * 1e3,
                     is_rate ? "Mbit/s" : "ms",
                     is_given  ? "from network.backbone.rate; 'file_rates: false' gives it to all"
                     : is_rate ? "unless network.backbone.rate is set"
                               : "unless network.backbone.latency is set");
    for (Link *link = network->links; link < network->links + network->link_count; link++)
        if (isnan(*figure_of(link, is_rate)))
            *figure_of(link, is_rate) = value;
    return STATUS_OK;
}

Status take_graph_links(Reader *reader) {
    Network *network = &reader->model->network;
    const Graph *graph = &reader->graph;
    network->links = ARENA_NEW(reader->arena, Link, 2 * graph->link_count);
    if (!network->links)
        return error_memory(reader->error);
    for (const GraphLink *link = graph->links; link < graph->links + graph->link_count; link++)
        if (link->from != link->to)
            add_link(network,
                     (Link){reader->graph_nodes[link->from], reader->graph_nodes[link->to],
                            link->rate, link->latency},
                     link->one_way);
    TRY(fill_gaps(reader, true));
    return fill_gaps(reader, false);
}
