/* What stands behind the opaque types of skedge.h. */
#pragma once

#include "skedge.h"
#include "study/compare.h"

struct skedge_control {
    Control control;
    atomic_int stop;
};

struct skedge_scenario {
    Scenario *scenario;
};

struct skedge_policy {
    const Policy *policy;
    PolicyFile *file; /* if it was trained or loaded */
    Policy own;       /* these two if it is the caller's */
    skedge_callbacks callbacks;
};

struct skedge_comparison {
    Comparison *comparison;
};

/* Every skedge_decision that the library hands out is the start of one of these. */
typedef struct {
    skedge_decision shown;
    const Decision *decision;
    Random *random;
} ShownDecision;

void show_decision(ShownDecision *shown, const Decision *decision, Random *random);

static inline const Control *control_of(const skedge_control *control) {
    return control ? &control->control : NULL;
}

ScenarioRequest request_of(const char *name, const skedge_scenario_options *options);

/* The entrants are made in `arena`. */
Status compare_options_of(const skedge_compare_options *options, Arena *arena,
                          CompareOptions *converted, Error *error);

/* For a caller's own chance in a run: 32 bits, which every generator takes. */
uint64_t seed_for_caller(const PolicyRun *run);

/* Fills a zeroed policy, which is to be freed even if this fails. A NULL agent is the default. */
Status train_into(skedge_policy *made, const char *agent_name, const Training *training,
                  Error *error);

/* Copies a failure's cause to the caller's `error`, which may be NULL. */
skedge_status hand_over(Status status, const Error *cause, skedge_error *error);
