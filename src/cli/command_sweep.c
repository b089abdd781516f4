#include <stdlib.h>

#include "cli/command.h"
#include "report/sweep_report.h"
#include "study/sweep.h"

typedef struct {
    TextList varied;
    const char *folder, *shard;
} Settings;

static const Option OPTIONS[] = {
    {"vary", "KEY=VALUES",
     "a key and its values: a list such as 0.5,0.7,0.9, or a range such as 20..100:20; repeatable",
     OPTION_TEXTS, .offset = offsetof(Settings, varied), .required = true},
    {"out", "DIR", "the folder that keeps each finished cell, and results.csv", OPTION_TEXT,
     .offset = offsetof(Settings, folder), .required = true},
    {"shard", "I/N", "run only one of N shares of the cells; I may count from 0 or from 1",
     OPTION_TEXT, .offset = offsetof(Settings, shard)},
};

typedef struct {
    long index, count;
} Shard;

static Status read_shard(const char *text, Shard *shard, Error *error) {
    char *slash = NULL, *end = NULL;
    shard->index = strtol(text, &slash, 10);
    shard->count = slash > text && *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || shard->count < 1 || shard->count > MAX_CELLS || shard->index < 0 ||
        shard->index > shard->count)
        return error_input(error, "--shard takes I/N with I at most N, such as 2/8, not '%s'",
                           text);
    return STATUS_OK;
}

typedef struct {
    const Invocation *call;
    const char *folder;
    SweepTally tally;
} Finished;

static Status show(const void *context, Error *error) {
    const Finished *finished = context;
    const Invocation *call = finished->call;
    tell(call, "cells: %d run, %d reused; every figure is in %s/results.csv", finished->tally.ran,
         finished->tally.reused, finished->folder);
    TRY(sweep_write(finished->folder, call->format, call->styled, stdout, error));
    return call->report ? sweep_report(finished->folder, call->report, error) : STATUS_OK;
}

static Status carry_out(const Invocation *call, const Settings *settings, Shard shard, Sweep *sweep,
                        Error *error) {
    TRY(sweep_plan(sweep, settings->folder, &call->control, error));
    TRY(check_report(call, NULL, error));
    SweepTally tally;
    TRY(sweep_run(sweep, (int)shard.index, (int)shard.count, &call->control, &tally, error));
    if (shard.count > 1 && tally.missing > 0) {
        tell(call,
             "cells: %d run, %d reused, %d still missing; the last shard to end writes "
             "%s/results.csv",
             tally.ran, tally.reused, tally.missing, settings->folder);
    } else {
        TRY(sweep_merge_and_show(sweep, &call->control, show,
                                 &(Finished){call, settings->folder, tally}, error));
    }
    if (tally.failed > 0)
        return error_failed(
            error, "%d of the cells failed; the same command tries those again%s", tally.failed,
            shard.count > 1 ? ", and without --shard it also writes results.csv from the rest"
                            : "");
    return STATUS_OK;
}

static Status run(const Invocation *call, const void *own, Error *error) {
    const Settings *settings = own;
    Shard shard = {0, 1};
    if (settings->shard)
        TRY(read_shard(settings->shard, &shard, error));
    SweepRequest request = {.scenario = scenario_request(call, call->operands.items[0]),
                            .compare = call->compare,
                            .varied = settings->varied.items,
                            .varied_count = settings->varied.count,
                            .command = call->command_line};
    Sweep *sweep = NULL;
    TRY(sweep_create(&request, &sweep, error));
    Status status = carry_out(call, settings, shard, sweep, error);
    sweep_free(sweep);
    return status;
}

const Command command_sweep = {
    .name = "sweep",
    .summary = "compare policies over a grid of settings, resumably",
    .order = 40,
    .usage = "SCENARIO --vary KEY=VALUES --out DIR",
    .description = "Makes one comparison for each combination of the varied values, and stores it "
                   "as soon as it ends. Run again, it does only what is missing or has changed. "
                   "Any number of sweeps and shards may share a folder.",
    .example = "skedge sweep poisson --vary workload.load=0.5..0.9:0.2 --set workload.tasks=20000 "
               "--out study",
    .min_operands = 1,
    .max_operands = 1,
    .shared = TAKES_SCENARIO | TAKES_COMPARISON | TAKES_SEED | TAKES_THREADS | TAKES_FORMAT |
              TAKES_REPORT,
    OWN_OPTIONS(OPTIONS, Settings),
    .run = run,
};
