/* The classes of task in a workload. */
#include <math.h>
#include <string.h>

#include "input/scenario/reader.h"

enum { MAX_CLASSES = 10000 };

static const Field CLASS_FIELDS[] = {
    {"tasks", FIELD_COUNT, .offset = offsetof(TaskClass, tasks)},
    {"name", FIELD_TEXT, .offset = offsetof(TaskClass, name)},
    NUMBER(TaskClass, duration, "duration", .quantity = QUANTITY_TIME),
    POSITIVE(TaskClass, load, "load", .min = 0),
    POSITIVE(TaskClass, work_per_bit, "work_per_bit", .quantity = QUANTITY_WORK),
    NESTED("devices"),
    NESTED("arrivals"),
    NESTED("trace"),
    NESTED("trace_format"),
};

/* The keys that take a distribution, each with the range of its draws. */
static const Field DRAWN_FIELDS[] = {
    NUMBER(TaskClass, work, "work", .quantity = QUANTITY_WORK),
    POSITIVE(TaskClass, cpu_share, "cpu_share", .max = 1),
    NUMBER(TaskClass, data, "data", .quantity = QUANTITY_DATA),
    NUMBER(TaskClass, result_data, "result_data", .quantity = QUANTITY_DATA),
    NUMBER(TaskClass, memory, "memory", .quantity = QUANTITY_DATA),
    NUMBER(TaskClass, deadline, "deadline", .quantity = QUANTITY_TIME),
    NUMBER(TaskClass, cores, "cores", .min = 1, .max = MAX_CORES),
};

/* Every key of a class, those of the trace reader included. */
static Status list_fields(Reader *reader, Fields *fields) {
    int count = COUNT_OF(CLASS_FIELDS);
    Field *rows =
        ARENA_NEW(reader->arena, Field, count + COUNT_OF(DRAWN_FIELDS) + TRACE_KEYS.count);
    if (!rows)
        return error_memory(reader->error);
    memcpy(rows, CLASS_FIELDS, sizeof CLASS_FIELDS);
    for (int i = 0; i < COUNT_OF(DRAWN_FIELDS); i++)
        rows[count++] = (Field)NESTED(DRAWN_FIELDS[i].key);
    for (int i = 0; i < TRACE_KEYS.count; i++)
        rows[count++] = (Field)NESTED(names_at(TRACE_KEYS, i));
    *fields = (Fields){rows, count};
    return STATUS_OK;
}

static Status read_lanes(Reader *reader, const Setting *setting, TaskClass *class) {
    const Groups *groups = &reader->devices;
    Group group = {.count = reader->model->device_count};
    if (setting) {
        if (setting->kind != SETTING_SCALAR)
            return setting_error(reader->error, setting, "%s must name one group of devices",
                                 setting->path);
        int found = name_index_find(&groups->groups, setting->text);
        if (found < 0) {
            (void)setting_error(reader->error, setting,
                                "%s names '%.80s', which is no device group", setting->path,
                                setting->text);
            names_suggest((Names){groups->items, groups->count, sizeof(Group)}, setting->text,
                          reader->error);
            return STATUS_BAD_INPUT;
        }
        group = groups->items[found];
        if (group.count == 0)
            return setting_error(reader->error, setting, "%s names '%s', whose count is 0",
                                 setting->path, setting->text);
    }
    const Device *first = &reader->model->devices[group.first], *last = first + group.count - 1;
    class->first_lane = first->first_lane;
    class->lane_count = last->first_lane + last->lanes - first->first_lane;
    return STATUS_OK;
}

static Status check_draws(Reader *reader, const Setting *map, const TaskClass *class) {
    const Distribution *deadline = &class->deadline, *cores = &class->cores;
    const Setting *setting = setting_find(map, "deadline");
    bool is_constant = deadline->kind == DISTRIBUTION_CONSTANT;
    double shortest = is_constant ? deadline->mean : deadline->min, slot = reader->model->slot;
    if (slot > 0 && shortest / slot + 1e-9 < 1)
        return setting_error(reader->error, setting,
                             "%s is shorter than a slot, so no task could meet it; make %s at "
                             "least %g s",
                             setting->path, is_constant ? "it" : "its 'min'", slot);
    if (is_constant && shortest == 0)
        return setting_error(reader->error, setting, "%s must be above 0; leave it out for none",
                             setting->path);
    if (cores->kind == DISTRIBUTION_CONSTANT && cores->mean != floor(cores->mean))
        return setting_error(reader->error, setting_find(map, "cores"),
                             "%s.cores must be a whole number; 'cpu_share' gives part of a core",
                             map->path);
    return STATUS_OK;
}

static Status check_work(Reader *reader, const Setting *map) {
    const Trace *trace = reader->model->workload.trace;
    if ((trace && trace->size) || setting_find(map, "work"))
        return STATUS_OK;
    const Setting *per_bit = setting_find(map, "work_per_bit");
    if (!per_bit)
        return setting_error(reader->error, map,
                             "%s needs 'work', such as 'work: 150', or 'work_per_bit'%s", map->path,
                             trace ? ", since the trace has no work or duration" : "");
    if (!setting_find(map, "data") && !(trace && trace->data))
        return setting_error(reader->error, per_bit, "%s needs 'data', such as 'data: 3 Mbit'",
                             per_bit->path);
    return STATUS_OK;
}

static Status read_class(Reader *reader, Setting *map, Fields fields, TaskClass *class) {
    *class = (TaskClass){
        .name = class->name,
        .tasks = INT64_MAX,
        .duration = INFINITY,
        .work = distribution_constant(0),
        .cpu_share = distribution_constant(1),
        .data = distribution_constant(0),
        .result_data = distribution_constant(0),
        .memory = distribution_constant(0),
        .deadline = distribution_constant(INFINITY),
        .cores = distribution_constant(1),
    };
    TRY(settle_rivals(reader, map, "work", map, "work_per_bit"));
    TRY(read_fields(reader, map, fields, class));
    for (int i = 0; i < COUNT_OF(DRAWN_FIELDS); i++) {
        Field range = DRAWN_FIELDS[i];
        Distribution *distribution = (Distribution *)((char *)class + range.offset);
        range.offset = 0;
        TRY(read_distribution(reader, setting_child(map, range.key), range, distribution));
    }
    TRY(check_draws(reader, map, class));
    TRY(read_lanes(reader, setting_find(map, "devices"), class));
    TRY(check_work(reader, map));
    const Trace *trace = reader->model->workload.trace;
    if (trace && trace->size)
        class->work_per_bit = 0;
    return trace ? STATUS_OK : read_arrivals(reader, map, class);
}

static Status read_classes(Reader *reader, Setting *const *maps, int count, Fields fields,
                           NameIndex *names) {
    Workload *workload = &reader->model->workload;
    TaskClass *classes = workload->classes = ARENA_NEW(reader->arena, TaskClass, count);
    if (!classes)
        return error_memory(reader->error);
    for (int i = 0; i < count; i++) {
        classes[i].name = count == 1 ? "task" : arena_printf(reader->arena, "class%d", i);
        TRY(read_class(reader, maps[i], fields, &classes[i]));
        int owner = classes[i].name ? name_index_add(names, classes[i].name, i) : -1;
        if (owner < 0)
            return error_memory(reader->error);
        if (owner != i)
            return setting_error(reader->error, maps[i], "two classes are called '%s'; rename one",
                                 classes[i].name);
    }
    workload->class_count = workload->trace ? 1 : count;
    for (int i = workload->class_count; i < count; i++)
        classes[0].load += classes[i].load;
    return STATUS_OK;
}

Status read_workload(Reader *reader) {
    Setting *workload = setting_child(reader->root, "workload");
    if (!workload && (reader->request->trace_count > 0 || reader->request->columns)) {
        Layer layer = {.name = "--trace", .path = "workload", .is_option = true};
        TRY(layer_parse("{}", 2, &layer, reader->arena, &workload, reader->error));
        workload->key = "workload";
        if (!setting_put(reader->root, workload, reader->arena))
            return error_memory(reader->error);
    }
    if (!workload)
        return setting_error(reader->error, reader->root,
                             "a scenario needs a workload, such as 'workload: {tasks: 10000, load: "
                             "0.8, work: 150}', or a trace");
    bool is_list = workload->kind == SETTING_LIST;
    Setting *const *maps = is_list ? workload->items : &workload;
    int count = is_list ? workload->count : 1;
    if (count == 0 || count > MAX_CLASSES)
        return setting_error(reader->error, workload, "workload must list from 1 to %d classes",
                             MAX_CLASSES);
    Fields fields = {0};
    TRY(list_fields(reader, &fields));
    for (int i = 0; i < count; i++)
        TRY(check_keys(reader, maps[i], fields));
    TRY(apply_trace_options(reader, maps[0]));
    TRY(read_trace(reader, maps, count));
    NameIndex names = {0};
    Status status = read_classes(reader, maps, count, fields, &names);
    name_index_free(&names);
    return status;
}
