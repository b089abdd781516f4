/* skedge: find which machine should run each task.
 *
 * A function that can fail returns a status and fills `error`, which may be NULL. The library never
 * prints or exits. Scenarios, policies and comparisons are constant once made, so threads may share
 * them. In every struct of options, zero means the default, and so does a NULL pointer to one. Each
 * _free function takes NULL. Times are in seconds and data sizes in bits. */
#ifndef SKEDGE_H
#define SKEDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *skedge_version(void);

/* Errors, and steering long calls ------------------------------------------------------------- */

typedef enum {
    SKEDGE_OK = 0,
    SKEDGE_FAILED = 1,    /* memory, disk, a diverged training, a policy that broke down */
    SKEDGE_BAD_INPUT = 2, /* the message says what to change */
    SKEDGE_INTERRUPTED = 3,
} skedge_status;

typedef struct {
    skedge_status status;
    char message[2048];
} skedge_error;

/* The callbacks may be called from any thread, but never from two at once. They must not call
 * into the library, except for skedge_control_stop. */
typedef struct {
    int threads; /* default: all cores; results do not depend on it */
    void (*progress)(void *context, const char *activity, double fraction);
    void (*warn)(void *context, const char *message);
    void *context;
} skedge_control_options;

/* Every function that takes a control also takes NULL: all cores, and no callbacks. */
typedef struct skedge_control skedge_control;

/* NULL if memory runs out. */
skedge_control *skedge_control_new(const skedge_control_options *options);

/* Makes the calls under this control, now and later, end with SKEDGE_INTERRUPTED. It is safe from
 * any thread, and from a signal handler. */
void skedge_control_stop(skedge_control *control);
void skedge_control_free(skedge_control *control);

/* Frees text that the library returned as `char *`. */
void skedge_text_free(char *text);

/* Scenarios ----------------------------------------------------------------------------------- */

typedef struct skedge_scenario skedge_scenario;

typedef struct {
    const char *text;             /* YAML or JSON to read; `name` is then only a label */
    const char *const *overrides; /* each as for --set, such as "workload.load=0.9" */
    int override_count;
    const char *const *traces; /* paths, read as one trace */
    int trace_count;
    const char *trace_format; /* default: recognised from the content */
    bool replay;              /* for the policy `recorded`: a task log is not scaled again */
} skedge_scenario_options;

/* `name` is a built-in scenario or a path. */
skedge_status skedge_scenario_load(const char *name, const skedge_scenario_options *options,
                                   const skedge_control *control, skedge_scenario **scenario,
                                   skedge_error *error);
void skedge_scenario_free(skedge_scenario *scenario);

/* Decisions ----------------------------------------------------------------------------------- */

typedef struct {
    int64_t id; /* its place in the run's arrival order, from 0 */
    double arrival;
    double work;      /* as far as the scenario's `observe` lets a policy know it */
    double cpu_share; /* it runs for work / (cpu_share * speed) */
    double data;
    double deadline; /* from arrival; INFINITY for none */
    double hint;
    int cores;
    int class_index;
    int source; /* its device */
} skedge_task;

/* One task to place. It is valid until it is answered. Candidates 0 to node_count - 1 are the
 * nodes; if `count` is one more, the last is the device itself. At least one is allowed. */
typedef struct {
    skedge_task task;
    double now;
    int count, node_count;
    bool may_hold;
} skedge_decision;

/* Answers other than a candidate's index. */
enum {
    SKEDGE_HOLD = -1,  /* only if `may_hold`: the task is offered again when a core frees */
    SKEDGE_ABORT = -3, /* the policy broke down: the call that runs it ends with SKEDGE_FAILED */
};

typedef struct {
    bool allowed;
    double speed; /* work per second, per core */
    int cores;
    int held; /* tasks waiting, running or on their way there */
} skedge_candidate;

/* All zero if `index` is out of range. */
skedge_candidate skedge_decision_candidate(const skedge_decision *decision, int index);

/* What would happen to the task on each candidate if nothing else arrived, in seconds from now.
 * Each array has `count` items, which are INFINITY where the candidate is not allowed. */
typedef struct {
    const double *wait, *run, *transfer, *finish;
} skedge_forecasts;

skedge_forecasts skedge_decision_forecasts(const skedge_decision *decision);

/* A number in [0, 1) from the run's own stream, so that a run repeats with its seed. */
double skedge_decision_random(const skedge_decision *decision);

/* Policies ------------------------------------------------------------------------------------ */

typedef struct skedge_policy skedge_policy;

/* Changes are measured from the best policy of kind SKEDGE_RULE. */
typedef enum { SKEDGE_RULE, SKEDGE_LATE_BINDING, SKEDGE_AGENT } skedge_kind;

/* A policy of your own. Runs on several threads call it at once, each with its own `state`. */
typedef struct {
    /* Gives a candidate's index, SKEDGE_HOLD or SKEDGE_ABORT. */
    int (*choose)(void *context, void *state, const skedge_decision *decision);
    /* Called before each run, with a seed for any chance of your own that follows from the run's.
     * May be NULL. False has the effect of SKEDGE_ABORT. */
    bool (*begin)(void *context, void *state, uint64_t seed);
    void *context;
    size_t state_size; /* bytes, zeroed before each run */
    skedge_kind kind;
    bool serial; /* make its runs one at a time, on the calling thread */
} skedge_callbacks;

skedge_status skedge_policy_new(const skedge_callbacks *callbacks, skedge_policy **policy,
                                skedge_error *error);

typedef struct {
    const char *agent; /* default: ranker */
    uint64_t seed;     /* default: 1 */
    double holdout;    /* the share of a trace to leave unseen; default 0.4, negative for none */
    double time_limit;
    const char *from; /* a policy file to start from */
} skedge_train_options;

skedge_status skedge_train(const skedge_scenario *scenario, const skedge_train_options *options,
                           const skedge_control *control, skedge_policy **policy,
                           skedge_error *error);

/* Only a policy that was trained or loaded can be saved. */
skedge_status skedge_policy_save(const skedge_policy *policy, const char *path,
                                 skedge_error *error);
skedge_status skedge_policy_load(const char *path, skedge_policy **policy, skedge_error *error);
void skedge_policy_free(skedge_policy *policy);

/* Comparisons --------------------------------------------------------------------------------- */

typedef struct {
    /* A rule, an agent to train now, or a policy file; with `policies`, only a label. */
    const char *name;
    skedge_policy *const *policies; /* several stand as the training seeds of one policy */
    int policy_count;
} skedge_entrant;

/* Each is the option of `skedge compare` with that name. */
typedef struct {
    const skedge_entrant *policies; /* default: those that the scenario lists */
    int policy_count;
    const char *baseline;
    uint64_t seed;
    int seeds, train_seeds;
    double holdout, time_limit;
} skedge_compare_options;

typedef struct skedge_comparison skedge_comparison;

/* The scenario must outlive the comparison; the policies need not. */
skedge_status skedge_compare(const skedge_scenario *scenario, const skedge_compare_options *options,
                             const skedge_control *control, skedge_comparison **comparison,
                             skedge_error *error);
void skedge_comparison_free(skedge_comparison *comparison);

/* The policy at `rank`, from 0 for the best; NULL past the last. */
const char *skedge_comparison_policy(const skedge_comparison *comparison, int rank);

/* A mean and its 95% interval. What cannot be had, or has no such name, is NAN. */
typedef struct {
    double mean, low, high;
} skedge_estimate;

/* `figure` is a metric's name, "objective", or "change": the objective's paired, relative change
 * against the best rule or the baseline. */
skedge_estimate skedge_comparison_figure(const skedge_comparison *comparison, const char *policy,
                                         const char *figure);

/* What `skedge compare --format FORMAT` prints. */
skedge_status skedge_comparison_text(const skedge_comparison *comparison, const char *format,
                                     char **text, skedge_error *error);

/* Sweeps -------------------------------------------------------------------------------------- */

/* A grid of comparisons, kept in a folder as `skedge sweep` keeps it. To spread one over workers
 * that cannot see the folder: plan it; for each cell that it lacks, have a worker make the same
 * sweep and compute the cell; store what comes back; then merge. */
typedef struct skedge_sweep skedge_sweep;

typedef struct {
    const char *const *vary; /* each as for --vary, such as "workload.load=0.5,0.7" */
    int vary_count;
    skedge_scenario_options scenario;
    skedge_compare_options compare; /* its policies go by name alone */
    const char *command;            /* for the manifest */
} skedge_sweep_options;

/* Reads the grid, and nothing else. The options are copied. */
skedge_status skedge_sweep_new(const char *scenario, const skedge_sweep_options *options,
                               skedge_sweep **sweep, skedge_error *error);
void skedge_sweep_free(skedge_sweep *sweep);
int skedge_sweep_cell_count(const skedge_sweep *sweep);

/* Runs one cell, with no need of a plan. Threads may compute cells of one sweep at once. */
skedge_status skedge_sweep_compute(skedge_sweep *sweep, int cell, const skedge_control *control,
                                   char **text, skedge_error *error);

/* Checks every cell, and then makes the folder. The functions below need a plan. */
skedge_status skedge_sweep_plan(skedge_sweep *sweep, const char *folder,
                                const skedge_control *control, skedge_error *error);
bool skedge_sweep_has(const skedge_sweep *sweep, int cell);

/* Refuses a text that was computed for another cell, from other inputs or by another version. */
skedge_status skedge_sweep_store(skedge_sweep *sweep, int cell, const char *text,
                                 const skedge_control *control, skedge_error *error);

/* Computes and stores, here, the missing cells whose number is `shard` modulo `shards`. A cell that
 * fails is reported as a warning and counted in `failed`, which may be NULL; the rest go on. */
skedge_status skedge_sweep_run(skedge_sweep *sweep, int shard, int shards,
                               const skedge_control *control, int *failed, skedge_error *error);

/* Writes results.csv and the manifest, from the cells that there are. */
skedge_status skedge_sweep_merge(skedge_sweep *sweep, const skedge_control *control,
                                 skedge_error *error);

/* Writes the HTML report of a folder that has been merged. */
skedge_status skedge_sweep_report(const char *folder, const char *path, skedge_error *error);

/* Runs in a loop of your own ------------------------------------------------------------------
 *
 *     while ((decision = skedge_run_next(run)))
 *         skedge_run_answer(run, choose(decision));
 *     status = skedge_run_status(run, &error);
 */

/* For one thread at a time. */
typedef struct skedge_run skedge_run;

/* Meets the tasks that `skedge run --seed SEED` does. The scenario must outlive the run. */
skedge_status skedge_run_new(const skedge_scenario *scenario, uint64_t seed, skedge_run **run,
                             skedge_error *error);
void skedge_run_free(skedge_run *run);

/* Advances to the next task to place. NULL once every task has ended, or the run has failed. */
const skedge_decision *skedge_run_next(skedge_run *run);

/* An answer that is not allowed fails the run. */
void skedge_run_answer(skedge_run *run, int answer);

skedge_status skedge_run_status(const skedge_run *run, skedge_error *error);

/* A metric of the tasks that have ended so far; NAN if it has no value, or there is no such name.
 */
double skedge_run_metric(const skedge_run *run, const char *metric);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
