/* From a request to the trials that it needs, each checked before any runs. */
#include "study/reproduce/protocol.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_output.h"

enum { QUICK_SEEDS = 3, QUICK_TRAIN_SEEDS = 2 };

static const struct {
    const char *name, *title;
    void (*lay_out)(Protocol *protocol);
    int train_seeds;
} PAPERS[] = {
    {"cloud",
     "Deep Q learning cloud task scheduling algorithm based on improved exploration strategy",
     lay_out_cloud, 10},
    {"edge",
     "A Graph Attention Mechanism-Based Multiagent Reinforcement-Learning Method for Task "
     "Scheduling in Edge Computing",
     lay_out_edge, 3},
};

const char *protocol_text(Protocol *protocol, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *kept = arena_copy_text(&protocol->reproduction->arena, text, strlen(text));
    return kept ? kept : "";
}

static Status load(Protocol *protocol, const SubjectRequest *asked, Scenario **scenario,
                   Error *error) {
    const ReproduceRequest *request = &protocol->reproduction->request;
    const char **overrides =
        ARENA_NEW(&protocol->reproduction->arena, const char *,
                  MOST_PRESETS + request->override_count + COUNT_OF(asked->set));
    if (protocol->reproduction->arena.failed)
        return error_memory(error);
    int count = 0;
    for (int i = 0; i < protocol->preset_count; i++)
        overrides[count++] = protocol->presets[i];
    for (int i = 0; i < request->override_count; i++)
        overrides[count++] = request->overrides[i];
    for (int i = 0; i < COUNT_OF(asked->set); i++)
        if (asked->set[i])
            overrides[count++] = asked->set[i];
    ScenarioRequest named = {asked->scenario, .overrides = overrides, .override_count = count};
    /* The later scenarios would only repeat the first one's warnings. */
    TRY(scenario_load(&named, protocol->subject_count == 1 ? protocol->control : NULL, scenario,
                      error));
    if ((*scenario)->model.workload.trace)
        return error_input(error, "a reproduction draws its tasks as the paper does, and takes no "
                                  "trace; use compare for that");
    CompareOptions options = COMPARE_DEFAULTS;
    options.entrants = &(Entrant){.name = asked->policy};
    options.entrant_count = 1;
    options.seed = request->seed;
    options.seeds = request->seeds;
    options.train_seeds = request->train_seeds;
    return compare_check(*scenario, &options, NULL, NULL, error);
}

static Status find_trial(Protocol *protocol, Trial wanted, Trial **trial, Error *error) {
    TRY(trial_make_key(&wanted, error));
    for (size_t i = 0; i < protocol->trial_count; i++)
        if (strcmp((*trial = protocol->trials[i])->key.hex, wanted.key.hex) == 0)
            return STATUS_OK;
    *trial = ARENA_NEW(&protocol->reproduction->arena, Trial, 1);
    if (!*trial || !RESERVE(protocol->trials, protocol->trial_capacity, protocol->trial_count + 1))
        return error_memory(error);
    **trial = wanted;
    protocol->trials[protocol->trial_count++] = *trial;
    return STATUS_OK;
}

static Status fill_subject(Protocol *protocol, const SubjectRequest *asked, Subject *subject,
                           Error *error) {
    const ReproduceRequest *request = &protocol->reproduction->request;
    TRY(load(protocol, asked, &subject->scenario, error));
    Trial trial = {subject->scenario, asked->policy, agent_find(asked->policy),
                   protocol->probes,  request->seed, .seeds = request->seeds};
    trial.setting = asked->scenario;
    for (int i = 0; i < COUNT_OF(asked->set); i++)
        if (asked->set[i])
            trial.setting = protocol_text(protocol, "%s, %s", trial.setting, asked->set[i]);
    subject->count = trial.agent && !asked->one_training ? request->train_seeds : 1;
    if (!(subject->trials = ARENA_NEW(&protocol->reproduction->arena, Trial *, subject->count)))
        return error_memory(error);
    for (int i = 0; i < subject->count; i++) {
        trial.train_seed = trial.agent ? request->seed + (uint64_t)i : 0;
        TRY(find_trial(protocol, trial, &subject->trials[i], error));
    }
    return STATUS_OK;
}

const Subject *protocol_subject(Protocol *protocol, SubjectRequest request) {
    Subject *subject = &protocol->subjects[protocol->subject_count++];
    if (protocol->error.status == STATUS_OK)
        (void)fill_subject(protocol, &request, subject, &protocol->error);
    return subject;
}

Status reproduction_plan(const ReproduceRequest *request, const Control *control,
                         Reproduction **result, Error *error) {
    *result = NULL;
    int paper = names_find(NAMES_OF(PAPERS), request->paper);
    if (paper < 0) {
        Status status = error_input(error, "no paper is called '%s'", request->paper);
        names_suggest(NAMES_OF(PAPERS), request->paper, error);
        return status;
    }
    Reproduction *reproduction = *result = calloc(1, sizeof *reproduction);
    if (!reproduction || !(reproduction->protocol = ARENA_NEW(&reproduction->arena, Protocol, 1)))
        return error_memory(error);
    ReproduceRequest *own = &reproduction->request;
    *own = *request;
    own->paper = PAPERS[paper].name;
    if (!own->seeds)
        own->seeds = own->quick ? QUICK_SEEDS : DEFAULT_SEEDS;
    if (!own->train_seeds)
        own->train_seeds = own->quick ? QUICK_TRAIN_SEEDS : PAPERS[paper].train_seeds;
    reproduction->title = PAPERS[paper].title;
    reproduction->is_changed = own->quick || own->override_count || own->episodes;

    Protocol *protocol = reproduction->protocol;
    protocol->reproduction = reproduction;
    protocol->control = control;
    PAPERS[paper].lay_out(protocol);
    if (reproduction->arena.failed)
        return error_memory(error);
    if (protocol->error.status == STATUS_OK)
        return folder_prepare(own->folder, error);
    *error = protocol->error;
    return error->status;
}

bool reproduction_has_timings(const Reproduction *reproduction) {
    return reproduction->protocol->probes.decision_time;
}

json_t *reproduction_scenario_json(const Reproduction *reproduction) {
    return setting_to_json(reproduction->protocol->subjects[0].scenario->root);
}

json_t *reproduction_trials_json(const Reproduction *reproduction) {
    const Protocol *protocol = reproduction->protocol;
    json_t *trials = json_array();
    for (size_t i = 0; i < protocol->trial_count; i++) {
        const Trial *trial = protocol->trials[i];
        json_t *item = json_pack("{ss ss ss sb}", "cell", trial->key.hex, "policy", trial->policy,
                                 "setting", trial->setting, "failed", !trial->record);
        if (trial->agent)
            item = json_with_key(item, "train_seed", json_integer((json_int_t)trial->train_seed));
        if (trial->agent && trial->record)
            item = json_with_key(item, "file", json_string(trial_policy_path(trial).text));
        trials = json_with_item(trials, item);
    }
    return trials;
}

void reproduction_free(Reproduction *reproduction) {
    if (!reproduction)
        return;
    Protocol *protocol = reproduction->protocol;
    if (protocol) {
        for (size_t i = 0; i < protocol->trial_count; i++)
            json_decref(protocol->trials[i]->record);
        for (int i = 0; i < protocol->subject_count; i++)
            scenario_free(protocol->subjects[i].scenario);
        free(protocol->trials);
    }
    arena_free(&reproduction->arena);
    free(reproduction);
}
