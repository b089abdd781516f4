/* Checks, before the work, that a command's outputs can be written and replace no input. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/output_file.h"
#include "cli/command.h"
#include "report/page.h"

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

bool same_file(const char *a, const char *b) {
    struct stat file;
    if (!a || !b)
        return false;
    if (stat(a, &file) == 0)
        return S_ISREG(file.st_mode) && is_file(b, &file);
    char *folders[] = {strdup(a), strdup(b)};
    const char *ends[] = {strrchr(a, '/'), strrchr(b, '/')};
    bool same = strcmp(ends[0] ? ends[0] + 1 : a, ends[1] ? ends[1] + 1 : b) == 0 && folders[0] &&
                folders[1] && stat(dirname(folders[0]), &file) == 0 &&
                is_file(dirname(folders[1]), &file);
    free(folders[0]);
    free(folders[1]);
    return same;
}

static bool is_input(const Scenario *scenario, const struct stat *file) {
    return lists_file(&(TextList){(int)scenario->input_count, scenario->inputs}, file) ||
           lists_file(&(TextList){scenario->file_count, scenario->files}, file);
}

Status check_not_read(const Invocation *call, const Scenario *scenario, const char *path,
                      Error *error) {
    struct stat target;
    if (stat(path, &target) != 0 || !S_ISREG(target.st_mode))
        return STATUS_OK;
    if (lists_file(&call->operands, &target) || lists_file(&call->traces, &target) ||
        lists_file(&call->policies, &target) || is_file(call->compare.baseline, &target) ||
        is_file("/dev/stdin", &target) || (scenario && is_input(scenario, &target)))
        return error_at(error, path, 0,
                        "this command reads that file; choose another name for the output");
    if (is_file("/dev/stdout", &target))
        return error_at(error, path, 0,
                        "standard output goes to that file too; choose another name");
    return STATUS_OK;
}

Status check_output(const Invocation *call, const Scenario *scenario, const char *path,
                    Error *error) {
    struct stat target;
    /* Opening a pipe to try it would show its reader an end. */
    if (!path || (stat(path, &target) == 0 && !S_ISREG(target.st_mode) && !S_ISDIR(target.st_mode)))
        return STATUS_OK;
    TRY(check_not_read(call, scenario, path, error));
    OutputFile trial;
    TRY(output_open(&trial, path, error));
    output_close(&trial, STATUS_INTERRUPTED, error);
    return STATUS_OK;
}

Status check_report(const Invocation *call, const Scenario *scenario, Error *error) {
    TRY(check_output(call, scenario, call->report, error));
    return page_check_path(call->report, error);
}
