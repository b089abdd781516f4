#include "base/whole_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { CHUNK = 1 << 16 };

Status whole_file_read(const char *path, size_t limit, const char *what, char **bytes, size_t *size,
                       Error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return error_at(error, path, 0, "cannot open it: %s", strerror(errno));
    char *content = NULL;
    size_t used = 0, capacity = 0;
    Status status = STATUS_OK;
    do {
        if (!RESERVE(content, capacity, used + CHUNK + 1)) {
            status = error_memory(error);
            break;
        }
        used += fread(content + used, 1, CHUNK, stream);
        content[used] = '\0';
        if (ferror(stream))
            status = error_at(error, path, 0, "cannot read it: %s", strerror(errno));
        else if (used > limit)
            status = error_at(error, path, 0, "%s may be at most %zu %s", what,
                              limit >> 20 ? limit >> 20 : limit, limit >> 20 ? "MB" : "bytes");
    } while (status == STATUS_OK && !feof(stream));
    fclose(stream);
    if (status != STATUS_OK) {
        free(content);
        return status;
    }
    *bytes = content;
    *size = used;
    return STATUS_OK;
}
