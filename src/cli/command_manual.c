#include "cli/commands.h"
#include "cli/help.h"

/* Each line starts with \&, so that none is taken for a request. */
static void write_roff(const char *before, const char *text, const char *after) {
    printf("%s\\&", before);
    for (; *text; text++)
        if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*text);
    fputs(after, stdout);
}

static void write_option(const Option *option) {
    fputs(".TP\n", stdout);
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    write_roff("\\fB\\-\\-", option->name, "\\fR");
    if (option->value)
        write_roff(" \\fI", option->value, "\\fR");
    write_roff("\n", option->help, "\n");
}

static void write_command(const Command *command) {
    write_roff(".SS skedge ", command->name, " ");
    write_roff("", command->usage, "\n");
    write_roff("", command->description, "\n");
    const Option *options[MAX_OPTIONS];
    int count = list_options(command, options);
    for (int i = 0; i < count; i++)
        write_option(options[i]);
    write_roff(".PP\nExample:\n.IP\n\\fB", command->example, "\\fR\n");
}

static Status run(const Invocation *call, const void *settings, Error *error) {
    (void)call, (void)settings, (void)error;
    fputs(".TH SKEDGE 1 \"\" \"skedge " SKEDGE_VERSION "\"\n.nh\n.ad l\n"
          ".SH NAME\nskedge \\- " PROGRAM_SUMMARY "\n"
          ".SH SYNOPSIS\n.B skedge\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
          ".SH DESCRIPTION\n"
          "Describe a cluster, bring a workload or a real trace, compare the known rules, train a "
          "policy to beat them, and put it in front of live traffic.\n",
          stdout);
    write_roff(".PP\n", EXIT_CODES, "\n.SH COMMANDS\n");
    const Command *commands[MAX_COMMANDS];
    int count = list_commands(commands);
    for (int i = 0; i < count; i++)
        write_command(commands[i]);
    fputs(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set, tables on a terminal are plain text.\n"
          ".TP\n.B OMP_NUM_THREADS\nThe default of \\fB\\-\\-threads\\fR.\n",
          stdout);
    return STATUS_OK;
}

const Command command_manual = {
    .name = "manual",
    .summary = "print the man page",
    .order = 95,
    .usage = "",
    .description = "Prints the man page, in roff. An installed skedge also answers to man skedge.",
    .example = "skedge manual > skedge.1",
    .run = run,
};
