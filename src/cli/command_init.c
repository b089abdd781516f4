#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/output_file.h"
#include "cli/command.h"
#include "study/fit_scenario.h"

typedef struct {
    const char *output, *discipline;
    int cores;
    bool force;
} Settings;

static Names disciplines(void) {
    static const char *const NAMES[] = {"fifo", "ps"};
    return NAMES_OF(NAMES);
}

static const Option OPTIONS[] = {
    {"output", "FILE", "the scenario to write; a fit also writes its tasks, as NAME.tasks.csv",
     OPTION_TEXT, .offset = offsetof(Settings, output), .letter = 'o', .required = true},
    {"discipline", "NAME",
     "fifo if a server's requests wait for a core, ps if they share the cores (default: inferred)",
     OPTION_TEXT, .offset = offsetof(Settings, discipline), .choices = disciplines},
    {"cores", "N", "requests that a server runs at once at full speed (default: inferred)",
     OPTION_INT, .offset = offsetof(Settings, cores), .min = 1, .max = MAX_CORES},
    {"force", NULL, "replace files that exist", OPTION_FLAG, .offset = offsetof(Settings, force)},
};

/* A scenario is edited by hand, so one that exists is kept. */
static Status check_new(const Invocation *call, const Settings *settings, const char *path,
                        Error *error) {
    struct stat file;
    TRY(check_output(call, NULL, path, error));
    if (!settings->force && stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0)
        return error_at(error, path, 0, "it exists; add --force to replace it");
    return STATUS_OK;
}

static Status save_starter(const Invocation *call, const Settings *settings,
                           const TraceRequest *trace, Error *error) {
    if (settings->discipline || settings->cores)
        return error_input(error, "--discipline and --cores are for fitting, which needs a log "
                                  "that names the server of each request");
    OutputFile file;
    TRY(output_open(&file, settings->output, error));
    TRY(output_close(&file, write_starter(trace, file.stream, error), error));
    tell(call, "wrote %s; %sdescribe your machines in it, then: skedge compare %s",
         settings->output, trace ? "the trace has no servers' response times to fit, so " : "",
         settings->output);
    return STATUS_OK;
}

/* The scenario may be anywhere, so it names the logs by their full paths. */
static Status save_with_trace(const Invocation *call, const Settings *settings, TraceRequest trace,
                              Error *error) {
    const char **paths = ARENA_NEW(call->arena, const char *, trace.path_count);
    for (int i = 0; paths && i < trace.path_count; i++) {
        char full[PATH_MAX];
        if (strcmp(trace.paths[i], "-") == 0 || !realpath(trace.paths[i], full))
            return error_input(error, "a scenario cannot name a pipe as its trace; save it first");
        paths[i] = arena_printf(call->arena, "%s", full);
    }
    trace.paths = paths;
    return call->arena->failed ? error_memory(error) : save_starter(call, settings, &trace, error);
}

static Status save_fit(const Invocation *call, const Settings *settings, const Fit *fit,
                       Error *error) {
    const char *path = settings->output, *name = basename(path), *dot = strrchr(name, '.');
    int stem = (int)(dot && dot > name ? (size_t)(dot - path) : strlen(path));
    const char *tasks_path = arena_printf(call->arena, "%.*s.tasks.csv", stem, path);
    if (!tasks_path)
        return error_memory(error);
    TRY(check_new(call, settings, tasks_path, error));
    OutputFile scenario = {0}, tasks = {0};
    Status status = output_open(&scenario, path, error);
    if (status == STATUS_OK && !scenario.temporary)
        status = error_at(error, path, 0, "a fit is two files, so name a file to write it to");
    if (status == STATUS_OK)
        status = output_open(&tasks, tasks_path, error);
    if (status == STATUS_OK) {
        write_fitted_tasks(fit, tasks.stream);
        status = write_fitted(fit, basename(tasks_path), scenario.stream, error);
    }
    /* Neither file is put in place unless the disk has room for both. */
    if (status == STATUS_OK && fflush(scenario.stream) != 0)
        status = output_close(&scenario, status, error);
    TRY(output_close(&scenario, output_close(&tasks, status, error), error));
    tell(call, "wrote %s and %s; to check the fit: skedge calibrate %s", path, tasks_path, path);
    return STATUS_OK;
}

static Status fit_and_save(const Invocation *call, const Settings *settings, const TraceFile *file,
                           Error *error) {
    bool shares = settings->discipline && strcmp(settings->discipline, "ps") == 0;
    FitOptions options = {.discipline_stated = settings->discipline != NULL,
                          .discipline = shares ? DISCIPLINE_PS : DISCIPLINE_FIFO,
                          .cores = settings->cores};
    Fit fit;
    Status status = fit_log(file, &options, &call->control, &fit, error);
    if (status == STATUS_OK)
        status = save_fit(call, settings, &fit, error);
    fit_free(&fit);
    return status;
}

static Status run(const Invocation *call, const void *own, Error *error) {
    const Settings *settings = own;
    TRY(check_new(call, settings, settings->output, error));
    if (call->operands.count == 0 && (call->overrides.count || call->trace_format))
        return error_input(error, "--set and --trace-format say how to read a log; name one");
    if (call->operands.count == 0)
        return save_starter(call, settings, NULL, error);
    TraceRequest request = {.paths = call->operands.items,
                            .path_count = call->operands.count,
                            .format = call->trace_format,
                            .observations = true};
    TRY(trace_keys_from_options(call->overrides.items, call->overrides.count, call->arena,
                                &request.workload, error));
    TraceFile *file = NULL;
    TRY(trace_read(&request, &call->control, &file, error));
    Status status = fit_is_possible(file) ? fit_and_save(call, settings, file, error)
                                          : save_with_trace(call, settings, request, error);
    trace_free(file);
    return status;
}

const Command command_init = {
    .name = "init",
    .summary = "write a scenario to start from, or fit one to a web log",
    .order = 70,
    .usage = "[LOG...] -o FILE",
    .description = "Writes a commented scenario. From a log that names each request's server, it "
                   "recovers the servers' speeds and the requests' work, without their queueing. "
                   "Any other trace becomes the workload of a scenario for you to complete.",
    .example = "skedge init -o mine.yaml",
    .max_operands = INT_MAX,
    .shared = TAKES_SET | TAKES_TRACE_FORMAT | TAKES_THREADS,
    OWN_OPTIONS(OPTIONS, Settings),
    .run = run,
};
