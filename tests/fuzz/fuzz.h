/* What the libFuzzer targets share. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_require(int condition) {
    if (!condition)
        abort();
}

/* The input up to its first NUL, for the caller to free. */
static inline char *fuzz_text(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    fuzz_require(text != NULL);
    return text;
}

/* The one format that run.sh wants fuzzed, or NULL for any. */
static inline const char *fuzz_format(void) {
    const char *format = getenv("SKEDGE_FUZZ_FORMAT");
    return format && *format ? format : NULL;
}

/* The path of a file in memory that holds the input, until the next call. */
static inline const char *fuzz_file(const uint8_t *data, size_t size) {
    static int file = -1;
    static char path[40];
    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    fuzz_require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}
