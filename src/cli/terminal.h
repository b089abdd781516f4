/* The user's side of a Control: Ctrl-C, a progress bar and warnings. */
#pragma once

#include "base/name_index.h"
#include "cli/command.h"

typedef struct {
    bool bar_shown;
    double began, drawn; /* wall seconds: when this stretch of work began; the last drawing */
    double first_fraction, fraction;
    NameIndex warned; /* each warning is given once */
    Arena arena;
} Terminal;

/* Catches the signals, and fills `call->control` and `call->styled`. */
void terminal_open(Terminal *terminal, Invocation *call);
void terminal_close(Terminal *terminal);

/* If a signal asked the program to stop, ends it by that signal, so that a shell's loop stops too.
 */
void end_by_caught_signal(void);
