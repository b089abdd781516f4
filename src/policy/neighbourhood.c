#include "policy/neighbourhood.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EDGES = 10000000 };

/* Machines are numbered nodes first, then devices. */
typedef struct {
    const Model *model;
    const FrameShape *frame;
    int *first_guest, *next_guest; /* [nodes], [devices]: 1 + a device whose home it is, or 0 */
    struct Mark {
        int visitor; /* 1 + the device whose search last met it */
        int depth, place;
    } * marks;  /* [machines] */
    int *queue; /* [machines] */
    int queued, device;
    Neighbourhood *current;
    Vertex *vertices;
    Edge *edges;
    size_t vertex_count, vertex_capacity, edge_count, edge_capacity;
    bool failed;
} Search;

static struct Mark visit(Search *search, int machine, int depth) {
    struct Mark *mark = &search->marks[machine];
    if (mark->visitor != search->device + 1) {
        *mark = (struct Mark){search->device + 1, depth, search->current->count[depth]++};
        search->queue[search->queued++] = machine;
    }
    return *mark;
}

static void add_edge(Search *search, int machine, int depth, int towards, int from) {
    struct Mark mark = visit(search, machine, depth + 1);
    if (RESERVE(search->edges, search->edge_capacity, search->edge_count + 1))
        search->edges[search->edge_count++] = (Edge){mark.depth, mark.place, {towards, from}};
    else
        search->failed = true;
}

static int link_use(const Search *search, int from, int to) {
    const Network *network = &search->model->network;
    for (int link = network->first_link[from]; link < network->first_link[from + 1]; link++)
        if (network->links[link].to == to)
            return search->frame->link_use + link;
    return search->frame->zero;
}

static void add_edges(Search *search, int machine, int depth) {
    const Model *model = search->model;
    const Network *network = &model->network;
    const FrameShape *frame = search->frame;
    const int nodes = model->node_count, device = machine - nodes;
    const bool backbone = network->topology != TOPOLOGY_NONE;
    add_edge(search, machine, depth, frame->zero, frame->zero);
    if (device >= 0) {
        int first = backbone ? model->devices[device].home : 0, end = backbone ? first + 1 : nodes;
        for (int node = first; node >= 0 && node < end; node++)
            add_edge(search, node, depth, frame->access_use + device, frame->zero);
        return;
    }
    for (int guest = search->first_guest[machine]; guest; guest = search->next_guest[guest - 1])
        add_edge(search, nodes + guest - 1, depth, frame->zero, frame->access_use + guest - 1);
    if (!backbone)
        return;
    for (int link = network->first_link[machine]; link < network->first_link[machine + 1]; link++) {
        int other = network->links[link].to;
        if (other >= 0)
            add_edge(search, other, depth, frame->link_use + link,
                     link_use(search, other, machine));
    }
}

static void search_from(Search *search, int layers) {
    const int nodes = search->model->node_count;
    search->queued = 0;
    visit(search, nodes + search->device, 0);
    for (int i = 0; i < search->queued && !search->failed; i++) {
        int machine = search->queue[i], edges_before = (int)search->edge_count;
        struct Mark mark = search->marks[machine];
        if (mark.place == 0) {
            search->current->first_vertex[mark.depth] = (int)search->vertex_count;
            search->current->first_edge[mark.depth] = edges_before;
        }
        if (mark.depth < layers)
            add_edges(search, machine, mark.depth);
        /* A frame has the devices' use right after the nodes'. */
        Vertex vertex = {search->frame->node_use + machine, machine < nodes,
                         (int)search->edge_count - edges_before};
        if (RESERVE(search->vertices, search->vertex_capacity, search->vertex_count + 1))
            search->vertices[search->vertex_count++] = vertex;
        else
            search->failed = true;
    }
}

static Status search_all(Search *search, int layers, Arena *arena, Neighbourhoods *built,
                         Error *error) {
    const Model *model = search->model;
    for (int device = model->device_count - 1; device >= 0; device--) {
        int home = model->devices[device].home;
        if (home < 0)
            continue;
        search->next_guest[device] = search->first_guest[home];
        search->first_guest[home] = device + 1;
    }
    for (search->device = 0; search->device < model->device_count; search->device++) {
        size_t edges_before = search->edge_count;
        search->current = &built->of[search->device];
        search_from(search, layers);
        if (search->edge_count > MAX_EDGES)
            return error_input(error,
                               "the devices' neighbourhoods have over %d edges in all; lower "
                               "agents.gat-dqn.graph_layers, or use another agent",
                               MAX_EDGES);
        if (search->queued > built->most_vertices)
            built->most_vertices = search->queued;
        if ((int)(search->edge_count - edges_before) > built->most_edges)
            built->most_edges = (int)(search->edge_count - edges_before);
    }
    built->vertices = ARENA_NEW(arena, Vertex, search->vertex_count);
    built->edges = ARENA_NEW(arena, Edge, search->edge_count);
    if (search->failed || arena->failed || !search->vertices || !search->edges)
        return error_memory(error);
    memcpy(built->vertices, search->vertices, search->vertex_count * sizeof(Vertex));
    memcpy(built->edges, search->edges, search->edge_count * sizeof(Edge));
    return STATUS_OK;
}

Status neighbourhoods_build(const Model *model, const FrameShape *frame, int layers, Arena *arena,
                            Neighbourhoods *built, Error *error) {
    int machines = model->node_count + model->device_count;
    Arena work = {0};
    Search search = {.model = model,
                     .frame = frame,
                     .first_guest = ARENA_NEW(&work, int, model->node_count),
                     .next_guest = ARENA_NEW(&work, int, model->device_count),
                     .marks = ARENA_NEW(&work, struct Mark, machines),
                     .queue = ARENA_NEW(&work, int, machines)};
    *built = (Neighbourhoods){.of = ARENA_NEW(arena, Neighbourhood, model->device_count)};
    Status status = work.failed || !built->of ? error_memory(error)
                                              : search_all(&search, layers, arena, built, error);
    free(search.vertices);
    free(search.edges);
    arena_free(&work);
    return status;
}
