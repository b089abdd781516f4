#include "policy/policy.h"

void policy_free(const Policy *policy) {
    if (policy && policy->free)
        policy->free((Policy *)policy);
}

Status policy_begin(PolicyRun *run, const Policy *policy, const Model *model, uint64_t seed,
                    Error *error) {
    *run = (PolicyRun){
        .policy = policy, .random = random_stream(seed, STREAM_POLICY, 0), .order = policy->order};
    return policy->begin ? policy->begin(run, model, error) : STATUS_OK;
}

void policy_end(PolicyRun *run) {
    arena_free(&run->arena);
    run->state = NULL;
}

static Status drive(PolicyRun *run, Sim *sim, Metrics *metrics, Error *error) {
    int (*choose)(PolicyRun *, const Decision *) = run->policy->choose;
    for (const Decision *decision; (decision = sim_next(sim));)
        sim_answer(sim, choose(run, decision));
    if (!run->error.status)
        return sim_finish(sim, metrics, error);
    *error = run->error;
    return error->status;
}

Status policy_simulate(const Policy *policy, const Model *model, const RunOptions *options,
                       Metrics *metrics, Sim **finished, Error *error) {
    RunOptions own = *options;
    own.needs = policy->needs;
    own.replays_holds = policy->replays_holds;
    own.ends_early = policy->kind != POLICY_LATE_BINDING;
    PolicyRun run;
    Sim *sim = NULL;
    Status status = policy_begin(&run, policy, model, options->episode.seed, error);
    own.order = run.order;
    if (!status)
        status = sim_create(model, &own, &sim, error);
    if (!status)
        status = drive(&run, sim, metrics, error);
    policy_end(&run);
    if (finished)
        *finished = status ? NULL : sim;
    if (!finished || status)
        sim_free(sim);
    return status;
}
