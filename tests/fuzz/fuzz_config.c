/* The dispatcher's configuration. */
#include "fuzz.h"
#include "serve/config.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size);
    /* That key names a file to open, and an escape could spell it. */
    bool opens_a_file = strcasestr(text, "token") || strchr(text, '\\');
    Arena arena = {0};
    Error error;
    if (!opens_a_file)
        fuzz_require(serve_config_read(fuzz_file((const uint8_t *)text, strlen(text)), &arena,
                                       &(ServeConfig){0}, &error) != STATUS_FAILED);
    arena_free(&arena);
    free(text);
    return 0;
}
