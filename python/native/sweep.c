#include "native.h"

#include "report/sweep_report.h"
#include "study/sweep.h"

static const char KIND[] = "skedge.sweep";

typedef struct {
    Sweep *sweep;
    Arena arena; /* what its request points to */
} HeldSweep;

static void release(void *pointer) {
    HeldSweep *held = pointer;
    sweep_free(held->sweep);
    arena_free(&held->arena);
    free(held);
}

static int as_sweep(PyObject *handle, void *sweep) {
    const HeldSweep *held = PyCapsule_GetPointer(handle, KIND);
    if (held)
        *(Sweep **)sweep = held->sweep;
    return held != NULL;
}

static bool create(HeldSweep *held, PyObject *arguments) {
    SweepRequest request = {0};
    PyObject *scenario = NULL, *options = NULL, *varied = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O!Os", &PyTuple_Type, &scenario, &PyTuple_Type, &options,
                          &varied, &request.command) ||
        !read_request(scenario, &held->arena, &request.scenario) ||
        !read_compare_options(options, &held->arena, &request.compare) ||
        !read_texts(varied, &held->arena, &request.varied, &request.varied_count))
        return false;
    if (request.scenario.columns) {
        PyErr_SetString(PyExc_ValueError, "a sweep reads its trace for each cell, so it must be a "
                                          "file; save it as CSV, and give the path");
        return false;
    }
    Call call;
    call_begin(&call, 0);
    return call_end(&call, sweep_create(&request, &held->sweep, &call.error));
}

FUNCTION(create_sweep) {
    HeldSweep *held = calloc(1, sizeof *held);
    if (!held)
        return PyErr_NoMemory();
    if (create(held, arguments))
        return handle_new(KIND, held, release, arguments);
    release(held);
    return NULL;
}

/* Gives the number of cells. */
FUNCTION(plan_sweep) {
    Sweep *sweep = NULL;
    const char *folder = NULL;
    int threads = 0;
    if (!PyArg_ParseTuple(arguments, "O&yi", as_sweep, &sweep, &folder, &threads))
        return NULL;
    Call call;
    Status status = sweep_plan(sweep, folder, call_begin(&call, threads), &call.error);
    return call_end(&call, status) ? PyLong_FromLong(sweep->maker.grid.cell_count) : NULL;
}

static bool check_cell(const Sweep *sweep, int cell, bool planned) {
    Error error;
    return sweep_check_cell(sweep, cell, planned, &error) == STATUS_OK || raise_error(&error);
}

FUNCTION(has_cell) {
    const Sweep *sweep = NULL;
    int cell = 0;
    if (!PyArg_ParseTuple(arguments, "O&i", as_sweep, &sweep, &cell) ||
        !check_cell(sweep, cell, true))
        return NULL;
    return PyBool_FromLong(sweep_has(sweep, cell));
}

FUNCTION(compute_cell) {
    Sweep *sweep = NULL;
    int cell = 0, threads = 0;
    if (!PyArg_ParseTuple(arguments, "O&ii", as_sweep, &sweep, &cell, &threads) ||
        !check_cell(sweep, cell, false))
        return NULL;
    Call call;
    char *text = NULL;
    Control quiet = *call_begin(&call, threads);
    quiet.warn = NULL; /* planning has given them */
    Status status = sweep_compute(sweep, cell, &quiet, &text, &call.error);
    PyObject *result = call_end(&call, status) ? PyBytes_FromString(text) : NULL;
    free(text);
    return result;
}

FUNCTION(store_cell) {
    const Sweep *sweep = NULL;
    const char *text = NULL;
    int cell = 0;
    if (!PyArg_ParseTuple(arguments, "O&iy", as_sweep, &sweep, &cell, &text) ||
        !check_cell(sweep, cell, true))
        return NULL;
    Call call;
    Status status = sweep_store(sweep, cell, text, call_begin(&call, 1), &call.error);
    return call_end(&call, status) ? Py_NewRef(Py_None) : NULL;
}

/* Gives the cells that were run, and those that failed. */
FUNCTION(run_sweep) {
    Sweep *sweep = NULL;
    int threads = 0;
    if (!PyArg_ParseTuple(arguments, "O&i", as_sweep, &sweep, &threads) ||
        !check_cell(sweep, 0, true))
        return NULL;
    Call call;
    SweepTally tally = {0};
    Status status = sweep_run(sweep, 0, 1, call_begin(&call, threads), &tally, &call.error);
    return call_end(&call, status) ? Py_BuildValue("ii", tally.ran, tally.failed) : NULL;
}

FUNCTION(merge_sweep) {
    Sweep *sweep = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_sweep, &sweep) || !check_cell(sweep, 0, true))
        return NULL;
    Call call;
    Status status = sweep_merge(sweep, call_begin(&call, 0), &call.error);
    return call_end(&call, status) ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(write_sweep_report) {
    const char *folder = NULL, *path = NULL;
    if (!PyArg_ParseTuple(arguments, "yy", &folder, &path))
        return NULL;
    Call call;
    call_begin(&call, 0);
    return call_end(&call, sweep_report(folder, path, &call.error)) ? Py_NewRef(Py_None) : NULL;
}

bool add_sweeps(PyObject *module) {
    static PyMethodDef functions[] = {
        LISTED(create_sweep), LISTED(plan_sweep),         LISTED(has_cell),
        LISTED(compute_cell), LISTED(store_cell),         LISTED(run_sweep),
        LISTED(merge_sweep),  LISTED(write_sweep_report), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
