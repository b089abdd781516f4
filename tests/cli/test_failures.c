/* Bad usage, bad input, signals, and outputs that cannot be written. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/control.h"
#include "base/memory.h"
#include "support/command.h"

#define ENDLESS "--set workload.tasks=1e11 "
#define LONG_DQN "cloud --agent dqn --set agents.dqn.decisions=1e9 "

static void wait_until(const char *condition) {
    assert_int_equal(
        shell("for i in $(seq 3000); do %s && exit; sleep 0.02; done >/dev/null 2>&1; false",
              condition)
            .code,
        0);
}

TEST(bad_usage_names_the_cause_and_the_cure) {
    const char *cases[][2] = {
        {"", "Usage: skedge"},
        {"compar pool", "did you mean 'compare'"},
        {"compare", "compare needs a SCENARIO"},
        {"compare pool cloud", "'cloud' is one argument too many"},
        {"compare pool --polcies=random", "did you mean '--policies'"},
        {"compare pool --policies", "needs a value"},
        {"compare pool --policies --seeds 3", "--policies needs a value"},
        {"compare pool --policies ,", "at least one name"},
        {"compare pool --policies earliest-finnish", "did you mean 'earliest-finish'"},
        {"compare pool --policies random,Random", "named twice"},
        {"compare pool --policies gone.safetensors", "gone.safetensors"},
        {"compare pool --set policies=[randon]", "did you mean 'random'"},
        {"compare pool --set policies=[]", "must list names"},
        {"compare pool --seeds 0", "from 1 to"},
        {"compare pool --seeds 2.5", "whole number"},
        {"compare pool --seed -1", "--seed must be"},
        {"compare pool --seed 9007199254740991", "seeds must not pass"},
        {"compare pool --holdout 0", "above 0"},
        {"compare pool --format xml", "use one of: table, json"},
        {"compare pool --time-limit soon", "such as 30s"},
        {"compare pool --set agents.dqn.decisons=1", "did you mean 'decisions'"},
        {"run pool", "run needs --policy"},
        {"run pool --policy recorded", "recorded"},
        {"train pool", "train needs --output"},
        {"train pool -o p --agent dqm", "did you mean 'dqn'"},
        {"inspect gone.csv", "gone.csv"},
        {"list polices", "did you mean 'policies'"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        skedge_refuses(cases[i][1], "%s", cases[i][0]);
}

TEST(a_leading_zero_is_not_octal) {
    assert_near(number_at(skedge_json("run cloud --policy random --seed 010"), "seeds.0"), 10, 0);
}

TEST(bad_input_touches_no_output) {
    scratch_file("kept.out", "precious");
    scratch_file("bad.yaml", "extends: pool\nworkload:\n  lod: 0.5\n");
    scratch_file("short.csv", "arrival,work\n0,1\n1,1\n");
    scratch_file("cut.safetensors", "\x40");
    skedge_refuses("bad.yaml:3", "run bad.yaml --policy random --tasks kept.out");
    skedge_refuses("cut.safetensors", "run pool --policy cut.safetensors --tasks kept.out");
    skedge_refuses("bad.yaml:3", "compare bad.yaml --report kept.out");
    skedge_refuses("needs at least", "train pool --trace short.csv -o kept.out");
    skedge_refuses("no rule", "train " LONG_DQN "-o kept.out --policies nope");
    assert_string_equal(shell("cat kept*").out, "precious");
}

TEST(an_input_is_never_overwritten) {
    scratch_file("mine.csv", "arrival,work\n0,1\n1,1\n");
    scratch_file("base.yaml", "extends: pool\nworkload: {trace: mine.csv}\n");
    scratch_file("top.yaml", "extends: base.yaml\n");
    skedge_refuses("reads that file",
                   "run pool --trace mine.csv --policy random --tasks ./mine.csv");
    skedge_refuses("reads that file", "run top.yaml --policy random --tasks mine.csv");
    skedge_refuses("reads that file", "run top.yaml --policy random --tasks top.yaml");
    skedge_refuses("reads that file", "run top.yaml --policy random --tasks base.yaml");
    skedge_ok("train cloud --agent dqn --set agents.dqn.decisions=700 -o own --no-score");
    skedge_refuses("reads that file", "run cloud --policy own --tasks own");
    skedge_refuses("reads that file", "compare cloud --policies own --report own");
}

TEST(an_unwritable_output_is_found_before_the_work) {
    skedge_refuses("no/p: cannot be written", "train " LONG_DQN "-o no/p");
    skedge_refuses("cannot be written", "train " LONG_DQN "-o .");
    skedge_refuses("no/c.csv: cannot be written", "train " LONG_DQN "-o p --curve no/c.csv");
    skedge_refuses("no/r.html: cannot be written", "compare pool " ENDLESS "--report no/r.html");
}

TEST(a_full_disk_is_a_failure_and_keeps_the_old_file) {
    Ran ran = shell("skedge list >/dev/full");
    assert_int_equal(ran.code, 1);
    assert_contains(ran.err, "No space left");
    scratch_file("full.csv", "precious");
    ran =
        shell("ulimit -f 100; skedge run poisson " ENDLESS "--policy two-choices --tasks full.csv");
    assert_int_equal(ran.code, 1);
    assert_contains(ran.err, "could not be written");
    assert_string_equal(shell("cat full*").out, "precious");
}

TEST(a_closed_pipe_ends_the_run_quietly) {
    Ran ran = shell("skedge run poisson " ENDLESS "--policy two-choices --tasks - | head -n 2");
    assert_contains(ran.out, "\n0,");
    assert_string_equal(ran.err, "");
}

TEST(ctrl_c_ends_a_run_and_leaves_no_file) {
    Started started = skedge_start("run poisson " ENDLESS "--policy two-choices --tasks cut.csv");
    wait_until("test -s cut.csv.*.tmp");
    /* One press can arrive more than once. */
    for (double until = wall_seconds() + 0.05; wall_seconds() < until; usleep(10))
        kill(started.pid, SIGINT);
    Ran ran = wait_for(started);
    assert_int_equal(ran.code, 128 + SIGINT);
    assert_string_equal(ran.err, "skedge: interrupted\n");
    assert_int_not_equal(shell("ls cut.csv*").code, 0);
}

TEST(ctrl_c_leaves_a_checkpoint_that_resume_takes_up) {
    const char *line =
        "train " LONG_DQN "--set agents.dqn.episode_tasks=500 --threads 1 --no-score";
    Started started = skedge_start("%s -o stopped", line);
    /* Past the start-up, by the CPU time that it has had. */
    wait_until(text_of("[ $(cut -d' ' -f14 /proc/%d/stat) -ge 30 ]", (int)started.pid));
    kill(started.pid, SIGINT);
    assert_contains(wait_for(started).err, "--resume goes on from stopped.checkpoint");
    assert_int_not_equal(shell("ls stopped").code, 0);
    double done = number_at(skedge_json("inspect stopped.checkpoint"), "training.decisions");

    Ran afresh =
        shell("cp stopped.checkpoint new.checkpoint; skedge %s -o new --time-limit 1ms", line);
    assert_contains(afresh.err, "is now new.old.checkpoint");
    assert_int_equal(shell("cmp stopped.checkpoint new.old.checkpoint").code, 0);

    const json_t *resumed = skedge_json("%s -o stopped --resume --time-limit 1ms", line);
    assert_between(number_at(resumed, "policy.training.decisions"), fmax(done, 500), 1e9);
    assert_int_not_equal(shell("ls stopped.checkpoint").code, 0);
}

TEST(a_time_limit_ends_training_with_a_policy) {
    skedge_ok("train " LONG_DQN "-o limited --time-limit 200ms --no-score");
    skedge_ok("run cloud --policy limited --set workload.tasks=100");
}

TEST(only_a_terminal_gets_a_progress_bar) {
    const char *line = "skedge train " LONG_DQN "-o shown --time-limit 1s --no-score";
    assert_null(strchr(shell("%s", line).err, '\r'));
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_int_equal(shell("TERM=xterm %s 2>%s", line, ptsname(terminal)).code, 0);
    char shown[4096] = "";
    assert_true(read(terminal, shown, sizeof shown - 1) > 0);
    close(terminal);
    assert_contains(shown, " left");
    assert_contains(shown, "\r\033[Kwarning");
}

TEST(no_output_replaces_another_file_of_the_command) {
    const char *line = "train " LONG_DQN "-o out";
    skedge_refuses("their own file", "%s --curve ./out", line);
    skedge_refuses("their own file", "%s --curve c --report \"$PWD/c\"", line);
    scratch_file("low.yaml", "extends: pool");
    scratch_file("high.yaml", "extends: low.yaml");
    skedge_refuses("reads that file", "run high.yaml --policy random --tasks low.yaml");
    scratch_file("piped.csv", "arrival,work\n0,1\n1,1\n");
    skedge_refuses("reads that file",
                   "run pool --policy random --trace - --tasks piped.csv <piped.csv");
    assert_string_equal(
        shell("echo old >log; skedge run pool --policy random --tasks /dev/stdout >>log; cat log")
            .out,
        "old\n");
    const char *sweep = "sweep pool --policies random --vary workload.trace=piped.csv --out swept";
    skedge_refuses("no HTML page", "%s --report piped.csv", sweep);
    assert_int_equal(shell("skedge %s --report swept/manifest.json", sweep).code, 2);
    skedge_ok("inspect swept");
    for (int i = 0; i < 2; i++)
        skedge_ok("%s --report page", sweep);
}

TEST(a_refused_training_leaves_the_checkpoint_in_place) {
    skedge_ok("train cloud --agent dqn --set agents.dqn.decisions=700 -o k.checkpoint --no-score");
    skedge_refuses("which --from reads", "train " LONG_DQN "-o k --from k.checkpoint");
    skedge_refuses("reads that file", "train " LONG_DQN "-o k --policies k.checkpoint");
    skedge_refuses("gone", "train " LONG_DQN "-o k --from gone");
    skedge_refuses("p99_response has none", "train " LONG_DQN "-o k --set objective=p99_response");
    assert_string_equal(shell("ls k.*").out, "k.checkpoint\n");
}

TEST(a_newer_checkpoint_is_refused_by_its_version_and_kept) {
    shell("cp " SOURCE_DIR "/tests/learn/version-1/dqn.safetensors.checkpoint newer.checkpoint && "
          "sed -i 's/\"format_version\":\"1/\"format_version\":\"9/' newer.checkpoint");
    skedge_refuses("newer.checkpoint: has policy format version 9",
                   "train " SOURCE_DIR
                   "/tests/learn/version-1/scenario.yaml --agent dqn -o newer --resume");
    assert_string_equal(shell("ls newer*").out, "newer.checkpoint\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_names_the_cause_and_the_cure),
        cmocka_unit_test(a_leading_zero_is_not_octal),
        cmocka_unit_test(bad_input_touches_no_output),
        cmocka_unit_test(an_input_is_never_overwritten),
        cmocka_unit_test(an_unwritable_output_is_found_before_the_work),
        cmocka_unit_test(a_full_disk_is_a_failure_and_keeps_the_old_file),
        cmocka_unit_test(a_closed_pipe_ends_the_run_quietly),
        cmocka_unit_test(ctrl_c_ends_a_run_and_leaves_no_file),
        cmocka_unit_test(ctrl_c_leaves_a_checkpoint_that_resume_takes_up),
        cmocka_unit_test(a_time_limit_ends_training_with_a_policy),
        cmocka_unit_test(only_a_terminal_gets_a_progress_bar),
        cmocka_unit_test(no_output_replaces_another_file_of_the_command),
        cmocka_unit_test(a_refused_training_leaves_the_checkpoint_in_place),
        cmocka_unit_test(a_newer_checkpoint_is_refused_by_its_version_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
