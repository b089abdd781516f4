#include <string.h>

#include "cli/commands.h"
#include "policy/shipped.h"

static const char START[] =
    "_skedge() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD-1]}\n"
    "    local words= flags= files= chosen=\n"
    "    word=${word#[\\\"\\']} word=${word//\\\\/}\n"
    "    if [[ $word == = ]]; then word=\n"
    "    elif [[ $last == = ]]; then last=${COMP_WORDS[COMP_CWORD-2]}; fi\n"
    "    case $COMP_CWORD:${COMP_WORDS[1]} in\n";

static const char END[] =
    "    esac\n"
    "    if [[ $word == -* ]]; then words=$flags files=; fi\n"
    "    if [[ $word == *,* ]]; then chosen=${word%,*}, word=${word##*,}; fi\n"
    "    COMPREPLY=()\n"
    "    local match\n"
    "    while IFS= read -r match; do\n"
    "        if [[ -n $match && $match == \"$word\"* ]]; then COMPREPLY+=(\"$chosen$match\"); fi\n"
    "    done < <(compgen -W \"$words\" -- \"$word\"; [[ -z $files ]] || compgen $files -- "
    "\"$word\")\n"
    "}\n"
    "complete -o filenames -F _skedge skedge\n";

static void write_names(Names names) {
    for (int i = 0; i < names.count; i++)
        printf("%s ", names_at(names, i));
}

static void write_value(const Option *option) {
    bool is_policy = strncmp(option->value, "POLICY", 6) == 0;
    printf("        --%s", option->name);
    if (option->letter)
        printf("|-%c", option->letter);
    fputs(") words='", stdout);
    if (option->choices)
        write_names(option->choices());
    if (is_policy) {
        write_names(rule_names());
        write_names(agent_names());
        write_names(shipped_names());
    }
    printf("' files=%s ;;\n", is_policy || strcmp(option->value, "FILE") == 0 ? "-f"
                              : strcmp(option->value, "DIR") == 0             ? "-d"
                                                                              : "");
}

/* A usage that starts with a|b offers those words; one in capitals takes a file. */
static void write_operand(const Command *command) {
    const char *first = command->usage + (*command->usage == '[');
    size_t length = strcspn(first, "] ");
    bool lists_words = memchr(first, '|', length);
    fputs("        *) words='", stdout);
    for (size_t i = 0; lists_words && i < length; i++)
        putchar(first[i] == '|' ? ' ' : first[i]);
    if (command->shared & TAKES_TRACE)
        write_names(scenario_builtins());
    printf("' files=%s ;;\n", length > 0 && !lists_words ? "-f" : "");
}

static void write_command(const Command *command) {
    const Option *options[MAX_OPTIONS];
    int count = list_options(command, options);
    printf("    *:%s)\n        flags='--help", command->name);
    for (int i = 0; i < count; i++)
        printf(" --%s", options[i]->name);
    fputs("'\n        case $last in\n", stdout);
    for (int i = 0; i < count; i++)
        if (options[i]->value)
            write_value(options[i]);
    write_operand(command);
    fputs("        esac ;;\n", stdout);
}

static Status run(const Invocation *call, const void *settings, Error *error) {
    (void)call, (void)settings, (void)error;
    const Command *commands[MAX_COMMANDS];
    int count = list_commands(commands);
    printf("%s    1:*|2:help) flags='--help --version' words='help ", START);
    for (int i = 0; i < count; i++)
        printf("%s ", commands[i]->name);
    fputs("' ;;\n", stdout);
    for (int i = 0; i < count; i++)
        write_command(commands[i]);
    fputs(END, stdout);
    return STATUS_OK;
}

const Command command_completion = {
    .name = "completion",
    .summary = "print a script that completes commands in bash",
    .order = 96,
    .usage = "",
    .description = "Prints a script for bash that completes commands, options, policies and "
                   "scenarios. Source it from ~/.bashrc; an installed skedge needs no such step.",
    .example = "skedge completion > skedge.bash",
    .run = run,
};
