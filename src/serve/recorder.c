#include "serve/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_WAITING_ROWS = 1000 };

static const char HEADER[] = "arrival,duration,class,hint,node,advice,response\n";

/* All of the text, or none of it. */
static bool append(int file, const char *text, size_t size) {
    off_t before = lseek(file, 0, SEEK_END);
    for (ssize_t written; size > 0; text += written, size -= (size_t)written)
        if ((written = write(file, text, size)) <= 0) {
            int cause = errno;
            errno = ftruncate(file, before) == 0 ? cause : errno;
            return false;
        }
    return true;
}

static Status open_file(Recorder *recorder, Error *error) {
    int file = open(recorder->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0640);
    char start[sizeof HEADER] = "";
    ssize_t size = file < 0 ? -1 : pread(file, start, strlen(HEADER), 0);
    Status status = STATUS_OK;
    if (size < 0)
        status = error_at(error, recorder->path, 0, "cannot record here: %s", strerror(errno));
    else if (size > 0 && strcmp(start, HEADER) != 0)
        status = error_at(error, recorder->path, 1,
                          "this is not a recording of serve; move it, or record to another file");
    if (status == STATUS_OK) {
        if (recorder->file >= 0)
            close(recorder->file);
        recorder->file = file;
    } else if (file >= 0) {
        close(file);
    }
    return status;
}

Status recorder_open(Recorder *recorder, const char *path, const Control *control, Error *error) {
    *recorder = (Recorder){.path = path, .file = -1, .control = control};
    if (!path)
        return STATUS_OK;
    if (!(recorder->rows.stream = open_memstream(&recorder->text, &recorder->size)))
        return error_memory(error);
    return open_file(recorder, error);
}

static Status write_rows(Recorder *recorder, Error *error) {
    struct stat open, named;
    if (fstat(recorder->file, &open) != 0 || stat(recorder->path, &named) != 0 ||
        open.st_ino != named.st_ino || open.st_dev != named.st_dev)
        TRY(open_file(recorder, error));
    bool is_empty = lseek(recorder->file, 0, SEEK_END) == 0;
    if (fflush(recorder->rows.stream) != 0 ||
        (is_empty && !append(recorder->file, HEADER, strlen(HEADER))) ||
        !append(recorder->file, recorder->text, recorder->size))
        return error_failed(error, "cannot record to %s: %s", recorder->path, strerror(errno));
    return STATUS_OK;
}

void recorder_flush(Recorder *recorder) {
    if (!recorder->row_count)
        return;
    Error error;
    bool failed = write_rows(recorder, &error) != STATUS_OK;
    if (failed && !recorder->is_failing)
        control_warn(recorder->control, "%s; tasks go unrecorded until that is mended",
                     error.message);
    recorder->is_failing = failed;
    recorder->row_count = 0;
    rewind(recorder->rows.stream);
}

static double to_microseconds(double seconds) {
    return round(seconds * 1e6) / 1e6;
}

void recorder_add(Recorder *recorder, const RecordedTask *task) {
    if (!recorder->path)
        return;
    Csv *csv = &recorder->rows;
    csv_number(csv, to_microseconds(task->arrival));
    csv_number(csv, fmax(to_microseconds(task->duration), 1e-6));
    csv_text(csv, task->class_name);
    csv_number(csv, task->hint > 0 ? task->hint : NAN);
    csv_text(csv, task->node);
    csv_text(csv, task->advice);
    csv_number(csv, to_microseconds(task->response));
    csv_end_row(csv);
    if (++recorder->row_count == MOST_WAITING_ROWS)
        recorder_flush(recorder);
}

void recorder_close(Recorder *recorder) {
    if (!recorder->path)
        return;
    recorder_flush(recorder);
    if (recorder->rows.stream)
        fclose(recorder->rows.stream);
    free(recorder->text);
    if (recorder->file >= 0)
        close(recorder->file);
    recorder->path = NULL;
}
