
#include "cli/command.h"
#include "serve/net/server.h"

typedef struct {
    bool check;
} Settings;

static const Option OPTIONS[] = {
    {"check", NULL, "load the configuration, scenario and policy, then stop", OPTION_FLAG,
     .offset = offsetof(Settings, check)},
};

static void write_news(const char *news) {
    fprintf(stderr, "%s\n", news);
}

/* Unlike the terminal's, this repeats a warning whose cause has come back. */
static void write_warning(void *context, const char *message) {
    (void)context;
    fprintf(stderr, "warning: %s\n", message);
}

static Status run(const Invocation *call, const void *own, Error *error) {
    const Settings *settings = own;
    Control control = {call->control.threads, call->control.stop, .warn = write_warning};
    ServerOptions options = {{.path = call->operands.items[0],
                              .scenario = scenario_request(call, NULL),
                              .seed = call->compare.seed,
                              .time_limit = call->compare.time_limit},
                             &control,
                             write_news};
    server_defer_hangups();
    Setup *setup = NULL;
    TRY(setup_load(&options.request, &call->control, &setup, error));
    clear_progress(call);
    if (!settings->check)
        return server_run(setup, &options, error);
    printf("%s is valid: %s on %d nodes, mode %s\n", options.request.path, setup->config.policy,
           setup->scenario->model.node_count, MODE_NAMES[setup->config.mode]);
    setup_free(setup);
    return STATUS_OK;
}

const Command command_serve = {
    .name = "serve",
    .summary = "place live traffic, for HAProxy or over HTTP",
    .order = 80,
    .usage = "CONFIG",
    .description = "Runs a policy as a dispatcher, until Ctrl-C or SIGTERM. CONFIG is a YAML file "
                   "that names a scenario and a policy; --set and --trace change that scenario. "
                   "SIGHUP loads them all again, and a bad file leaves the old ones running.",
    .example = "skedge serve examples/dispatcher.yaml --check",
    .min_operands = 1,
    .max_operands = 1,
    .shared = TAKES_SCENARIO | TAKES_SEED | TAKES_THREADS | TAKES_TIME_LIMIT,
    OWN_OPTIONS(OPTIONS, Settings),
    .run = run,
};
