#include "cli/command.h"
#include "report/reproduce_page.h"
#include "report/reproduce_table.h"

static const Option OPTIONS[] = {
    {"out", "DIR", "the folder for the tables, the figures and each finished trial", OPTION_TEXT,
     .offset = offsetof(ReproduceRequest, folder), .required = true},
    {"quick", NULL, "a small version that takes seconds, to see what is made", OPTION_FLAG,
     .offset = offsetof(ReproduceRequest, quick)},
    {"episodes", "N", "train the edge agents for this many episodes, not the paper's 500",
     OPTION_INT, .offset = offsetof(ReproduceRequest, episodes), .min = 1, .max = 1e6},
    {"train-seeds", "N", "trainings of each agent in the tables (default 10 for cloud, 3 for edge)",
     OPTION_INT, .offset = offsetof(ReproduceRequest, train_seeds), .min = 1,
     .max = MAX_TRAIN_SEEDS},
};

static Status carry_out(const Invocation *call, Reproduction *reproduction, Error *error) {
    TRY(check_report(call, NULL, error));
    TRY(reproduction_run(reproduction, &call->control, error));
    TRY(reproduction_save_tables(reproduction, call->timing, error));
    TRY(reproduction_draw(reproduction, call->timing, call->command_line, call->report, error));
    tell(call, "trials: %d run, %d reused; the tables and figures are in %s", reproduction->ran,
         reproduction->reused, reproduction->request.folder);
    TRY(reproduction_write(reproduction, call->format, call->timing, call->styled, stdout, error));
    if (reproduction->failed > 0)
        return error_failed(error, "%d of the trials failed; the same command tries those again",
                            reproduction->failed);
    return STATUS_OK;
}

static Status run(const Invocation *call, const void *own, Error *error) {
    ReproduceRequest request = *(const ReproduceRequest *)own;
    request.paper = call->operands.items[0];
    request.overrides = call->overrides.items;
    request.override_count = call->overrides.count;
    request.seed = call->compare.seed;
    request.seeds = call->compare.seeds;
    Reproduction *reproduction = NULL;
    Status status = reproduction_plan(&request, &call->control, &reproduction, error);
    if (status == STATUS_OK)
        status = carry_out(call, reproduction, error);
    reproduction_free(reproduction);
    return status;
}

const Command command_reproduce = {
    .name = "reproduce",
    .summary = "a paper's tables and figures beside ours",
    .order = 45,
    .usage = "cloud|edge --out DIR",
    .description = "Runs the experiments of the cloud paper or of the edge paper. It prints the "
                   "paper's tables with our figures and the gaps, and draws each of its plots. Run "
                   "again, it does only what is missing or has changed. The cloud paper takes "
                   "a minute of CPU time, and the edge paper about half an hour.",
    .example = "skedge reproduce cloud --quick --out papers",
    .min_operands = 1,
    .max_operands = 1,
    .shared = TAKES_SET | TAKES_SEED | TAKES_SEEDS | TAKES_THREADS | TAKES_FORMAT | TAKES_TIMING |
              TAKES_REPORT,
    OWN_OPTIONS(OPTIONS, ReproduceRequest),
    .run = run,
};
