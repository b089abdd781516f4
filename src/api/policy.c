#include <stdlib.h>

#include "api/handles.h"
#include "study/train.h"

/* From a copy, so that the run's stream starts as a built-in rule's does. */
uint64_t seed_for_caller(const PolicyRun *run) {
    Random copy = run->random;
    return random_bits(&copy) >> 32;
}

static Status begin_own(PolicyRun *run, const Model *model, Error *error) {
    (void)model;
    const skedge_callbacks *callbacks = run->policy->data;
    if (!(run->state = arena_allocate(&run->arena, 1, callbacks->state_size)))
        return error_memory(error);
    if (callbacks->begin && !callbacks->begin(callbacks->context, run->state, seed_for_caller(run)))
        return error_failed(error, "the caller's policy could not begin a run");
    return STATUS_OK;
}

static int choose_own(PolicyRun *run, const Decision *decision) {
    const skedge_callbacks *callbacks = run->policy->data;
    ShownDecision shown;
    show_decision(&shown, decision, &run->random);
    int answer = callbacks->choose(callbacks->context, run->state, &shown.shown);
    if (answer == SKEDGE_ABORT)
        (void)error_failed(&run->error, "the caller's policy gave up on task %lld",
                           (long long)decision->task->id);
    return answer;
}

/* Gives `made` to the caller if all went well, and otherwise frees it. */
static skedge_status deliver(Status status, skedge_policy *made, skedge_policy **policy,
                             const Error *cause, skedge_error *error) {
    *policy = status == STATUS_OK ? made : NULL;
    if (status != STATUS_OK)
        skedge_policy_free(made);
    return hand_over(status, cause, error);
}

static Status adopt(skedge_policy *made, const skedge_callbacks *callbacks, Error *error) {
    static const PolicyKind KINDS[] = {[SKEDGE_RULE] = POLICY_RULE,
                                       [SKEDGE_LATE_BINDING] = POLICY_LATE_BINDING,
                                       [SKEDGE_AGENT] = POLICY_AGENT};
    if (!callbacks || !callbacks->choose || (unsigned)callbacks->kind > SKEDGE_AGENT)
        return error_input(error, "a policy needs a `choose` function and a known kind");
    made->callbacks = *callbacks;
    made->own = (Policy){.name = "the caller's policy",
                         .kind = KINDS[callbacks->kind],
                         .needs = NEED_TIMES,
                         .begin = begin_own,
                         .choose = choose_own,
                         .data = &made->callbacks};
    made->policy = &made->own;
    return STATUS_OK;
}

skedge_status skedge_policy_new(const skedge_callbacks *callbacks, skedge_policy **policy,
                                skedge_error *error) {
    Error cause;
    skedge_policy *made = calloc(1, sizeof *made);
    Status status = made ? adopt(made, callbacks, &cause) : error_memory(&cause);
    return deliver(status, made, policy, &cause, error);
}

static Status load_from_file(skedge_policy *made, Error *error) {
    Policy *policy = NULL;
    TRY(agent_load(made->file, NULL, NULL, &policy, error));
    made->policy = policy;
    return STATUS_OK;
}

Status train_into(skedge_policy *made, const char *agent_name, const Training *training,
                  Error *error) {
    const Agent *agent = agent_name ? agent_find(agent_name) : default_agent();
    if (!agent) {
        (void)error_input(error, "there is no agent called '%s'", agent_name);
        names_suggest(agent_names(), agent_name, error);
        return STATUS_BAD_INPUT;
    }
    TRY(train_check(agent, training, error));
    TRY(agent_train(agent, training, &made->file, NULL, error));
    return load_from_file(made, error);
}

skedge_status skedge_train(const skedge_scenario *scenario, const skedge_train_options *options,
                           const skedge_control *control, skedge_policy **policy,
                           skedge_error *error) {
    const Scenario *subject = scenario->scenario;
    skedge_train_options given = options ? *options : (skedge_train_options){0};
    Training training = {
        .scenarios = &subject,
        .scenario_count = 1,
        .holdout = given.holdout == 0 ? DEFAULT_HOLDOUT : greater(given.holdout, 0),
        .seed = given.seed ? given.seed : DEFAULT_SEED,
        .time_limit = given.time_limit,
        .from = given.from,
        .control = control_of(control),
    };
    Error cause;
    skedge_policy *made = calloc(1, sizeof *made);
    Status status = made ? train_into(made, given.agent, &training, &cause) : error_memory(&cause);
    return deliver(status, made, policy, &cause, error);
}

skedge_status skedge_policy_load(const char *path, skedge_policy **policy, skedge_error *error) {
    Error cause;
    skedge_policy *made = calloc(1, sizeof *made);
    Status status = made ? policy_file_read(path, &made->file, &cause) : error_memory(&cause);
    if (status == STATUS_OK)
        status = load_from_file(made, &cause);
    return deliver(status, made, policy, &cause, error);
}

skedge_status skedge_policy_save(const skedge_policy *policy, const char *path,
                                 skedge_error *error) {
    Error cause;
    Status status = policy->file
                        ? policy_file_write(policy->file, path, &cause)
                        : error_input(&cause, "only a trained or loaded policy can be saved");
    return hand_over(status, &cause, error);
}

void skedge_policy_free(skedge_policy *policy) {
    if (policy && policy->file) {
        policy_free(policy->policy);
        policy_file_free(policy->file);
    }
    free(policy);
}
