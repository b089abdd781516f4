#include "study/entrant.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "learn/provenance.h"
#include "policy/shipped.h"
#include "study/unseen.h"

const Agent *default_agent(void) {
    return agent_find("ranker");
}

bool is_built_in(const char *name) {
    return rule_find(name) || agent_find(name) || shipped_find(name);
}

static bool names_a_file(const char *name) {
    return shipped_find(name) || strpbrk(name, "./") || access(name, F_OK) == 0;
}

static Status refuse_name(const char *name, const char *file, long line, Error *error) {
    const Names kinds[] = {rule_names(), agent_names(), shipped_names()};
    int count = 0;
    const char **all =
        calloc((size_t)kinds[0].count + kinds[1].count + kinds[2].count, sizeof *all);
    if (!all)
        return error_memory(error);
    for (int kind = 0; kind < COUNT_OF(kinds); kind++)
        for (int i = 0; i < kinds[kind].count; i++)
            all[count++] = names_at(kinds[kind], i);
    Status status = error_at(error, file, line, "'%s' is no rule, agent or policy file", name);
    names_suggest((Names){all, count, sizeof *all}, name, error);
    free(all);
    return status;
}

static Status default_entrants(Arena *arena, Entrant **entrants, int *count, Error *error) {
    static const char *const RULES[] = {"random", "round-robin", "shortest-queue",
                                        "earliest-finish"};
    if (!(*entrants = ARENA_NEW(arena, Entrant, COUNT_OF(RULES) + 1)))
        return error_memory(error);
    for (*count = 0; *count < COUNT_OF(RULES); ++*count)
        (*entrants)[*count].name = RULES[*count];
    (*entrants)[(*count)++].name = default_agent()->name;
    return STATUS_OK;
}

Status scenario_entrants(const Scenario *scenario, Arena *arena, Entrant **entrants, int *count,
                         Error *error) {
    const Setting *list = scenario->policies;
    if (!list)
        return default_entrants(arena, entrants, count, error);
    *count = list->kind == SETTING_LIST ? list->count : 1;
    if (!(*entrants = ARENA_NEW(arena, Entrant, *count)))
        return error_memory(error);
    for (int i = 0; i < *count || i == 0; i++) {
        const Setting *item = list->kind == SETTING_LIST && *count ? list->items[i] : list;
        if (item->kind != SETTING_SCALAR)
            return setting_error(error, item,
                                 "policies must list names, such as [random, earliest-finish]");
        const char *name = (*entrants)[i].name =
            is_built_in(item->text) ? item->text : setting_file_path(item, arena);
        if (!name)
            return error_memory(error);
        if (!is_built_in(name) && !strpbrk(item->text, "./") && access(name, F_OK) != 0)
            return refuse_name(item->text, item->file, item->line, error);
    }
    return STATUS_OK;
}

static Status note_training(Contender *contender, const PolicyFile *file, const Scenario *scenario,
                            const Control *control, Error *error) {
    int64_t seen = 0;
    TRY(provenance_warn(file, scenario, control, error));
    TRY(records_seen(file, scenario, &seen, error));
    contender->records_seen = seen > contender->records_seen ? seen : contender->records_seen;
    return STATUS_OK;
}

static Status load_file(Contender *contender, const char *path, const Scenario *scenario,
                        const Control *control, Error *error) {
    PolicyFile *file = NULL;
    TRY(policy_file_read(path, &file, error));
    Policy *policy = NULL;
    Status status = agent_load(file, NULL, NULL, &policy, error);
    if (status == STATUS_OK)
        status = note_training(contender, file, scenario, control, error);
    policy_file_free(file);
    contender->policies[0] = policy;
    return status;
}

/* Finds now what would otherwise be found after the trainings. `path` is NULL for a rule. */
static Status check_fit(const Policy *policy, const char *path, const Model *model, Error *error) {
    PolicyRun run;
    Error cause;
    Status status = policy_begin(&run, policy, model, 0, &cause);
    policy_end(&run);
    if (status == STATUS_OK)
        return STATUS_OK;
    bool needs_path = path && strncmp(cause.message, path, strlen(path)) != 0;
    error_write(error, status, needs_path ? path : NULL, 0, "%s", cause.message);
    return status;
}

static Status enter(Lineup *lineup, const Entrant *entrant, const Scenario *scenario,
                    int train_seeds, const Control *control, Error *error) {
    bool given = entrant->policy_count > 0;
    const Policy *rule = given ? NULL : rule_find(entrant->name);
    const Agent *agent = given || rule ? NULL : agent_find(entrant->name);
    const char *name = entrant->label ? entrant->label
                       : rule         ? rule->name
                       : agent        ? agent->name
                                      : entrant->name;
    for (int i = 0; i < lineup->count; i++)
        if (strcmp(lineup->contenders[i].name, name) == 0)
            return error_input(error, "the policy '%s' is named twice", name);
    int count = given ? entrant->policy_count : agent ? train_seeds : 1;
    Contender *contender = &lineup->contenders[lineup->count];
    *contender = (Contender){
        .name = arena_copy_text(&lineup->arena, name, strlen(name)),
        .agent = agent,
        .owned = !given,
        .serial = entrant->serial,
        .count = count,
        .policies = ARENA_NEW(&lineup->arena, const Policy *, count),
        .train_seconds = ARENA_NEW(&lineup->arena, double, count),
    };
    if (lineup->arena.failed)
        return error_memory(error);
    lineup->count++;
    for (int i = 0; i < entrant->policy_count; i++) {
        contender->policies[i] = entrant->policies[i];
        if (entrant->files && entrant->files[i])
            TRY(note_training(contender, entrant->files[i], scenario, control, error));
    }
    if (given || agent)
        return STATUS_OK;
    const char *path = rule ? NULL : entrant->name;
    if (rule)
        contender->policies[0] = rule;
    else if (names_a_file(path))
        TRY(load_file(contender, path, scenario, control, error));
    else
        return refuse_name(path, NULL, 0, error);
    return check_fit(contender->policies[0], path, &scenario->model, error);
}

static int find_contender(const Lineup *lineup, const char *name) {
    for (int i = 0; i < lineup->count; i++) {
        const char *known = lineup->contenders[i].name;
        if ((is_built_in(known) ? strcasecmp(known, name) : strcmp(known, name)) == 0)
            return i;
    }
    return -1;
}

Status lineup_create(Lineup *lineup, const Scenario *scenario, const Entrant *entrants, int count,
                     const char *baseline, int train_seeds, const Control *control, Error *error) {
    *lineup = (Lineup){.baseline = -1};
    if (count == 0) {
        Entrant *listed = NULL;
        TRY(scenario_entrants(scenario, &lineup->arena, &listed, &count, error));
        entrants = listed;
    }
    if (count > MAX_ENTRANTS)
        return error_input(error, "at most %d policies can be compared at once", MAX_ENTRANTS);
    if (!(lineup->contenders = ARENA_NEW(&lineup->arena, Contender, count + 1)))
        return error_memory(error);
    for (int i = 0; i < count; i++)
        TRY(enter(lineup, &entrants[i], scenario, train_seeds, control, error));
    if (baseline && (lineup->baseline = find_contender(lineup, baseline)) < 0) {
        lineup->baseline = lineup->count;
        TRY(enter(lineup, &(Entrant){.name = baseline}, scenario, train_seeds, control, error));
    }
    return STATUS_OK;
}

void lineup_free(Lineup *lineup) {
    for (int i = 0; i < lineup->count; i++) {
        Contender *contender = &lineup->contenders[i];
        for (int t = 0; contender->owned && t < contender->count; t++)
            policy_free(contender->policies[t]);
        free(contender->curve.values);
    }
    arena_free(&lineup->arena);
    *lineup = (Lineup){0};
}

bool lineup_needs_training(const Lineup *lineup) {
    for (int i = 0; i < lineup->count; i++)
        if (lineup->contenders[i].agent)
            return true;
    return false;
}
