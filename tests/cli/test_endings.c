/* Each command that writes files, on a full disk, with nowhere to print, and under Ctrl-C. */
#include "base/memory.h"
#include "support/command.h"

#define SMALL "pool --set workload.tasks=300 --policies random --seeds 2 "
#define DQN "--set agents.dqn.decisions=700 "

/* Each is run with 1 after it, and then with 2. */
static const char *const WRITERS[] = {
    "run pool --set workload.tasks=300 --set workload.load=3 --policy random --tasks t.csv --seed ",
    "compare " SMALL "--report r.html --seed ",
    "train " SMALL DQN "--agent dqn -o p --curve c.csv --report r.html --seed ",
    "sweep " SMALL "--vary workload.load=0.5,0.6,0.7 --out study --report r.html --seed ",
    "reproduce cloud --quick --seeds 1 --train-seeds 1 " DQN "--out papers --seed ",
    "init --force -o fit.yaml ../../log",
    "init --force -o start.yaml ../../trace",
};

static int write_inputs(void **state) {
    (void)state;
    return shell("for i in 1 2; do printf 'arrival,work\\n0,1\\n1,1\\n' >trace$i && skedge run "
                 "pool --set workload.tasks=300 --policy random --seed $i --tasks log$i; done")
        .code;
}

static void check_each_writer(const char *ending, const char *wrapper) {
    int faults = 0;
    for (int i = 0; i < COUNT_OF(WRITERS); i++) {
        Ran ran = shell("mkdir -p %d && cd %d && %s sh '" SOURCE_DIR "/tests/cli/endings.sh' %s "
                        "'skedge %s1' 'skedge %s2'",
                        i, i, wrapper, ending, WRITERS[i], WRITERS[i]);
        faults += ran.code != 0;
        if (ran.code != 0)
            print_error("%s, %s: %.600s%.200s\n", ending, WRITERS[i], ran.out, ran.err);
    }
    assert_int_equal(faults, 0);
}

TEST(a_full_disk_keeps_every_file_whole_and_more_room_finishes_the_work) {
    const char *own_mounts = "unshare --map-root-user --mount";
    if (shell("%s mount -t tmpfs none .", own_mounts).code != 0) {
        print_message("skipped: this system does not let a test mount a small disk of its own\n");
        skip();
    }
    check_each_writer("full_disk", own_mounts);
}

TEST(ctrl_c_at_any_moment_keeps_every_file_whole) {
    check_each_writer("ctrl_c", "");
}

TEST(the_files_are_written_though_nothing_can_be_printed) {
    check_each_writer("closed_pipe", "");
    check_each_writer("full_stdout", "");
    check_each_writer("no_streams", "");
}

TEST(a_policy_that_cannot_be_saved_leaves_the_last_tables_of_a_reproduction) {
    const char *line = "reproduce cloud --quick --seeds 1 --train-seeds 1 " DQN "--out kept";
    skedge_ok("%s", line);
    const char *tables = file_content(scratch_path("kept/cloud-tables.txt"), NULL);
    Ran ran = shell("rm -r kept/policies; touch kept/policies; skedge %s --seed 2", line);
    assert_int_not_equal(ran.code, 0);
    assert_contains(ran.err, "cannot be written");
    assert_string_equal(file_content(scratch_path("kept/cloud-tables.txt"), NULL), tables);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_keeps_every_file_whole_and_more_room_finishes_the_work),
        cmocka_unit_test(ctrl_c_at_any_moment_keeps_every_file_whole),
        cmocka_unit_test(the_files_are_written_though_nothing_can_be_printed),
        cmocka_unit_test(a_policy_that_cannot_be_saved_leaves_the_last_tables_of_a_reproduction),
    };
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
