#include "serve/spop.h"

#include <arpa/inet.h>

enum {
    TYPE_NULL,
    TYPE_BOOLEAN,
    TYPE_INT32,
    TYPE_UINT32,
    TYPE_INT64,
    TYPE_UINT64,
    TYPE_IPV4,
    TYPE_IPV6,
    TYPE_STRING,
    TYPE_BINARY,
};

enum { FLAG_FINAL = 1, FLAG_TRUE = 0x10, FIRST_LONG_VARINT = 240 };

static Span read_bytes(SpopReader *reader, uint64_t count) {
    reader->failed |= count > span_length(reader->rest);
    Span bytes = {reader->rest.at, reader->rest.at + (reader->failed ? 0 : count)};
    reader->rest.at = bytes.end;
    return bytes;
}

int spop_read_byte(SpopReader *reader) {
    Span byte = read_bytes(reader, 1);
    return reader->failed ? 0 : (unsigned char)*byte.at;
}

uint32_t spop_read_word(SpopReader *reader) {
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | (uint32_t)spop_read_byte(reader);
    return word;
}

/* Each byte is added whole, its continuation bit too, so no number has two spellings. */
uint64_t spop_read_varint(SpopReader *reader) {
    uint64_t value = (uint64_t)spop_read_byte(reader);
    bool goes_on = value >= FIRST_LONG_VARINT;
    for (int shift = 4; goes_on && shift < 64; shift += 7) {
        int byte = spop_read_byte(reader);
        value += (uint64_t)byte << shift;
        goes_on = byte >= 128;
    }
    reader->failed |= goes_on;
    return value;
}

Span spop_read_name(SpopReader *reader) {
    return read_bytes(reader, spop_read_varint(reader));
}

SpopItem spop_read_item(SpopReader *reader) {
    SpopItem item = {.name = spop_read_name(reader), .text = EMPTY_SPAN};
    int byte = spop_read_byte(reader), type = byte & 0xf;
    if (type == TYPE_BOOLEAN) {
        item.number = (byte & FLAG_TRUE) != 0;
    } else if (type >= TYPE_INT32 && type <= TYPE_UINT64) {
        item.number = (int64_t)spop_read_varint(reader);
    } else if (type == TYPE_IPV4 || type == TYPE_IPV6) {
        read_bytes(reader, type == TYPE_IPV4 ? 4 : 16);
    } else if (type == TYPE_STRING || type == TYPE_BINARY) {
        item.text = spop_read_name(reader);
    } else {
        reader->failed |= type != TYPE_NULL;
    }
    return item;
}

SpopHeader spop_read_header(SpopReader *reader) {
    SpopHeader header = {.type = spop_read_byte(reader)};
    header.is_final = spop_read_word(reader) & FLAG_FINAL;
    header.stream = spop_read_varint(reader);
    header.frame = spop_read_varint(reader);
    return header;
}

static void write_bytes(SpopWriter *writer, const void *bytes, size_t count) {
    writer->failed |= count > sizeof writer->bytes - writer->size;
    if (writer->failed)
        return;
    memcpy(writer->bytes + writer->size, bytes, count);
    writer->size += count;
    uint32_t length = htonl((uint32_t)writer->size - SPOP_LENGTH_BYTES);
    memcpy(writer->bytes, &length, sizeof length);
}

void spop_write_byte(SpopWriter *writer, int byte) {
    write_bytes(writer, &(unsigned char){(unsigned char)byte}, 1);
}

void spop_write_varint(SpopWriter *writer, uint64_t value) {
    if (value >= FIRST_LONG_VARINT) {
        spop_write_byte(writer, (int)(value & 0xf) | FIRST_LONG_VARINT);
        for (value = (value - FIRST_LONG_VARINT) >> 4; value >= 128; value = (value - 128) >> 7)
            spop_write_byte(writer, (int)(value & 0x7f) | 128);
    }
    spop_write_byte(writer, (int)value);
}

void spop_write_header(SpopWriter *writer, SpopFrameType type, uint64_t stream, uint64_t frame) {
    writer->size = SPOP_LENGTH_BYTES;
    writer->failed = false;
    write_bytes(writer, (unsigned char[]){(unsigned char)type, 0, 0, 0, FLAG_FINAL}, 5);
    spop_write_varint(writer, stream);
    spop_write_varint(writer, frame);
}

static void write_name(SpopWriter *writer, const char *name) {
    spop_write_varint(writer, strlen(name));
    write_bytes(writer, name, strlen(name));
}

void spop_write_text(SpopWriter *writer, const char *name, const char *text) {
    write_name(writer, name);
    spop_write_byte(writer, TYPE_STRING);
    write_name(writer, text);
}

void spop_write_number(SpopWriter *writer, const char *name, uint32_t number) {
    write_name(writer, name);
    spop_write_byte(writer, TYPE_UINT32);
    spop_write_varint(writer, number);
}
