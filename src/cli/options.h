/* The table of commands, and reading a command's arguments. */
#pragma once

#include "cli/command.h"

enum { MAX_COMMANDS = 32, MAX_OPTIONS = 48 };

/* Fills `commands` in the order of help, and returns how many there are. */
int list_commands(const Command *commands[MAX_COMMANDS]);

/* Its own options, then the shared ones that it takes. Returns how many there are. */
int list_options(const Command *command, const Option *options[MAX_OPTIONS]);

/* `arguments[0]` is the command's name. If --help is among them, nothing else is checked. */
Status read_arguments(const Command *command, int count, const char **arguments, Invocation *call,
                      void *settings, bool *wants_help, Error *error);
