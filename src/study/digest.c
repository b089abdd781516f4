#include "study/digest.h"

#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"

Digest digest_of_text(const char *text) {
    Digest digest;
    SHA256Data((const uint8_t *)text, strlen(text), digest.hex);
    return digest;
}

bool digest_of_file(const char *path, Digest *digest) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && SHA256File(path, digest->hex);
}

struct KnownDigest {
    struct stat file;
    Digest digest;
};

static bool is_unchanged(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static bool look_up(DigestCache *cache, const char *path, const struct stat *file, Digest *digest) {
    for (size_t i = 0; i < cache->count; i++)
        if (is_unchanged(&cache->known[i].file, file)) {
            *digest = cache->known[i].digest;
            return true;
        }
    if (!digest_of_file(path, digest))
        return false;
    if (RESERVE(cache->known, cache->capacity, cache->count + 1))
        cache->known[cache->count++] = (struct KnownDigest){*file, *digest};
    return true;
}

bool digest_of_file_cached(DigestCache *cache, const char *path, Digest *digest) {
    struct stat file;
    bool found = stat(path, &file) == 0;
#pragma omp critical(skedge_digests)
    found = found && look_up(cache, path, &file, digest);
    return found;
}

void digest_cache_free(DigestCache *cache) {
    free(cache->known);
    *cache = (DigestCache){0};
}
