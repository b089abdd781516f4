/* Reading a small file into memory. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* Gives the bytes, followed by a NUL, for the caller to free. Refuses more than `limit` bytes, in a
 * message that calls the file `what`, such as "a scenario". */
Status whole_file_read(const char *path, size_t limit, const char *what, char **bytes, size_t *size,
                       Error *error);
