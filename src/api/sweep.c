#include "study/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "report/sweep_report.h"

struct skedge_sweep {
    Sweep *sweep;
    Arena arena; /* the copy of its options */
};

static const char *copied(Arena *arena, const char *text) {
    return text ? arena_copy_text(arena, text, strlen(text)) : NULL;
}

static const char *const *all_copied(Arena *arena, const char *const *texts, int count) {
    const char **copies = ARENA_NEW(arena, const char *, count);
    for (int i = 0; copies && i < count; i++)
        copies[i] = copied(arena, texts[i]);
    return copies;
}

static Status create(skedge_sweep *made, const char *name, const skedge_sweep_options *options,
                     Error *error) {
    Arena *arena = &made->arena;
    SweepRequest request = {.scenario = request_of(copied(arena, name), &options->scenario),
                            .varied = options->vary,
                            .varied_count = options->vary_count,
                            .command = copied(arena, options->command)};
    ScenarioRequest *scenario = &request.scenario;
    scenario->text = copied(arena, scenario->text);
    scenario->overrides = all_copied(arena, scenario->overrides, scenario->override_count);
    scenario->traces = all_copied(arena, scenario->traces, scenario->trace_count);
    scenario->trace_format = copied(arena, scenario->trace_format);
    TRY(compare_options_of(&options->compare, arena, &request.compare, error));
    request.compare.baseline = copied(arena, request.compare.baseline);
    return arena->failed ? error_memory(error) : sweep_create(&request, &made->sweep, error);
}

skedge_status skedge_sweep_new(const char *scenario, const skedge_sweep_options *options,
                               skedge_sweep **sweep, skedge_error *error) {
    Error cause;
    skedge_sweep *made = calloc(1, sizeof *made);
    Status status =
        made ? create(made, scenario, options ? options : &(skedge_sweep_options){0}, &cause)
             : error_memory(&cause);
    *sweep = status == STATUS_OK ? made : NULL;
    if (status != STATUS_OK)
        skedge_sweep_free(made);
    return hand_over(status, &cause, error);
}

void skedge_sweep_free(skedge_sweep *sweep) {
    if (!sweep)
        return;
    sweep_free(sweep->sweep);
    arena_free(&sweep->arena);
    free(sweep);
}

int skedge_sweep_cell_count(const skedge_sweep *sweep) {
    return sweep->sweep->maker.grid.cell_count;
}

skedge_status skedge_sweep_compute(skedge_sweep *sweep, int cell, const skedge_control *control,
                                   char **text, skedge_error *error) {
    Error cause;
    *text = NULL;
    Status status = sweep_check_cell(sweep->sweep, cell, false, &cause);
    if (status == STATUS_OK)
        status = sweep_compute(sweep->sweep, cell, control_of(control), text, &cause);
    return hand_over(status, &cause, error);
}

skedge_status skedge_sweep_plan(skedge_sweep *sweep, const char *folder,
                                const skedge_control *control, skedge_error *error) {
    Error cause;
    return hand_over(sweep_plan(sweep->sweep, folder, control_of(control), &cause), &cause, error);
}

bool skedge_sweep_has(const skedge_sweep *sweep, int cell) {
    Error cause;
    return sweep_check_cell(sweep->sweep, cell, true, &cause) == STATUS_OK &&
           sweep_has(sweep->sweep, cell);
}

skedge_status skedge_sweep_store(skedge_sweep *sweep, int cell, const char *text,
                                 const skedge_control *control, skedge_error *error) {
    Error cause;
    Status status = sweep_check_cell(sweep->sweep, cell, true, &cause);
    if (status == STATUS_OK)
        status = sweep_store(sweep->sweep, cell, text, control_of(control), &cause);
    return hand_over(status, &cause, error);
}

skedge_status skedge_sweep_run(skedge_sweep *sweep, int shard, int shards,
                               const skedge_control *control, int *failed, skedge_error *error) {
    Error cause;
    SweepTally tally = {0};
    Status status = sweep_check_cell(sweep->sweep, 0, true, &cause);
    if (status == STATUS_OK)
        status = sweep_run(sweep->sweep, shard, shards, control_of(control), &tally, &cause);
    if (failed)
        *failed = tally.failed;
    return hand_over(status, &cause, error);
}

skedge_status skedge_sweep_merge(skedge_sweep *sweep, const skedge_control *control,
                                 skedge_error *error) {
    Error cause;
    Status status = sweep_check_cell(sweep->sweep, 0, true, &cause);
    if (status == STATUS_OK)
        status = sweep_merge(sweep->sweep, control_of(control), &cause);
    return hand_over(status, &cause, error);
}

skedge_status skedge_sweep_report(const char *folder, const char *path, skedge_error *error) {
    Error cause;
    return hand_over(sweep_report(folder, path, &cause), &cause, error);
}
