/* RayCloudSim's config.json: lists of Nodes and Edges. Every link is stored as one-way. */
#include <string.h>

#include "base/number.h"
#include "input/topology/graph.h"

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

static Status read_edge(GraphBuilder *builder, json_t *edge, size_t index) {
    const char *type = json_string_value(json_object_get(edge, "EdgeType"));
    if (!type || (strcmp(type, "Link") != 0 && strcmp(type, "SingleLink") != 0))
        return error_at(builder->error, builder->path, 0,
                        "Edges[%zu] needs the EdgeType \"Link\" or \"SingleLink\"", index);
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

static Status read_lists(GraphBuilder *builder, const json_t *root) {
    const json_t *nodes = json_object_get(root, "Nodes"), *edges = json_object_get(root, "Edges");
    if (!json_is_array(nodes) || !json_is_array(edges))
        return error_at(builder->error, builder->path, 0,
                        "a RayCloudSim topology needs the lists \"Nodes\" and \"Edges\"");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        TRY(graph_open_node(builder, 0));
        TRY(give_all(builder, json_array_get(nodes, i), graph_node_attribute, 0));
    }
    for (size_t i = 0; i < json_array_size(edges); i++)
        TRY(read_edge(builder, json_array_get(edges, i), i));
    return STATUS_OK;
}

static Status read_raycloudsim(GraphBuilder *builder, const char *text, size_t length) {
    json_error_t problem;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        return error_at(builder->error, builder->path, problem.line, "not valid JSON: %s",
                        problem.text);
    Status status = read_lists(builder, root);
    json_decref(root);
    return status;
}

static bool recognises(const char *head) {
    return head[strspn(head, " \t\r\n")] == '{' &&
           (strstr(head, "\"Nodes\"") || strstr(head, "\"Edges\""));
}

const GraphFormat RAYCLOUDSIM_FORMAT = {"raycloudsim", recognises, read_raycloudsim};
