/* One conversation with HAProxy's offload engine: bytes in, frames out. The messages are those of
 * deploy/skedge-spoe.conf. */
#pragma once

#include "serve/dispatcher.h"
#include "serve/spop.h"

/* Starts as {0}. */
typedef struct {
    uint32_t frame_limit; /* 0 until the greeting */
    bool is_over;         /* close the connection once the last reply is sent */
} SpoeSession;

/* Answers the first frame of `input` and steps over it. False if it has not all come yet, or the
 * session is over. `reply->size` is 0 for a frame that needs no answer. */
bool spoe_answer(SpoeSession *session, Dispatcher *dispatcher, double now, Span *input,
                 SpopWriter *reply);
