#include "input/topology/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/name_index.h"
#include "base/text.h"
#include "base/units.h"
#include "input/stream.h"
#include "input/topology/geography.h"
#include "model/model.h"

enum { MAX_GRAPH_BYTES = 64 << 20, HEAD_BYTES = 1 << 16 };

static const double LIGHT_IN_FIBRE = 2e8; /* metres per second */

static const GraphFormat *const FORMATS[] = {&GRAPHML_FORMAT, &RAYCLOUDSIM_FORMAT, &GML_FORMAT};

Status graph_open_node(GraphBuilder *builder, long line) {
    Graph *graph = &builder->graph;
    if (graph->node_count == MAX_BACKBONE_NODES)
        return error_at(builder->error, builder->path, line, "a backbone joins at most %d nodes",
                        MAX_BACKBONE_NODES);
    if (!RESERVE(graph->nodes, builder->node_capacity, graph->node_count + 1))
        return error_memory(builder->error);
    graph->nodes[graph->node_count++] =
        (GraphNode){.place = {NAN, NAN}, .speed = NAN, .line = line};
    return STATUS_OK;
}

Status graph_open_link(GraphBuilder *builder, bool one_way, long line) {
    Graph *graph = &builder->graph;
    if (graph->link_count == MAX_LINKS)
        return error_at(builder->error, builder->path, line, "a backbone has at most %d links",
                        MAX_LINKS);
    if (!RESERVE(graph->links, builder->link_capacity, graph->link_count + 1))
        return error_memory(builder->error);
    graph->links[graph->link_count++] =
        (GraphLink){.one_way = one_way, .rate = NAN, .latency = NAN, .line = line};
    return STATUS_OK;
}

typedef struct {
    const char *name, *text;
    long line;
} Attribute;

static bool is_called(Attribute attribute, const char *first, const char *second) {
    return strcasecmp(attribute.name, first) == 0 || strcasecmp(attribute.name, second) == 0;
}

static Status take_text(GraphBuilder *builder, Attribute attribute, const char **text) {
    *text = arena_copy_text(builder->arena, attribute.text, strlen(attribute.text));
    return *text ? STATUS_OK : error_memory(builder->error);
}

/* A bare number is in the base unit. Leaves `value` as it is where the file has a placeholder. */
static Status take_number(GraphBuilder *builder, Attribute attribute, Quantity quantity, double min,
                          double max, double *value) {
    static const char *const PLACEHOLDERS[] = {"", "None", "NaN", "null"};
    if (names_find(NAMES_OF(PLACEHOLDERS), attribute.text) >= 0)
        return STATUS_OK;
    if (!quantity_parse(QUANTITY_PLAIN, attribute.text, value) &&
        !quantity_parse(quantity, attribute.text, value))
        return error_at(builder->error, builder->path, attribute.line, "%s must be %s, not '%.60s'",
                        attribute.name, quantity_description(quantity), attribute.text);
    if (*value < min || *value > max)
        return error_at(builder->error, builder->path, attribute.line,
                        "%s must be between %g and %g, not '%.60s'", attribute.name, min, max,
                        attribute.text);
    return STATUS_OK;
}

Status graph_node_attribute(GraphBuilder *builder, const char *name, const char *text, long line) {
    GraphNode *node = &builder->graph.nodes[builder->graph.node_count - 1];
    Attribute attribute = {name, text, line};
    if (strcmp(name, "id") == 0 || strcmp(name, "NodeId") == 0)
        return node->id ? STATUS_OK : take_text(builder, attribute, &node->id);
    if (*text && (is_called(attribute, "label", "NodeName") ||
                  (!node->label && strcasecmp(name, "name") == 0)))
        return take_text(builder, attribute, &node->label);
    if (is_called(attribute, "speed", "MaxCpuFreq"))
        return take_number(builder, attribute, QUANTITY_SPEED, 0, 1e30, &node->speed);
    bool is_latitude = is_called(attribute, "Latitude", "lat");
    if (is_latitude || is_called(attribute, "Longitude", "lon")) {
        builder->graph.in_degrees = true;
        double limit = is_latitude ? 90 : 180;
        return take_number(builder, attribute, QUANTITY_PLAIN, -limit, limit,
                           is_latitude ? &node->place.y : &node->place.x);
    }
    /* Not x and y: in these formats they say where to draw a node. */
    if (is_called(attribute, "LocX", "LocY")) {
        builder->has_metres = true;
        return take_number(builder, attribute, QUANTITY_DISTANCE, -1e12, 1e12,
                           strcasecmp(name, "LocX") == 0 ? &node->place.x : &node->place.y);
    }
    return STATUS_OK;
}

static Status take_latency(GraphBuilder *builder, Attribute attribute, double *latency) {
    TRY(take_number(builder, attribute, QUANTITY_TIME, 0, 1e9, latency));
    double bare = 0;
    if (quantity_parse(QUANTITY_PLAIN, attribute.text, &bare) && bare >= 0.5 &&
        !builder->warned_of_latency) {
        builder->warned_of_latency = true;
        control_warn(builder->control,
                     "%s:%ld: %s %g is read as seconds; for milliseconds, write \"%g ms\" or call "
                     "it latency_ms",
                     builder->path, attribute.line, attribute.name, bare, bare);
    }
    return STATUS_OK;
}

Status graph_link_attribute(GraphBuilder *builder, const char *name, const char *text, long line) {
    GraphLink *link = &builder->graph.links[builder->graph.link_count - 1];
    Attribute attribute = {name, text, line};
    if (is_called(attribute, "source", "SrcNodeID"))
        return link->from_id ? STATUS_OK : take_text(builder, attribute, &link->from_id);
    if (is_called(attribute, "target", "DstNodeID"))
        return link->to_id ? STATUS_OK : take_text(builder, attribute, &link->to_id);
    if (is_called(attribute, "LinkSpeedRaw", "Bandwidth") || strcasecmp(name, "rate") == 0) {
        TRY(take_number(builder, attribute, QUANTITY_DATA_RATE, 0, 1e30, &link->rate));
        link->rate = link->rate > 0 ? link->rate : NAN;
    } else if (is_called(attribute, "latency", "delay") || strcmp(name, "BaseLatency") == 0) {
        return take_latency(builder, attribute, &link->latency);
    } else if (is_called(attribute, "latency_ms", "delay_ms")) {
        double milliseconds = NAN;
        TRY(take_number(builder, attribute, QUANTITY_PLAIN, 0, 1e12, &milliseconds));
        link->latency = milliseconds / 1000;
    }
    return STATUS_OK;
}

static Status find_end(GraphBuilder *builder, const NameIndex *ids, const char *id, long line,
                       int *node) {
    if (!id)
        return error_at(builder->error, builder->path, line, "a link needs a source and a target");
    *node = name_index_find(ids, id);
    if (*node < 0)
        return error_at(builder->error, builder->path, line,
                        "a link names the unknown node '%.60s'; add a node with that id", id);
    return STATUS_OK;
}

static Status join_links(GraphBuilder *builder, NameIndex *ids) {
    Graph *graph = &builder->graph;
    for (int i = 0; i < graph->node_count; i++) {
        const GraphNode *node = &graph->nodes[i];
        if (!node->id)
            return error_at(builder->error, builder->path, node->line, "a node needs an id");
        int owner = name_index_add(ids, node->id, i);
        if (owner < 0)
            return error_memory(builder->error);
        if (owner != i)
            return error_at(builder->error, builder->path, node->line,
                            "two nodes have the id '%.60s'; give each its own", node->id);
    }
    for (int i = 0; i < graph->link_count; i++) {
        GraphLink *link = &graph->links[i];
        TRY(find_end(builder, ids, link->from_id, link->line, &link->from));
        TRY(find_end(builder, ids, link->to_id, link->line, &link->to));
        Place a = graph->nodes[link->from].place, b = graph->nodes[link->to].place;
        if (isnan(link->latency) && place_is_known(a) && place_is_known(b))
            link->latency =
                (graph->in_degrees ? degrees_distance(a, b) : hypot(a.x - b.x, a.y - b.y)) /
                LIGHT_IN_FIBRE;
    }
    return STATUS_OK;
}

static Status finish(GraphBuilder *builder, Graph *graph) {
    *graph = builder->graph;
    if (graph->node_count == 0)
        return error_at(builder->error, builder->path, 0, "the topology has no nodes");
    if (graph->in_degrees && builder->has_metres)
        return error_at(builder->error, builder->path, 0,
                        "nodes are placed both by latitude and by LocX; keep one kind");
    NameIndex ids = {0};
    Status status = join_links(builder, &ids);
    name_index_free(&ids);
    TRY(status);
    graph->nodes = ARENA_NEW(builder->arena, GraphNode, graph->node_count);
    graph->links = ARENA_NEW(builder->arena, GraphLink, graph->link_count);
    if (builder->arena->failed)
        return error_memory(builder->error);
    for (int i = 0; i < graph->node_count; i++)
        graph->nodes[i] = builder->graph.nodes[i];
    for (int i = 0; i < graph->link_count; i++)
        graph->links[i] = builder->graph.links[i];
    return STATUS_OK;
}

/* Reads until the end or past `enough` bytes. The caller frees `text`, whatever the result. */
static Status read_text(const char *path, size_t enough, char **text, size_t *length,
                        Error *error) {
    ByteStream *stream = NULL;
    TRY(stream_open(path, path, &stream, error));
    Status status = STATUS_OK;
    size_t capacity = 0, count = HEAD_BYTES;
    while (status == STATUS_OK && count == HEAD_BYTES && *length <= enough) {
        if (!RESERVE(*text, capacity, *length + HEAD_BYTES + 1)) {
            status = error_memory(error);
            break;
        }
        status = stream_read(stream, *text + *length, HEAD_BYTES, &count, error);
        *length += status == STATUS_OK ? count : 0;
        (*text)[*length] = '\0';
    }
    stream_close(stream);
    return status;
}

static const char *after_byte_order_mark(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

static const GraphFormat *format_of(const char *text) {
    for (int i = 0; text && i < COUNT_OF(FORMATS); i++)
        if (FORMATS[i]->recognises(after_byte_order_mark(text)))
            return FORMATS[i];
    return NULL;
}

static Status parse(GraphBuilder *builder, const char *text, size_t length, Graph *graph) {
    if (length > MAX_GRAPH_BYTES)
        return error_at(builder->error, builder->path, 0, "a topology may be at most %d MB",
                        MAX_GRAPH_BYTES >> 20);
    const GraphFormat *format = format_of(text);
    if (!format)
        return error_at(builder->error, builder->path, 0,
                        "this is no topology; give GML, GraphML or RayCloudSim JSON, in UTF-8");
    builder->graph.format = format->name;
    const char *start = after_byte_order_mark(text);
    TRY(format->read(builder, start, length - (size_t)(start - text)));
    return finish(builder, graph);
}

Status graph_read(const char *path, const Control *control, Arena *arena, Graph *graph,
                  Error *error) {
    GraphBuilder builder = {.path = path, .control = control, .arena = arena, .error = error};
    char *text = NULL;
    size_t length = 0;
    Status status = read_text(path, MAX_GRAPH_BYTES, &text, &length, error);
    if (status == STATUS_OK)
        status = parse(&builder, text, length, graph);
    free(text);
    free(builder.graph.nodes);
    free(builder.graph.links);
    return status;
}

bool graph_recognises(const char *path) {
    Error ignored;
    char *head = NULL;
    size_t length = 0;
    bool known = read_text(path, 0, &head, &length, &ignored) == STATUS_OK && format_of(head);
    free(head);
    return known;
}
