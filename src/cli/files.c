/* The files that a command reads and writes. */
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/output_file.h"
#include "cli/command.h"

ScenarioRequest scenario_request(const Invocation *call, const char *name) {
    ScenarioRequest request = {.name = name,
                               .overrides = call->overrides.items,
                               .override_count = call->overrides.count,
                               .traces = call->traces.items,
                               .trace_count = call->traces.count,
                               .trace_format = call->trace_format};
    for (int i = 0; i < call->policies.count; i++)
        request.replay |= strcasecmp(call->policies.items[i], "recorded") == 0;
    request.replay |= call->compare.baseline && strcasecmp(call->compare.baseline, "recorded") == 0;
    return request;
}

static bool is_file(const char *path, const struct stat *file) {
    struct stat found;
    return path && stat(path, &found) == 0 && found.st_dev == file->st_dev &&
           found.st_ino == file->st_ino;
}

static bool lists_file(const TextList *list, const struct stat *file) {
    for (int i = 0; i < list->count; i++)
        if (is_file(list->items[i], file))
            return true;
    return false;
}

/* `checked` is a name already known not to be the file. */
static bool was_read_from(const Setting *setting, const char *checked, const struct stat *file) {
    if (setting->in_file && setting->file != checked && is_file(setting->file, file))
        return true;
    for (int i = 0; i < setting->count; i++)
        if (was_read_from(setting->items[i], setting->in_file ? setting->file : checked, file))
            return true;
    return false;
}

static bool is_input(const Scenario *scenario, const struct stat *file) {
    return lists_file(&(TextList){(int)scenario->input_count, scenario->inputs}, file) ||
           was_read_from(scenario->root, NULL, file);
}

Status check_output(const Invocation *call, const Scenario *scenario, const char *path,
                    Error *error) {
    struct stat target;
    if (!path)
        return STATUS_OK;
    if (stat(path, &target) == 0) {
        /* Opening a pipe to try it would show its reader an end. */
        if (!S_ISREG(target.st_mode) && !S_ISDIR(target.st_mode))
            return STATUS_OK;
        if (lists_file(&call->operands, &target) || lists_file(&call->traces, &target) ||
            lists_file(&call->policies, &target) || is_file(call->compare.baseline, &target) ||
            (scenario && is_input(scenario, &target)))
            return error_at(error, path, 0,
                            "this command reads that file; choose another name for the output");
    }
    OutputFile trial;
    TRY(output_open(&trial, path, error));
    output_close(&trial, STATUS_INTERRUPTED, error);
    return STATUS_OK;
}
