#include "cli/commands.h"

#define COMMAND(name) extern const Command command_##name;
#include "commands.inc"
#undef COMMAND

int list_commands(const Command *commands[MAX_COMMANDS]) {
    static const Command *const ALL[] = {
#define COMMAND(name) &command_##name,
#include "commands.inc" // NOLINT(readability-duplicate-include)
#undef COMMAND
    };
    _Static_assert(COUNT_OF(ALL) <= MAX_COMMANDS, "raise MAX_COMMANDS");
    for (int i = 0; i < COUNT_OF(ALL); i++) {
        int place = i;
        for (; place > 0 && commands[place - 1]->order > ALL[i]->order; place--)
            commands[place] = commands[place - 1];
        commands[place] = ALL[i];
    }
    return COUNT_OF(ALL);
}

Status find_command(const char *name, const Command **command, Error *error) {
    const Command *commands[MAX_COMMANDS];
    const char *names[MAX_COMMANDS];
    Names known = {names, list_commands(commands), sizeof *names};
    for (int i = 0; i < known.count; i++)
        names[i] = commands[i]->name;
    int found = names_find(known, name);
    if (found < 0) {
        (void)error_input(error, "'%s' is not a command", name);
        names_suggest(known, name, error);
        return STATUS_BAD_INPUT;
    }
    *command = commands[found];
    return STATUS_OK;
}

#define INTO(field) .offset = offsetof(Invocation, field)

/* In the order of the TAKES_ flags. */
static const Option SHARED[] = {
    {"policies", "POLICY,...",
     "rules, agents to train now, and policy files (default: those that the scenario lists)",
     OPTION_NAMES, INTO(policies)},
    {"seeds", "N", "scoring runs of a generated workload (default 10)", OPTION_INT,
     INTO(compare.seeds), .min = 1, .max = MAX_SEEDS},
    {"train-seeds", "N", "trainings of each agent, which the intervals then cover too (default 1)",
     OPTION_INT, INTO(compare.train_seeds), .min = 1, .max = MAX_TRAIN_SEEDS},
    {"baseline", "POLICY", "measure changes from this policy (default: the best rule)", OPTION_TEXT,
     INTO(compare.baseline)},
    {"holdout", "SHARE", "the last part of a trace, kept from training for scoring (default 0.4)",
     OPTION_NUMBER, INTO(compare.holdout), .max = 1},
    {"time-limit", "TIME", "end each training after this long, such as 30s or 5min", OPTION_TIME,
     INTO(compare.time_limit)},
    {"set", "KEY=VALUE", "change a key of the scenario, such as workload.load=0.9; repeatable",
     OPTION_TEXTS, INTO(overrides)},
    {"trace", "FILE", "take the tasks from a trace, or - for standard input; repeatable",
     OPTION_TEXTS, INTO(traces)},
    {"trace-format", "NAME", "the trace's format (default: recognised from its content)",
     OPTION_TEXT, INTO(trace_format), .choices = trace_formats},
    {"seed", "N", "the first seed (default 1)", OPTION_SEED, INTO(compare.seed),
     .max = (double)MAX_SEED},
    {"threads", "N", "threads to use (default: all cores); results do not depend on it", OPTION_INT,
     INTO(control.threads), .min = 1, .max = 1024},
    {"format", "FORMAT", "table (the default), json, csv, markdown or latex", OPTION_CHOICE,
     INTO(format), .choices = format_names},
    {"timing", NULL, "show how long training and running took", OPTION_FLAG, INTO(timing)},
    {"report", "FILE", "write an HTML report, and each figure as SVG and CSV in a folder beside it",
     OPTION_TEXT, INTO(report)},
};

int list_options(const Command *command, const Option *options[MAX_OPTIONS]) {
    int count = 0;
    for (; count < command->option_count; count++)
        options[count] = &command->options[count];
    for (int i = 0; i < COUNT_OF(SHARED); i++)
        if (command->shared >> i & 1)
            options[count++] = &SHARED[i];
    return count;
}
