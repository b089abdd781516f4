#include "cli/help.h"

#include "cli/commands.h"

enum { WIDTH = 80, HELP_COLUMN = 25 };

const char EXIT_CODES[] = "Results go to stdout; progress and warnings go to stderr. The exit code "
                          "is 2 for bad usage or input, and 1 for any other failure.";

void write_overview(FILE *stream) {
    const Command *commands[MAX_COMMANDS];
    int count = list_commands(commands);
    fputs("skedge: " PROGRAM_SUMMARY "\n\nUsage: skedge COMMAND [ARGUMENTS]\n\nCommands:\n",
          stream);
    for (int i = 0; i < count; i++)
        write_wrapped(commands[i]->summary, fprintf(stream, "  %-12s", commands[i]->name), WIDTH,
                      stream);
    fprintf(stream, "\nExample:\n  %s\n\n", commands[0]->example);
    fputs("'skedge COMMAND --help' explains a command; 'skedge --version' gives the version.\n",
          stream);
    write_wrapped(EXIT_CODES, 0, WIDTH, stream);
}

static void write_option(const Option *option, FILE *stream) {
    int used = fprintf(stream, "  ");
    if (option->letter)
        used += fprintf(stream, "-%c, ", option->letter);
    used += fprintf(stream, "--%s", option->name);
    if (option->value)
        used += fprintf(stream, " %s", option->value);
    if (used + 2 > HELP_COLUMN)
        fprintf(stream, "\n%*s", HELP_COLUMN, "");
    else
        fprintf(stream, "%*s", HELP_COLUMN - used, "");
    write_wrapped(option->help, HELP_COLUMN, WIDTH, stream);
}

void write_help(const Command *command, FILE *stream) {
    const Option *options[MAX_OPTIONS];
    int count = list_options(command, options);
    fprintf(stream, "Usage: skedge %s%s%s%s\n\n", command->name, *command->usage ? " " : "",
            command->usage, count ? " [OPTIONS]" : "");
    write_wrapped(command->description, 0, WIDTH, stream);
    fputs("\nOptions:\n", stream);
    for (int i = 0; i < count; i++)
        write_option(options[i], stream);
    write_option(&(Option){.name = "help", .letter = 'h', .help = "show this"}, stream);
    fprintf(stream, "\nExample:\n  %s\n", command->example);
}
