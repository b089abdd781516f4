/* A policy: view in, index out. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "sim/sim.h"
#include "view/decision.h"

typedef enum { POLICY_RULE, POLICY_LATE_BINDING, POLICY_AGENT } PolicyKind;

typedef struct Policy Policy;

/* What one run of a policy may change. */
typedef struct {
    const Policy *policy;
    Random random;
    OfferOrder order; /* the policy's, unless `begin` changes it */
    Arena arena;      /* freed when the run ends */
    void *state;      /* the policy's own, set by `begin` */
    Error error;      /* filled by a policy that answers ANSWER_FAIL */
} PolicyRun;

/* Constant, so runs on any thread share it. */
struct Policy {
    const char *name;
    const char *summary;
    PolicyKind kind;
    unsigned needs; /* Need flags */
    OfferOrder order;
    bool replays_holds; /* as in RunOptions */
    /* Refuses a model that it cannot serve, and prepares `run->state`; may be NULL. */
    Status (*begin)(PolicyRun *run, const Model *model, Error *error);
    int (*choose)(PolicyRun *run, const Decision *decision);
    void *data;                   /* weights or parameters */
    void (*free)(Policy *policy); /* NULL for a built-in rule */
};

/* Does nothing to NULL or to a built-in rule. */
void policy_free(const Policy *policy);

/* The rules that need no training: rows of Policy. */
Names rule_names(void);
const Policy *rule_find(const char *name); /* NULL if there is none */

/* For a caller with a loop of its own. End a run even if it failed to begin. */
Status policy_begin(PolicyRun *run, const Policy *policy, const Model *model, uint64_t seed,
                    Error *error);
void policy_end(PolicyRun *run);

/* Simulates one run; the policy supplies the options' `needs`, `order`, `ends_early` and
 * `replays_holds`. If `finished` is not NULL it is given the ended run, to look into and free. */
Status policy_simulate(const Policy *policy, const Model *model, const RunOptions *options,
                       Metrics *metrics, Sim **finished, Error *error);
