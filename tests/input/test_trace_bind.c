#include "support/traces.h"

#include <math.h>

static Node nodes[] = {{.name = "north"}, {.name = "south"}};
static Device devices[] = {{"phone", .lanes = 1, .home = 0}, {"car", .lanes = 3, .home = 1}};
static const Model EDGE = {.slot = 0.1,
                           .node_count = 2,
                           .nodes = nodes,
                           .device_count = 2,
                           .devices = devices,
                           .has_devices = true};
static const Model POOL = {.node_count = 2, .nodes = nodes, .device_count = 1, .devices = devices};

static TraceFile *file;
static Trace *trace;

static Status bind_text(const char *text, const char *workload, const Model *model, Error *error) {
    TRY(try_trace(text, workload, &file, error));
    TRY(trace_bind(file, model, true, &trace, error));
    return trace_bind_sources(file, model, error);
}

TEST(machines_are_named_or_numbered) {
    Error error;
    assert_ok(bind_text("arrival,work,source,lane,node\n0,1,car,2,south\n1,1,0,0,0\n"
                        "2,1,1.0,0,local\n3,1,south,1,\n",
                        NULL, &EDGE, &error));
    assert_column(trace->source, 1, 0, 1, 1);
    assert_column(trace->lane, 2, 0, 0, 1);
    assert_column(trace->node, 1, 0, LOCAL_NODE, NO_NODE);
}

TEST(what_the_model_lacks_is_refused_by_its_line) {
    const char *cases[][2] = {
        {"0,1,phnoe,0,0,1", "trace:3: unknown source 'phnoe'"},
        {"0,1,2,0,0,1", "trace:3: unknown source '2'"},
        {"0,1,phone,1,0,1", "trace:3: there is no lane 1"},
        {"0,1,phone,0,west,1", "trace:3: unknown node 'west'"},
        {"0,1,phone,0,0,0.05", "trace:3: the deadline of 0.05 s is shorter than a slot"},
    };
    Error error;
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(bind_text(text_of("arrival,work,source,lane,node,deadline\n"
                                         "5,1,phone,0,0,0.1\n%s\n",
                                         cases[i][0]),
                                 NULL, &EDGE, &error),
                       cases[i][1]);
}

TEST(the_servers_of_a_log_are_bound_only_if_all_are_nodes) {
    Error error;
    const char *columns = "columns: {duration: took, node: host}";
    assert_ok(bind_text("arrival,took,host\n0,1,south\n1,1,north\n", columns, &POOL, &error));
    assert_column(trace->node, 1, 0);
    assert_ok(bind_text("arrival,took,host\n0,1,south\n1,1,west\n", columns, &POOL, &error));
    assert_null(trace->node);
    assert_string_equal(names_at(trace_observations(file).servers, 1), "west");
}

TEST(a_task_log_is_read_as_it_was_written) {
    Error error;
    assert_ok(bind_text(
        "id,arrival,work,data,result_data,source,lane,deadline,cpu_share,cores,memory,class,hint,"
        "node,start,finish,response,outcome\n"
        "0,-0.25,0.30000000000000004,8,16,,,,0.5,2,1024,'=sum,0.10000000149011612,south,1,2,2.25,"
        "completed\n"
        "1,3,0,0,0,,,4,1,1,0,\"a,b\",,,,7,,deadline\n",
        NULL, &POOL, &error));
    assert_true(trace_is_task_log(file));
    assert_false(trace_is_hindsight(file));
    assert_int_equal(trace->origin, -1);
    assert_column(trace->arrival, 0.75, 4);
    assert_column(trace->size, 0.1 + 0.2, 0);
    assert_column(trace->deadline, INFINITY, 4);
    assert_column(trace->hint, 0.1f, 0);
    assert_column(trace->node, 1, NO_NODE);
    assert_null(trace->source);
    assert_string_equal(trace->class_name[0], "=sum");
    assert_string_equal(trace->class_name[1], "a,b");
}

TEST(only_a_task_log_may_have_a_deadline_of_zero) {
    Error error;
    assert_ok(bind_text("id,arrival,work,deadline,finish,outcome\n0,1,1,0,1,deadline\n", NULL,
                        &POOL, &error));
    assert_column(trace->deadline, 0);
    assert_refused(bind_text("arrival,work,deadline\n1,1,0\n", NULL, &POOL, &error),
                   "deadline is '0'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(machines_are_named_or_numbered),
        cmocka_unit_test(what_the_model_lacks_is_refused_by_its_line),
        cmocka_unit_test(the_servers_of_a_log_are_bound_only_if_all_are_nodes),
        cmocka_unit_test(a_task_log_is_read_as_it_was_written),
        cmocka_unit_test(only_a_task_log_may_have_a_deadline_of_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
