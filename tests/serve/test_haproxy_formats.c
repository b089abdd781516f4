/* Frames are spelt out from HAProxy's SPOE.txt, so that they do not depend on our own writer. */
#include "serve/haproxy.h"
#include "serve/spoe.h"
#include "support/serve.h"

#define BYTES(literal) ((Span){literal, (literal) + sizeof(literal) - 1})
#define FINAL "\0\0\0\1"
#define HELLO "\1" FINAL "\0\0\22supported-versions\10\0101.0, 2.0\16max-frame-size\3\xfc\xf0\6"
#define DECIDE "\3" FINAL "\7\1\15skedge-decide\3\2id\10\1a\4path\11\11/users/42\4hint\10\00412.5"

static const char CONFIG[] = "haproxy: {backend: pool, socket: h.sock}";

static Status hear_rows(Dispatcher *dispatcher, const char *rows, Error *mismatch, Error *error) {
    const char *answer =
        text_of("1\n# be_id be_name srv_id srv_name srv_addr srv_op_state\n%s", rows);
    return haproxy_hear_states(dispatcher, 0, span_of(answer), mismatch, error);
}

static Dispatcher *ready_dispatcher(void) {
    Error error, mismatch;
    Dispatcher *dispatcher = dispatcher_of(TWO_NODES, CONFIG);
    assert_ok(hear_rows(dispatcher, "3 pool 1 slow - 2 0 1 1\n3 pool 2 fast - 2 0 1 1\n\n",
                        &mismatch, &error));
    assert_string_equal(mismatch.message, "");
    return dispatcher;
}

/* Gives the reply without its length. Every shorter piece must be found unfinished. */
static Span converse(SpoeSession *session, Dispatcher *dispatcher, double now, Span frame) {
    static SpopWriter reply;
    char bytes[256] = {0, 0, 0, (char)span_length(frame)};
    memcpy(bytes + 4, frame.at, span_length(frame));
    Span input = {bytes, bytes};
    for (; span_length(input) < 4 + span_length(frame); input.end++)
        assert_false(spoe_answer(session, dispatcher, now, &input, &reply));
    assert_true(spoe_answer(session, dispatcher, now, &input, &reply));
    assert_true(span_is_empty(input));
    if (!reply.size)
        return EMPTY_SPAN;
    assert_memory_equal(reply.bytes, ((char[]){0, 0, 0, (char)(reply.size - 4)}), 4);
    return (Span){reply.bytes + 4, reply.bytes + reply.size};
}

static void assert_bytes(Span actual, Span expected) {
    assert_int_equal(span_length(actual), span_length(expected));
    assert_memory_equal(actual.at, expected.at, span_length(expected));
}

TEST(varints_change_length_where_the_protocol_says) {
    static const uint64_t FIRST_OF_LENGTH[] = {240, 2288, 264432, 33818864, 4328786160};
    for (int i = 0; i < 2 * COUNT_OF(FIRST_OF_LENGTH) + 1; i++) {
        uint64_t value = i < 10 ? FIRST_OF_LENGTH[i / 2] - 1 + i % 2 : UINT64_MAX;
        SpopWriter writer = {.size = SPOP_LENGTH_BYTES};
        spop_write_varint(&writer, value);
        assert_int_equal(writer.size - SPOP_LENGTH_BYTES, i < 10 ? 1 + (i + 1) / 2 : 10);
        SpopReader reader = {{writer.bytes + SPOP_LENGTH_BYTES, writer.bytes + writer.size}, false};
        assert_int_equal(spop_read_varint(&reader), value);
        assert_false(reader.failed || spop_has_more(&reader));
    }
}

TEST(a_conversation_goes_as_the_protocol_says) {
    Dispatcher *dispatcher = ready_dispatcher();
    SpoeSession session = {0};
    assert_bytes(converse(&session, dispatcher, 0, BYTES(HELLO)),
                 BYTES("\x65" FINAL "\0\0\7version\10\0032.0\16max-frame-size\3\xfc\xf0\6"
                       "\14capabilities\10\12pipelining"));
    assert_bytes(converse(&session, dispatcher, 0, BYTES(DECIDE)),
                 BYTES("\x67" FINAL "\7\1\1\3\2\4node\10\4fast\1\3\2\6advice\10\4fast"));
    const Flight *flight = OWNER_OF(dispatcher->flights.first, Flight, age);
    assert_string_equal(flight->class_name, "/users/{id}");
    assert_near(flight->task.hint, 12.5, 0);
    assert_bytes(converse(&session, dispatcher, 0,
                          BYTES("\3" FINAL "\7\2\15skedge-placed\2\2id\10\1a\6server\10\4slow")),
                 BYTES("\x67" FINAL "\7\2"));
    assert_int_equal(held_on(dispatcher, 0, SLOW), 1);
    assert_int_equal(held_on(dispatcher, 0, FAST), 0);
    assert_bytes(converse(&session, dispatcher, 0, BYTES("\x50" FINAL "\0\0")), EMPTY_SPAN);
    assert_int_equal(*converse(&session, dispatcher, 0, BYTES("\2" FINAL "\0\0")).at, 102);
    assert_true(session.is_over);
    dispatcher_free(dispatcher);
}

static void assert_parts_with(Span reply, char code) {
    static const char START[] = "\x66" FINAL "\0\0\13status-code\3";
    assert_memory_equal(reply.at, START, sizeof START - 1);
    assert_int_equal(reply.at[sizeof START - 1], code);
}

TEST(bad_frames_end_the_conversation_with_their_code) {
    const struct {
        Span frame;
        bool after_greeting;
        char code;
    } cases[] = {
        {BYTES(""), false, 4},
        {BYTES(DECIDE), false, 4},
        {BYTES("\1" FINAL "\0\0\22supported-versions\10\0031.0"), false, 8},
        {BYTES("\1" FINAL "\0\0\22supported-versions\10\0032.0"), false, 9},
        {BYTES(HELLO), true, 4},
        {BYTES("\3\0\0\0\0\1\1"), true, 10},
        {BYTES("\3" FINAL "\1\1\1m\1\1k\10\x7fshort"), true, 4},
        {BYTES("\3" FINAL "\1\1\1m\1\1k\17"), true, 4},
        {BYTES("\3" FINAL "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\1"), true, 4},
    };
    Dispatcher *dispatcher = ready_dispatcher();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        SpoeSession session = {0};
        if (cases[i].after_greeting)
            converse(&session, dispatcher, 0, BYTES(HELLO));
        assert_parts_with(converse(&session, dispatcher, 0, cases[i].frame), cases[i].code);
        assert_true(session.is_over);
    }
    SpopWriter reply;
    Span http = BYTES("GET ");
    assert_true(spoe_answer(&(SpoeSession){0}, dispatcher, 0, &http, &reply));
    assert_parts_with((Span){reply.bytes + 4, reply.bytes + reply.size}, 3);
    assert_int_equal(dispatcher->asked, 0);
    dispatcher_free(dispatcher);
}

TEST(it_abstains_once_the_servers_state_is_stale) {
    Dispatcher *dispatcher = ready_dispatcher();
    SpoeSession session = {0};
    converse(&session, dispatcher, 0, BYTES(HELLO));
    assert_bytes(converse(&session, dispatcher, 3, BYTES(DECIDE)), BYTES("\x67" FINAL "\7\1"));
    assert_int_equal(dispatcher->counters.replies[REPLY_ABSTAINED], 1);
    dispatcher_free(dispatcher);
}

TEST(a_question_that_trails_its_own_end_is_not_booked) {
    Dispatcher *dispatcher = ready_dispatcher();
    SpoeSession session = {0};
    converse(&session, dispatcher, 0, BYTES(HELLO));
    haproxy_hear_log(dispatcher, 0, span_of("skedge=a,slow,200,--,0,30\n"));
    converse(&session, dispatcher, 0, BYTES(DECIDE));
    assert_int_equal(dispatcher->flight_of.count, 0);
    dispatcher_free(dispatcher);
}

TEST(log_lines_end_tasks_by_their_last_word) {
    static const struct {
        const char *line;
        int kind, classes;
    } CASES[] = {
        {"<134>Jan 1 h[1]: 1 \"GET / HTTP/1.1\" skedge=a,fast,200,--,5,255\n", END_COMPLETED, 1},
        {"skedge=a,fast,404,--,0,250", END_COMPLETED, 0},
        {"skedge=a,fast,500,--,0,250", END_FAILED, 0},
        {"skedge=a,fast,200,CD,0,250", END_FAILED, 0},
        {"skedge=a,<NOSRV>,-1,SC,-1,0", END_FAILED, 0},
        {"\"GET /skedge=a,fast,200,--,0,1 HTTP/1.1\" skedge=-,x,200,--,0,1", END_KINDS, 0},
        {"skedge=a,fast,2", END_KINDS, 0},
        {"Server pool/fast is DOWN", END_KINDS, 0},
        {"", END_KINDS, 0},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Dispatcher *dispatcher = ready_dispatcher();
        ask(dispatcher, 0, dispatcher_key(dispatcher, span_of("a")) - 1, "/", 0);
        haproxy_hear_log(dispatcher, 0.25, span_of(CASES[i].line));
        for (int kind = 0; kind < END_KINDS; kind++)
            assert_int_equal(dispatcher->counters.ends[kind], kind == CASES[i].kind);
        assert_near(dispatcher->counters.total_response, 0.25 * (CASES[i].kind == END_COMPLETED),
                    0);
        assert_int_equal(dispatcher->cluster->class_count - 1, CASES[i].classes);
        dispatcher_free(dispatcher);
    }
}

TEST(only_a_running_ready_server_with_weight_is_up) {
    static const struct {
        const char *columns;
        bool up;
    } CASES[] = {{"2 0 1", true},  {"0 0 1", false}, {"1 0 1", false},  {"3 0 1", false},
                 {"2 1 1", false}, {"2 8 1", false}, {"2 16 1", false}, {"2 0 0", false},
                 {"2 4 1", true},  {"2", false}};
    Error error, mismatch;
    Dispatcher *dispatcher = ready_dispatcher();
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        assert_ok(hear_rows(dispatcher, text_of("3 pool 2 fast - %s\n\n", CASES[i].columns),
                            &mismatch, &error));
        assert_int_equal(!dispatcher->cluster->nodes[FAST].down, CASES[i].up);
        assert_true(dispatcher->cluster->nodes[SLOW].down);
        assert_contains(mismatch.message, "no server called slow");
    }
    assert_ok(hear_rows(dispatcher, "3 pool 2 extra - 2 0 1\n\n", &mismatch, &error));
    assert_contains(mismatch.message, "pool/extra is not a node");
    assert_int_equal(hear_rows(dispatcher, "3 pool 2 fast - 2 0 1\n", &mismatch, &error),
                     STATUS_FAILED);
    assert_int_equal(
        haproxy_hear_states(dispatcher, 0, span_of("Can't find backend.\n\n"), &mismatch, &error),
        STATUS_FAILED);
    assert_contains(error.message, "Can't find backend");
    dispatcher_free(dispatcher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varints_change_length_where_the_protocol_says),
        cmocka_unit_test(a_conversation_goes_as_the_protocol_says),
        cmocka_unit_test(bad_frames_end_the_conversation_with_their_code),
        cmocka_unit_test(it_abstains_once_the_servers_state_is_stale),
        cmocka_unit_test(a_question_that_trails_its_own_end_is_not_booked),
        cmocka_unit_test(log_lines_end_tasks_by_their_last_word),
        cmocka_unit_test(only_a_running_ready_server_with_weight_is_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
