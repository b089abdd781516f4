#include "study/train.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_output.h"
#include "learn/checkpoint.h"
#include "study/results.h"
#include "study/unseen.h"

char *checkpoint_path(const char *policy_path) {
    char *path = NULL;
    return asprintf(&path, "%s.checkpoint", policy_path) < 0 ? NULL : path;
}

void guard_checkpoint(const char *policy_path, bool resume, const Control *control) {
    char *checkpoint = checkpoint_path(policy_path), *aside = NULL;
    bool exists = checkpoint && access(checkpoint, F_OK) == 0;
    if (resume && !exists)
        control_warn(control, "%s has no checkpoint, so training starts afresh", policy_path);
    if (!resume && exists && asprintf(&aside, "%s.old.checkpoint", policy_path) >= 0) {
        if (rename(checkpoint, aside) == 0)
            control_warn(
                control,
                "without --resume, training starts afresh; the checkpoint that was there is now %s",
                aside);
        free(aside);
    }
    free(checkpoint);
}

/* The new file records only its own split, so the policy that it starts from may have seen no more.
 */
static Status check_split(const Training *training, const PolicyFile *from,
                          const Scenario *scenario, Error *error) {
    TraceSplit split;
    TRY(trace_split(&scenario->model, training->holdout, &split, error));
    int64_t seen = 0;
    if (from)
        TRY(records_seen(from, scenario, &seen, error));
    return check_unseen(training->from, seen, split.validate_end, &scenario->model, error);
}

Status train_check(const Agent *agent, const Training *training, Error *error) {
    for (int i = 0; i < training->scenario_count; i++)
        TRY(agents_check(training->scenarios[i], error));
    TRY(check_trainable(agent, training, error));
    PolicyFile *from = NULL;
    TRY(starting_policy_read(training, agent->name, &from, error));
    Status status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < training->scenario_count; i++)
        status = check_split(training, from, training->scenarios[i], error);
    policy_file_free(from);
    return status;
}

static Status train_to(const Training *training, Trained *trained, Error *error) {
    const char *checkpoint = training->checkpoint;
    double start = wall_seconds();
    Status status = agent_train(trained->agent, training, &trained->file, &trained->curve, error);
    trained->seconds = wall_seconds() - start;
    if (status == STATUS_OK)
        status = policy_file_write(trained->file, trained->name, error);
    if (status == STATUS_OK && checkpoint)
        unlink(checkpoint);
    if (status == STATUS_INTERRUPTED && checkpoint && access(checkpoint, F_OK) == 0)
        error_append(error, "; --resume goes on from %s", checkpoint);
    return status;
}

Status train_and_save(const Agent *agent, const Training *training, const char *path,
                      Trained *trained, Error *error) {
    *trained = (Trained){.name = path, .agent = agent};
    struct stat target;
    bool is_device = stat(path, &target) == 0 && !S_ISREG(target.st_mode);
    char *checkpoint = checkpoint_path(path);
    Training kept = *training;
    kept.checkpoint = is_device ? NULL : checkpoint;
    Status status = checkpoint ? train_to(&kept, trained, error) : error_memory(error);
    free(checkpoint);
    return status;
}

static bool is_rule(const char *name) {
    const Agent *agent = agent_find(name);
    return rule_find(name) || (agent && agent->kind == POLICY_RULE);
}

/* Leaves the first place free, for the trained policy. */
static Status choose_opponents(const Scenario *scenario, const CompareOptions *options,
                               Arena *arena, Entrant **entrants, int *count, Error *error) {
    const Entrant *named = options->entrants;
    int named_count = options->entrant_count;
    if (named_count == 0) {
        Entrant *listed = NULL;
        TRY(scenario_entrants(scenario, arena, &listed, &named_count, error));
        named = listed;
    }
    if (!(*entrants = ARENA_NEW(arena, Entrant, named_count + 2)))
        return error_memory(error);
    *count = 1;
    for (int i = 0; i < named_count; i++)
        if (options->entrant_count > 0 || is_rule(named[i].name))
            (*entrants)[(*count)++] = named[i];
    if (*count == 1)
        (*entrants)[(*count)++].name = "earliest-finish";
    return STATUS_OK;
}

static Status score_on(Trained *trained, const Scenario *scenario, CompareOptions options,
                       const Control *control, Arena *arena, Error *error) {
    Entrant *entrants = NULL;
    int count = 0;
    TRY(choose_opponents(scenario, &options, arena, &entrants, &count, error));
    options.entrants = trained ? entrants : entrants + 1;
    options.entrant_count = trained ? count : count - 1;
    if (!scenario->model.workload.trace)
        options.holdout = DEFAULT_HOLDOUT;
    if (!trained)
        return compare_check(scenario, &options, control, NULL, error);
    Policy *policy = NULL;
    TRY(agent_load(trained->file, NULL, control, &policy, error));
    const Policy *loaded = policy;
    /* As a path, a file that is called as a rule is told from that rule. */
    const char *name =
        is_built_in(trained->name) ? arena_printf(arena, "./%s", trained->name) : NULL;
    entrants[0] =
        (Entrant){.name = name ? name : trained->name, .policies = &loaded, .policy_count = 1};
    Status status = compare(scenario, &options, control,
                            &trained->comparisons[trained->comparison_count], error);
    trained->comparison_count += status == STATUS_OK;
    policy_free(policy);
    return status;
}

Status score_trained(Trained *trained, const Training *training, const CompareOptions *options,
                     Error *error) {
    if (trained && !(trained->comparisons =
                         calloc((size_t)training->scenario_count, sizeof *trained->comparisons)))
        return error_memory(error);
    Arena arena = {0};
    Status status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < training->scenario_count; i++) {
        const Scenario *scenario = training->scenarios[i];
        if (!scenario->model.workload.trace || options->holdout > 0)
            status = score_on(trained, scenario, *options, training->control, &arena, error);
    }
    arena_free(&arena);
    return status;
}

json_t *trained_json(const Trained *trained, bool timing) {
    json_t *comparisons = json_array();
    for (int i = 0; i < trained->comparison_count; i++)
        comparisons = json_with_item(comparisons, comparison_json(trained->comparisons[i], timing));
    json_t *json =
        json_pack("{ss so so so}", "version", SKEDGE_VERSION, "file", json_text(trained->name),
                  "policy", policy_file_facts(trained->file), "comparisons", comparisons);
    return timing ? json_with_key(json, "train_seconds", json_figure(trained->seconds)) : json;
}

void trained_free(Trained *trained) {
    for (int i = 0; i < trained->comparison_count; i++)
        comparison_free(trained->comparisons[i]);
    free(trained->comparisons);
    free(trained->curve.values);
    if (trained->file)
        policy_file_free(trained->file);
    *trained = (Trained){0};
}
