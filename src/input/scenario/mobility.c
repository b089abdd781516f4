/* How devices move: by random waypoint, or along a position trace. */
#include <math.h>
#include <stdlib.h>

#include "input/scenario/reader.h"

typedef struct {
    int model;
    double pause;
} Walk;

static const char *const MODELS[] = {"random-waypoint", NULL};

static const Field FIELDS[] = {
    NESTED("speed"),
    CHOICE(Walk, model, "model", MODELS),
    NUMBER(Walk, pause, "pause", .quantity = QUANTITY_TIME),
    NESTED("trace"),
};

static Status read_walk(Reader *reader, const Setting *map) {
    static const Field SPEED = {"", FIELD_NUMBER, .quantity = QUANTITY_VELOCITY, .above_min = true};
    Walk walk = {0};
    TRY(read_fields(reader, map, FIELDS_OF(FIELDS), &walk));
    TRY(require_key(reader, map, "speed", "[1 m/s, 2 m/s]"));
    Mobility *mobility = &reader->model->mobility;
    *mobility = (Mobility){.kind = MOBILITY_WAYPOINT, .pause = walk.pause};
    const Setting *speed = setting_find(map, "speed");
    int count = setting_value_count(speed);
    TRY(setting_read_field(setting_value(speed, 0), &SPEED, &mobility->min_speed, reader->error));
    TRY(setting_read_field(setting_value(speed, count - 1), &SPEED, &mobility->max_speed,
                           reader->error));
    if (count > 2 || mobility->min_speed > mobility->max_speed)
        return setting_error(reader->error, speed, "%s must be one speed, or [least, most]",
                             speed->path);
    return STATUS_OK;
}

typedef struct {
    int device;
    const PlaceRow *row;
} Fix;

static int compare_fixes(const void *left, const void *right) {
    const Fix *a = left, *b = right;
    if (a->device != b->device)
        return a->device - b->device;
    if (a->row->time != b->row->time)
        return a->row->time < b->row->time ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

/* The time in `places` at which the run starts. Dates line up with those of a trace of tasks; if
 * there is none, the run starts at the earliest. */
static double origin_of(const Reader *reader, const Places *places) {
    const Trace *tasks = reader->model->workload.trace;
    if (places->origin == 0)
        return 0;
    if (tasks && tasks->origin != 0)
        return (double)(tasks->origin - places->origin);
    double first = INFINITY;
    for (int i = 0; i < places->count; i++)
        first = fmin(first, places->rows[i].time);
    return first;
}

static Status lay_tracks(Reader *reader, const char *path, const Places *places, Fix *fixes) {
    Model *model = reader->model;
    for (int i = 0; i < places->count; i++) {
        const PlaceRow *row = &places->rows[i];
        fixes[i] = (Fix){find_member(&reader->devices, row->device), row};
        if (fixes[i].device >= 0)
            continue;
        (void)error_at(reader->error, path, row->line, "unknown device '%.80s'", row->device);
        names_suggest((Names){model->devices, reader->devices.count ? model->device_count : 0,
                              sizeof(Device)},
                      row->device, reader->error);
        return STATUS_BAD_INPUT;
    }
    qsort(fixes, (size_t)places->count, sizeof *fixes, compare_fixes);
    double origin = origin_of(reader, places);
    for (int i = 0; i < places->count; i++) {
        const PlaceRow *row = fixes[i].row;
        Device *device = &model->devices[fixes[i].device];
        Waypoint point = {row->time - origin, {row->place.x, row->place.y}};
        Waypoint *next = &reader->waypoints[reader->waypoint_count];
        if (device->track && next[-1].time == point.time) {
            if (next[-1].position.x == point.position.x && next[-1].position.y == point.position.y)
                continue;
            return error_at(reader->error, path, row->line,
                            "'%s' is somewhere else at the same time on line %ld; keep one row",
                            device->name, fixes[i - 1].row->line);
        }
        *next = point;
        reader->waypoint_count++;
        if (device->track_count++ == 0)
            device->track = next;
    }
    return STATUS_OK;
}

static Status read_tracks(Reader *reader, Setting *trace) {
    const char *path = NULL;
    Places places;
    TRY(read_path(reader, trace, &path));
    TRY(places_read(path, true, reader->control, &reader->scratch, &places, reader->error));
    TRY(agree_on_units(reader, trace, places.in_degrees));
    reader->model->mobility.kind = MOBILITY_TRACK;
    reader->waypoints = ARENA_NEW(reader->arena, Waypoint, places.count);
    Fix *fixes = ARENA_NEW(&reader->scratch, Fix, places.count);
    if (!reader->waypoints || !fixes)
        return error_memory(reader->error);
    return lay_tracks(reader, path, &places, fixes);
}

Status read_mobility(Reader *reader) {
    Setting *map = setting_child(reader->root, "mobility");
    if (!map)
        return STATUS_OK;
    TRY(check_keys(reader, map, FIELDS_OF(FIELDS)));
    TRY(settle_rivals(reader, map, "trace", map, "model"));
    TRY(settle_rivals(reader, map, "trace", map, "speed"));
    TRY(settle_rivals(reader, map, "trace", map, "pause"));
    Setting *trace = setting_child(map, "trace");
    return trace ? read_tracks(reader, trace) : read_walk(reader, map);
}
