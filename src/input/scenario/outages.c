/* Spells in which nodes or links are down or slow. */
#include <math.h>
#include <string.h>

#include "input/scenario/reader.h"

typedef struct {
    int are_lost;
    int retries;
} Victims;

typedef struct {
    Outage outage;
    double end;
} Event;

static const char *const FATES[] = {"retry", "lose", NULL};

static const Field OUTAGES_FIELDS[] = {
    NESTED("events"),
    CHOICE(Victims, are_lost, "tasks", FATES),
    WHOLE(Victims, retries, "retries", .max = 10000),
};

static const Field EVENT_FIELDS[] = {
    NESTED("nodes"),
    NESTED("link"),
    NESTED("links"),
    NUMBER(Event, outage.start, "start", .quantity = QUANTITY_TIME),
    POSITIVE(Event, outage.duration, "duration", .quantity = QUANTITY_TIME),
    POSITIVE(Event, end, "end", .quantity = QUANTITY_TIME),
    POSITIVE(Event, outage.mean_up, "time_between_failures", .quantity = QUANTITY_TIME),
    POSITIVE(Event, outage.mean_down, "time_to_repair", .quantity = QUANTITY_TIME),
    NUMBER(Event, outage.factor, "factor", .max = 1),
};

/* A run on a large clock, such as seconds since 1970, counts from its trace's origin. A spell that
 * would then start after the last arrival, and that reaches the trace's own times, is on those. */
static void move_to_run_clock(const Trace *trace, Outage *outage) {
    if (!trace || trace->origin <= 0 || outage->start <= trace->arrival[trace->count - 1])
        return;
    double start = outage->start - (double)trace->origin, end = start + outage->duration;
    if (end > 0 && (isfinite(end) || outage->start > (double)trace->origin / 2)) {
        outage->start = fmax(start, 0);
        outage->duration = end - outage->start;
    }
}

static Status read_spell(Reader *reader, Setting *map, Outage *outage) {
    TRY(settle_rivals(reader, map, "duration", map, "end"));
    Event event = {.outage = {.from = NO_NODE, .to = NO_NODE}};
    TRY(read_fields(reader, map, FIELDS_OF(EVENT_FIELDS), &event));
    *outage = event.outage;
    bool is_scheduled = setting_find(map, "start") || outage->duration > 0 || event.end > 0;
    if (is_scheduled == (outage->mean_up > 0 || outage->mean_down > 0))
        return setting_error(reader->error, map,
                             "%s needs either 'start' and 'duration', or 'time_between_failures' "
                             "and 'time_to_repair'",
                             map->path);
    if (!is_scheduled) {
        TRY(require_key(reader, map, "time_between_failures", "10 min"));
        return require_key(reader, map, "time_to_repair", "30 s");
    }
    if (outage->duration == 0)
        outage->duration = event.end > 0 ? event.end - outage->start : INFINITY;
    if (outage->duration <= 0)
        return setting_error(reader->error, setting_find(map, "end"),
                             "%s.end must be after its start", map->path);
    move_to_run_clock(reader->model->workload.trace, outage);
    return STATUS_OK;
}

static bool is_all(const Setting *setting) {
    return setting->kind == SETTING_SCALAR && strcmp(setting->text, "all") == 0;
}

static Status read_nodes_hit(Reader *reader, const Setting *name, Outage *outage) {
    int group =
        name->kind == SETTING_SCALAR ? name_index_find(&reader->nodes.groups, name->text) : -1;
    if (group >= 0) {
        outage->first_node = reader->nodes.items[group].first;
        outage->node_count = reader->nodes.items[group].count;
        return STATUS_OK;
    }
    outage->node_count = is_all(name) ? reader->model->node_count : 1;
    return is_all(name) ? STATUS_OK : read_node_name(reader, name, &outage->first_node);
}

/* Writes one outage for each thing that the event names. */
static Status read_event(Reader *reader, Setting *map, Outage *outages, int *count) {
    Outage spell;
    TRY(read_spell(reader, map, &spell));
    const Setting *nodes = setting_find(map, "nodes"), *link = setting_find(map, "link");
    const Setting *links = setting_find(map, "links");
    if (!!nodes + !!link + !!links != 1)
        return setting_error(reader->error, map,
                             "%s needs one of 'nodes: NAME', 'link: [a, b]' and 'links: all'",
                             map->path);
    spell.on_links = !nodes;
    for (int i = 0; i < (link ? 1 : setting_value_count(nodes ? nodes : links)); i++) {
        Outage outage = spell;
        if (nodes)
            TRY(read_nodes_hit(reader, setting_value(nodes, i), &outage));
        else if (link || !is_all(links))
            TRY(read_link_ends(reader, link ? link : setting_value(links, i), &outage.from,
                               &outage.to));
        if (outage.factor < 1 && (outage.on_links || outage.node_count > 0))
            outages[(*count)++] = outage;
    }
    return STATUS_OK;
}

Status read_outages(Reader *reader) {
    Setting *map = setting_child(reader->root, "outages");
    if (!map)
        return STATUS_OK;
    Victims victims = {.retries = 100};
    TRY(read_fields(reader, map, FIELDS_OF(OUTAGES_FIELDS), &victims));
    if (victims.are_lost)
        TRY(keep_keys_of_kind(reader, map, "tasks", "lose", "events "));
    TRY(require_key(reader, map, "events", "[{nodes: all, start: 10 s, duration: 5 s}]"));
    const Setting *events = setting_find(map, "events");
    if (events->kind != SETTING_LIST)
        return setting_error(reader->error, events, "%s must be a list; start each event with '- '",
                             events->path);
    int most = 0;
    for (int i = 0; i < events->count; i++)
        most += 1 + setting_value_count(setting_find(events->items[i], "nodes")) +
                setting_value_count(setting_find(events->items[i], "links"));
    Outage *outages = ARENA_NEW(reader->arena, Outage, most);
    if (!outages)
        return error_memory(reader->error);
    Outages *all = &reader->model->outages;
    *all = (Outages){.outages = outages, .retries = victims.are_lost ? 0 : victims.retries};
    for (int i = 0; i < events->count; i++)
        TRY(read_event(reader, events->items[i], outages, &all->count));
    return STATUS_OK;
}
