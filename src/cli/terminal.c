#include "cli/terminal.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };
static const double QUIET_START = 0.3, REDRAW_EVERY = 0.1, SAME_CTRL_C = 0.5; /* seconds */

static atomic_int caught_signal;

/* The first signal lets the work end cleanly. A second Ctrl-C does not wait for that, but one
 * press can arrive twice: from the terminal, and passed on by a parent such as timeout. */
static void ask_to_stop(int number) {
    static _Atomic double first_ctrl_c;
    double now = wall_seconds(), first = 0;
    caught_signal = number;
    if (number == SIGINT && !atomic_compare_exchange_strong(&first_ctrl_c, &first, now) &&
        now > first + SAME_CTRL_C)
        end_by_caught_signal();
}

void end_by_caught_signal(void) {
    if (caught_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
}

static void erase_bar(Terminal *terminal) {
    if (terminal->bar_shown)
        fputs("\r\033[K", stderr);
    terminal->bar_shown = false;
}

static void describe_time_left(const Terminal *terminal, double now, char *text, size_t size) {
    double gained = terminal->fraction - terminal->first_fraction;
    double left = ceil((now - terminal->began) * (1 - terminal->fraction) / gained);
    if (!(gained > 0 && left < 1e9))
        text[0] = '\0';
    else if (left < 100)
        snprintf(text, size, "%.0f s left", left);
    else if (left < 6000)
        snprintf(text, size, "%.0f min left", left / 60);
    else
        snprintf(text, size, "%.1f h left", left / 3600);
}

static void draw_bar(void *context, const char *activity, double fraction) {
    Terminal *terminal = context;
    double now = wall_seconds();
    /* Parallel jobs may report a little out of order; a long step back is new work. */
    if (terminal->began == 0 || fraction < terminal->fraction - 0.25) {
        terminal->began = now;
        terminal->first_fraction = fraction;
    }
    terminal->fraction = fraction;
    if (now < terminal->drawn + REDRAW_EVERY)
        return;
    char bar[BAR_WIDTH + 1] = "", left[32], line[160];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < fraction * BAR_WIDTH - 0.5 ? '#' : '.';
    describe_time_left(terminal, now, left, sizeof left);
    snprintf(line, sizeof line, "%.60s [%s] %3.0f%%  %s", activity, bar, 100 * fraction, left);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
    terminal->bar_shown = true;
    terminal->drawn = now;
}

static void warn_once(void *context, const char *message) {
    Terminal *terminal = context;
    if (name_index_find(&terminal->warned, message) >= 0)
        return;
    const char *copy = arena_copy_text(&terminal->arena, message, strlen(message));
    if (copy)
        name_index_add(&terminal->warned, copy, 0);
    erase_bar(terminal);
    fprintf(stderr, "warning: %s\n", message);
}

static bool is_capable_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

void terminal_open(Terminal *terminal, Invocation *call) {
    static const int STOPS[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(STOPS); i++) {
        /* One that is ignored, as under nohup, stays so. Reads are not restarted, so that waiting
         * for standard input ends too. */
        struct sigaction before;
        if (sigaction(STOPS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(STOPS[i], &(struct sigaction){.sa_handler = ask_to_stop}, NULL);
    }
    /* As failed writes, these two leave no temporary file behind. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    *terminal = (Terminal){.drawn = wall_seconds() + QUIET_START};
    const char *no_colour = getenv("NO_COLOR");
    call->styled = is_capable_terminal(STDOUT_FILENO) && !(no_colour && *no_colour);
    call->control = (Control){.stop = &caught_signal,
                              .progress = is_capable_terminal(STDERR_FILENO) ? draw_bar : NULL,
                              .warn = warn_once,
                              .context = terminal};
}

void terminal_close(Terminal *terminal) {
    erase_bar(terminal);
    name_index_free(&terminal->warned);
    arena_free(&terminal->arena);
}

void clear_progress(const Invocation *call) {
    erase_bar(call->control.context);
}

void tell(const Invocation *call, const char *format, ...) {
    clear_progress(call);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}
