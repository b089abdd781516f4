#include "report/sweep_summary.h"

#include <math.h>

#include "report/sentences.h"
#include "study/results.h"
#include "study/sweep_folder.h"

enum { MOST_ROWS = 100 };

#define SAY(...) text_in(&summary->arena, __VA_ARGS__)

static const char *text_at(const json_t *object, const char *key) {
    return text_or_empty(json_string_value(json_object_get(object, key)));
}

/* -1 once there is no room for another. */
static int policy_number(SweepSummary *summary, const char *name) {
    for (int i = 0; i < summary->policy_count; i++)
        if (strcmp(summary->policies[i], name) == 0)
            return i;
    if (summary->policy_count == SUMMARY_POLICIES) {
        summary->lacks_policies = true;
        return -1;
    }
    summary->policies[summary->policy_count] = SAY("%s", name);
    return summary->policy_count++;
}

/* NULL if the first two are level in the objective and in drops. */
static const char *winner_of(const json_t *results) {
    const json_t *first = json_array_get(results, 0), *second = json_array_get(results, 1);
    double objective[2], drops[2];
    for (int i = 0; i < 2; i++) {
        const json_t *result = i ? second : first;
        objective[i] = estimate_from_json(json_object_get(result, "objective")).mean;
        drops[i] =
            estimate_from_json(json_object_get(json_object_get(result, "metrics"), "dropped")).mean;
    }
    bool level = objective[0] == objective[1] || (isnan(objective[0]) && isnan(objective[1]));
    return second && level && drops[0] == drops[1] ? NULL : text_at(first, "policy");
}

static void keep_cell(SweepSummary *summary, const json_t *set, const json_t *results) {
    CellSummary *cell = &summary->cells[summary->kept_count++];
    for (int i = 0; i < summary->key_count; i++)
        cell->values[i] = SAY("%s", text_at(set, summary->keys[i]));
    cell->best = SAY("%s", winner_of(results) ? winner_of(results) : "(a tie)");
    for (int policy = 0; policy < SUMMARY_POLICIES; policy++)
        for (int shown = 0; shown < SHOWN_COUNT; shown++)
            cell->figure[policy][shown] = (Estimate){NAN, NAN, NAN};
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_t *metrics = json_object_get(result, "metrics");
        const json_t *figures[SHOWN_COUNT] = {
            json_object_get(result, "objective"), json_object_get(result, "vs_best_rule"),
            json_object_get(metrics, "p99_response"), json_object_get(metrics, "drop_rate")};
        int policy = policy_number(summary, text_at(result, "policy"));
        if (policy < 0)
            continue;
        cell->unstable[policy] = json_is_true(json_object_get(result, "unstable"));
        for (int shown = 0; shown < SHOWN_COUNT; shown++)
            cell->figure[policy][shown] = estimate_from_json(figures[shown]);
    }
}

static Status take_cell(void *context, json_t *set, const CellKey *key, Error *error) {
    SweepSummary *summary = context;
    json_t *comparison = NULL;
    TRY(folder_require_cell(summary->folder, key, &comparison, error));
    const char *objective = text_at(comparison, "objective");
    if (summary->cell_count++ == 0) {
        for (void *item = json_object_iter(set); item; item = json_object_iter_next(set, item))
            summary->keys[summary->key_count++] = SAY("%s", json_object_iter_key(item));
        summary->scenario = json_incref(json_object_get(comparison, "scenario"));
        snprintf(summary->objective.name, sizeof summary->objective.name, "%s", objective);
    } else if (strcmp(summary->objective.name, objective) != 0) {
        summary->objective.name[0] = '\0';
    }
    const json_t *results = json_object_get(comparison, "results");
    if (summary->kept_count < SUMMARY_CELLS)
        keep_cell(summary, set, results);
    int winner = winner_of(results) ? policy_number(summary, winner_of(results)) : -1;
    summary->ties += !winner_of(results);
    if (winner >= 0)
        summary->wins[winner]++;
    json_decref(comparison);
    return summary->arena.failed ? error_memory(error) : STATUS_OK;
}

Status sweep_summary_read(const char *folder, SweepSummary *summary, Error *error) {
    *summary = (SweepSummary){.folder = folder};
    TRY(folder_read_manifest(folder, &summary->manifest, error));
    if (!(summary->cells = ARENA_NEW(&summary->arena, CellSummary, SUMMARY_CELLS)))
        return error_memory(error);
    TRY(folder_visit(folder, take_cell, summary, error));
    summary->objective.metric = names_find(NAMES_OF(METRICS), summary->objective.name);
    return STATUS_OK;
}

void sweep_summary_free(SweepSummary *summary) {
    json_decref(summary->manifest);
    json_decref(summary->scenario);
    arena_free(&summary->arena);
}

const char *sweep_verdict(SweepSummary *summary) {
    int wins[SUMMARY_POLICIES];
    memcpy(wins, summary->wins, sizeof wins);
    Readable all = readable_number(summary->cell_count, 0);
    const char *verdict = "";
    for (int place = 0; place < summary->policy_count; place++) {
        int next = 0;
        for (int i = 1; i < summary->policy_count; i++)
            next = wins[i] > wins[next] ? i : next;
        const char *name = summary->policies[next];
        Readable count = readable_number(wins[next], 0);
        if (wins[next] == summary->cell_count)
            return SAY("%s is best in every cell.", name);
        if (wins[next] > 0)
            verdict = place ? SAY("%s, %s in %s", verdict, name, count.text)
                            : SAY("%s is best in %s of the %s cells", name, count.text, all.text);
        wins[next] = 0;
    }
    if (summary->cell_count == 0)
        return "No cell has finished.";
    if (summary->ties == summary->cell_count)
        return "The best policies tie in every cell.";
    if (!*verdict)
        return "results.csv lists each cell's policies, best first.";
    return summary->ties
               ? SAY("%s; the best tie in %s.", verdict, readable_number(summary->ties, 0).text)
               : SAY("%s.", verdict);
}

static Scale common_scale(const SweepSummary *summary, int rows) {
    double least = NAN;
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < summary->policy_count; i++)
            if (summary->cells[row].figure[i][SHOWN_OBJECTIVE].mean != 0)
                least = fmin(least, fabs(summary->cells[row].figure[i][SHOWN_OBJECTIVE].mean));
    return scale_for(objective_unit(&summary->objective), least, 3);
}

void sweep_table(Sheet *sheet, SweepSummary *summary, bool verdict) {
    int rows = summary->kept_count < MOST_ROWS ? summary->kept_count : MOST_ROWS;
    Scale scale = common_scale(summary, rows);
    bool unstable = false;
    sheet_table(sheet, "%s: %s of each policy, with its 95%% interval, in %s cell%s.",
                text_at(summary->manifest, "scenario"),
                summary->objective.metric < 0 && *summary->objective.name
                    ? summary->objective.name
                    : objective_label(&summary->objective).text,
                readable_number(summary->cell_count, 0).text, summary->cell_count == 1 ? "" : "s");
    for (int i = 0; i < summary->key_count; i++)
        sheet_column(sheet, ALIGN_LEFT, "%s", summary->keys[i]);
    for (int i = 0; i < summary->policy_count; i++)
        sheet_column(sheet, ALIGN_RIGHT, "%s", summary->policies[i]);
    sheet_column(sheet, ALIGN_LEFT, "best");
    for (const CellSummary *cell = summary->cells; cell < summary->cells + rows; cell++) {
        for (int i = 0; i < summary->key_count; i++)
            sheet_cell(sheet, "%s", cell->values[i]);
        for (int i = 0; i < summary->policy_count; i++) {
            Estimate estimate = cell->figure[i][SHOWN_OBJECTIVE];
            sheet_cell(sheet, "%s", readable_scaled(scale, estimate.mean).text);
            sheet_strong(sheet, strcmp(cell->best, summary->policies[i]) == 0);
            sheet_aside(sheet,
                        SAY("%s%s", readable_margin(scale, estimate.high - estimate.mean).text,
                            cell->unstable[i] ? " !" : ""));
            unstable |= cell->unstable[i];
        }
        sheet_cell(sheet, "%s", cell->best);
    }
    if (verdict)
        sheet_note(sheet, "%s", sweep_verdict(summary));
    if (unstable)
        sheet_note(sheet, "! marks an unstable result: the backlog was still growing at the end.");
    if (summary->lacks_policies)
        sheet_note(sheet,
                   "Only %d of the policies are shown and counted; results.csv has them all.",
                   SUMMARY_POLICIES);
    if (rows < summary->cell_count)
        sheet_note(sheet, "These are the first %d cells; results.csv has them all.", rows);
    sheet->arena.failed |= summary->arena.failed;
}
