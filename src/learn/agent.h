/* An agent is a way to train a policy. Each file agent_NAME.c defines `const Agent agent_NAME`,
 * and the build lists them. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/control.h"
#include "input/scenario.h"
#include "policy/policy.h"
#include "policy/policy_file.h"
#include "sim/objective.h"

/* The records of a trace that training may see: it learns from [0, learn_end), and validates on
 * [learn_end, validate_end). Scoring takes the rest. All zero for a generated workload. */
typedef struct {
    int64_t learn_end, validate_end;
} TraceSplit;

/* Holds back the last `holdout` share of a trace, and validates on the last quarter of the rest.
 * Refuses a trace too short for that, saying how many tasks it needs. */
Status trace_split(const Model *model, double holdout, TraceSplit *split, Error *error);

/* A table of figures recorded while training, one row for each stretch of it. */
typedef struct {
    int column_count;
    const char *const *columns; /* [column_count] static names; the first is the step or episode */
    size_t row_count, capacity;
    double *values; /* [row_count * column_count] malloc'd; NAN where there is no figure */
} Curve;

/* Appends `column_count` values. Does nothing to a NULL curve. */
Status curve_add(Curve *curve, const double *row, Error *error);

typedef struct {
    const Scenario *const *scenarios; /* [scenario_count] most agents take just one */
    int scenario_count;
    double holdout; /* of a trace, for trace_split */
    uint64_t seed;
    double time_limit;      /* seconds; 0 for none */
    const char *checkpoint; /* a file kept up to date while training, or NULL */
    bool resume;            /* go on from `checkpoint` if it exists */
    const char *from;       /* a policy file to start from, or NULL */
    const Control *control;
    /* Told of each task that ends while a Q-learning agent explores, in order of ending and from
     * one thread at a time; may be NULL. Each episode has its own clock and task ids. */
    void (*watch)(void *context, int64_t episode, const Outcome *outcome);
    void *watch_context;
} Training;

typedef struct {
    const char *name;
    const char *summary;
    PolicyKind kind; /* POLICY_RULE for a rule whose parameters are tuned */
    bool parallel;   /* one training keeps all the threads busy */
    /* Checks `agents.NAME`, which may be NULL. */
    Status (*check)(const Setting *settings, Error *error);
    /* Gives what a policy file holds, and fills `curve` unless it is NULL. */
    Status (*train)(const Training *training, PolicyFile **file, Curve *curve, Error *error);
    /* Makes a policy that no longer needs `file`. Trained and saved policies both come this way. */
    Status (*load)(const PolicyFile *file, Policy **policy, Error *error);
} Agent;

/* Rows of two strings, name and summary, for `list` and help. */
Names agent_names(void);
const Agent *agent_find(const char *name); /* NULL if there is none */

/* Checks the names under the scenario's `agents`, and each one's settings. */
Status agents_check(const Scenario *scenario, Error *error);

/* Trains, and records in the file what it was trained on. Only a finished training gives a file. */
Status agent_train(const Agent *agent, const Training *training, PolicyFile **file, Curve *curve,
                   Error *error);

/* The policy in a file. Warns through `control` if it was trained for another objective or view
 * than `scenario` has; `scenario` may be NULL. A wrong shape is refused by the policy's `begin`. */
Status agent_load(const PolicyFile *file, const Scenario *scenario, const Control *control,
                  Policy **policy, Error *error);
