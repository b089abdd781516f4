/* Named groups of nodes or devices: how many members each has, and what they are called. */
#include <stdlib.h>
#include <string.h>

#include "input/scenario/reader.h"
#include "input/span.h"

enum { LONGEST_NAME = 100 };

bool count_gives_way(Setting *group, const Setting *source) {
    const Setting *count = setting_find(group, "count");
    if (count && count->line > 0 && count->layer < source->layer)
        setting_remove(group, "count");
    return !setting_find(group, "count");
}

/* Where a group has no count, a list to deal out shows that it was forgotten. */
static Status check_alone(Reader *reader, const Setting *settings, Fields fields) {
    for (int i = 0; i < fields.count; i++) {
        const Setting *value = setting_find(settings, fields.rows[i].key);
        if (value && fields.rows[i].type != FIELD_BRANCH && value->kind == SETTING_LIST &&
            value->count > 1)
            return setting_error(reader->error, value,
                                 "%s lists %d values for a group of one; add 'count: %d'",
                                 value->path, value->count, value->count);
    }
    return STATUS_OK;
}

static Status count_members(Reader *reader, Group *group, Fields fields) {
    static const Field COUNT = {"count", FIELD_INT, .max = MAX_MACHINES};
    TRY(read_group_places(reader, group));
    const Setting *positions = setting_find(group->settings, "positions");
    if (group->settings == reader->graph_group) {
        group->count = reader->graph.node_count;
    } else if (positions && count_gives_way(group->settings, positions)) {
        group->count = group->places.count;
        group->numbered = true;
    } else if (setting_find(group->settings, "count")) {
        group->numbered = true;
        TRY(setting_read_field(setting_find(group->settings, "count"), &COUNT, &group->count,
                               reader->error));
    } else {
        group->count = 1;
        TRY(check_alone(reader, group->settings, fields));
    }
    if (positions && group->count > group->places.count)
        return setting_error(reader->error, positions,
                             "%s gives %d positions for a group of %d; lower its count, or remove "
                             "it to use them all",
                             positions->path, group->places.count, group->count);
    return STATUS_OK;
}

Status read_groups(Reader *reader, const Setting *map, Fields fields, const char *example,
                   Groups *groups, int *total) {
    if (map->kind != SETTING_MAP)
        return setting_error(reader->error, map, "%s must be a map of named groups, such as '%s'",
                             map->path, example);
    if (map->stray_count > 0)
        return setting_error(reader->error, map->items[map->count],
                             "%s is empty, and there is no such group to remove; a group looks "
                             "like '%s'",
                             map->items[map->count]->path, example);
    groups->items = ARENA_NEW(reader->arena, Group, map->count);
    if (!groups->items)
        return error_memory(reader->error);
    int others = reader->model->node_count, members = 0;
    for (; groups->count < map->count; groups->count++) {
        Setting *settings = map->items[groups->count];
        if (settings->kind != SETTING_MAP)
            return setting_error(reader->error, settings, "%s must be a named group, such as '%s'",
                                 settings->path, example);
        if (strlen(settings->key) > LONGEST_NAME)
            return setting_error(reader->error, settings, "a group's name may be at most %d bytes",
                                 LONGEST_NAME);
        TRY(check_keys(reader, settings, fields));
        Group *group = &groups->items[groups->count];
        *group = (Group){.name = settings->key, .first = members, .settings = settings};
        TRY(count_members(reader, group, fields));
        members += group->count;
        if (others + members > MAX_MACHINES)
            return setting_error(reader->error, settings,
                                 "a scenario may have at most %d nodes and devices", MAX_MACHINES);
        if (name_index_add(&groups->groups, group->name, groups->count) < 0)
            return error_memory(reader->error);
    }
    *total = groups->member_count = members;
    return STATUS_OK;
}

/* The member whose name is its group's and a number, or -1. `except` is not looked in. */
static int find_numbered(const Groups *groups, const char *name, const Group *except) {
    size_t length = strlen(name);
    for (size_t cut = length; cut-- > 1 && is_digit(name[cut]);) {
        int found = name_index_find_part(&groups->groups, name, cut);
        if (found < 0 || (name[cut] == '0' && cut + 1 < length))
            continue;
        const Group *group = &groups->items[found];
        long member = strtol(name + cut, NULL, 10);
        if (group != except && group->numbered && member < group->count)
            return group->first + (int)member;
    }
    return -1;
}

Status name_member(Reader *reader, Groups *groups, const Group *group, int member,
                   const char **name) {
    if (!*name)
        *name = group->numbered ? arena_printf(reader->arena, "%s%d", group->name, member)
                                : group->name;
    if (!*name)
        return error_memory(reader->error);
    /* If any of s1's members has the name of one of s's, its first does. */
    if (group->numbered && member > 0)
        return STATUS_OK;
    int self = group->first + member;
    int owner = group->numbered ? self : name_index_add(&groups->names, *name, self);
    if (owner < 0)
        return error_memory(reader->error);
    if (owner != self || find_numbered(groups, *name, group) >= 0)
        return setting_error(reader->error, group->settings,
                             "the name '%s' is used twice; rename the group %s", *name,
                             group->settings->path);
    return STATUS_OK;
}

int find_member(const Groups *groups, const char *name) {
    int found = name_index_find(&groups->names, name);
    if (found >= 0 || (found = find_numbered(groups, name, NULL)) >= 0)
        return found;
    char *end = NULL;
    long index = strtol(name, &end, 10);
    return end > name && !*end && index >= 0 && index < groups->member_count ? (int)index : -1;
}

Status read_node_name(Reader *reader, const Setting *setting, int *node) {
    const Model *model = reader->model;
    if (setting->kind != SETTING_SCALAR)
        return setting_error(reader->error, setting, "%s must be a node's name, such as '%s'",
                             setting->path, model->nodes[0].name);
    *node = find_member(&reader->nodes, setting->text);
    if (*node >= 0)
        return STATUS_OK;
    (void)setting_error(reader->error, setting, "%s names the unknown node '%.80s'", setting->path,
                        setting->text);
    names_suggest((Names){model->nodes, model->node_count, sizeof(Node)}, setting->text,
                  reader->error);
    return STATUS_BAD_INPUT;
}
