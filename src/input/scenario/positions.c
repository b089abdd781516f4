/* Where nodes and devices are. Places are kept as given, in metres or degrees, until all are known
 * and can be projected about their middle. */
#include <math.h>

#include "base/random.h"
#include "input/scenario/reader.h"
#include "input/topology/geography.h"

static const Position NOWHERE = {NAN, NAN};

static const Field DEGREE_FIELDS[] = {
    NUMBER(Place, y, "latitude", .min = -90, .max = 90, .required = true),
    NUMBER(Place, x, "longitude", .min = -180, .max = 180, .required = true),
};

static Status read_pair(Reader *reader, const Setting *list, double min, Place *pair) {
    if (list->kind != SETTING_LIST || list->count != 2)
        return setting_error(reader->error, list, "%s must be two distances, such as [500, 1.2 km]",
                             list->path);
    Field field = {"", FIELD_NUMBER, .quantity = QUANTITY_DISTANCE, .min = min, .max = 1e12};
    TRY(setting_read_field(list->items[0], &field, &pair->x, reader->error));
    return setting_read_field(list->items[1], &field, &pair->y, reader->error);
}

Status agree_on_units(Reader *reader, const Setting *source, bool in_degrees) {
    if (reader->first_placed && in_degrees != reader->in_degrees)
        return setting_error(
            reader->error, source, "%s is in %s, but %s is not; give all positions the same way",
            source->path, in_degrees ? "degrees" : "metres", reader->first_placed->path);
    if (!reader->first_placed)
        reader->first_placed = source;
    reader->in_degrees = in_degrees;
    return STATUS_OK;
}

static Status read_places(Reader *reader, const Setting *const *items, int count, Places *places) {
    *places = (Places){.count = count, .rows = ARENA_NEW(&reader->scratch, PlaceRow, count)};
    if (!places->rows)
        return error_memory(reader->error);
    for (int i = 0; i < count; i++) {
        Place *place = &places->rows[i].place;
        bool in_degrees = items[i]->kind == SETTING_MAP;
        TRY(in_degrees ? setting_read(items[i], DEGREE_FIELDS, 2, place, reader->error)
                       : read_pair(reader, items[i], -1e12, place));
        TRY(agree_on_units(reader, items[i], in_degrees));
    }
    return STATUS_OK;
}

Status read_group_places(Reader *reader, Group *group) {
    TRY(settle_rivals(reader, group->settings, "position", group->settings, "positions"));
    const Setting *one = setting_find(group->settings, "position");
    Setting *many = setting_child(group->settings, "positions");
    if (one)
        return read_places(reader, &one, 1, &group->places);
    if (!many)
        return STATUS_OK;
    if (many->kind == SETTING_LIST)
        return read_places(reader, (const Setting *const *)many->items, many->count,
                           &group->places);
    const char *path = NULL;
    TRY(read_path(reader, many, &path));
    TRY(places_read(path, false, reader->control, &reader->scratch, &group->places, reader->error));
    return agree_on_units(reader, many, group->places.in_degrees);
}

static Position member_position(const Group *group, int member) {
    if (group->places.count == 0)
        return NOWHERE;
    Place place = group->places.rows[member % group->places.count].place;
    return (Position){place.x, place.y};
}

static Status take_given(Reader *reader) {
    Model *model = reader->model;
    for (int g = 0; g < reader->nodes.count; g++)
        for (int i = 0; i < reader->nodes.items[g].count; i++)
            model->nodes[reader->nodes.items[g].first + i].position =
                member_position(&reader->nodes.items[g], i);
    for (int g = 0; g < reader->devices.count; g++) {
        const Group *group = &reader->devices.items[g];
        for (int i = 0; i < group->count; i++) {
            Device *device = &model->devices[group->first + i];
            device->position = device->track ? device->track->position : member_position(group, i);
        }
    }
    for (int i = 0; i < reader->graph.node_count; i++) {
        Place place = reader->graph.nodes[i].place;
        Position *position = &model->nodes[reader->graph_nodes[i]].position;
        if (!isnan(position->x) || !place_is_known(place))
            continue;
        TRY(agree_on_units(reader, setting_find(reader->backbone, "file"),
                           reader->graph.in_degrees));
        *position = (Position){place.x, place.y};
    }
    return STATUS_OK;
}

static void project_one(Position *position, Place origin) {
    Place metres = degrees_project((Place){position->x, position->y}, origin);
    *position = (Position){metres.x, metres.y};
}

/* About the middle of the nodes, or of the devices if no node has a place. */
static void project(Reader *reader) {
    Model *model = reader->model;
    Centre centre = {0};
    bool has_node = false;
    for (const Node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        if (node->remote || isnan(node->position.x))
            continue;
        centre_add(&centre, (Place){node->position.x, node->position.y});
        has_node = true;
    }
    for (int i = 0; !has_node && i < model->device_count; i++)
        if (!isnan(model->devices[i].position.x))
            centre_add(&centre,
                       (Place){model->devices[i].position.x, model->devices[i].position.y});
    Place origin = centre_degrees(&centre);
    for (int i = 0; i < model->node_count; i++)
        project_one(&model->nodes[i].position, origin);
    for (int i = 0; i < model->device_count; i++)
        project_one(&model->devices[i].position, origin);
    for (int i = 0; i < reader->waypoint_count; i++)
        project_one(&reader->waypoints[i].position, origin);
}

/* A node that a topology file leaves without coordinates goes amid the neighbours that have them.
 */
static Status place_amid_neighbours(Reader *reader) {
    Model *model = reader->model;
    Centre *sums = ARENA_NEW(&reader->scratch, Centre, model->node_count); /* z counts them */
    if (!sums)
        return error_memory(reader->error);
    for (int i = 0; i < model->network.link_count; i++) {
        const Link *link = &model->network.links[i];
        Position from = model->nodes[link->from].position;
        Centre *sum = &sums[link->to];
        if (!isnan(from.x))
            *sum = (Centre){sum->x + from.x, sum->y + from.y, sum->z + 1};
    }
    for (int i = 0; i < model->node_count; i++) {
        Node *node = &model->nodes[i];
        if (!isnan(node->position.x) || sums[i].z == 0)
            continue;
        node->position = (Position){sums[i].x / sums[i].z, sums[i].y / sums[i].z};
        control_warn(reader->control, "%s gives '%s' no coordinates; it is put amid its neighbours",
                     reader->graph_path, node->name);
    }
    return STATUS_OK;
}

/* Puts the nodes that lack a place on a grid, and scatters such devices the same way in every run.
 */
static void fill_area(Model *model, Place corner, Place size) {
    int count = 0;
    for (int i = 0; i < model->node_count; i++)
        count += !model->nodes[i].remote && isnan(model->nodes[i].position.x);
    int columns = (int)fmax(1, fmin(count, ceil(sqrt(count * size.x / size.y))));
    int rows = (count + columns - 1) / columns;
    for (int i = 0, cell = 0; i < model->node_count; i++) {
        if (model->nodes[i].remote || !isnan(model->nodes[i].position.x))
            continue;
        int row = cell / columns, in_row = row < rows - 1 ? columns : count - row * columns;
        model->nodes[i].position = (Position){corner.x + size.x * (cell % columns + 0.5) / in_row,
                                              corner.y + size.y * (row + 0.5) / rows};
        cell++;
    }
    Random random = random_stream(0, STREAM_MOBILITY, UINT64_MAX);
    for (int i = 0; i < model->device_count; i++) {
        Position drawn = {corner.x + size.x * random_uniform(&random), 0};
        drawn.y = corner.y + size.y * random_uniform(&random);
        if (isnan(model->devices[i].position.x))
            model->devices[i].position = drawn;
    }
}

static Status refuse_unplaced(Reader *reader, const Group *group, const char *name) {
    return setting_error(reader->error, group->settings,
                         "'%s' has no position, though others do; give %s 'positions', or the "
                         "scenario an area to spread it over, such as 'area: [1 km, 1 km]'",
                         name, group->settings->path);
}

static Status check_placed(Reader *reader) {
    Model *model = reader->model;
    for (int g = 0; g < reader->nodes.count; g++) {
        const Group *group = &reader->nodes.items[g];
        for (int i = group->first; i < group->first + group->count; i++) {
            if (model->nodes[i].remote)
                model->nodes[i].position = (Position){0};
            else if (isnan(model->nodes[i].position.x))
                return refuse_unplaced(reader, group, model->nodes[i].name);
        }
    }
    for (int g = 0; g < reader->devices.count; g++) {
        const Group *group = &reader->devices.items[g];
        for (int i = group->first; i < group->first + group->count; i++)
            if (isnan(model->devices[i].position.x))
                return refuse_unplaced(reader, group, model->devices[i].name);
    }
    return STATUS_OK;
}

Status read_positions(Reader *reader) {
    Model *model = reader->model;
    const Setting *area = setting_find(reader->root, "area");
    const Setting *asking = reader->first_placed ? reader->first_placed : area;
    if (!asking)
        return STATUS_OK;
    if (!model->has_devices)
        return setting_error(reader->error, asking,
                             "%s has no use without 'devices', whose distance to the nodes it sets",
                             asking->path);
    TRY(take_given(reader));
    if (reader->in_degrees)
        project(reader);
    if (reader->graph.node_count > 0)
        TRY(place_amid_neighbours(reader));
    if (area) {
        Place size = {0};
        TRY(read_pair(reader, area, 1, &size));
        fill_area(model, reader->in_degrees ? (Place){-size.x / 2, -size.y / 2} : (Place){0}, size);
    }
    model->has_positions = true;
    return check_placed(reader);
}
