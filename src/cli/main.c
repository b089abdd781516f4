#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/terminal.h"

static Status dispatch(int count, const char **arguments, Invocation *call, Error *error) {
    static const char *const HELP[] = {"help", "--help", "-h"};
    static const char *const VERSION[] = {"version", "--version", "-V"};
    bool wants_help = names_find(NAMES_OF(HELP), arguments[0]) >= 0;
    if (names_find(NAMES_OF(VERSION), arguments[0]) >= 0) {
        puts("skedge " SKEDGE_VERSION);
        return STATUS_OK;
    }
    if (wants_help && count == 1) {
        write_overview(stdout);
        return STATUS_OK;
    }
    const Command *command = NULL;
    TRY(find_command(arguments[wants_help], &command, error));
    void *settings = arena_allocate(call->arena, 1, command->settings_size);
    if (!settings)
        return error_memory(error);
    if (!wants_help)
        TRY(read_arguments(command, count, arguments, call, settings, &wants_help, error));
    if (wants_help) {
        write_help(command, stdout);
        return STATUS_OK;
    }
    return command->run(call, settings, error);
}

/* As when the results are piped into head, which is no cause for a message. */
static bool reader_has_left(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) == 1 && output.revents & POLLERR;
}

/* A closed stream's descriptor would go to the next file opened, and what is printed with it. Its
 * stand-in is opened the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* glibc would give each run's memory back to the kernel, and fault it in again for the next. These
 * are the values at which its own thresholds top out. */
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

int main(int count, const char **arguments) {
    occupy_closed_streams();
    keep_freed_memory();
    if (count < 2) {
        write_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    Arena arena = {0};
    Invocation call = {.compare = COMPARE_DEFAULTS, .arena = &arena};
    Terminal terminal;
    terminal_open(&terminal, &call);
    Error error;
    Status status = dispatch(count - 1, arguments + 1, &call, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK)
        status = error_failed(&error, "the results could not be written: %s", strerror(errno));
    if (status != STATUS_OK && status != STATUS_INTERRUPTED && control_stopped(&call.control))
        status = error_interrupted(&error);
    terminal_close(&terminal);
    arena_free(&arena);
    if (status != STATUS_OK && !(status == STATUS_FAILED && reader_has_left()))
        fprintf(stderr, "skedge: %s\n", error.message);
    if (status == STATUS_INTERRUPTED)
        end_by_caught_signal();
    return status == STATUS_INTERRUPTED ? STATUS_FAILED : (int)status;
}
