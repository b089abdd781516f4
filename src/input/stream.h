/* The bytes of a file or of standard input, unpacked if they are gzip or zstd. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct ByteStream ByteStream;

/* "-" is standard input. `name` stands for the file in messages, and must outlive the stream. */
Status stream_open(const char *path, const char *name, ByteStream **stream, Error *error);
void stream_close(ByteStream *stream);

/* Fills `bytes`; `count` is less than `size` only at the end. */
Status stream_read(ByteStream *stream, char *bytes, size_t size, size_t *count, Error *error);
