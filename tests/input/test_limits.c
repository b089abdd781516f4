/* Input past each limit, given to the command under a cap on its memory. */
#include "support/command.h"

#include <string.h>

#include "input/trace/reader.h"
#include "support/traces.h"

#define RUN "skedge run --policy random --threads 1 "

static Ran capped(int megabytes, const char *line) {
    skip_unless_memory_is_plain();
    return shell("ulimit -v %d; ulimit -t 20; %s", megabytes << 10, line);
}

static void check(int megabytes, const char *line, int code, const char *message) {
    Ran ran = capped(megabytes, line);
    if (ran.code != code || *ran.out || !strstr(ran.err, message))
        fail_msg("%s: wanted %d and '%s', but got %d and: %.300s", line, code, message, ran.code,
                 ran.err);
}

static void check_refused(const char *line, const char *message) {
    check(1024, line, 2, message);
}

/* Each line but the first holds ten of the line above. */
static const char *aliases(int lines, const char *open, const char *close) {
    const char *text = "a0: &a0 {x: 1}\n";
    for (int i = 1; i < lines; i++) {
        text = text_of("%sa%d: &a%d %s", text, i, i, open);
        for (int j = 0; j < 10; j++)
            text = text_of("%s*a%d%s", text, i - 1, j < 9 ? ", " : close);
    }
    return text;
}

TEST(a_scenario_too_large_or_too_deep_is_refused) {
    check_refused("yes '# x' | head -c 17000000 >big.yaml; " RUN "big.yaml", "at most 16 MB");
    check_refused(RUN "/dev/zero", "at most 16 MB");
    check_refused("yes [ | head -c 16000000 >deep.yaml; " RUN "deep.yaml", "more than 32 levels");
}

TEST(an_alias_bomb_is_refused_in_one_file_or_over_several) {
    scratch_file("lists.yaml", aliases(25, "[", "]\n"));
    check_refused(RUN "lists.yaml", "with its aliases expanded");
    scratch_file("merges.yaml", aliases(14, "{<<: [", "]}\n"));
    check_refused(RUN "merges.yaml", "with its aliases expanded");
    const char *megabyte = text_of("a: &a %0100000d\nb: [*a,*a,*a,*a,*a,*a,*a,*a,*a]\n", 0);
    for (int i = 0; i < 20; i++)
        scratch_file(text_of("%d.yaml", i), text_of("extends: %d.yaml\n%s", i + 1, megabyte));
    check_refused(RUN "0.yaml", "16.yaml:3: too large");
}

TEST(too_many_machines_are_refused) {
    check_refused(RUN "pool --set nodes.server.count=1000001", "at most 1000000");
    check_refused(RUN "edge --set devices.device.count=999991", "1000000 nodes and devices");
    check_refused(RUN "edge --set nodes.edge.count=10001", "at most 10000 nodes");
    check_refused(RUN "edge --set nodes.edge.count=10000 --set network.backbone.topology=mesh",
                  "over 1000000 links");
}

TEST(too_many_tasks_in_the_system_are_refused_though_none_is_kept) {
    check_refused(RUN "poisson --set workload.load=1e9 --set workload.tasks=1e9",
                  "over 50000000 tasks are in the system");
}

TEST(a_topology_too_large_is_refused) {
    check_refused("(echo 'graph ['; seq -f 'node [ id %g ]' 10001) >a.gml; skedge inspect a.gml",
                  "a.gml:10002: a backbone joins at most 10000 nodes");
    check_refused("(echo '{\"Nodes\": ['; yes {}, | head -c 30000000) >a.json; "
                  "skedge inspect a.json",
                  "at most 10000 nodes");
    /* Defaults must not be read, or copied, once for each node and link. */
    const char *keys = "(echo '<graphml>'; seq -f '<key id=\"%g\" attr.name=\"label\"><default>"
                       "'$(seq -s '' 100)'</default></key>' 1000; ";
    check_refused(text_of("%s yes '<node/>' | head -10001) >a.xml; skedge inspect a.xml", keys),
                  "at most 10000 nodes");
    check_refused(text_of("%s yes '<edge/>' | head -1000001) >a.xml; skedge inspect a.xml", keys),
                  "at most 1000000 links");
}

TEST(an_endless_line_is_refused) {
    check_refused(RUN "pool --trace /dev/zero", "longer than the limit of 1 MB");
    check_refused("(echo arrival,work; echo '1,\"'; yes) | skedge inspect -", "not closed");
    check_refused(RUN "edge --set nodes.edge.positions=/dev/zero", "limit of 1 MB");
}

TEST(a_gzip_bomb_is_refused_as_a_trace_and_as_a_topology) {
    /* Members of 4 MB, which unpack to 2 GB. */
    shell(
        "yes \"# $(printf %%0500d 0)\" | head -8000 | gzip >1.gz; "
        "for i in 1 2 3; do cat 1.gz 1.gz 1.gz 1.gz 1.gz 1.gz 1.gz 1.gz >2.gz; mv 2.gz 1.gz; done");
    check_refused("(printf 'arrival,work\\n0,1\\n' | gzip; cat 1.gz) >t.gz; " RUN
                  "pool --trace t.gz",
                  "over 200 times its size");
    check_refused(RUN "edge --set network.backbone.file=1.gz", "over 200 times its size");
}

/* These limits lie beyond any cap of 1 GB. A lower cap is met sooner, in the same way. */
TEST(too_many_records_or_tasks_run_out_of_memory_cleanly) {
    check(100, "(echo arrival,work,data,deadline; yes 1,1,1,1) | " RUN "pool --trace -", 1,
          "skedge: out of memory");
    check(100, RUN "cloud --set workload.arrivals.rate=1e12 --set workload.tasks=1e12", 1,
          "skedge: out of memory");
    check(100,
          RUN "pool --set workload.load=1e9 --set workload.tasks=1e9 --set nodes.server.cores=2", 1,
          "skedge: out of memory");
    check(100, "(echo '{\"Nodes\": ['; yes {}, | head -1000000) >a.json; skedge inspect a.json", 1,
          "skedge: out of memory");
}

/* Reading so many takes seconds, so the count is started near its end. */
TEST(the_record_after_200_million_is_refused) {
    Error error;
    Reader reader = {.file = &(TraceFile){.rows = 199999999}, .error = &error};
    assert_ok(reader_skip(&reader, "the last"));
    assert_refused(reader_skip(&reader, "one more"), "at most 200 million records");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_too_large_or_too_deep_is_refused),
        cmocka_unit_test(an_alias_bomb_is_refused_in_one_file_or_over_several),
        cmocka_unit_test(too_many_machines_are_refused),
        cmocka_unit_test(too_many_tasks_in_the_system_are_refused_though_none_is_kept),
        cmocka_unit_test(a_topology_too_large_is_refused),
        cmocka_unit_test(an_endless_line_is_refused),
        cmocka_unit_test(a_gzip_bomb_is_refused_as_a_trace_and_as_a_topology),
        cmocka_unit_test(too_many_records_or_tasks_run_out_of_memory_cleanly),
        cmocka_unit_test(the_record_after_200_million_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
