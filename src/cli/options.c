#include "cli/options.h"

#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "cli/commands.h"

typedef struct {
    const Command *command;
    const Option *options[MAX_OPTIONS];
    bool given[MAX_OPTIONS];
    int option_count;
    int most_items; /* no list can have more than the arguments have characters */
    Invocation *call;
    void *settings;
    FILE *line; /* the options so far, as a shell would take them */
    Error *error;
} Parser;

static Status append(Parser *parser, TextList *list, const char *text, size_t length) {
    Arena *arena = parser->call->arena;
    if (!list->items)
        list->items = ARENA_NEW(arena, const char *, parser->most_items);
    const char *copy = arena_copy_text(arena, text, length);
    if (!list->items || !copy)
        return error_memory(parser->error);
    list->items[list->count++] = copy;
    return STATUS_OK;
}

static Status append_names(Parser *parser, const Option *option, const char *text, TextList *list) {
    int before = list->count;
    for (const char *name = text; *(name += strspn(name, ", ")); name += strcspn(name, ",")) {
        size_t length = strcspn(name, ",");
        while (name[length - 1] == ' ')
            length--;
        TRY(append(parser, list, name, length));
    }
    if (list->count == before)
        return error_input(parser->error, "--%s needs at least one name", option->name);
    return STATUS_OK;
}

static Status read_number(const Option *option, const char *text, void *target, Error *error) {
    double value = 0;
    bool whole = option->type != OPTION_NUMBER;
    if (number_parse(text, strlen(text), &value) != strlen(text) || value < option->min ||
        value > option->max || (whole && value != floor(value)))
        return error_input(error, "--%s must be a %snumber from %.16g to %.16g, not '%s'",
                           option->name, whole ? "whole " : "", option->min, option->max, text);
    if (option->type == OPTION_INT)
        *(int *)target = (int)value;
    else if (option->type == OPTION_SEED)
        *(uint64_t *)target = (uint64_t)value;
    else
        *(double *)target = value;
    return STATUS_OK;
}

static Status read_value(Parser *parser, const Option *option, const char *text, void *target) {
    Error *error = parser->error;
    int choice = option->choices ? names_find(option->choices(), text) : 0;
    if (choice < 0) {
        (void)error_input(error, "--%s cannot be '%s'", option->name, text);
        names_suggest(option->choices(), text, error);
        return STATUS_BAD_INPUT;
    }
    switch (option->type) {
    case OPTION_TEXT:
        text = option->choices ? names_at(option->choices(), choice) : text;
        *(const char **)target = arena_copy_text(parser->call->arena, text, strlen(text));
        return parser->call->arena->failed ? error_memory(error) : STATUS_OK;
    case OPTION_TEXTS:
        return append(parser, target, text, strlen(text));
    case OPTION_NAMES:
        return append_names(parser, option, text, target);
    case OPTION_CHOICE:
        *(int *)target = choice;
        return STATUS_OK;
    case OPTION_TIME:
        if (quantity_parse(QUANTITY_TIME, text, target) && *(double *)target > 0)
            return STATUS_OK;
        return error_input(error, "--%s must be a time above 0, such as 30s or 5min, not '%s'",
                           option->name, text);
    default:
        return read_number(option, text, target, error);
    }
}

static void write_shell_word(const char *word, FILE *stream) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    bool plain = *word && !word[strspn(word, PLAIN)];
    fputs(plain ? " " : " '", stream);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputs(plain ? "" : "'", stream);
}

static void record_option(Parser *parser, const Option *option, const char *text) {
    static const char *const INCIDENTAL[] = {"threads", "format", "report", "shard", "out"};
    if (names_find(NAMES_OF(INCIDENTAL), option->name) >= 0)
        return;
    fprintf(parser->line, " --%s", option->name);
    if (text)
        write_shell_word(text, parser->line);
}

static Status read_option(Parser *parser, int index, const char *text) {
    const Option *option = parser->options[index];
    char *base = index < parser->command->option_count ? parser->settings : (void *)parser->call;
    parser->given[index] = true;
    record_option(parser, option, text);
    if (option->type == OPTION_FLAG) {
        *(bool *)(base + option->offset) = true;
        return STATUS_OK;
    }
    if (!text || !*text || strncmp(text, "--", 2) == 0)
        return error_input(parser->error, "--%s needs a value: --%s %s", option->name, option->name,
                           option->value);
    return read_value(parser, option, text, base + option->offset);
}

static Status refuse_option(Parser *parser, const char *text, int problem) {
    if (problem != POPT_ERROR_BADOPT)
        return error_input(parser->error, "%s %s", text,
                           problem == POPT_ERROR_NOARG ? "needs a value" : "takes no value");
    const char *names[MAX_OPTIONS];
    Arena *arena = parser->call->arena;
    for (int i = 0; i < parser->option_count; i++)
        names[i] = arena_printf(arena, "--%s", parser->options[i]->name);
    const char *name = arena_copy_text(arena, text, strcspn(text, "="));
    if (arena->failed)
        return error_memory(parser->error);
    (void)error_input(parser->error, "%s has no option %s", parser->command->name, name);
    names_suggest((Names){names, parser->option_count, sizeof *names}, name, parser->error);
    return STATUS_BAD_INPUT;
}

enum { CODE_OPERAND = 0, CODE_HELP = MAX_OPTIONS + 1 };

/* popt gives an option as its index plus 1. */
static Status read_all(Parser *parser, poptContext context, bool *wants_help) {
    int code = 0;
    while ((code = poptGetNextOpt(context)) >= 0) {
        char *text = poptGetOptArg(context);
        Status status = STATUS_OK;
        if (code == CODE_HELP) {
            *wants_help = true;
        } else if (code == CODE_OPERAND) {
            write_shell_word(text, parser->line);
            status = append(parser, &parser->call->operands, text, strlen(text));
        } else {
            status = read_option(parser, code - 1, text);
        }
        free(text);
        if (status != STATUS_OK || *wants_help)
            return status;
    }
    return code == -1 ? STATUS_OK : refuse_option(parser, poptBadOption(context, 0), code);
}

static Status check_complete(Parser *parser) {
    const Command *command = parser->command;
    Invocation *call = parser->call;
    Error *error = parser->error;
    Status status = STATUS_OK;
    if (call->operands.count > command->max_operands)
        status = error_input(error, "'%s' is one argument too many%s",
                             call->operands.items[command->max_operands],
                             call->traces.count ? "; each trace file needs its own --trace" : "");
    else if (call->operands.count < command->min_operands)
        status = error_input(error, "%s needs a %.*s", command->name,
                             (int)strcspn(command->usage, " ."), command->usage);
    for (int i = 0; status == STATUS_OK && i < parser->option_count; i++)
        if (parser->options[i]->required && !parser->given[i])
            status = error_input(error, "%s needs --%s %s", command->name, parser->options[i]->name,
                                 parser->options[i]->value);
    if (status != STATUS_OK)
        error_append(error, "\nusage: skedge %s %s\nas in: %s", command->name, command->usage,
                     command->example);
    return status;
}

static Status name_entrants(Invocation *call, Error *error) {
    Entrant *entrants = ARENA_NEW(call->arena, Entrant, call->policies.count);
    if (!entrants)
        return error_memory(error);
    for (int i = 0; i < call->policies.count; i++)
        entrants[i].name = call->policies.items[i];
    call->compare.entrants = entrants;
    call->compare.entrant_count = call->policies.count;
    call->compare.profiles = call->report != NULL;
    return STATUS_OK;
}

Status read_arguments(const Command *command, int count, const char **arguments, Invocation *call,
                      void *settings, bool *wants_help, Error *error) {
    Parser parser = {.command = command, .call = call, .settings = settings, .error = error};
    parser.option_count = list_options(command, parser.options);
    for (int i = 0; i < count; i++)
        parser.most_items += 1 + (int)strlen(arguments[i]);
    struct poptOption table[MAX_OPTIONS + 2] = {
        {.longName = "help", .shortName = 'h', .val = CODE_HELP}};
    for (int i = 0; i < parser.option_count; i++)
        table[i + 1] = (struct poptOption){
            .longName = parser.options[i]->name,
            .shortName = parser.options[i]->letter,
            .argInfo = parser.options[i]->type == OPTION_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING,
            .val = i + 1};

    char *line = NULL;
    size_t size = 0;
    if (!(parser.line = open_memstream(&line, &size)))
        return error_memory(error);
    poptContext context = poptGetContext("skedge", count, arguments, table, POPT_CONTEXT_ARG_OPTS);
    Status status = context ? read_all(&parser, context, wants_help) : error_memory(error);
    poptFreeContext(context);
    fclose(parser.line);
    call->command_line = arena_printf(call->arena, "skedge %s%s", command->name, line ? line : "");
    free(line);
    if (status != STATUS_OK || *wants_help)
        return status;
    TRY(check_complete(&parser));
    return name_entrants(call, error);
}

static bool is_recorded(const char *policy) {
    return policy && strcasecmp(policy, "recorded") == 0;
}

ScenarioRequest scenario_request(const Invocation *call, const char *name) {
    ScenarioRequest request = {.name = name,
                               .overrides = call->overrides.items,
                               .override_count = call->overrides.count,
                               .traces = call->traces.items,
                               .trace_count = call->traces.count,
                               .trace_format = call->trace_format,
                               .replay = is_recorded(call->compare.baseline)};
    for (int i = 0; i < call->policies.count; i++)
        request.replay |= is_recorded(call->policies.items[i]);
    return request;
}
