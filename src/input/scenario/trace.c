/* A workload's trace, and the keys that it replaces. */
#include <string.h>
#include <strings.h>

#include "input/scenario/reader.h"

static const char IN_MEMORY[] = "the trace in memory";

static Setting *option_value(Reader *reader, const char *option, const char *key,
                             const char *text) {
    Setting *setting = ARENA_NEW(reader->arena, Setting, 1);
    if (setting)
        *setting = (Setting){.key = key,
                             .path = option,
                             .file = option,
                             .quoted = true,
                             .text = arena_copy_text(reader->arena, text, strlen(text))};
    return setting;
}

Status apply_trace_options(Reader *reader, Setting *workload) {
    const ScenarioRequest *request = reader->request;
    Arena *arena = reader->arena;
    if (request->columns) {
        Setting *trace = option_value(reader, IN_MEMORY, "trace", IN_MEMORY);
        if (!trace || !setting_put(workload, trace, arena))
            return error_memory(reader->error);
    } else if (request->trace_count > 0) {
        Setting *trace = option_value(reader, "--trace", "trace", request->traces[0]);
        if (trace && request->trace_count > 1) {
            trace->kind = SETTING_LIST;
            trace->count = request->trace_count;
            trace->items = ARENA_NEW(arena, Setting *, trace->count);
            for (int i = 0; trace->items && i < trace->count; i++)
                trace->items[i] = option_value(reader, "--trace", NULL, request->traces[i]);
        }
        if (!trace || !setting_put(workload, trace, arena))
            return error_memory(reader->error);
    }
    if (request->trace_format) {
        Setting *format =
            option_value(reader, "--trace-format", "trace_format", request->trace_format);
        if (!format || !setting_put(workload, format, arena))
            return error_memory(reader->error);
        if (!setting_find(workload, "trace"))
            return setting_error(reader->error, format, "there is no trace; add --trace FILE");
    }
    return STATUS_OK;
}

static Status open_trace(Reader *reader, const Setting *workload, Setting *paths) {
    static const Field FORMAT = {"trace_format", FIELD_TEXT,
                                 .offset = offsetof(TraceRequest, format)};
    const ScenarioRequest *asked = reader->request;
    if (asked->columns)
        return trace_from_columns(IN_MEMORY, asked->columns, asked->column_count, asked->row_count,
                                  workload, reader->control, &reader->scenario->trace_file,
                                  reader->error);
    TraceRequest request = {.path_count = setting_value_count(paths),
                            .workload = workload,
                            .observations = asked->observations};
    const char **texts = ARENA_NEW(reader->arena, const char *, request.path_count);
    if (!texts)
        return error_memory(reader->error);
    request.paths = texts;
    for (int i = 0; i < request.path_count; i++)
        TRY(read_path(reader, paths->count ? paths->items[i] : paths, &texts[i]));
    const Setting *format = setting_find(workload, FORMAT.key);
    if (format)
        TRY(setting_read_field(format, &FORMAT, &request, reader->error));
    return trace_read(&request, reader->control, &reader->scenario->trace_file, reader->error);
}

/* Whether the trace gives each task what `key` would. */
static bool replaces(const Trace *trace, const char *key) {
    const struct {
        const char *key;
        bool replaced;
    } keys[] = {
        {"arrivals", true},
        {"tasks", true},
        {"duration", true},
        {"work", trace->size},
        {"work_per_bit", trace->size},
        {"data", trace->data},
        {"result_data", trace->result_data},
        {"memory", trace->memory},
        {"deadline", trace->deadline},
        {"cpu_share", trace->cpu_share},
        {"devices", trace->source},
    };
    int row = names_find(NAMES_OF(keys), key);
    return row >= 0 && keys[row].replaced;
}

/* A trace is one class, so several can give way to it only if it leaves nothing for them to say. */
static Status check_replaceable(Reader *reader, const Setting *item, bool is_first) {
    static const char *const ANY_CLASS[] = {"name", "load"};
    static const char *const FIRST_CLASS[] = {"trace", "trace_format"};
    if (names_find(NAMES_OF(ANY_CLASS), item->key) >= 0 ||
        (is_first && (names_find(NAMES_OF(FIRST_CLASS), item->key) >= 0 ||
                      names_find(TRACE_KEYS, item->key) >= 0)))
        return STATUS_OK;
    return setting_error(reader->error, item,
                         "a trace replaces all the classes of a workload, so %s cannot apply; make "
                         "the workload one map",
                         item->path);
}

static Status remove_replaced(Reader *reader, Setting *class, const Trace *trace, bool is_first,
                              bool is_alone) {
    for (int i = class->count - 1; i >= 0; i--) {
        const Setting *item = class->items[i];
        if (replaces(trace, item->key)) {
            if (item->line == 0)
                control_warn(reader->control, "%s has no effect: the trace replaces %s", item->file,
                             item->path);
            setting_remove(class, item->key);
        } else if (!is_alone) {
            TRY(check_replaceable(reader, item, is_first));
        }
    }
    return STATUS_OK;
}

static bool names_recorded(const Setting *policies) {
    for (int i = 0; policies && i < policies->count; i++)
        if (names_recorded(policies->items[i]))
            return true;
    return policies && policies->kind == SETTING_SCALAR &&
           strcasecmp(policies->text, "recorded") == 0;
}

/* A replay keeps a task log as written, but for what an option asks. */
static void keep_as_logged(Setting *workload, const char *key) {
    const Setting *setting = setting_find(workload, key);
    if (setting && setting->line > 0)
        setting_remove(workload, key);
}

Status read_trace(Reader *reader, Setting *const *classes, int class_count) {
    Setting *paths = setting_child(classes[0], "trace");
    for (int i = 1; i < class_count; i++)
        if (setting_find(classes[i], "trace"))
            return check_replaceable(reader, setting_find(classes[i], "trace"), false);
    if (!paths)
        return STATUS_OK;
    TRY(open_trace(reader, classes[0], paths));
    TraceFile *file = reader->scenario->trace_file;
    Trace *trace = NULL;
    bool replay = reader->request->replay || names_recorded(setting_find(reader->root, "policies"));
    TRY(trace_bind(file, reader->model, replay, &trace, reader->error));
    for (int i = 0; i < class_count; i++) {
        if (replay && trace_is_task_log(file)) {
            keep_as_logged(classes[i], "load");
            if (trace->cores)
                keep_as_logged(classes[i], "cores");
        }
        TRY(remove_replaced(reader, classes[i], trace, i == 0, class_count == 1));
    }
    if (setting_find(classes[0], "cores"))
        trace->cores = NULL;
    reader->model->workload.trace = trace;
    return STATUS_OK;
}
