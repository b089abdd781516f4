/* The figures of a topology or a table of positions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "input/topology/graph.h"

bool topology_recognises(const char *path) {
    struct stat file;
    return strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (graph_recognises(path) || places_recognises(path));
}

static int compare_pairs(const void *left, const void *right) {
    const Place *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* Sorts the pairs. */
static int count_distinct(Place *pairs, int count) {
    qsort(pairs, (size_t)count, sizeof *pairs, compare_pairs);
    int distinct = 0;
    for (int i = 0; i < count; i++)
        distinct += i == 0 || compare_pairs(&pairs[i - 1], &pairs[i]) != 0;
    return distinct;
}

static int count_pairs(const Graph *graph, bool by_direction, Place *pairs) {
    for (int i = 0; i < graph->link_count; i++) {
        const GraphLink *link = &graph->links[i];
        bool as_listed = (by_direction && link->one_way) || link->from < link->to;
        pairs[i] = as_listed ? (Place){link->from, link->to} : (Place){link->to, link->from};
    }
    return count_distinct(pairs, graph->link_count);
}

static int find_root(int *parent, int node) {
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

static int count_components(const Graph *graph, int *parent) {
    int components = graph->node_count;
    for (int i = 0; i < graph->node_count; i++)
        parent[i] = i;
    for (int i = 0; i < graph->link_count; i++) {
        int a = find_root(parent, graph->links[i].from), b = find_root(parent, graph->links[i].to);
        components -= a != b;
        parent[a] = b;
    }
    return components;
}

static json_t *graph_facts(const Graph *graph, Arena *arena) {
    Place *pairs = ARENA_NEW(arena, Place, graph->link_count);
    int *parent = ARENA_NEW(arena, int, graph->node_count);
    if (!pairs || !parent)
        return NULL;
    int unplaced = 0, loops = 0, without_rate = 0, without_latency = 0;
    for (int i = 0; i < graph->node_count; i++)
        unplaced += !place_is_known(graph->nodes[i].place);
    for (int i = 0; i < graph->link_count; i++) {
        loops += graph->links[i].from == graph->links[i].to;
        without_rate += isnan(graph->links[i].rate) != 0;
        without_latency += isnan(graph->links[i].latency) != 0;
    }
    int parallel = graph->link_count - count_pairs(graph, true, pairs);
    int linked_pairs = count_pairs(graph, false, pairs);
    const char *kind = graph->format == RAYCLOUDSIM_FORMAT.name ? graph->format : "topology_zoo";
    // clang-format off
    return json_pack("{ss ss si si si si si si si si si}",
                     "kind", kind,
                     "format", graph->format,
                     "nodes", graph->node_count,
                     "links", graph->link_count,
                     "parallel_links", parallel,
                     "self_loops", loops,
                     "nodes_without_coordinates", unplaced,
                     "connected_components", count_components(graph, parent),
                     "linked_node_pairs", linked_pairs,
                     "links_without_rate", without_rate,
                     "links_without_latency", without_latency);
    // clang-format on
}

static json_t *places_facts(const Places *places, Arena *arena) {
    Place *pairs = ARENA_NEW(arena, Place, places->count);
    if (!pairs)
        return NULL;
    Place low = places->rows[0].place, high = low;
    for (int i = 0; i < places->count; i++) {
        Place place = pairs[i] = places->rows[i].place;
        low = (Place){fmin(low.x, place.x), fmin(low.y, place.y)};
        high = (Place){fmax(high.x, place.x), fmax(high.y, place.y)};
    }
    bool degrees = places->in_degrees;
    // clang-format off
    return json_pack("{ss si si si sf sf sf sf}",
                     "kind", degrees ? "eua" : "positions",
                     "rows", places->count + places->skipped,
                     "usable_rows", places->count,
                     "distinct_positions", count_distinct(pairs, places->count),
                     degrees ? "min_latitude" : "min_y", low.y,
                     degrees ? "max_latitude" : "max_y", high.y,
                     degrees ? "min_longitude" : "min_x", low.x,
                     degrees ? "max_longitude" : "max_x", high.x);
    // clang-format on
}

static Status read_facts(const char *path, const Control *control, Arena *arena, json_t **facts,
                         Error *error) {
    if (graph_recognises(path)) {
        Graph graph;
        TRY(graph_read(path, control, arena, &graph, error));
        *facts = graph_facts(&graph, arena);
    } else {
        Places places;
        TRY(places_read(path, false, control, arena, &places, error));
        *facts = places_facts(&places, arena);
    }
    return *facts ? STATUS_OK : error_memory(error);
}

Status topology_facts(const char *path, const Control *control, json_t **facts, Error *error) {
    Arena arena = {0};
    Status status = read_facts(path, control, &arena, facts, error);
    arena_free(&arena);
    return status;
}
