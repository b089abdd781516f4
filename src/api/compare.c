#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "report/comparison_table.h"

static Status entrant_of(const skedge_entrant *given, Arena *arena, Entrant *entrant,
                         Error *error) {
    if (!given->name || given->policy_count < 0 || given->policy_count > MAX_TRAIN_SEEDS)
        return error_input(error, "each entrant needs a name, and from 0 to %d policies",
                           MAX_TRAIN_SEEDS);
    const Policy **policies = ARENA_NEW(arena, const Policy *, given->policy_count);
    const PolicyFile **files = ARENA_NEW(arena, const PolicyFile *, given->policy_count);
    const char *name = arena_printf(arena, "%s", given->name);
    if (!policies || !files || !name)
        return error_memory(error);
    *entrant = (Entrant){name, policies, given->policy_count, .files = files};
    for (int i = 0; i < given->policy_count; i++) {
        policies[i] = given->policies[i]->policy;
        files[i] = given->policies[i]->file;
        entrant->serial |= given->policies[i]->callbacks.serial;
    }
    return STATUS_OK;
}

Status compare_options_of(const skedge_compare_options *options, Arena *arena,
                          CompareOptions *converted, Error *error) {
    *converted = COMPARE_DEFAULTS;
    if (!options)
        return STATUS_OK;
    if (options->policy_count < 0)
        return error_input(error, "policy_count cannot be negative");
    Entrant *entrants = ARENA_NEW(arena, Entrant, options->policy_count);
    if (!entrants)
        return error_memory(error);
    for (int i = 0; i < options->policy_count; i++)
        TRY(entrant_of(&options->policies[i], arena, &entrants[i], error));
    converted->entrants = entrants;
    converted->entrant_count = options->policy_count;
    converted->baseline = options->baseline;
    converted->seed = options->seed ? options->seed : converted->seed;
    converted->seeds = options->seeds;
    converted->train_seeds = options->train_seeds ? options->train_seeds : converted->train_seeds;
    converted->holdout = options->holdout != 0 ? options->holdout : converted->holdout;
    converted->time_limit = options->time_limit;
    return STATUS_OK;
}

skedge_status skedge_compare(const skedge_scenario *scenario, const skedge_compare_options *options,
                             const skedge_control *control, skedge_comparison **comparison,
                             skedge_error *error) {
    Error cause;
    Arena arena = {0};
    CompareOptions converted;
    skedge_comparison *made = calloc(1, sizeof *made);
    Status status =
        made ? compare_options_of(options, &arena, &converted, &cause) : error_memory(&cause);
    if (status == STATUS_OK)
        status =
            compare(scenario->scenario, &converted, control_of(control), &made->comparison, &cause);
    arena_free(&arena);
    *comparison = status == STATUS_OK ? made : NULL;
    if (status != STATUS_OK)
        free(made);
    return hand_over(status, &cause, error);
}

void skedge_comparison_free(skedge_comparison *comparison) {
    if (comparison)
        comparison_free(comparison->comparison);
    free(comparison);
}

const char *skedge_comparison_policy(const skedge_comparison *comparison, int rank) {
    const Comparison *inner = comparison->comparison;
    return rank >= 0 && rank < inner->count ? inner->results[rank].name : NULL;
}

skedge_estimate skedge_comparison_figure(const skedge_comparison *comparison, const char *policy,
                                         const char *figure) {
    const Result *result = comparison_find(comparison->comparison, policy);
    int metric = names_find(NAMES_OF(METRICS), figure);
    Estimate found = {NAN, NAN, NAN};
    if (result && metric >= 0)
        found = result->metric[metric];
    else if (result && strcmp(figure, "objective") == 0)
        found = result->objective;
    else if (result && strcmp(figure, "change") == 0)
        found = result->change;
    return (skedge_estimate){found.mean, found.low, found.high};
}

static Status write_text(const Comparison *comparison, const char *format_name, char **text,
                         Error *error) {
    int format = names_find(format_names(), format_name);
    if (format < 0) {
        (void)error_input(error, "there is no format called '%s'", format_name);
        names_suggest(format_names(), format_name, error);
        return STATUS_BAD_INPUT;
    }
    size_t size = 0;
    FILE *stream = open_memstream(text, &size);
    if (!stream)
        return error_memory(error);
    Status status = comparison_write(comparison, format, false, false, stream, error);
    return fclose(stream) == 0 ? status : error_memory(error);
}

skedge_status skedge_comparison_text(const skedge_comparison *comparison, const char *format,
                                     char **text, skedge_error *error) {
    Error cause;
    *text = NULL;
    Status status = write_text(comparison->comparison, format, text, &cause);
    if (status != STATUS_OK) {
        free(*text);
        *text = NULL;
    }
    return hand_over(status, &cause, error);
}
