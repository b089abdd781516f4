#include "input/lines.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

/* Reading in blocks that stay in the cache is faster than filling the buffer. They start small, so
 * that a small file takes little memory. */
enum { FIRST_BLOCK = 1 << 12, BLOCK = 1 << 17 };

static Status convert_utf16(Lines *lines, char *to, size_t *count) {
    char *from = lines->wide;
    size_t room = 2 * lines->block;
    bool failed = iconv(lines->utf16, &from, &lines->wide_count, &to, &room) == (size_t)-1;
    if (failed && (errno != EINVAL || lines->ended))
        return error_at(lines->error, lines->name, 0, "its UTF-16 is damaged; save it as UTF-8");
    memmove(lines->wide, from, lines->wide_count);
    *count = 2 * lines->block - room;
    return STATUS_OK;
}

static Status read_block(Lines *lines) {
    if (control_stopped(lines->control))
        return error_interrupted(lines->error);
    size_t held = (size_t)(lines->end - lines->at);
    if (lines->at != lines->buffer)
        memmove(lines->buffer, lines->at, held);
    lines->block = !lines->block ? FIRST_BLOCK : lines->block < BLOCK ? 2 * lines->block : BLOCK;
    if (!RESERVE(lines->buffer, lines->capacity, held + 2 * lines->block))
        return error_memory(lines->error);
    char *to = lines->buffer + held;
    lines->at = lines->buffer;
    lines->end = to;
    size_t count, wanted = lines->block - lines->wide_count;
    TRY(stream_read(lines->stream, lines->utf16 ? lines->wide + lines->wide_count : to, wanted,
                    &count, lines->error));
    lines->ended = count < wanted;
    if (lines->utf16) {
        lines->wide_count += count;
        TRY(convert_utf16(lines, to, &count));
    }
    lines->end += count;
    return STATUS_OK;
}

static Status start_utf16(Lines *lines) {
    lines->wide = malloc(BLOCK);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    lines->utf16 = (intptr_t)converter == -1 ? NULL : converter;
    if (!lines->wide || !lines->utf16)
        return error_memory(lines->error);
    size_t count = lines->wide_count = (size_t)(lines->end - lines->buffer);
    memcpy(lines->wide, lines->buffer, count);
    TRY(convert_utf16(lines, lines->buffer, &count));
    lines->end = lines->buffer + count;
    return STATUS_OK;
}

Status lines_open(Lines *lines, const char *path, const Control *control, Error *error) {
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    *lines = (Lines){.name = name, .error = error, .control = control};
    TRY(stream_open(path, name, &lines->stream, error));
    TRY(read_block(lines));
    Span head = {lines->at, lines->end};
    if (span_starts(head, "\xff\xfe") || span_starts(head, "\xfe\xff"))
        TRY(start_utf16(lines));
    else if (span_starts(head, "\xef\xbb\xbf"))
        lines->at += 3;
    while (!lines->ended && lines->end - lines->at <= MAX_LINE + 1)
        TRY(read_block(lines));
    head = (Span){lines->at, lines->end};
    lines->line_end = !span_find(head, '\n') && span_find(head, '\r') ? '\r' : '\n';
    return STATUS_OK;
}

void lines_close(Lines *lines) {
    stream_close(lines->stream);
    if (lines->utf16)
        iconv_close(lines->utf16);
    free(lines->wide);
    free(lines->buffer);
}

bool lines_next(Lines *lines, Span *line) {
    const char *found;
    while (!(found = span_find((Span){lines->at, lines->end}, lines->line_end))) {
        size_t held = (size_t)(lines->end - lines->at);
        if (held > MAX_LINE + 1 || (lines->ended && held > 0))
            break;
        if (lines->ended || lines->sampling)
            return false;
        lines->status = read_block(lines);
        if (lines->status != STATUS_OK)
            return false;
    }
    *line = (Span){lines->at, found ? found : lines->end};
    lines->at = found ? found + 1 : lines->end;
    lines->unfinished = !found;
    lines->number++;
    while (line->end > line->at && line->end[-1] == '\r')
        line->end--;
    if (span_length(*line) <= MAX_LINE && (found || lines->ended))
        return true;
    lines->status = error_at(lines->error, lines->name, lines->number,
                             "the line is longer than the limit of 1 MB; is this a text file?");
    return false;
}

bool lines_next_filled(Lines *lines, Span *line) {
    while (lines_next(lines, line)) {
        *line = span_trim(*line);
        if (!span_is_empty(*line))
            return true;
    }
    return false;
}

Lines lines_sample(const Lines *lines) {
    Lines sample = *lines;
    sample.sampling = true;
    return sample;
}
