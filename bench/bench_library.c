/* Does one job through include/skedge.h, on one thread, and prints its CPU seconds.
 * bench/interfaces.py runs it. */
#include <skedge.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] = "usage: bench_library load SCENARIO\n"
                            "       bench_library train SCENARIO AGENT TIME_LIMIT\n"
                            "       bench_library compare SCENARIO SEEDS FORMAT POLICY...\n"
                            "       bench_library sweep SCENARIO VARY FOLDER REPORT\n";

static skedge_error error;

static void check(skedge_status status) {
    if (status == SKEDGE_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(status);
}

static void train(const skedge_scenario *scenario, const skedge_control *control, char **words) {
    skedge_policy *policy = NULL;
    skedge_train_options options = {.agent = words[0], .time_limit = strtod(words[1], NULL)};
    check(skedge_train(scenario, &options, control, &policy, &error));
    skedge_policy_free(policy);
}

static void compare(const skedge_scenario *scenario, const skedge_control *control, char **words) {
    enum { MOST = 64 };
    skedge_entrant entrants[MOST] = {0};
    skedge_compare_options options = {entrants, .seeds = (int)strtol(words[0], NULL, 10)};
    for (char **name = words + 2; *name && options.policy_count < MOST; name++)
        entrants[options.policy_count++].name = *name;
    skedge_comparison *comparison = NULL;
    char *text = NULL;
    check(skedge_compare(scenario, &options, control, &comparison, &error));
    check(skedge_comparison_text(comparison, words[1], &text, &error));
    skedge_text_free(text);
    skedge_comparison_free(comparison);
}

static void sweep(const char *scenario, const skedge_control *control, char **words) {
    skedge_sweep *made = NULL;
    skedge_sweep_options options = {(const char *const *)words, 1, .command = "bench_library"};
    check(skedge_sweep_new(scenario, &options, &made, &error));
    check(skedge_sweep_plan(made, words[1], control, &error));
    check(skedge_sweep_run(made, 0, 1, control, NULL, &error));
    check(skedge_sweep_merge(made, control, &error));
    check(skedge_sweep_report(words[1], words[2], &error));
    skedge_sweep_free(made);
}

int main(int argc, char **argv) {
    const char *job = argc > 2 ? argv[1] : "";
    bool loads = !strcmp(job, "load"), trains = !strcmp(job, "train") && argc == 5;
    bool compares = !strcmp(job, "compare") && argc > 5,
         sweeps = !strcmp(job, "sweep") && argc == 6;
    if (!loads && !trains && !compares && !sweeps) {
        fputs(USAGE, stderr);
        return 1;
    }
    clock_t start = clock();
    skedge_control *control = skedge_control_new(&(skedge_control_options){.threads = 1});
    skedge_scenario *scenario = NULL;
    if (sweeps)
        sweep(argv[2], control, argv + 3);
    else
        check(skedge_scenario_load(argv[2], NULL, control, &scenario, &error));
    if (trains)
        train(scenario, control, argv + 3);
    if (compares)
        compare(scenario, control, argv + 3);
    skedge_scenario_free(scenario);
    skedge_control_free(control);
    printf("%.6f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
