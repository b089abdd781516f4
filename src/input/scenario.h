/* From a scenario's name or file, and the options that change it, to a model. */
#pragma once

#include "base/control.h"
#include "input/settings.h"
#include "input/trace.h"
#include "model/model.h"

typedef struct {
    const char *name;             /* a built-in scenario or a path; with `text`, only a label */
    const char *text;             /* YAML or JSON to read instead of a file, or NULL */
    const char *const *overrides; /* [override_count] "a.b.c=VALUE", applied in order */
    int override_count;
    const char *const *traces; /* [trace_count] replace workload.trace */
    int trace_count;
    const char *trace_format; /* or NULL */
    /* [column_count] a trace in memory, of `row_count` tasks, in place of any file. */
    const TraceColumn *columns;
    int column_count;
    int64_t row_count;
    /* The run repeats recorded placements. A task log then keeps its work and cores as written. */
    bool replay;
    bool observations; /* keep what trace_observations gives */
} ScenarioRequest;

typedef struct {
    const char *name;
    Model model;
    const Setting *root; /* as resolved: after `extends`, the overrides and the trace options */
    /* Branches for their owners to check; each may be NULL. */
    const Setting *objective, *policies, *agents;
    TraceFile *trace_file; /* or NULL */
    int file_count;
    const char **files; /* [file_count] its own file and those that it extends */
    size_t input_count, input_capacity;
    const char **inputs; /* [input_count] the data files that it names, as `root` has them */
    Arena arena;
} Scenario;

Status scenario_load(const ScenarioRequest *request, const Control *control, Scenario **scenario,
                     Error *error);
void scenario_free(Scenario *scenario);

/* Rows of two strings, name and summary, for `list` and help. */
Names scenario_builtins(void);
