/* A text file, line by line: UTF-8, or UTF-16 with a byte-order mark; LF, CRLF or CR. */
#pragma once

#include <iconv.h>

#include "base/control.h"
#include "input/span.h"
#include "input/stream.h"

enum { MAX_LINE = 1000000 };

typedef struct {
    const char *name; /* of the file, for messages */
    long number;      /* of the line last given, from 1 */
    bool unfinished;  /* that line ends the file, with no line end */
    Status status;    /* why lines_next gave false: STATUS_OK at the end */

    Error *error;
    const Control *control;
    ByteStream *stream;
    iconv_t utf16; /* or NULL */
    char *wide;    /* UTF-16 not yet converted */
    size_t wide_count;
    char *buffer;
    size_t capacity, block; /* bytes of the buffer, and of the last read */
    const char *at, *end;
    char line_end;
    bool ended, sampling;
} Lines;

/* "-" is standard input. Later failures are written to the same `error`. Close it either way. */
Status lines_open(Lines *lines, const char *path, const Control *control, Error *error);
void lines_close(Lines *lines);

/* The line lasts until the next call. */
bool lines_next(Lines *lines, Span *line);

/* The same, passing over blank lines and trimming the others. */
bool lines_next_filled(Lines *lines, Span *line);

/* Whether a trimmed line that is not empty is a comment, or a fence round text that was pasted. */
static inline bool line_is_remark(Span line) {
    return (*line.at == '#' && span_starts(line, "# ")) ||
           (*line.at == '`' && span_starts(line, "```"));
}

/* A look ahead, which consumes nothing. It ends with the text already in memory, which is a
 * megabyte when the file has just been opened, and needs no closing. */
Lines lines_sample(const Lines *lines);
