/* RayCloudSim's config.json: lists of Nodes and Edges. Every link is stored as one-way. */
#include <errno.h>
#include <string.h>

#include "base/number.h"
#include "input/topology/graph.h"
#include "model/model.h"

typedef Status TakeAttribute(GraphBuilder *builder, const char *name, const char *text, long line);

/* A pair of values holds one for each direction. */
static Status give_all(GraphBuilder *builder, json_t *object, TakeAttribute *take, int direction) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        const json_t *own = json_is_array(value) ? json_array_get(value, (size_t)direction) : value;
        char number[NUMBER_TEXT_SIZE] = "";
        if (json_is_number(own))
            number_format(json_number_value(own), number);
        TRY(take(builder, name, json_is_string(own) ? json_string_value(own) : number, 0));
    }
    return STATUS_OK;
}

static Status read_node(GraphBuilder *builder, json_t *node) {
    TRY(graph_open_node(builder, 0));
    return give_all(builder, node, graph_node_attribute, 0);
}

static Status read_edge(GraphBuilder *builder, json_t *edge) {
    const char *type = json_string_value(json_object_get(edge, "EdgeType"));
    if (!type || (strcmp(type, "Link") != 0 && strcmp(type, "SingleLink") != 0))
        return error_at(builder->error, builder->path, 0,
                        "an edge needs the EdgeType \"Link\" or \"SingleLink\"");
    for (int direction = 0; direction < (*type == 'L' ? 2 : 1); direction++) {
        TRY(graph_open_link(builder, true, 0));
        TRY(give_all(builder, edge, graph_link_attribute, direction));
        GraphLink *link = &builder->graph.links[builder->graph.link_count - 1];
        if (direction == 1) {
            const char *from = link->from_id;
            link->from_id = link->to_id;
            link->to_id = from;
        }
    }
    return STATUS_OK;
}

/* jansson keeps no lines, so a message gives the place in the list. */
static Status read_each(GraphBuilder *builder, const json_t *list, const char *name,
                        Status (*read)(GraphBuilder *builder, json_t *item)) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        Status status = read(builder, json_array_get(list, i));
        if (status == STATUS_BAD_INPUT)
            error_append(builder->error, " (in %s[%zu])", name, i);
        TRY(status);
    }
    return STATUS_OK;
}

static Status read_lists(GraphBuilder *builder, const json_t *root) {
    const json_t *nodes = json_object_get(root, "Nodes"), *edges = json_object_get(root, "Edges");
    if (!json_is_array(nodes) || !json_is_array(edges))
        return error_at(builder->error, builder->path, 0,
                        "a RayCloudSim topology needs the lists \"Nodes\" and \"Edges\"");
    TRY(read_each(builder, nodes, "Nodes", read_node));
    return read_each(builder, edges, "Edges", read_edge);
}

static Status read_raycloudsim(GraphBuilder *builder, const char *text, size_t length) {
    json_error_t problem;
    /* jansson takes 200 bytes for each object, before any can be counted. */
    int objects = 0;
    for (const char *c = text; (c = strchr(c, '{')); c++)
        objects++;
    if (objects > 1 + MAX_BACKBONE_NODES + MAX_LINKS)
        return error_at(builder->error, builder->path, 0,
                        "a backbone has at most %d nodes and %d links", MAX_BACKBONE_NODES,
                        MAX_LINKS);
    errno = 0;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
    if (!root && errno == ENOMEM)
        return error_memory(builder->error);
    if (!root)
        return error_at(builder->error, builder->path, problem.line, "not valid JSON: %s",
                        problem.text);
    Status status = read_lists(builder, root);
    json_decref(root);
    return status;
}

static bool recognises(const char *head) {
    return (head[strspn(head, " \t\r\n")] == '{' || strstr(head, "\"NodeId\":")) &&
           (strstr(head, "\"Nodes\"") || strstr(head, "\"Edges\""));
}

const GraphFormat RAYCLOUDSIM_FORMAT = {"raycloudsim", recognises, read_raycloudsim};
