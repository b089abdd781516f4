/* The table of commands, and of the options that they share. */
#pragma once

#include "cli/command.h"

enum { MAX_COMMANDS = 32, MAX_OPTIONS = 48 };

/* Fills `commands` in the order of help, and returns how many there are. */
int list_commands(const Command *commands[MAX_COMMANDS]);

Status find_command(const char *name, const Command **command, Error *error);

/* Its own options, then the shared ones that it takes. Returns how many there are. */
int list_options(const Command *command, const Option *options[MAX_OPTIONS]);
