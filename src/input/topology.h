/* Files that say how machines are linked, or where they are. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/control.h"
#include "base/memory.h"

/* Metres east and north, or degrees of longitude and latitude. */
typedef struct {
    double x, y;
} Place;

typedef struct {
    const char *id;
    const char *label; /* or NULL */
    Place place;       /* NAN in either if the file lacks it */
    double speed;      /* work per second, or NAN */
    long line;
} GraphNode;

typedef struct {
    const char *from_id, *to_id;
    int from, to; /* nodes */
    bool one_way;
    double rate;    /* bits per second, or NAN */
    double latency; /* seconds, as given or from the distance; NAN if neither is known */
    long line;
} GraphLink;

/* A network as its file lists it, parallel links and loops included. */
typedef struct {
    const char *format; /* "gml", "graphml" or "raycloudsim" */
    bool in_degrees;
    int node_count, link_count;
    GraphNode *nodes;
    GraphLink *links;
} Graph;

/* Reads GML, GraphML or RayCloudSim JSON, told apart by their content. */
Status graph_read(const char *path, const Control *control, Arena *arena, Graph *graph,
                  Error *error);

bool place_is_known(Place place);

typedef struct {
    Place place;
    const char *device; /* these two only in a position trace */
    double time;        /* seconds */
    long line;
} PlaceRow;

typedef struct {
    bool in_degrees;
    int64_t origin; /* as a Trace's: 0, or the whole seconds that times count from */
    int count, skipped;
    PlaceRow *rows; /* [count] */
} Places;

/* Reads a CSV file of positions; a position trace also has a device and a time in each row. Rows
 * that cannot be used are reported through `control`. */
Status places_read(const char *path, bool is_trace, const Control *control, Arena *arena,
                   Places *places, Error *error);

/* Whether `path` is a topology or a table of positions, and so no trace. Leaves pipes unread. */
bool topology_recognises(const char *path);

/* The figures of such a file, as `inspect` shows them. */
Status topology_facts(const char *path, const Control *control, json_t **facts, Error *error);
