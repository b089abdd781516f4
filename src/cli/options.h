/* Reading a command's arguments. */
#pragma once

#include "cli/command.h"

/* `arguments[0]` is the command's name. If --help is among them, nothing else is checked. */
Status read_arguments(const Command *command, int count, const char **arguments, Invocation *call,
                      void *settings, bool *wants_help, Error *error);
