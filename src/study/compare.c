#include "study/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/bound.h"
#include "study/ranking.h"
#include "study/unseen.h"

typedef struct {
    int contender, training, seed;
} RunId;

/* A comparison under way. */
typedef struct {
    const CompareOptions *options;
    const Control *control;
    Comparison *comparison;
    Lineup lineup;
    Scores *scores; /* [lineup.count] */
    RunId *runs;    /* [run_count] those of serial contenders last */
    int run_count, first_run;
    atomic_int runs_done;
    double *bounds; /* [seeds] */
    Arena arena;
} Study;

static Status check_options(const CompareOptions *options, Error *error) {
    if (options->seeds < 0 || options->seeds > MAX_SEEDS)
        return error_input(error, "seeds must be from 1 to %d", MAX_SEEDS);
    if (options->train_seeds < 1 || options->train_seeds > MAX_TRAIN_SEEDS)
        return error_input(error, "train seeds must be from 1 to %d", MAX_TRAIN_SEEDS);
    if (!(options->holdout > 0 && options->holdout <= 1))
        return error_input(error, "holdout must be above 0 and at most 1");
    return STATUS_OK;
}

/* To ask for the whole of a trace is to ask for the part that was trained on too. */
static Status check_saved_policies(const Study *study, Error *error) {
    const Comparison *comparison = study->comparison;
    bool wants_whole = study->options->single_run || study->options->holdout == 1;
    for (int i = 0; i < study->lineup.count; i++) {
        const Contender *contender = &study->lineup.contenders[i];
        if (!wants_whole)
            TRY(check_unseen(contender->name, contender->records_seen, comparison->first_record,
                             &comparison->scenario->model, error));
        else if (contender->records_seen > 0)
            control_warn(study->control,
                         "%s is scored on the whole trace, and was trained on its first %lld tasks",
                         contender->name, (long long)contender->records_seen);
    }
    return STATUS_OK;
}

/* Rules alone need no split, but take it where there is one, so that tables can be compared. */
static Status choose_records(Study *study, Error *error) {
    Comparison *comparison = study->comparison;
    const CompareOptions *options = study->options;
    const Model *model = &comparison->scenario->model;
    bool trains = lineup_needs_training(&study->lineup);
    TraceSplit split = {0};
    if (trains && options->holdout == 1)
        return error_input(error, "a holdout of 1 leaves nothing to train on: lower it, or name "
                                  "only rules and policy files");
    if (trains)
        TRY(trace_split(model, options->holdout, &split, error));
    else if (options->holdout == 1 ||
             trace_split(model, options->holdout, &split, error) != STATUS_OK)
        split = (TraceSplit){0};
    if (trains && options->single_run)
        control_warn(study->control, "this run covers the whole trace, with the part that was "
                                     "trained on; compare scores only the rest");
    if (options->seeds > 1)
        control_warn(study->control, "seeds do not vary a trace, so it is run once");
    comparison->seeds = 1;
    comparison->first_record = options->single_run ? 0 : split.validate_end;
    comparison->record_count = model->workload.trace->count - comparison->first_record;
    if (comparison->first_record > 0 && comparison->record_count == 0)
        return error_input(error, "a holdout of %g leaves none of the trace's tasks to score on",
                           options->holdout);
    comparison->load = model_trace_load(model, comparison->first_record, comparison->record_count);
    return check_saved_policies(study, error);
}

static Training training_of(const Study *study) {
    return (Training){.scenarios = &study->comparison->scenario,
                      .scenario_count = 1,
                      .holdout = study->options->holdout,
                      .seed = study->options->seed,
                      .time_limit = study->options->time_limit,
                      .control = study->control};
}

static Status prepare(Study *study, const Scenario *scenario, Error *error) {
    const CompareOptions *options = study->options;
    TRY(check_options(options, error));
    Comparison *comparison = study->comparison = calloc(1, sizeof *comparison);
    if (!comparison)
        return error_memory(error);
    *comparison = (Comparison){
        .scenario = scenario,
        .seed = options->seed,
        .seeds = options->single_run ? 1
                 : options->seeds    ? options->seeds
                                     : DEFAULT_SEEDS,
        .single_run = options->single_run,
        .details = options->details && !options->single_run,
        .bound = NAN,
        .load = scenario->model.workload.offered_load,
        .reference = -1,
    };
    TRY(objective_read(scenario, &comparison->objective, error));
    TRY(agents_check(scenario, error));
    TRY(lineup_create(&study->lineup, scenario, options->entrants, options->entrant_count,
                      options->baseline, options->train_seeds, study->control, error));
    if (scenario->model.workload.trace)
        TRY(choose_records(study, error));
    Training training = training_of(study);
    for (int i = 0; i < study->lineup.count; i++)
        if (study->lineup.contenders[i].agent)
            TRY(check_trainable(study->lineup.contenders[i].agent, &training, error));
    if (options->seed > MAX_SEED - (uint64_t)(comparison->seeds - 1))
        return error_input(error, "seeds must not pass %llu", (unsigned long long)MAX_SEED);
    int64_t runs = 0;
    for (int i = 0; i < study->lineup.count; i++)
        runs += (int64_t)study->lineup.contenders[i].count * comparison->seeds;
    if (runs > MAX_RUNS)
        return error_input(error, "that is %lld runs, and the limit is %d: use fewer seeds",
                           (long long)runs, MAX_RUNS);
    study->run_count = (int)runs;
    return STATUS_OK;
}

static Status allocate_scores(Study *study, Error *error) {
    Comparison *comparison = study->comparison;
    const Model *model = &comparison->scenario->model;
    const Trace *trace = model->workload.trace;
    Arena *arena = &study->arena;
    study->runs = ARENA_NEW(arena, RunId, study->run_count);
    study->scores = ARENA_NEW(arena, Scores, study->lineup.count);
    for (int i = 0; !arena->failed && i < study->lineup.count; i++) {
        int trainings = study->lineup.contenders[i].count, runs = trainings * comparison->seeds;
        Scores *scores = &study->scores[i];
        scores->runs = ARENA_NEW(arena, Metrics, runs);
        scores->cpu_seconds = ARENA_NEW(arena, double, runs);
        if (comparison->record_count >= 2 * TRACE_BLOCKS)
            scores->blocks = ARENA_NEW(arena, Metrics, trainings * TRACE_BLOCKS);
        if (comparison->details)
            scores->deciles = ARENA_NEW(arena, Deciles, runs);
        if (study->options->profiles)
            scores->profile =
                profile_create(model, trace ? trace->arrival[comparison->first_record] : 0,
                               trace ? comparison->record_count : model->workload.expected_tasks,
                               &comparison->arena);
    }
    return arena->failed || comparison->arena.failed ? error_memory(error) : STATUS_OK;
}

static Episode episode_of(const Comparison *comparison, int seed) {
    return (Episode){.seed = comparison->seed + (uint64_t)seed,
                     .first = comparison->first_record,
                     .count = comparison->record_count};
}

static Status make_run(void *context, int index, int worker, Error *error) {
    (void)worker;
    Study *study = context;
    const Comparison *comparison = study->comparison;
    RunId id = study->runs[study->first_run + index];
    const Scores *scores = &study->scores[id.contender];
    int place = id.training * comparison->seeds + id.seed;
    bool alone = study->run_count == 1;
    ScoredRun run = {
        .model = &comparison->scenario->model,
        .policy = study->lineup.contenders[id.contender].policies[id.training],
        .episode = episode_of(comparison, id.seed),
        .control = study->control,
        .shows_progress = alone && study->control && study->control->progress,
        .observer = id.contender == 0 && place == 0 ? study->options->observer : NULL,
        .observer_context = study->options->observer_context,
        .metrics = &scores->runs[place],
        .blocks = scores->blocks ? &scores->blocks[id.training * TRACE_BLOCKS] : NULL,
        .deciles = scores->deciles ? &scores->deciles[place] : NULL,
        .profile = place == 0 ? scores->profile : NULL,
        .cpu_seconds = &scores->cpu_seconds[place],
    };
    TRY(score_run(&run, error));
    if (!alone)
        control_progress(study->control, "scoring", (double)++study->runs_done / study->run_count);
    return STATUS_OK;
}

/* Seed by seed, so that slow and quick policies mix and progress is even. */
static int list_runs(Study *study, int count, bool serial) {
    for (int seed = 0; seed < study->comparison->seeds; seed++)
        for (int i = 0; i < study->lineup.count; i++) {
            const Contender *contender = &study->lineup.contenders[i];
            for (int t = 0; contender->serial == serial && t < contender->count; t++)
                study->runs[count++] = (RunId){i, t, seed};
        }
    return count;
}

static Status make_runs(Study *study, Error *error) {
    int shared = list_runs(study, 0, false);
    list_runs(study, shared, true);
    TRY(parallel_for(study->control, shared, make_run, study, error));
    study->first_run = shared;
    Control one_thread = {.threads = 1, .stop = study->control ? study->control->stop : NULL};
    return parallel_for(&one_thread, study->run_count - shared, make_run, study, error);
}

static Status bound_seed(void *context, int seed, int worker, Error *error) {
    (void)worker;
    Study *study = context;
    const Comparison *comparison = study->comparison;
    Episode episode = episode_of(comparison, seed);
    return bound_of_run(&comparison->scenario->model, &comparison->objective, &episode,
                        study->control, &study->bounds[seed], error);
}

static Status find_bound(Study *study, Error *error) {
    Comparison *comparison = study->comparison;
    const Model *model = &comparison->scenario->model;
    bool valid = comparison->details && bound_exists(model, &comparison->objective);
    for (int i = 0; i < comparison->count && !model->workload.all_have_deadlines; i++)
        valid &= comparison->results[i].metric[METRIC_DROPPED].mean == 0;
    if (!valid)
        return STATUS_OK;
    if (!(study->bounds = ARENA_NEW(&study->arena, double, comparison->seeds)))
        return error_memory(error);
    TRY(parallel_for(study->control, comparison->seeds, bound_seed, study, error));
    comparison->bound = mean_of_numbers(study->bounds, comparison->seeds);
    return STATUS_OK;
}

static Status carry_out(Study *study, Error *error) {
    Training training = training_of(study);
    TRY(allocate_scores(study, error));
    TRY(lineup_train(&study->lineup, &training, error));
    TRY(make_runs(study, error));
    TRY(rank_scores(study->comparison, &study->lineup, study->scores, error));
    return find_bound(study, error);
}

static void study_free(Study *study) {
    comparison_free(study->comparison);
    lineup_free(&study->lineup);
    arena_free(&study->arena);
}

static bool keeps_threads_busy(const Study *study) {
    for (int i = 0; i < study->lineup.count; i++) {
        const Agent *agent = study->lineup.contenders[i].agent;
        if (agent && !agent->parallel)
            return false;
    }
    return study->run_count >= 4 * control_threads(study->control);
}

Status compare_check(const Scenario *scenario, const CompareOptions *options,
                     const Control *control, bool *fills_threads, Error *error) {
    Study study = {.options = options, .control = control};
    Status status = prepare(&study, scenario, error);
    if (fills_threads)
        *fills_threads = status == STATUS_OK && keeps_threads_busy(&study);
    study_free(&study);
    return status;
}

Status compare(const Scenario *scenario, const CompareOptions *options, const Control *control,
               Comparison **comparison, Error *error) {
    Study study = {.options = options, .control = control};
    Status status = prepare(&study, scenario, error);
    if (status == STATUS_OK)
        status = carry_out(&study, error);
    *comparison = NULL;
    if (status == STATUS_OK) {
        *comparison = study.comparison;
        study.comparison = NULL;
    }
    study_free(&study);
    return status;
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    for (int i = 0; i < comparison->count; i++)
        free(comparison->results[i].curve.values);
    arena_free(&comparison->arena);
    free(comparison);
}

const Result *comparison_find(const Comparison *comparison, const char *name) {
    for (int i = 0; i < comparison->count; i++)
        if (strcmp(comparison->results[i].name, name) == 0)
            return &comparison->results[i];
    return NULL;
}

const char *policy_kind_name(PolicyKind kind) {
    return kind == POLICY_RULE ? "rule" : kind == POLICY_AGENT ? "agent" : "late-binding";
}
