#include "study/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "study/sweep_folder.h"

/* With this many cells for each thread, whole cells share out evenly enough. */
enum { CELLS_PER_THREAD = 8 };

static Status read_request(Sweep *sweep, const SweepRequest *request, Error *error) {
    *sweep = (Sweep){.maker = {.scenario = request->scenario, .compare = request->compare},
                     .command = request->command};
    sweep->maker.compare.details = sweep->maker.compare.profiles = false;
    for (int i = 0; i < request->compare.entrant_count; i++)
        if (request->compare.entrants[i].policy_count > 0)
            return error_input(error,
                               "a sweep could not tell when '%s' changes; it takes rules, agents "
                               "and policy files",
                               request->compare.entrants[i].name);
    TRY(grid_read(&sweep->maker.grid, request->varied, request->varied_count, &sweep->arena,
                  error));
    for (int i = 0; i < request->scenario.trace_count; i++) {
        Digest digest;
        const char *trace = request->scenario.traces[i];
        if (strcmp(trace, "-") == 0 ||
            (access(trace, R_OK) == 0 &&
             !digest_of_file_cached(&sweep->maker.digests, trace, &digest)))
            return error_at(error, trace, 0,
                            "a sweep reads its trace for each cell, so it must be a file");
    }
    for (int i = 0; request->scenario.trace_count && i < sweep->maker.grid.key_count; i++)
        if (strcmp(sweep->maker.grid.keys[i], "workload.trace") == 0)
            return error_input(error, "--trace would replace every value of workload.trace");
    for (int i = 0; request->compare.entrant_count && i < sweep->maker.grid.key_count; i++)
        if (strcmp(sweep->maker.grid.keys[i], "policies") == 0)
            return error_input(error, "--policies would replace every value of policies");
    return STATUS_OK;
}

Status sweep_create(const SweepRequest *request, Sweep **sweep, Error *error) {
    if (!(*sweep = calloc(1, sizeof **sweep)))
        return error_memory(error);
    Status status = read_request(*sweep, request, error);
    if (status != STATUS_OK) {
        sweep_free(*sweep);
        *sweep = NULL;
    }
    return status;
}

void sweep_free(Sweep *sweep) {
    if (!sweep)
        return;
    digest_cache_free(&sweep->maker.digests);
    arena_free(&sweep->arena);
    free(sweep);
}

/* A pass over some cells. */
typedef struct {
    Sweep *sweep;
    const Control *control;
    Control quiet; /* for the work within a cell, whose progress is not shown */
    int count;
    int *cells; /* [count]; sweep_run marks those that it has dealt with as -1 */
    bool waits; /* for a cell that another sweep is running */
    atomic_int done, ran, failed, narrow;
} Pass;

static Pass begin_pass(Sweep *sweep, const Control *control) {
    Pass pass = {.sweep = sweep, .control = control, .quiet = control ? *control : (Control){0}};
    pass.quiet.progress = NULL;
    return pass;
}

static Status check_cell(void *context, int cell, int worker, Error *error) {
    (void)worker;
    Pass *pass = context;
    CellMaker *maker = &pass->sweep->maker;
    const char *values[MAX_VARIED];
    grid_cell(&maker->grid, cell, values);
    bool fills_threads = false;
    Status status =
        cell_check(maker, values, &pass->quiet, &pass->sweep->keys[cell], &fills_threads, error);
    if (status == STATUS_BAD_INPUT)
        cell_blame(&maker->grid, values, error);
    pass->narrow += !fills_threads;
    control_progress(pass->control, "checking", (double)++pass->done / maker->grid.cell_count);
    return status;
}

Status sweep_plan(Sweep *sweep, const char *folder, const Control *control, Error *error) {
    int count = sweep->maker.grid.cell_count;
    sweep->keys = ARENA_NEW(&sweep->arena, CellKey, count);
    const char *kept = arena_copy_text(&sweep->arena, folder, strlen(folder));
    if (sweep->arena.failed)
        return error_memory(error);
    Pass pass = begin_pass(sweep, control);
    TRY(parallel_for(control, count, check_cell, &pass, error));
    sweep->fills_threads = pass.narrow == 0;
    TRY(folder_prepare(folder, error));
    sweep->folder = kept;
    return STATUS_OK;
}

Status sweep_check_cell(const Sweep *sweep, int cell, bool needs_plan, Error *error) {
    if (cell < 0 || cell >= sweep->maker.grid.cell_count)
        return error_input(error, "the sweep has no cell %d", cell);
    if (needs_plan && !sweep->folder)
        return error_input(error, "the sweep must be planned first");
    return STATUS_OK;
}

bool sweep_has(const Sweep *sweep, int cell) {
    json_t *comparison = folder_read_cell(sweep->folder, &sweep->keys[cell]);
    json_decref(comparison);
    return comparison != NULL;
}

#define CHANGED "it came from other inputs or another version than the sweep began with"

Status sweep_compute(Sweep *sweep, int cell, const Control *control, char **text, Error *error) {
    const char *values[MAX_VARIED];
    grid_cell(&sweep->maker.grid, cell, values);
    CellKey key;
    Status status = cell_run(&sweep->maker, values, control, text, &key, error);
    if (status == STATUS_OK && sweep->folder && strcmp(key.hex, sweep->keys[cell].hex) != 0) {
        free(*text);
        *text = NULL;
        status = error_failed(error, CHANGED);
    }
    if (status != STATUS_OK && status != STATUS_INTERRUPTED)
        cell_blame(&sweep->maker.grid, values, error);
    return status;
}

Status sweep_store(const Sweep *sweep, int cell, const char *text, const Control *control,
                   Error *error) {
    json_t *comparison = cell_comparison(text, &sweep->keys[cell]);
    json_decref(comparison);
    if (!comparison) {
        const char *values[MAX_VARIED];
        grid_cell(&sweep->maker.grid, cell, values);
        (void)error_input(error, CHANGED);
        cell_blame(&sweep->maker.grid, values, error);
        return STATUS_BAD_INPUT;
    }
    FolderLock lock;
    TRY(folder_lock(sweep->folder, &sweep->keys[cell], control, &lock, error));
    Status status = folder_store_cell(sweep->folder, &lock, &sweep->keys[cell], text, error);
    folder_unlock(&lock);
    return status;
}

static Status make_cell(Pass *pass, int cell, const FolderLock *lock, Error *error) {
    Sweep *sweep = pass->sweep;
    if (sweep_has(sweep, cell))
        return STATUS_OK;
    char *text = NULL;
    Status status = sweep_compute(sweep, cell, &pass->quiet, &text, error);
    if (status == STATUS_INTERRUPTED)
        return status;
    if (status != STATUS_OK) {
        control_warn(pass->control, "%s", error->message);
        pass->failed++;
        return STATUS_OK;
    }
    status = folder_store_cell(sweep->folder, lock, &sweep->keys[cell], text, error);
    free(text);
    pass->ran += status == STATUS_OK;
    return status;
}

static Status claim_cell(void *context, int index, int worker, Error *error) {
    (void)worker;
    Pass *pass = context;
    int cell = pass->cells[index];
    if (cell < 0)
        return STATUS_OK;
    const Sweep *sweep = pass->sweep;
    FolderLock lock;
    if (pass->waits)
        TRY(folder_lock(sweep->folder, &sweep->keys[cell], pass->control, &lock, error));
    else if (!folder_try_lock(sweep->folder, &sweep->keys[cell], &lock))
        return STATUS_OK;
    Status status = make_cell(pass, cell, &lock, error);
    folder_unlock(&lock);
    pass->cells[index] = -1;
    control_progress(pass->control, "sweeping", (double)++pass->done / pass->count);
    return status;
}

static Status drop_if_stored(void *context, int index, int worker, Error *error) {
    (void)worker, (void)error;
    Pass *pass = context;
    if (sweep_has(pass->sweep, pass->cells[index]))
        pass->cells[index] = -1;
    return STATUS_OK;
}

static Status run_pass(Pass *pass, Error *error) {
    TRY(parallel_for(pass->control, pass->count, drop_if_stored, pass, error));
    int listed = pass->count;
    pass->count = 0;
    for (int i = 0; i < listed; i++)
        if (pass->cells[i] >= 0)
            pass->cells[pass->count++] = pass->cells[i];
    control_progress(pass->control, "sweeping", 0);
    Control across = pass->quiet;
    if (pass->sweep->fills_threads && pass->count < CELLS_PER_THREAD * control_threads(&across))
        across.threads = 1;
    TRY(parallel_for(&across, pass->count, claim_cell, pass, error));
    pass->waits = true;
    return parallel_for(&across, pass->count, claim_cell, pass, error);
}

Status sweep_run(Sweep *sweep, int shard, int shards, const Control *control, SweepTally *tally,
                 Error *error) {
    int all = sweep->maker.grid.cell_count;
    if (shards < 1 || shards > MAX_CELLS || shard < 0 || shard > shards)
        return error_input(error, "there is no shard %d of %d", shard, shards);
    Pass pass = begin_pass(sweep, control);
    if (!(pass.cells = calloc((size_t)all / (size_t)shards + 1, sizeof *pass.cells)))
        return error_memory(error);
    for (int cell = shard % shards; cell < all; cell += shards)
        pass.cells[pass.count++] = cell;
    int own = pass.count;
    Status status = run_pass(&pass, error);
    free(pass.cells);
    *tally = (SweepTally){pass.ran, own - pass.ran - pass.failed, pass.failed, 0};
    for (int cell = 0; status == STATUS_OK && cell < all; cell++)
        tally->missing += !folder_has_cell(sweep->folder, &sweep->keys[cell]);
    if (status != STATUS_OK)
        error_append(error,
                     "; the finished cells are kept, and the same command goes on from them");
    return status;
}
