#include "study/digest.h"

#include <sha2.h>
#include <string.h>
#include <sys/stat.h>

Digest digest_of_text(const char *text) {
    Digest digest;
    SHA256Data((const uint8_t *)text, strlen(text), digest.hex);
    return digest;
}

bool digest_of_file(const char *path, Digest *digest) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && SHA256File(path, digest->hex);
}
