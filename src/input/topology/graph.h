/* What the readers of each graph format share. A reader opens a node or link, then hands over its
 * attributes by name, so that they mean the same in every format. */
#pragma once

#include "input/topology.h"

typedef struct {
    const char *path;
    const Control *control;
    Arena *arena;
    Error *error;
    Graph graph; /* its arrays are malloc'd while it is built */
    size_t node_capacity, link_capacity;
    bool has_metres, warned_of_latency;
} GraphBuilder;

typedef struct {
    const char *name;
    bool (*recognises)(const char *head); /* the start of the file */
    Status (*read)(GraphBuilder *builder, const char *text, size_t length);
} GraphFormat;

extern const GraphFormat GML_FORMAT, GRAPHML_FORMAT, RAYCLOUDSIM_FORMAT;

Status graph_open_node(GraphBuilder *builder, long line);
Status graph_open_link(GraphBuilder *builder, bool one_way, long line);

/* For the node or link last opened. Unknown names are ignored. */
Status graph_node_attribute(GraphBuilder *builder, const char *name, const char *text, long line);
Status graph_link_attribute(GraphBuilder *builder, const char *name, const char *text, long line);

bool graph_recognises(const char *path);

/* Whether the file has a header that names coordinates, and none that makes it a trace of tasks. */
bool places_recognises(const char *path);
