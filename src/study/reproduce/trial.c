#include "study/reproduce/trial.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_output.h"
#include "learn/q_settings.h"
#include "study/reproduce/decision_time.h"
#include "study/reproduce/timeline.h"
#include "study/train.h"

static Status agent_settings_json(const Trial *trial, json_t **json, Error *error) {
    int kind = trial->agent ? names_find(NAMES_OF(BRAIN_NAMES), trial->policy) : -1;
    *json = json_null();
    if (kind < 0)
        return STATUS_OK;
    QSettings settings = q_settings_default(kind);
    TRY(q_settings_read(setting_find(trial->scenario->agents, trial->policy), &settings, error));
    Field fields[MAX_KIND_FIELDS];
    int count = q_settings_fields(kind, fields);
    *json = fields_to_json(fields, count, &settings);
    return STATUS_OK;
}

Status trial_make_key(Trial *trial, Error *error) {
    const Scenario *scenario = trial->scenario;
    json_t *settings = NULL;
    TRY(agent_settings_json(trial, &settings, error));
    json_t *world = setting_to_json(scenario->root);
    json_object_del(world, "agents");
    json_t *identity = json_pack("[s o s o I I i b b]", "reproduce", world, trial->policy, settings,
                                 (json_int_t)trial->seed, (json_int_t)trial->train_seed,
                                 trial->seeds, trial->probes.timeline, trial->probes.decision_time);
    for (size_t i = 0; i < scenario->input_count; i++) {
        Digest digest;
        if (!digest_of_file(scenario->inputs[i], &digest)) {
            json_decref(identity);
            return error_at(error, scenario->inputs[i], 0,
                            "a reproduction reads its inputs many times, so this must be a file");
        }
        identity = json_with_item(identity, json_string(digest.hex));
    }
    return cell_key_of(identity, &trial->key, error);
}

Path trial_policy_path(const Trial *trial) {
    return path_of("policies/%s-%s.safetensors", trial->policy, trial->key.hex);
}

static json_t *run_json(void) {
    return json_pack("{s{}}", "series");
}

static json_t *with_series(json_t *run, const char *name, json_t *values) {
    if (json_object_set_new(json_object_get(run, "series"), name, values) == 0)
        return run;
    json_decref(run);
    return NULL;
}

static json_t *with_curve(json_t *run, const Curve *curve) {
    for (int column = 0; column < curve->column_count; column++) {
        json_t *values = json_array();
        for (size_t row = 0; row < curve->row_count; row++)
            values = json_with_item(values,
                                    json_figure(curve->values[row * curve->column_count + column]));
        run = with_series(run, curve->columns[column], values);
    }
    return run;
}

/* Frees the timeline. */
static json_t *with_timeline(json_t *run, Timeline *timeline) {
    TimelineFigures whole;
    if (timeline_finish(timeline, &whole)) {
        run = with_curve(run, &timeline->windows);
        run = json_with_key(run, "work_rate", json_figure(whole.work_rate));
        run = json_with_key(run, "best_work_rate", json_figure(whole.best_work_rate));
        run = json_with_key(run, "load_spread", json_figure(whole.load_spread));
        run = json_with_key(run, "least_load_spread", json_figure(whole.least_load_spread));
    } else {
        json_decref(run);
        run = NULL;
    }
    timeline_free(timeline);
    return run;
}

static Status add_to_timeline(void *timeline, const Outcome *outcome, Error *error) {
    (void)error;
    timeline_add(timeline, 0, outcome);
    return STATUS_OK;
}

static Status score_seed(const Trial *trial, const Policy *policy, uint64_t seed,
                         const Control *control, json_t **figures, Error *error) {
    const Model *model = &trial->scenario->model;
    Timeline timeline = timeline_create(model);
    Metrics metrics = {0};
    ScoredRun run = {.model = model,
                     .policy = policy,
                     .episode = {.seed = seed},
                     .control = control,
                     .observer = trial->probes.timeline ? add_to_timeline : NULL,
                     .observer_context = &timeline,
                     .metrics = &metrics};
    double seconds = NAN;
    Status status = trial->probes.decision_time ? score_with_decision_time(&run, &seconds, error)
                                                : score_run(&run, error);
    *figures = trial->probes.timeline ? with_timeline(run_json(), &timeline) : run_json();
    for (int m = 0; m < METRIC_COUNT; m++)
        *figures = json_with_key(*figures, METRICS[m].name, json_figure(metrics.value[m]));
    *figures = json_with_key(*figures, "decision_seconds", json_figure(seconds));
    return status;
}

static Status score(const Trial *trial, const Policy *policy, const Control *control,
                    json_t **record, Error *error) {
    json_t *results = json_array();
    Status status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < trial->seeds; i++) {
        json_t *figures = NULL;
        status = score_seed(trial, policy, trial->seed + (uint64_t)i, control, &figures, error);
        results = json_with_item(results, figures);
    }
    *record = json_with_key(*record, "results", results);
    return status;
}

static Status train(const Trial *trial, const char *folder, const Control *control, Policy **policy,
                    json_t **record, Error *error) {
    Path parent = path_of("%s/policies", folder);
    if (mkdir(parent.text, 0777) != 0 && errno != EEXIST)
        return error_failed(error, "%s: could not be made: %s", parent.text, strerror(errno));
    Path path = path_of("%s/%s", folder, trial_policy_path(trial).text);
    char *checkpoint = checkpoint_path(path.text);
    /* A checkpoint does not hold the timeline so far. */
    bool resume = !trial->probes.timeline && checkpoint && access(checkpoint, F_OK) == 0;
    free(checkpoint);
    Timeline timeline = timeline_create(&trial->scenario->model);
    Training training = {.scenarios = &trial->scenario,
                         .scenario_count = 1,
                         .seed = trial->train_seed,
                         .resume = resume,
                         .control = control,
                         .watch = trial->probes.timeline ? timeline_add : NULL,
                         .watch_context = &timeline};
    Trained trained;
    Status status = train_and_save(trial->agent, &training, path.text, &trained, error);
    /* A checkpoint that is damaged, or that the agent refuses, only costs a fresh start. */
    if (status == STATUS_BAD_INPUT && training.resume) {
        trained_free(&trained);
        training.resume = false;
        status = train_and_save(trial->agent, &training, path.text, &trained, error);
    }
    json_t *run = with_curve(run_json(), &trained.curve);
    *record = json_with_key(*record, "training",
                            trial->probes.timeline ? with_timeline(run, &timeline) : run);
    if (status == STATUS_OK)
        status = agent_load(trained.file, trial->scenario, control, policy, error);
    trained_free(&trained);
    return status;
}

Status trial_carry_out(Trial *trial, const char *folder, const Control *control, Error *error) {
    json_t *record = json_object();
    Policy *trained = NULL;
    Status status =
        trial->agent ? train(trial, folder, control, &trained, &record, error) : STATUS_OK;
    if (status == STATUS_OK)
        status =
            score(trial, trained ? trained : rule_find(trial->policy), control, &record, error);
    policy_free(trained);
    if (status == STATUS_OK && record) {
        trial->record = record;
        return STATUS_OK;
    }
    json_decref(record);
    return status == STATUS_OK ? error_memory(error) : status;
}

/* With every digit, so that a record read back gives the same bytes as one just made. */
Status trial_store(const Trial *trial, const char *folder, const FolderLock *lock, Error *error) {
    json_t *cell = json_pack("{si ss sO}", "format", SWEEP_FORMAT_VERSION, "cell", trial->key.hex,
                             "comparison", trial->record);
    char *text = cell ? json_dumps(cell, JSON_COMPACT) : NULL;
    json_decref(cell);
    Status status =
        text ? folder_store_cell(folder, lock, &trial->key, text, error) : error_memory(error);
    free(text);
    return status;
}
