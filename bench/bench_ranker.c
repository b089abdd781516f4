/* The time of one decision of ranker-general, beside earliest-finish, on pools of several sizes.
 * It covers the forecasts and indexes of the view, and leaves out the simulation. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "learn/agent.h"

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void check(Status status, const Error *error) {
    if (status != STATUS_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

/* Runs the workload under the policy, noting its answers; or, without one, repeats them. */
static double seconds_of_run(const Model *model, const Policy *policy, int *answers) {
    Error error;
    PolicyRun run = {0};
    Sim *sim = NULL;
    check(sim_create(model, &(RunOptions){.episode.seed = 1, .needs = NEED_TIMES}, &sim, &error),
          &error);
    if (policy)
        check(policy_begin(&run, policy, model, 1, &error), &error);
    double start = cpu_seconds();
    for (const Decision *decision; (decision = sim_next(sim)); answers++)
        sim_answer(sim, policy ? (*answers = policy->choose(&run, decision)) : *answers);
    double seconds = cpu_seconds() - start;
    policy_end(&run);
    sim_free(sim);
    return seconds;
}

static void report(const Model *model, const char *name, const Policy *policy, int *answers) {
    enum { REPEATS = 3 };
    double whole = 1e9, rest = 1e9, per_task = 1e6 / (double)model->workload.expected_tasks;
    for (int i = 0; i < REPEATS; i++) {
        whole = lesser(whole, seconds_of_run(model, policy, answers));
        rest = lesser(rest, seconds_of_run(model, NULL, answers));
    }
    printf("  %s %.2f us (%.2f with the simulation)", name, (whole - rest) * per_task,
           whole * per_task);
}

static void measure(const Policy *ranker, int nodes, const char *speeds) {
    char count[64];
    snprintf(count, sizeof count, "nodes.server.count=%d", nodes);
    const char *overrides[] = {count, "workload.tasks=200000", speeds};
    Error error;
    Scenario *scenario = NULL;
    ScenarioRequest request = {"pool", .overrides = overrides, .override_count = speeds ? 3 : 2};
    check(scenario_load(&request, NULL, &scenario, &error), &error);
    int *answers = calloc((size_t)scenario->model.workload.expected_tasks, sizeof *answers);
    if (!answers)
        exit(1);
    printf("%5d nodes, %s speeds:", nodes, speeds ? "distinct" : "five");
    report(&scenario->model, "ranker", ranker, answers);
    report(&scenario->model, "earliest-finish", rule_find("earliest-finish"), answers);
    putchar('\n');
    free(answers);
    scenario_free(scenario);
}

int main(void) {
    enum { MOST_NODES = 10000 };
    Error error;
    PolicyFile *file = NULL;
    Policy *ranker = NULL;
    check(policy_file_read("ranker-general", &file, &error), &error);
    check(agent_load(file, NULL, NULL, &ranker, &error), &error);
    policy_file_free(file);
    for (int nodes = 10; nodes <= MOST_NODES; nodes *= 10)
        measure(ranker, nodes, NULL);
    static char speeds[16 * MOST_NODES];
    size_t length = (size_t)snprintf(speeds, sizeof speeds, "nodes.server.speed=");
    for (int i = 0; i < MOST_NODES; i++)
        length +=
            (size_t)snprintf(speeds + length, sizeof speeds - length, "%c%.2f%s", i ? ',' : '[',
                             200 + 400.0 * i / MOST_NODES, i + 1 < MOST_NODES ? "" : "]");
    measure(ranker, MOST_NODES, speeds);
    policy_free(ranker);
    return 0;
}
