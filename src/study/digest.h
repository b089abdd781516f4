/* SHA-256, in hexadecimal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char hex[65];
} Digest;

Digest digest_of_text(const char *text);

/* False, having read nothing, if `path` is no regular file that can be read. */
bool digest_of_file(const char *path, Digest *digest);

/* Starts as {0}. Threads may share it. */
typedef struct {
    size_t count, capacity;
    struct KnownDigest *known;
} DigestCache;

/* Reads a file again only if its size or its time of change differs. */
bool digest_of_file_cached(DigestCache *cache, const char *path, Digest *digest);
void digest_cache_free(DigestCache *cache);
