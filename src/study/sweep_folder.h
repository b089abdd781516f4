/* The folder that a sweep is stored in; docs/sweeps.md gives its format. Every file appears whole
 * or not at all, and any number of processes may share the folder. */
#pragma once

#include <limits.h>

#include "base/output_file.h"
#include "study/cell.h"

typedef struct {
    char text[PATH_MAX];
} Path;

/* A path that is too long comes out as "", which nothing opens. */
PRINTF_LIKE(1) Path path_of(const char *format, ...);

/* Makes the folder if need be. Refuses one of a newer format, or with another program's files
 * under the names that a sweep writes. */
Status folder_prepare(const char *folder, Error *error);

bool folder_is_sweep(const char *folder);

/* Holds a cell, or with a NULL key the merged files, against other sweeps. A lock ends with its
 * process. On a file system without locks it is given at once: work may then be done twice, but
 * nothing is lost. */
typedef struct {
    int descriptor;
    bool exclusive; /* false if the file system has no locks */
} FolderLock;

/* False if another sweep holds it. */
bool folder_try_lock(const char *folder, const CellKey *key, FolderLock *lock);
Status folder_lock(const char *folder, const CellKey *key, const Control *control, FolderLock *lock,
                   Error *error);
void folder_unlock(FolderLock *lock);

/* Opens a file that the lock covers, first clearing what a killed writer left of it. */
Status folder_open_output(const FolderLock *lock, const char *path, OutputFile *file, Error *error);

bool folder_has_cell(const char *folder, const CellKey *key);
Status folder_store_cell(const char *folder, const FolderLock *lock, const CellKey *key,
                         const char *text, Error *error);

/* The cell's comparison, for the caller to free; NULL if it is missing or damaged. */
json_t *folder_read_cell(const char *folder, const CellKey *key);

/* The same for a cell that must be there. */
Status folder_require_cell(const char *folder, const CellKey *key, json_t **comparison,
                           Error *error);

/* The same from the text of a cell's file; NULL if it is another cell's. */
json_t *cell_comparison(const char *text, const CellKey *key);

Status folder_read_manifest(const char *folder, json_t **manifest, Error *error);

/* `set` has the cell's value of each varied key. */
typedef Status CellVisitor(void *context, json_t *set, const CellKey *key, Error *error);

/* Visits the cells of the merged results, in order. */
Status folder_visit(const char *folder, CellVisitor *visit, void *context, Error *error);
