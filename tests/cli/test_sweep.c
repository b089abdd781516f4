#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/control.h"
#include "base/random.h"
#include "support/command.h"

#define SWEEP "sweep poisson --set workload.tasks=1000 --seeds 3 "
#define GRID SWEEP "--vary workload.load=0.3..0.8:0.1 --vary nodes.server.count=2..9 "

static void check_same(const char *a, const char *b) {
    Ran ran = shell("diff -r %s %s | head -c 600", a, b);
    assert_string_equal(ran.out, "");
    assert_string_equal(ran.err, "");
}

static const char *tally_of(const char *line) {
    Ran ran = shell("skedge %s", line);
    assert_int_equal(ran.code, 0);
    return ran.err;
}

static int rows_in(const char *path) {
    int rows = -1;
    for (const char *c = file_content(scratch_path(path), NULL); *c; c++)
        rows += *c == '\n';
    return rows;
}

TEST(a_cell_holds_what_compare_gives) {
    const json_t *sweep = skedge_json(SWEEP "--vary workload.load=0.5,0.7 --out cells");
    const json_t *alone =
        skedge_json("compare poisson --set workload.tasks=1000 --seeds 3 --set workload.load=0.7");
    assert_string_equal(string_at(sweep, "manifest.version"), SKEDGE_VERSION);
    assert_contains(string_at(sweep, "manifest.command"), "--vary workload.load=0.5,0.7");
    assert_true(json_equal(json_at(sweep, "cells.1.comparison.results.2.metrics"),
                           json_at(alone, "results.2.metrics")));
    assert_contains(file_content(scratch_path("cells/results.csv"), NULL),
                    text_of("\n0.7,earliest-finish,rule,false,%.15g,",
                            number_at(alone, "results.earliest-finish.objective.mean")));
}

TEST(killed_at_random_moments_it_ends_with_the_same_bytes) {
    double start = wall_seconds();
    skedge_ok(GRID "--out alone --threads 1");
    double took = wall_seconds() - start;
    Random random = random_stream(8, STREAM_FAULTS, 0);
    int kills = 0;
    for (int round = 0; round < 3; round++) {
        for (double patience = 0.1 * took;; patience *= 1.15, kills++) {
            Started started = skedge_start(GRID "--out killed%d", round);
            usleep((useconds_t)(1e6 * patience * random_uniform(&random)));
            kill(started.pid, SIGKILL);
            if (wait_for(started).code == 0)
                break;
        }
        check_same("alone", text_of("killed%d", round));
    }
    assert_true(kills >= 6);
}

TEST(shards_merge_to_the_same_bytes) {
    skedge_ok(GRID "--out whole");
    assert_contains(tally_of(GRID "--out shared --shard 1/3"),
                    "16 run, 0 reused, 32 still missing");
    skedge_ok(GRID "--out shared --shard 3/3");
    skedge_ok(GRID "--out shared --shard 2/3");
    check_same("whole", "shared");
    for (int shard = 0; shard < 3; shard++)
        skedge_ok(GRID "--out apart%d --shard %d/3", shard, shard);
    assert_int_equal(shell("cp -r apart1/cells apart2/cells apart0").code, 0);
    assert_contains(tally_of(GRID "--out apart0"), " 0 run, 48 reused");
    check_same("whole", "apart0");
}

TEST(two_sweeps_at_once_share_the_work_and_lose_nothing) {
    Started first = skedge_start(GRID "--out both"), second = skedge_start(GRID "--out both");
    Ran one = wait_for(first), other = wait_for(second);
    assert_string_equal(one.out, other.out);
    assert_int_equal(strtol(one.err + 7, NULL, 10) + strtol(other.err + 7, NULL, 10), 48);

    first = skedge_start(SWEEP "--vary nodes.server.count=1..12 --out union");
    second = skedge_start(SWEEP "--vary nodes.server.count=9..20 --out union");
    assert_int_equal(wait_for(first).code + wait_for(second).code, 0);
    assert_int_equal(rows_in("union/results.csv"), 20 * 3);
}

TEST(unlike_sweeps_at_once_each_print_their_own_results) {
    Started sweeps[4];
    for (int i = 0; i < 4; i++)
        sweeps[i] = skedge_start(
            SWEEP "--vary workload.load=0.5 --seed %d --out mixed --format json", 100 * (i + 1));
    for (int i = 0; i < 4; i++)
        assert_contains(wait_for(sweeps[i]).out, text_of("\"seeds\": [%d,", 100 * (i + 1)));
    assert_string_equal(
        shell("cat mixed/results.csv mixed/earlier/*/results.csv | sort -u | wc -l").out, "13\n");
}

TEST(results_that_no_longer_fit_are_kept_apart) {
    skedge_ok(SWEEP "--vary workload.load=0.5,0.6 --out moved");
    const char *before = file_content(scratch_path("moved/results.csv"), NULL);
    assert_contains(tally_of(SWEEP "--vary workload.load=0.5 --seed 2 --out moved"),
                    "moved/earlier/");
    assert_int_equal(rows_in("moved/results.csv"), 3);
    assert_string_equal(shell("cat moved/earlier/*/results.csv").out, before);
}

TEST(a_rerun_does_only_what_is_missing_or_stale) {
    const char *line = "sweep s.yaml --vary nodes.server.count=1,2 --policies random --out stale";
    scratch_file("s.yaml", "extends: pool\nworkload: {trace: t.csv}\n");
    scratch_file("t.csv", "arrival,work\n0,1\n1,2\n");
    assert_contains(tally_of(line), "2 run, 0 reused");
    assert_contains(tally_of(line), "0 run, 2 reused");
    assert_contains(shell("mkdir far; cp -r s.yaml t.csv stale far; cd far; skedge %s", line).err,
                    "0 run, 2 reused");
    assert_int_equal(shell("cd far; rm -r stale; skedge %s", line).code, 0);
    check_same("stale", "far/stale");
    shell("truncate -s 100 $(ls stale/cells/*/* | head -1)");
    assert_contains(tally_of(line), "1 run, 1 reused");
    scratch_file("t.csv", "arrival,work\n0,1\n1,3\n");
    assert_contains(tally_of(line), "2 run, 0 reused");
    scratch_file("s.yaml", "extends: pool\nworkload: {trace: t.csv, load: 0.3}\n");
    assert_contains(tally_of(line), "2 run, 0 reused");
    assert_contains(tally_of(text_of("%s --seed 9", line)), "2 run, 0 reused");
    assert_int_equal(rows_in("stale/results.csv"), 2);
}

TEST(every_example_can_be_swept) {
    Ran ran = shell("set -e; for example in $(grep -L ^scenario: " SOURCE_DIR
                    "/examples/*.yaml); do skedge sweep $example --vary observe.delay=0 --policies "
                    "random --seeds 1 --out each; done");
    assert_int_equal(ran.code, 0);
    assert_string_equal(shell("grep -rl " SOURCE_DIR " each/cells").out, "");
}

TEST(a_changed_policy_file_is_not_reused) {
    const char *train =
        "train cloud --agent dqn --set agents.dqn.decisions=700 --no-score -o p.bin";
    const char *line = "sweep cloud --vary workload.tasks=100 --policies p.bin --out trained";
    skedge_ok("%s", train);
    skedge_ok("%s", line);
    skedge_ok("%s --seed 2", train);
    assert_contains(tally_of(line), "1 run, 0 reused");
}

TEST(every_cell_is_checked_before_any_runs) {
    skedge_refuses("the cell with workload.load=-1",
                   SWEEP "--vary workload.load=0.5,-1 --out never");
    skedge_refuses("did you mean 'load'", SWEEP "--vary workload.laod=0.5,0.6 --out never");
    skedge_refuses("agents.dqn", SWEEP "--vary agents.dqn.discount=0.5,7 --out never");
    skedge_refuses("p99_response has none",
                   SWEEP "--policies dqn --vary objective=mean_response,p99_response --out never");
    skedge_refuses("would replace", SWEEP "--policies random --vary policies=dqn,dice --out never");
    skedge_refuses("must be a file", SWEEP "--vary workload.load=0.5 --trace - --out never");
    skedge_refuses("I at most N", SWEEP "--vary workload.load=0.5 --shard 4/3 --out never");
    assert_int_not_equal(access(scratch_path("never"), F_OK), 0);
    shell("mkdir mine; echo precious >mine/results.csv");
    skedge_refuses("not a sweep's", SWEEP "--vary workload.load=0.5 --out mine");
}

TEST(one_failing_cell_is_reported_and_the_rest_go_on) {
    Ran ran = shell("skedge sweep cloud --set workload.tasks=500 --set agents.dqn.decisions=1500 "
                    "--policies dqn --vary agents.dqn.learning_rate=0.001,1e30,0.002 --out partly");
    assert_int_equal(ran.code, 1);
    assert_contains(ran.err, "the cell with agents.dqn.learning_rate=1e30");
    assert_int_equal(rows_in("partly/results.csv"), 2);
}

TEST(a_full_disk_leaves_finished_cells_intact) {
    skedge_ok(GRID "--out roomy");
    skedge_ok(GRID "--out tight --shard 1/2");
    /* ThreadSanitizer would meet the limit first, with a temporary file of its own. */
    Ran ran = shell("ulimit -f 2; TMPDIR=none skedge " GRID "--out tight");
    assert_int_equal(ran.code, 1);
    assert_contains(ran.err, "finished cells are kept");
    assert_contains(tally_of(GRID "--out tight"), "24 run, 24 reused");
    check_same("roomy", "tight");
}

TEST(a_stored_sweep_opens_and_a_newer_one_is_refused) {
    shell("cp -r " SOURCE_DIR "/tests/cli/version-1/sweep kept");
    const json_t *json = skedge_json("inspect kept");
    assert_near(number_at(json, "cells.1.comparison.results.0.metrics.tasks.mean"), 100, 0);
    assert_contains(skedge_ok("inspect kept"), "random is best in every cell");
    shell("sed -i 's/\"format\": 1/\"format\": 99/' kept/manifest.json");
    skedge_refuses("format version 99", "inspect kept");
    skedge_refuses("format version 99", SWEEP "--vary workload.load=0.5 --out kept");
}

TEST(the_slurm_script_runs_as_an_array) {
    Ran ran = shell("set -e; for i in 1 2; do SLURM_ARRAY_TASK_ID=$i SLURM_ARRAY_TASK_COUNT=2 "
                    "SLURM_CPUS_PER_TASK=1 sh " SOURCE_DIR "/examples/sweep.sbatch --seeds 1 "
                    "--set workload.duration=0.5 --policies local; done");
    assert_int_equal(ran.code, 0);
    assert_int_equal(rows_in("study/results.csv"), 10);
}

TEST(a_tie_is_no_win) {
    const char *line = SWEEP "--policies earliest-finish,random --vary nodes.server.count";
    assert_contains(skedge_ok("%s=1 --out tied", line), "The best policies tie in every cell.");
    assert_contains(skedge_ok("%s=1,4 --out tied", line),
                    "earliest-finish is best in 1 of the 2 cells; the best tie in 1.");
}

TEST(a_stored_sweep_still_opens_after_a_new_one_takes_its_folder) {
    shell("cp -r " SOURCE_DIR "/tests/cli/version-1/sweep taken");
    const char *before = skedge_ok("inspect taken --format json");
    skedge_ok(SWEEP "--vary workload.load=0.5 --out taken");
    assert_string_equal(skedge_ok("inspect taken/earlier/* --format json"), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_holds_what_compare_gives),
        cmocka_unit_test(killed_at_random_moments_it_ends_with_the_same_bytes),
        cmocka_unit_test(shards_merge_to_the_same_bytes),
        cmocka_unit_test(two_sweeps_at_once_share_the_work_and_lose_nothing),
        cmocka_unit_test(unlike_sweeps_at_once_each_print_their_own_results),
        cmocka_unit_test(results_that_no_longer_fit_are_kept_apart),
        cmocka_unit_test(a_rerun_does_only_what_is_missing_or_stale),
        cmocka_unit_test(every_example_can_be_swept),
        cmocka_unit_test(a_changed_policy_file_is_not_reused),
        cmocka_unit_test(every_cell_is_checked_before_any_runs),
        cmocka_unit_test(one_failing_cell_is_reported_and_the_rest_go_on),
        cmocka_unit_test(a_full_disk_leaves_finished_cells_intact),
        cmocka_unit_test(a_stored_sweep_opens_and_a_newer_one_is_refused),
        cmocka_unit_test(the_slurm_script_runs_as_an_array),
        cmocka_unit_test(a_tie_is_no_win),
        cmocka_unit_test(a_stored_sweep_still_opens_after_a_new_one_takes_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
