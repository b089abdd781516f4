/* SHA-256, in hexadecimal. */
#pragma once

#include <stdbool.h>

typedef struct {
    char hex[65];
} Digest;

Digest digest_of_text(const char *text);

/* False, having read nothing, if `path` is no regular file that can be read. */
bool digest_of_file(const char *path, Digest *digest);
