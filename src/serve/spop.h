/* The encoding of SPOP 2.0, the protocol of HAProxy's offload engine (SPOE.txt in its manual). */
#pragma once

#include <stdint.h>

#include "input/span.h"

enum { SPOP_LENGTH_BYTES = 4, SPOP_LEAST_FRAME = 256, SPOP_GREATEST_FRAME = 16380 };

typedef enum {
    SPOP_FRAGMENT = 0,
    SPOP_HAPROXY_HELLO = 1,
    SPOP_HAPROXY_DISCONNECT = 2,
    SPOP_NOTIFY = 3,
    SPOP_AGENT_HELLO = 101,
    SPOP_AGENT_DISCONNECT = 102,
    SPOP_ACK = 103,
} SpopFrameType;

typedef struct {
    int type;
    bool is_final;
    uint64_t stream, frame;
} SpopHeader;

typedef struct {
    Span name;
    int64_t number; /* also of a boolean */
    Span text;      /* empty unless it is text */
} SpopItem;

/* Reading past the end, or anything malformed, sets `failed` and gives empty values. */
typedef struct {
    Span rest;
    bool failed;
} SpopReader;

static inline bool spop_has_more(const SpopReader *reader) {
    return !reader->failed && !span_is_empty(reader->rest);
}

uint32_t spop_read_word(SpopReader *reader);
int spop_read_byte(SpopReader *reader);
uint64_t spop_read_varint(SpopReader *reader);
Span spop_read_name(SpopReader *reader);
SpopItem spop_read_item(SpopReader *reader);
SpopHeader spop_read_header(SpopReader *reader);

/* One frame with its length in front, which every peer can take. What does not fit sets `failed`.
 */
typedef struct {
    size_t size;
    bool failed;
    char bytes[SPOP_LENGTH_BYTES + SPOP_LEAST_FRAME];
} SpopWriter;

/* Starts the writer anew. */
void spop_write_header(SpopWriter *writer, SpopFrameType type, uint64_t stream, uint64_t frame);
void spop_write_byte(SpopWriter *writer, int byte);
void spop_write_varint(SpopWriter *writer, uint64_t value);
void spop_write_text(SpopWriter *writer, const char *name, const char *text);
void spop_write_number(SpopWriter *writer, const char *name, uint32_t number);
