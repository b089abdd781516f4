/* The node nearest to a position, through a k-d tree: the middle of each range of Model.sites
 * splits it, by x and y in turn. */
#include <math.h>
#include <stdlib.h>

#include "model/build.h"

typedef struct {
    const Node *nodes;
    bool by_y;
} Axis;

static double along(Position position, bool by_y) {
    return by_y ? position.y : position.x;
}

static int compare_sites(const void *left, const void *right, void *context) {
    const Axis *axis = context;
    int a = *(const int *)left, b = *(const int *)right;
    double gap =
        along(axis->nodes[a].position, axis->by_y) - along(axis->nodes[b].position, axis->by_y);
    return gap != 0 ? (gap < 0 ? -1 : 1) : a - b;
}

static void arrange(int *sites, int count, Axis axis) {
    if (count < 2)
        return;
    qsort_r(sites, (size_t)count, sizeof *sites, compare_sites, &axis);
    axis.by_y = !axis.by_y;
    arrange(sites, count / 2, axis);
    arrange(sites + count / 2 + 1, count - count / 2 - 1, axis);
}

Status nearest_build(Model *model, Arena *arena, Error *error) {
    if (!model->has_positions)
        return STATUS_OK;
    if (!(model->sites = ARENA_NEW(arena, int, model->node_count)))
        return error_memory(error);
    for (int i = 0; i < model->node_count; i++)
        if (!model->nodes[i].remote)
            model->sites[model->site_count++] = i;
    arrange(model->sites, model->site_count, (Axis){model->nodes, false});
    return STATUS_OK;
}

typedef struct {
    const Node *nodes;
    Position position;
    int nearest;
    double squared_distance;
} Query;

static void search(Query *query, const int *sites, int count, bool by_y) {
    if (!count)
        return;
    int middle = count / 2, node = sites[middle];
    Position at = query->nodes[node].position;
    double x = query->position.x - at.x, y = query->position.y - at.y, squared = x * x + y * y;
    if (query->nearest == NO_NODE || squared < query->squared_distance ||
        (squared == query->squared_distance && node < query->nearest)) {
        query->nearest = node;
        query->squared_distance = squared;
    }
    double gap = by_y ? y : x;
    const int *halves[2] = {sites, sites + middle + 1};
    int counts[2] = {middle, count - middle - 1}, near = gap > 0;
    search(query, halves[near], counts[near], !by_y);
    if (gap * gap <= query->squared_distance)
        search(query, halves[!near], counts[!near], !by_y);
}

int model_nearest_node(const Model *model, Position position) {
    Query query = {model->nodes, position, NO_NODE, INFINITY};
    search(&query, model->sites, model->site_count, false);
    return query.nearest;
}
