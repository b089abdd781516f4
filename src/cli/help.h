#pragma once

#include "cli/command.h"

#define PROGRAM_SUMMARY "find which machine should run each task"

void write_overview(FILE *stream);
void write_help(const Command *command, FILE *stream);

/* A paragraph on streams and exit codes. */
extern const char EXIT_CODES[];
