#include "study/cell.h"

#include <stdlib.h>
#include <string.h>

#include "base/json_output.h"

#include "study/results.h"

static const char SOURCE_DIGEST[] =
#include "source_digest.inc"
    ;

typedef struct {
    Scenario *scenario;
    json_t *described;
    Arena arena;
} Cell;

static Status load(const CellMaker *maker, const char *const *values, const Control *control,
                   Arena *arena, Scenario **scenario, Error *error) {
    ScenarioRequest request = maker->scenario;
    const char **overrides =
        ARENA_NEW(arena, const char *, request.override_count + maker->grid.key_count);
    if (!overrides)
        return error_memory(error);
    for (int i = 0; i < request.override_count; i++)
        overrides[i] = request.overrides[i];
    for (int i = 0; i < maker->grid.key_count; i++)
        overrides[request.override_count++] =
            arena_printf(arena, "%s=%s", maker->grid.keys[i], values[i]);
    request.overrides = overrides;
    return arena->failed ? error_memory(error) : scenario_load(&request, control, scenario, error);
}

/* Puts an input's digest in place of one mention of its path, so that a cell is the same wherever
 * it is made. False if there is none. */
static bool replace_path(json_t *json, const char *path, const Digest *digest) {
    for (size_t i = 0; i < json_array_size(json); i++)
        if (replace_path(json_array_get(json, i), path, digest))
            return true;
    for (void *item = json_object_iter(json); item; item = json_object_iter_next(json, item))
        if (replace_path(json_object_iter_value(item), path, digest))
            return true;
    if (!json_is_string(json) || strcmp(json_string_value(json), path) != 0)
        return false;
    char text[sizeof "sha256:" + sizeof digest->hex];
    snprintf(text, sizeof text, "sha256:%s", digest->hex);
    return json_string_set(json, text) == 0;
}

static json_t *policies_json(const CompareOptions *options) {
    json_t *names = json_array();
    for (int i = 0; i < options->entrant_count; i++)
        names = json_with_item(names, json_text(options->entrants[i].name));
    return names;
}

static json_t *policy_digests(CellMaker *maker, const Scenario *scenario, Arena *arena) {
    const CompareOptions *options = &maker->compare;
    json_t *digests = json_array();
    Entrant *listed = NULL;
    int count = options->entrant_count;
    Error left_to_compare;
    if (count == 0 &&
        scenario_entrants(scenario, arena, &listed, &count, &left_to_compare) != STATUS_OK)
        count = 0;
    for (int i = 0; i <= count; i++) {
        const char *name = i == count ? options->baseline
                           : listed   ? listed[i].name
                                      : options->entrants[i].name;
        Digest digest;
        if (name && !rule_find(name) && !agent_find(name) &&
            digest_of_file_cached(&maker->digests, name, &digest))
            digests = json_with_item(digests, json_string(digest.hex));
    }
    return digests;
}

/* Gives the resolved scenario with the digests of its inputs, for the caller to free. */
static Status describe(CellMaker *maker, const Scenario *scenario, json_t **described,
                       Error *error) {
    if (!(*described = setting_to_json(scenario->root)))
        return error_memory(error);
    for (size_t i = 0; i < scenario->input_count; i++) {
        Digest digest;
        if (!digest_of_file_cached(&maker->digests, scenario->inputs[i], &digest))
            return error_at(error, scenario->inputs[i], 0,
                            "a sweep reads its inputs for each cell, so this must be a file");
        if (!replace_path(*described, scenario->inputs[i], &digest))
            return error_at(error, scenario->inputs[i], 0,
                            "a sweep needs the name of an input to be UTF-8");
    }
    return STATUS_OK;
}

Status cell_key_of(json_t *identity, CellKey *key, Error *error) {
    json_t *all =
        json_pack("[i s s o]", SWEEP_FORMAT_VERSION, SKEDGE_VERSION, SOURCE_DIGEST, identity);
    char *text = all ? json_dumps(all, JSON_COMPACT) : NULL;
    json_decref(all);
    if (!text)
        return error_memory(error);
    *key = (CellKey){0};
    memcpy(key->hex, digest_of_text(text).hex, CELL_KEY_LENGTH);
    free(text);
    return STATUS_OK;
}

static Status make_key(CellMaker *maker, Cell *cell, CellKey *key, Error *error) {
    const CompareOptions *options = &maker->compare;
    TRY(describe(maker, cell->scenario, &cell->described, error));
    json_t *identity =
        json_pack("[O o o I i i f f b o]", cell->described, policies_json(options),
                  json_text(options->baseline), (json_int_t)options->seed,
                  options->seeds ? options->seeds : DEFAULT_SEEDS, options->train_seeds,
                  options->holdout, options->time_limit, maker->scenario.replay,
                  policy_digests(maker, cell->scenario, &cell->arena));
    TRY(cell_key_of(identity, key, error));
    return cell->arena.failed ? error_memory(error) : STATUS_OK;
}

static void cell_free(Cell *cell) {
    json_decref(cell->described);
    scenario_free(cell->scenario);
    arena_free(&cell->arena);
}

Status cell_check(CellMaker *maker, const char *const *values, const Control *control, CellKey *key,
                  bool *fills_threads, Error *error) {
    Cell cell = {0};
    Status status = load(maker, values, control, &cell.arena, &cell.scenario, error);
    if (status == STATUS_OK)
        status = compare_check(cell.scenario, &maker->compare, control, fills_threads, error);
    if (status == STATUS_OK)
        status = make_key(maker, &cell, key, error);
    cell_free(&cell);
    return status;
}

static Status run_loaded(CellMaker *maker, Cell *cell, const Control *control, CellKey *key,
                         char **text, Error *error) {
    TRY(make_key(maker, cell, key, error));
    Comparison *comparison = NULL;
    TRY(compare(cell->scenario, &maker->compare, control, &comparison, error));
    json_t *stored =
        json_pack("{si ss so}", "format", SWEEP_FORMAT_VERSION, "cell", key->hex, "comparison",
                  json_with_key(comparison_json(comparison, false), "scenario",
                                json_incref(cell->described)));
    comparison_free(comparison);
    *text = stored ? json_dumps(stored, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(stored);
    return *text ? STATUS_OK : error_memory(error);
}

Status cell_run(CellMaker *maker, const char *const *values, const Control *control, char **text,
                CellKey *key, Error *error) {
    Cell cell = {0};
    *text = NULL;
    Status status = load(maker, values, control, &cell.arena, &cell.scenario, error);
    if (status == STATUS_OK)
        status = run_loaded(maker, &cell, control, key, text, error);
    cell_free(&cell);
    return status;
}

void cell_blame(const Grid *grid, const char *const *values, Error *error) {
    Error cause = *error;
    error_write(error, cause.status, NULL, 0, "the cell with");
    for (int i = 0; i < grid->key_count; i++)
        error_append(error, "%s %s=%.100s", i ? "," : "", grid->keys[i], values[i]);
    error_append(error, ": %s", cause.message);
}
