#include "input/stream.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/memory.h"

/* Real traces pack to between a third and a fiftieth. */
enum { MAX_EXPANSION = 200, ALWAYS_UNPACKED = 32 << 20 };

typedef enum { PACKING_NONE, PACKING_GZIP, PACKING_ZSTD } Packing;

struct ByteStream {
    const char *name;
    FILE *file;
    Packing packing;
    z_stream gzip;
    ZSTD_DStream *zstd;
    bool within_frame;
    uint64_t packed, unpacked; /* bytes so far */
    size_t at, end;            /* what is left in `input` */
    unsigned char input[1 << 16];
};

static const struct {
    const char *magic;
    const char *advice;
} UNREADABLE[] = {
    {"BZh91AY", "bzip2; pipe it through 'bzip2 -dc' and give '-' as the file"},
    {"\xfd\x37zXZ", "xz; pipe it through 'xz -dc' and give '-' as the file"},
    {"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {"PAR1", "Parquet; export it as CSV"},
};

static Status read_file(ByteStream *stream, void *bytes, size_t size, size_t *count, Error *error) {
    *count = fread(bytes, 1, size, stream->file);
    if (ferror(stream->file))
        return error_at(error, stream->name, 0, "cannot read it: %s", strerror(errno));
    stream->packed += *count;
    return STATUS_OK;
}

static bool starts_with(const ByteStream *stream, const char *magic) {
    return stream->end >= strlen(magic) && memcmp(stream->input, magic, strlen(magic)) == 0;
}

static Status start(ByteStream *stream, Error *error) {
    if (!stream->file)
        return error_at(error, stream->name, 0, "cannot open it: %s", strerror(errno));
    TRY(read_file(stream, stream->input, sizeof stream->input, &stream->end, error));
    for (int i = 0; i < COUNT_OF(UNREADABLE); i++)
        if (starts_with(stream, UNREADABLE[i].magic))
            return error_at(error, stream->name, 0, "this is %s", UNREADABLE[i].advice);
    if (starts_with(stream, "\x1f\x8b")) {
        if (inflateInit2(&stream->gzip, 16 + MAX_WBITS) != Z_OK)
            return error_memory(error);
        stream->packing = PACKING_GZIP;
    } else if (starts_with(stream, "\x28\xb5\x2f\xfd") || starts_with(stream, "\x50\x2a\x4d\x18")) {
        stream->zstd = ZSTD_createDStream();
        if (!stream->zstd)
            return error_memory(error);
        stream->packing = PACKING_ZSTD;
    }
    return STATUS_OK;
}

Status stream_open(const char *path, const char *name, ByteStream **stream, Error *error) {
    *stream = calloc(1, sizeof **stream);
    if (!*stream)
        return error_memory(error);
    (*stream)->name = name;
    (*stream)->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    Status status = start(*stream, error);
    if (status != STATUS_OK) {
        stream_close(*stream);
        *stream = NULL;
    }
    return status;
}

void stream_close(ByteStream *stream) {
    if (!stream)
        return;
    if (stream->packing == PACKING_GZIP)
        inflateEnd(&stream->gzip);
    ZSTD_freeDStream(stream->zstd);
    if (stream->file && stream->file != stdin)
        fclose(stream->file);
    free(stream);
}

static Status unpack_gzip(ByteStream *stream, ZSTD_outBuffer *out, Error *error) {
    z_stream *gzip = &stream->gzip;
    gzip->next_in = stream->input + stream->at;
    gzip->avail_in = (uInt)(stream->end - stream->at);
    gzip->next_out = (Bytef *)out->dst + out->pos;
    gzip->avail_out = (uInt)(out->size - out->pos);
    int result = inflate(gzip, Z_NO_FLUSH);
    if (result == Z_MEM_ERROR)
        return error_memory(error);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
        return error_at(error, stream->name, 0, "the gzip data is corrupt (%s); fetch it again",
                        gzip->msg ? gzip->msg : "unknown cause");
    stream->at = stream->end - gzip->avail_in;
    out->pos = out->size - gzip->avail_out;
    stream->within_frame = result != Z_STREAM_END;
    if (!stream->within_frame)
        inflateReset(gzip);
    return STATUS_OK;
}

static Status unpack_zstd(ByteStream *stream, ZSTD_outBuffer *out, Error *error) {
    ZSTD_inBuffer in = {stream->input, stream->end, stream->at};
    size_t result = ZSTD_decompressStream(stream->zstd, out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return error_memory(error);
    if (ZSTD_isError(result))
        return error_at(error, stream->name, 0, "the zstd data is corrupt (%s); fetch it again",
                        ZSTD_getErrorName(result));
    stream->at = in.pos;
    stream->within_frame = result != 0;
    return STATUS_OK;
}

static Status unpack(ByteStream *stream, ZSTD_outBuffer *out, Error *error) {
    while (out->pos < out->size) {
        if (stream->at == stream->end) {
            stream->at = 0;
            TRY(read_file(stream, stream->input, sizeof stream->input, &stream->end, error));
        }
        if (stream->end == 0 && !stream->within_frame)
            break;
        size_t before = out->pos;
        TRY((stream->packing == PACKING_GZIP ? unpack_gzip : unpack_zstd)(stream, out, error));
        if (stream->end == 0 && stream->within_frame && out->pos == before)
            return error_at(error, stream->name, 0, "the %s data is cut off; fetch it again",
                            stream->packing == PACKING_GZIP ? "gzip" : "zstd");
    }
    stream->unpacked += out->pos;
    uint64_t used = stream->packed - (stream->end - stream->at);
    if (stream->unpacked > ALWAYS_UNPACKED && stream->unpacked / MAX_EXPANSION > used)
        return error_at(error, stream->name, 0,
                        "it unpacks to over %d times its size, which is the limit; if it is sound, "
                        "unpack it first",
                        MAX_EXPANSION);
    return STATUS_OK;
}

Status stream_read(ByteStream *stream, char *bytes, size_t size, size_t *count, Error *error) {
    if (stream->packing != PACKING_NONE) {
        ZSTD_outBuffer out = {bytes, size, 0};
        TRY(unpack(stream, &out, error));
        *count = out.pos;
        return STATUS_OK;
    }
    size_t held = stream->end - stream->at < size ? stream->end - stream->at : size;
    memcpy(bytes, stream->input + stream->at, held);
    stream->at += held;
    TRY(read_file(stream, bytes + held, size - held, count, error));
    *count += held;
    return STATUS_OK;
}
