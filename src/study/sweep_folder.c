#include "study/sweep_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/whole_file.h"

enum { LARGEST_CELL = 1 << 28, LOCK_RETRY_MICROSECONDS = 20000 };

Path path_of(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        path.text[0] = '\0';
    va_end(arguments);
    return path;
}

static bool holds(const char *folder, const char *name) {
    return access(path_of("%s/%s", folder, name).text, F_OK) == 0;
}

bool folder_is_sweep(const char *folder) {
    return holds(folder, "manifest.json") && holds(folder, "cells");
}

Status folder_read_manifest(const char *folder, json_t **manifest, Error *error) {
    Path path = path_of("%s/manifest.json", folder);
    json_error_t problem;
    if (!(*manifest = json_load_file(path.text, 0, &problem)))
        return error_at(error, path.text, problem.line, "this is no sweep's manifest: %s",
                        problem.text);
    json_int_t format = json_integer_value(json_object_get(*manifest, "format"));
    if (format >= 1 && format <= SWEEP_FORMAT_VERSION)
        return STATUS_OK;
    json_decref(*manifest);
    *manifest = NULL;
    if (format < 1)
        return error_at(error, path.text, 0, "this is no sweep's manifest");
    return error_at(error, path.text, 0,
                    "this sweep has format version %lld, and skedge " SKEDGE_VERSION
                    " reads up to version %d; use a newer skedge",
                    (long long)format, SWEEP_FORMAT_VERSION);
}

static bool make_folders(Path path) {
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path.text, 0777);
        *slash = '/';
    }
    return (mkdir(path.text, 0777) == 0 || errno == EEXIST) && access(path.text, W_OK | X_OK) == 0;
}

Status folder_prepare(const char *folder, Error *error) {
    static const char *const WRITTEN[] = {"results.csv", "manifest.json", "index.jsonl"};
    for (int i = 0; i < COUNT_OF(WRITTEN); i++)
        if (holds(folder, WRITTEN[i]) && !holds(folder, "cells"))
            return error_at(error, folder, 0,
                            "it holds a %s but no cells, so it is not a sweep's; choose another "
                            "folder",
                            WRITTEN[i]);
    /* Another sweep may be moving its manifest aside, so one that has gone is no fault. */
    json_t *manifest = NULL;
    if (holds(folder, "manifest.json") &&
        folder_read_manifest(folder, &manifest, error) != STATUS_OK &&
        holds(folder, "manifest.json"))
        TRY(folder_read_manifest(folder, &manifest, error));
    json_decref(manifest);
    if (!make_folders(path_of("%s/cells", folder)))
        return error_at(error, folder, 0, "cannot be written: %s", strerror(errno));
    return STATUS_OK;
}

/* Each cell has one byte of the lock file, at an offset taken from its key. */
bool folder_try_lock(const char *folder, const CellKey *key, FolderLock *lock) {
    char digits[8] = "";
    if (key)
        memcpy(digits, key->hex, sizeof digits - 1);
    struct flock byte = {
        .l_type = F_WRLCK, .l_start = key ? 1 + strtol(digits, NULL, 16) : 0, .l_len = 1};
    lock->descriptor = open(path_of("%s/lock", folder).text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    lock->exclusive = lock->descriptor >= 0 && fcntl(lock->descriptor, F_OFD_SETLK, &byte) == 0;
    if (lock->exclusive || lock->descriptor < 0 || (errno != EAGAIN && errno != EACCES))
        return true;
    folder_unlock(lock);
    return false;
}

Status folder_lock(const char *folder, const CellKey *key, const Control *control, FolderLock *lock,
                   Error *error) {
    while (!folder_try_lock(folder, key, lock)) {
        if (control_stopped(control))
            return error_interrupted(error);
        usleep(LOCK_RETRY_MICROSECONDS);
    }
    return STATUS_OK;
}

void folder_unlock(FolderLock *lock) {
    if (lock->descriptor >= 0)
        close(lock->descriptor);
    lock->descriptor = -1;
}

/* output_open calls its temporary file PATH.TAG.tmp. */
static void remove_leftovers(const char *path) {
    const char *name = strrchr(path, '/');
    DIR *parent = name ? opendir(path_of("%.*s", (int)(name - path), path).text) : NULL;
    if (!parent)
        return;
    Path pattern = path_of("%s.*.tmp", name + 1);
    for (const struct dirent *entry; (entry = readdir(parent));)
        if (fnmatch(pattern.text, entry->d_name, 0) == 0)
            unlinkat(dirfd(parent), entry->d_name, 0);
    closedir(parent);
}

Status folder_open_output(const FolderLock *lock, const char *path, OutputFile *file,
                          Error *error) {
    if (lock->exclusive)
        remove_leftovers(path);
    if (output_open(file, path, error) == STATUS_OK)
        return STATUS_OK;
    return error->status = STATUS_FAILED;
}

static Path cell_path(const char *folder, const CellKey *key) {
    return path_of("%s/cells/%.2s/%s.json", folder, key->hex, key->hex);
}

bool folder_has_cell(const char *folder, const CellKey *key) {
    return access(cell_path(folder, key).text, F_OK) == 0;
}

Status folder_store_cell(const char *folder, const FolderLock *lock, const CellKey *key,
                         const char *text, Error *error) {
    Path parent = path_of("%s/cells/%.2s", folder, key->hex);
    if (mkdir(parent.text, 0777) != 0 && errno != EEXIST)
        return error_failed(error, "%s: could not be made: %s", parent.text, strerror(errno));
    OutputFile file;
    TRY(folder_open_output(lock, cell_path(folder, key).text, &file, error));
    fprintf(file.stream, "%s\n", text);
    return output_close(&file, STATUS_OK, error);
}

json_t *cell_comparison(const char *text, const CellKey *key) {
    json_t *cell = json_loads(text, 0, NULL), *comparison = json_object_get(cell, "comparison");
    const char *named = json_string_value(json_object_get(cell, "cell"));
    bool valid = named && strcmp(named, key->hex) == 0 &&
                 json_array_size(json_object_get(comparison, "results")) > 0;
    comparison = valid ? json_incref(comparison) : NULL;
    json_decref(cell);
    return comparison;
}

json_t *folder_read_cell(const char *folder, const CellKey *key) {
    char *text = NULL;
    size_t size = 0;
    Error ignored;
    if (whole_file_read(cell_path(folder, key).text, LARGEST_CELL, "a cell", &text, &size,
                        &ignored) != STATUS_OK)
        return NULL;
    json_t *comparison = cell_comparison(text, key);
    free(text);
    return comparison;
}

Status folder_require_cell(const char *folder, const CellKey *key, json_t **comparison,
                           Error *error) {
    if ((*comparison = folder_read_cell(folder, key)))
        return STATUS_OK;
    return error_at(error, cell_path(folder, key).text, 0,
                    "this cell is missing or damaged; run the sweep again to make it anew");
}

static bool read_entry(const json_t *entry, json_t **set, CellKey *key) {
    const char *hex = json_string_value(json_object_get(entry, "cell")), *name = NULL;
    json_t *value = NULL;
    *set = json_object_get(entry, "set");
    if (!hex || strlen(hex) != CELL_KEY_LENGTH || hex[strspn(hex, "0123456789abcdef")] ||
        json_object_size(*set) < 1 || json_object_size(*set) > MAX_VARIED)
        return false;
    json_object_foreach(*set, name, value) {
        if (!json_is_string(value))
            return false;
    }
    memcpy(key->hex, hex, sizeof key->hex);
    return true;
}

Status folder_visit(const char *folder, CellVisitor *visit, void *context, Error *error) {
    Path path = path_of("%s/index.jsonl", folder);
    FILE *index = fopen(path.text, "re");
    if (!index)
        return errno == ENOENT
                   ? STATUS_OK
                   : error_at(error, path.text, 0, "cannot be read: %s", strerror(errno));
    Status status = STATUS_OK;
    char *line = NULL;
    size_t capacity = 0;
    for (long number = 1; status == STATUS_OK && getline(&line, &capacity, index) > 0; number++) {
        json_t *entry = json_loads(line, 0, NULL), *set = NULL;
        CellKey key;
        status = read_entry(entry, &set, &key)
                     ? visit(context, set, &key, error)
                     : error_at(error, path.text, number,
                                "this line is damaged; delete the file and run the sweep again");
        json_decref(entry);
    }
    free(line);
    fclose(index);
    return status;
}
