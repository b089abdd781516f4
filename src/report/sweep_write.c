#include <errno.h>
#include <stdlib.h>

#include "report/sweep_report.h"
#include "report/sweep_summary.h"
#include "study/sweep_folder.h"

typedef struct {
    const char *folder;
    FILE *stream;
    bool begun;
} JsonCells;

/* One cell to a line, so that none is held while the next is read. */
static Status write_cell(void *context, json_t *set, const CellKey *key, Error *error) {
    JsonCells *cells = context;
    json_t *comparison = NULL;
    TRY(folder_require_cell(cells->folder, key, &comparison, error));
    json_t *cell = json_pack("{sO so}", "set", set, "comparison", comparison);
    if (!cell)
        return error_memory(error);
    fputs(cells->begun ? ",\n" : "\n", cells->stream);
    cells->begun = true;
    json_dumpf(cell, cells->stream, JSON_REAL_PRECISION(15));
    json_decref(cell);
    return STATUS_OK;
}

static Status write_json(const char *folder, FILE *stream, Error *error) {
    json_t *manifest = NULL;
    TRY(folder_read_manifest(folder, &manifest, error));
    fputs("{\"manifest\": ", stream);
    json_dumpf(manifest, stream, 0);
    json_decref(manifest);
    fputs(",\n\"cells\": [", stream);
    TRY(folder_visit(folder, write_cell, &(JsonCells){folder, stream, false}, error));
    fputs("\n]}\n", stream);
    return STATUS_OK;
}

static Status copy_results(const char *folder, FILE *stream, Error *error) {
    json_t *manifest = NULL;
    TRY(folder_read_manifest(folder, &manifest, error));
    json_decref(manifest);
    Path path = path_of("%s/results.csv", folder);
    FILE *results = fopen(path.text, "re");
    if (!results)
        return error_at(error, path.text, 0, "cannot be read: %s", strerror(errno));
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, results)) > 0;)
        fwrite(block, 1, size, stream);
    bool failed = ferror(results);
    fclose(results);
    return failed ? error_failed(error, "%s: could not be read to its end", path.text) : STATUS_OK;
}

Status sweep_write(const char *folder, Format format, bool styled, FILE *stream, Error *error) {
    if (format == FORMAT_JSON)
        return write_json(folder, stream, error);
    if (format == FORMAT_CSV)
        return copy_results(folder, stream, error);
    SweepSummary summary;
    Sheet sheet = {.styled = styled};
    Status status = sweep_summary_read(folder, &summary, error);
    if (status == STATUS_OK) {
        sweep_table(&sheet, &summary, true);
        status = sheet_write(&sheet, format, stream, error);
    }
    sheet_free(&sheet);
    sweep_summary_free(&summary);
    return status;
}
