#include "serve/spoe.h"

#include "base/number.h"
#include "input/trace/reader.h"
#include "serve/haproxy.h"

/* The protocol's status codes. */
typedef enum {
    PARTING_NORMAL = 0,
    PARTING_TOO_BIG = 3,
    PARTING_INVALID = 4,
    PARTING_VERSION = 8,
    PARTING_FRAME_SIZE = 9,
    PARTING_FRAGMENT = 10,
} Parting;

enum { SET_VARIABLE = 1, SET_VARIABLE_ARGUMENTS = 3, SCOPE_TRANSACTION = 2 };

/* The call in hand. */
typedef struct {
    SpoeSession *session;
    Dispatcher *dispatcher;
    double now;
    SpopReader frame;
    SpopWriter *reply;
} Exchange;

static void part(Exchange *exchange, Parting code, const char *message) {
    spop_write_header(exchange->reply, SPOP_AGENT_DISCONNECT, 0, 0);
    spop_write_number(exchange->reply, "status-code", code);
    spop_write_text(exchange->reply, "message", message);
    exchange->session->is_over = true;
    exchange->dispatcher->counters.refusals[REFUSAL_REQUEST] += code != PARTING_NORMAL;
}

static bool offers_version_2(Span versions) {
    while (!span_is_empty(versions))
        if (span_starts(span_trim(span_take_until(&versions, ',')), "2."))
            return true;
    return false;
}

static void greet(Exchange *exchange) {
    bool has_version = false, is_health_check = false;
    int64_t limit = 0;
    while (spop_has_more(&exchange->frame)) {
        SpopItem item = spop_read_item(&exchange->frame);
        if (span_is(item.name, "supported-versions"))
            has_version = offers_version_2(item.text);
        else if (span_is(item.name, "max-frame-size"))
            limit = item.number < SPOP_GREATEST_FRAME ? item.number : SPOP_GREATEST_FRAME;
        else if (span_is(item.name, "healthcheck"))
            is_health_check = item.number;
    }
    if (exchange->frame.failed) {
        part(exchange, PARTING_INVALID, "malformed greeting");
    } else if (!has_version) {
        part(exchange, PARTING_VERSION, "only version 2.0 is spoken");
    } else if (limit < SPOP_LEAST_FRAME) {
        part(exchange, PARTING_FRAME_SIZE, "max-frame-size must be at least 256");
    } else {
        *exchange->session = (SpoeSession){(uint32_t)limit, is_health_check};
        spop_write_header(exchange->reply, SPOP_AGENT_HELLO, 0, 0);
        spop_write_text(exchange->reply, "version", "2.0");
        spop_write_number(exchange->reply, "max-frame-size", (uint32_t)limit);
        spop_write_text(exchange->reply, "capabilities", "pipelining");
    }
}

typedef struct {
    Span name, id, path, class, server;
    double hint;
} Message;

/* 0 for anything that is not a number. */
static double number_of(const SpopItem *item) {
    double number = (double)item->number;
    size_t length = span_length(item->text);
    return length && number_parse(item->text.at, length, &number) != length ? 0 : number;
}

static Message read_message(SpopReader *frame) {
    Message message = {spop_read_name(frame), EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, 0};
    for (int count = spop_read_byte(frame); count > 0 && !frame->failed; count--) {
        SpopItem item = spop_read_item(frame);
        if (span_is(item.name, "id"))
            message.id = item.text;
        else if (span_is(item.name, "path"))
            message.path = item.text;
        else if (span_is(item.name, "class"))
            message.class = item.text;
        else if (span_is(item.name, "server"))
            message.server = item.text;
        else if (span_is(item.name, "hint"))
            message.hint = number_of(&item);
    }
    return message;
}

/* A path gets the class that the log reader gives it, so that a scenario made from a log fits. */
static void name_class(const Message *message, char name[CLASS_NAME_SIZE]) {
    char request[4 * CLASS_NAME_SIZE], buffer[PATH_CLASS_SIZE];
    Span class = message->class;
    if (span_is_empty(class)) {
        snprintf(request, sizeof request, "GET %.*s", (int)span_length(message->path),
                 message->path.at);
        class = path_class(span_of(request), buffer);
    }
    size_t length = 0;
    for (; length < span_length(class) && length < CLASS_NAME_SIZE - 1; length++)
        name[length] = class.at[length] >= ' ' && class.at[length] <= '~' ? class.at[length] : '?';
    name[length] = '\0';
}

static void set_variable(SpopWriter *reply, const char *name, const char *value) {
    if (!value || strlen(value) >= SERVER_NAME_SIZE)
        return;
    spop_write_byte(reply, SET_VARIABLE);
    spop_write_byte(reply, SET_VARIABLE_ARGUMENTS);
    spop_write_byte(reply, SCOPE_TRANSACTION);
    spop_write_text(reply, name, value);
}

static void decide(Exchange *exchange, const Message *message, uint64_t key) {
    Dispatcher *dispatcher = exchange->dispatcher;
    /* HAProxy gave up waiting, and the request's log line came first. */
    if (dispatcher_has_ended(dispatcher, key))
        return;
    char class_name[CLASS_NAME_SIZE];
    name_class(message, class_name);
    Question question = {key, dispatcher->cluster->pattern, class_name,
                         .must_abstain = exchange->now >= dispatcher->states_expire};
    question.task.hint = message->hint;
    Reply reply = dispatcher_decide(dispatcher, exchange->now, &question);
    set_variable(exchange->reply, "node", cluster_node_name(dispatcher->cluster, reply.node));
    set_variable(exchange->reply, "advice", cluster_node_name(dispatcher->cluster, reply.advice));
}

static void take_messages(Exchange *exchange, SpopHeader header) {
    Dispatcher *dispatcher = exchange->dispatcher;
    spop_write_header(exchange->reply, SPOP_ACK, header.stream, header.frame);
    for (bool decided = false; spop_has_more(&exchange->frame);) {
        Message message = read_message(&exchange->frame);
        if (exchange->frame.failed || span_is_empty(message.id))
            continue;
        uint64_t key = dispatcher_key(dispatcher, message.id);
        if (span_is(message.name, "skedge-placed")) {
            dispatcher_place(dispatcher, exchange->now, key,
                             haproxy_node(dispatcher, message.server));
        } else if (span_is(message.name, "skedge-decide") && !decided) {
            decide(exchange, &message, key);
            decided = true;
        }
    }
    if (exchange->frame.failed)
        part(exchange, PARTING_INVALID, "malformed message");
}

static void take_frame(Exchange *exchange) {
    SpopHeader header = spop_read_header(&exchange->frame);
    bool is_greeted = exchange->session->frame_limit > 0;
    if (exchange->frame.failed)
        part(exchange, PARTING_INVALID, "malformed header");
    else if (header.type == SPOP_HAPROXY_DISCONNECT)
        part(exchange, PARTING_NORMAL, "normal");
    else if (is_greeted == (header.type == SPOP_HAPROXY_HELLO))
        part(exchange, PARTING_INVALID, "the greeting must come first, and once");
    else if (!header.is_final || header.type == SPOP_FRAGMENT)
        part(exchange, PARTING_FRAGMENT, "fragments are not taken");
    else if (!is_greeted)
        greet(exchange);
    else if (header.type == SPOP_NOTIFY)
        take_messages(exchange, header);
}

bool spoe_answer(SpoeSession *session, Dispatcher *dispatcher, double now, Span *input,
                 SpopWriter *reply) {
    Exchange exchange = {session, dispatcher, now, {*input, false}, reply};
    Span *rest = &exchange.frame.rest;
    uint32_t length = spop_read_word(&exchange.frame);
    reply->size = 0;
    if (exchange.frame.failed || session->is_over)
        return false;
    if (length > (session->frame_limit ? session->frame_limit : SPOP_GREATEST_FRAME)) {
        part(&exchange, PARTING_TOO_BIG, "the frame is too big");
        return true;
    }
    if (length > span_length(*rest))
        return false;
    input->at = rest->end = rest->at + length;
    take_frame(&exchange);
    return true;
}
