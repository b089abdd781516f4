/* Appends completed tasks to a native trace. The file only ever grows by whole rows. */
#pragma once

#include <stdio.h>

#include "base/control.h"
#include "base/csv.h"

typedef struct {
    const char *path; /* NULL while nothing is recorded */
    int file;
    Csv rows; /* those not yet written, in `text` */
    char *text;
    size_t size;
    int row_count;
    bool is_failing;
    const Control *control;
} Recorder;

typedef struct {
    double arrival;  /* seconds since 1970 */
    double duration; /* seconds that it would run on a core of mean speed */
    double response, hint;
    const char *class_name, *node, *advice; /* the last may be NULL */
} RecordedTask;

/* Refuses a file that holds anything but an earlier recording. `path` may be NULL, and must
 * outlive the recorder, which must stay put. Close it even if this fails. */
Status recorder_open(Recorder *recorder, const char *path, const Control *control, Error *error);
void recorder_close(Recorder *recorder);

void recorder_add(Recorder *recorder, const RecordedTask *task);

/* Writes the waiting rows, to a new file if the old one was moved away. A failure loses those rows
 * and gives a warning; it never stops the dispatcher. */
void recorder_flush(Recorder *recorder);
