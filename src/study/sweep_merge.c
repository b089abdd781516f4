/* A sweep's results.csv, index and manifest, from its stored cells. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_output.h"
#include "base/name_index.h"
#include "study/results.h"
#include "study/sweep.h"
#include "study/sweep_folder.h"

/* The index goes in place last, so that a merge that is killed is done again in full. */
enum { RESULTS, MANIFEST, INDEX, FILE_COUNT };
static const char *const FILE_NAMES[] = {"results.csv", "manifest.json", "index.jsonl"};

typedef struct {
    Sweep *sweep;
    const Control *control;
    NameIndex planned; /* cells by key */
    OutputFile files[FILE_COUNT];
    Csv csv;
    json_int_t cell_count;
    bool supersedes; /* the files in place have rows that the new ones will not */
} Merge;

static Status write_cell(Merge *merge, const char *const *values, const CellKey *key,
                         Error *error) {
    const Grid *grid = &merge->sweep->maker.grid;
    if (control_stopped(merge->control))
        return error_interrupted(error);
    json_t *comparison = folder_read_cell(merge->sweep->folder, key);
    if (!comparison)
        return STATUS_OK;
    const json_t *results = json_object_get(comparison, "results");
    for (size_t row = 0; row < json_array_size(results); row++) {
        for (int i = 0; i < grid->key_count; i++)
            csv_text(&merge->csv, values[i]);
        results_csv_row(&merge->csv, json_array_get(results, row), false);
    }
    json_decref(comparison);
    json_t *set = json_object();
    for (int i = 0; i < grid->key_count; i++)
        set = json_with_key(set, grid->keys[i], json_text(values[i]));
    json_t *entry = json_pack("{so ss}", "set", set, "cell", key->hex);
    if (!entry)
        return error_memory(error);
    json_dumpf(entry, merge->files[INDEX].stream, JSON_COMPACT);
    fputc('\n', merge->files[INDEX].stream);
    json_decref(entry);
    merge->cell_count++;
    return STATUS_OK;
}

/* Keeps a cell of an earlier sweep if this one, given its values, would come to the same key. */
static Status carry_over(void *context, json_t *set, const CellKey *key, Error *error) {
    Merge *merge = context;
    CellMaker *maker = &merge->sweep->maker;
    if (name_index_find(&merge->planned, key->hex) >= 0)
        return STATUS_OK;
    const char *values[MAX_VARIED];
    bool fits = json_object_size(set) == (size_t)maker->grid.key_count;
    for (int i = 0; i < maker->grid.key_count; i++)
        fits &= (values[i] = json_string_value(json_object_get(set, maker->grid.keys[i]))) != NULL;
    CellKey now;
    if (fits && cell_check(maker, values, NULL, &now, NULL, error) == STATUS_OK &&
        strcmp(now.hex, key->hex) == 0)
        return write_cell(merge, values, key, error);
    merge->supersedes = true;
    return STATUS_OK;
}

static Status keep_earlier(const Merge *merge, Error *error) {
    const char *folder = merge->sweep->folder;
    Digest digest = {""};
    Path index = path_of("%s/%s", folder, FILE_NAMES[INDEX]);
    digest_of_file(index.text, &digest);
    Path earlier = path_of("%s/earlier/%.12s", folder, digest.hex);
    mkdir(path_of("%s/earlier", folder).text, 0777);
    mkdir(earlier.text, 0777);
    for (int i = 0; i < INDEX; i++) {
        Path from = path_of("%s/%s", folder, FILE_NAMES[i]);
        Path to = path_of("%s/%s", earlier.text, FILE_NAMES[i]);
        if (access(to.text, F_OK) != 0 && rename(from.text, to.text) != 0 &&
            access(from.text, F_OK) == 0)
            return error_failed(error, "%s: could not be kept as %s: %s", from.text, to.text,
                                strerror(errno));
    }
    /* With these it opens as a sweep, unless the file system has no links. */
    bool opens = link(index.text, path_of("%s/%s", earlier.text, FILE_NAMES[INDEX]).text) == 0 &&
                 symlink("../../cells", path_of("%s/cells", earlier.text).text) == 0;
    control_warn(merge->control,
                 "%s held results for other settings or inputs; they are now in %s%s", folder,
                 earlier.text, opens ? ", which inspect opens" : "");
    return STATUS_OK;
}

static json_t *manifest_json(const Merge *merge) {
    const CellMaker *maker = &merge->sweep->maker;
    json_t *varied = json_object();
    for (int i = 0; i < maker->grid.key_count; i++) {
        json_t *values = json_array();
        for (int j = 0; j < maker->grid.value_count[i]; j++)
            values = json_with_item(values, json_text(maker->grid.values[i][j]));
        varied = json_with_key(varied, maker->grid.keys[i], values);
    }
    return json_pack("{si ss so so so sI}", "format", SWEEP_FORMAT_VERSION, "version",
                     SKEDGE_VERSION, "command", json_text(merge->sweep->command), "scenario",
                     json_text(maker->scenario.name), "vary", varied, "cells", merge->cell_count);
}

static Status write_files(Merge *merge, const FolderLock *lock, Error *error) {
    const Sweep *sweep = merge->sweep;
    const Grid *grid = &sweep->maker.grid;
    for (int i = 0; i < FILE_COUNT; i++)
        TRY(folder_open_output(lock, path_of("%s/%s", sweep->folder, FILE_NAMES[i]).text,
                               &merge->files[i], error));
    merge->csv.stream = merge->files[RESULTS].stream;
    for (int i = 0; i < grid->key_count; i++)
        csv_text(&merge->csv,
                 strcmp(grid->keys[i], "objective") ? grid->keys[i] : "objective_name");
    results_csv_header(&merge->csv, false);
    for (int cell = 0; cell < grid->cell_count; cell++) {
        const char *values[MAX_VARIED];
        grid_cell(grid, cell, values);
        if (name_index_add(&merge->planned, sweep->keys[cell].hex, cell) < 0)
            return error_memory(error);
        TRY(write_cell(merge, values, &sweep->keys[cell], error));
        control_progress(merge->control, "merging", (cell + 1.0) / grid->cell_count);
    }
    TRY(folder_visit(sweep->folder, carry_over, merge, error));
    TRY(json_write(manifest_json(merge), merge->files[MANIFEST].stream, error));
    return merge->supersedes ? keep_earlier(merge, error) : STATUS_OK;
}

Status sweep_merge_and_show(Sweep *sweep, const Control *control, MergedHandler *show,
                            const void *context, Error *error) {
    FolderLock lock;
    TRY(folder_lock(sweep->folder, NULL, control, &lock, error));
    Merge merge = {.sweep = sweep, .control = control};
    Status status = write_files(&merge, &lock, error);
    for (int i = 0; i < FILE_COUNT; i++)
        status = output_close(&merge.files[i], status, error);
    name_index_free(&merge.planned);
    if (status == STATUS_OK && show)
        status = show(context, error);
    folder_unlock(&lock);
    return status;
}

Status sweep_merge(Sweep *sweep, const Control *control, Error *error) {
    return sweep_merge_and_show(sweep, control, NULL, NULL, error);
}
