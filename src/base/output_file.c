#include "base/output_file.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *open_beside(OutputFile *file) {
    uint64_t tag = 0;
    if (getentropy(&tag, sizeof tag) != 0 ||
        asprintf(&file->temporary, "%s.%016llx.tmp", file->path, (unsigned long long)tag) < 0) {
        file->temporary = NULL;
        return NULL;
    }
    return fopen(file->temporary, "wbxe");
}

Status output_open(OutputFile *file, const char *path, Error *error) {
    *file = (OutputFile){0};
    struct stat target;
    bool exists = stat(path, &target) == 0;
    bool in_place = exists && !S_ISREG(target.st_mode);
    file->path = exists && !in_place ? realpath(path, NULL) : strdup(path);
    if (file->path)
        file->stream = in_place ? fopen(path, "wbe") : open_beside(file);
    if (!file->stream) {
        bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EMFILE || errno == ENOMEM;
        Status status = is_full ? STATUS_FAILED : STATUS_BAD_INPUT;
        error_write(error, status, path, 0, "cannot be written: %s", strerror(errno));
        output_close(file, status, error);
        return status;
    }
    if (exists && !in_place)
        fchmod(fileno(file->stream), target.st_mode & 0777);
    return STATUS_OK;
}

static bool put_in_place(const OutputFile *file) {
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return false;
    return !file->temporary ||
           (fsync(fileno(file->stream)) == 0 && rename(file->temporary, file->path) == 0);
}

Status output_close(OutputFile *file, Status status, Error *error) {
    if (file->stream) {
        if (status == STATUS_OK && !put_in_place(file))
            status =
                error_failed(error, "%s: could not be written: %s", file->path, strerror(errno));
        fclose(file->stream);
        if (status != STATUS_OK && file->temporary)
            unlink(file->temporary);
    }
    free(file->path);
    free(file->temporary);
    *file = (OutputFile){0};
    return status;
}

bool output_caused(const Error *error) {
    return strstr(error->message, "not be written: ") != NULL;
}
