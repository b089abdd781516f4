#include <math.h>
#include <stdlib.h>

#include "report/canvas.h"

enum { MOST_LINKS = 600, RADIUS = 110, CENTRE_Y = 146 };

static const double CENTRE_X = CANVAS_WIDTH / 2.0;

typedef struct {
    double x, y;
} Spot;

/* The nodes stand on a circle; of a large cluster, only the busiest. */
typedef struct {
    int count;
    int node[NETWORK_NODES_SHOWN];
} Ring;

static Ring choose_nodes(const Model *model, const double *use) {
    Ring ring = {0};
    for (int node = 0; node < model->node_count; node++) {
        if (ring.count == NETWORK_NODES_SHOWN) {
            int idlest = 0;
            for (int i = 1; i < ring.count; i++)
                idlest = use[ring.node[i]] < use[ring.node[idlest]] ? i : idlest;
            if (!(use[node] > use[ring.node[idlest]]))
                continue;
            ring.count--;
            memmove(&ring.node[idlest], &ring.node[idlest + 1],
                    (size_t)(ring.count - idlest) * sizeof(int));
        }
        ring.node[ring.count++] = node;
    }
    return ring;
}

static Spot spot_at(const Ring *ring, int place, double radius) {
    double angle = 2 * M_PI * place / ring->count;
    return (Spot){CENTRE_X + radius * sin(angle), CENTRE_Y - radius * cos(angle)};
}

/* The access network is at the centre. A node that is not shown has NAN. */
static Spot spot_of(const Ring *ring, int node) {
    for (int i = 0; i < ring->count; i++)
        if (ring->node[i] == node)
            return spot_at(ring, i, RADIUS);
    return node == NO_NODE ? (Spot){CENTRE_X, CENTRE_Y} : (Spot){NAN, NAN};
}

static const char *name_of(const Model *model, int node) {
    return node == NO_NODE ? "access" : model->nodes[node].name;
}

static void write_row(Csv *csv, const char *kind, const char *from, const char *to, double use) {
    csv_text(csv, kind);
    csv_text(csv, from);
    csv_text(csv, to);
    csv_number(csv, use);
    csv_end_row(csv);
}

/* Each direction keeps to its own side. */
static void draw_links(Canvas *canvas, const Model *model, const Ring *ring, const double *use) {
    int drawn = 0;
    for (int i = 0; i < model->network.link_count && drawn < MOST_LINKS; i++) {
        const Link *link = &model->network.links[i];
        Spot from = spot_of(ring, link->from), to = spot_of(ring, link->to);
        double length = hypot(to.x - from.x, to.y - from.y);
        if (!(length > 0))
            continue;
        double dx = 1.3 * (to.y - from.y) / length, dy = -1.3 * (to.x - from.x) / length;
        draw_line(canvas, from.x - dx, from.y - dy, to.x - dx, to.y - dy, shade(use[i]).text, 2.2);
        write_row(&canvas->csv, "link", name_of(model, link->from), name_of(model, link->to),
                  use[i]);
        drawn++;
    }
}

/* Labels go down each side, and one is left out if it would touch the last. */
static void draw_labels(Canvas *canvas, const Model *model, const Ring *ring, double gap) {
    double last[2] = {-INFINITY, INFINITY};
    for (int i = 0; i < ring->count; i++) {
        Spot spot = spot_at(ring, i, RADIUS + gap);
        bool on_left = 2 * i > ring->count;
        double room = (on_left ? spot.x : CANVAS_WIDTH - spot.x) - 1;
        if (fabs(spot.y - last[on_left]) < LINE_HEIGHT - 2)
            continue;
        last[on_left] = spot.y;
        draw_text(canvas, spot.x, spot.y, on_left ? ANCHOR_END : ANCHOR_START, room,
                  model->nodes[ring->node[i]].name);
    }
}

void page_network(Page *page, const Figure *figure, const Model *model, const double *node_use,
                  const double *link_use) {
    static const Axis BUSY = {.label = "busy share", .unit = SHOW_SHARE};
    Canvas canvas;
    if (!canvas_begin(&canvas, page, figure))
        return;
    Ring ring = choose_nodes(model, node_use);
    double radius = lesser(11, 2.8 * RADIUS / ring.count);
    fputs("kind,name,to,busy share\n", canvas.csv.stream);
    for (int i = 0; model->network.topology == TOPOLOGY_NONE && i < ring.count; i++) {
        Spot spot = spot_at(&ring, i, RADIUS);
        draw_line(&canvas, CENTRE_X, CENTRE_Y, spot.x, spot.y, GRID_COLOUR, 1);
    }
    draw_links(&canvas, model, &ring, link_use);
    if (model->network.topology == TOPOLOGY_NONE)
        draw_dot(&canvas, CENTRE_X, CENTRE_Y, 4, INK_COLOUR);
    for (int i = 0; i < ring.count; i++) {
        Spot spot = spot_at(&ring, i, RADIUS);
        draw_dot(&canvas, spot.x, spot.y, radius + 0.7, INK_COLOUR);
        draw_dot(&canvas, spot.x, spot.y, radius, shade(node_use[ring.node[i]]).text);
        write_row(&canvas.csv, "node", name_of(model, ring.node[i]), NULL, node_use[ring.node[i]]);
    }
    draw_labels(&canvas, model, &ring, radius + 9);
    canvas_end(&canvas, draw_shade_key(&canvas, 2 * CENTRE_Y, &BUSY, 1));
}
