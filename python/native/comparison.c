#include "native.h"

#include "report/comparison_page.h"
#include "study/task_log.h"

static const char KIND[] = "skedge.comparison";

bool read_compare_options(PyObject *tuple, Arena *arena, CompareOptions *options) {
    PyObject *names = NULL, *baseline = NULL;
    const char *const *texts = NULL;
    *options = COMPARE_DEFAULTS;
    if (!PyArg_ParseTuple(tuple, "OOO&iidd", &names, &baseline, as_seed, &options->seed,
                          &options->seeds, &options->train_seeds, &options->holdout,
                          &options->time_limit) ||
        (baseline != Py_None && !PyArg_Parse(baseline, "y", &options->baseline)) ||
        !read_texts(names, arena, &texts, &options->entrant_count))
        return false;
    Entrant *entrants = ARENA_NEW(arena, Entrant, options->entrant_count + 1);
    if (!(options->entrants = entrants))
        return PyErr_NoMemory();
    for (int i = 0; i < options->entrant_count; i++)
        entrants[i].name = texts[i];
    return true;
}

/* A comparison as it is being asked for. */
typedef struct {
    PyObject *scenario_handle, *policy_runs;
    const Scenario *scenario;
    CompareOptions options;
    Call call;
    Arena arena;
} Asking;

/* `members` has a handle or a user's policy for each training seed; none if the name says all. If
 * it is bytes, those name the policy, and the entrant's name is its label. */
static bool read_members(Asking *asking, PyObject *members, Entrant *entrant) {
    if (members && PyBytes_Check(members)) {
        entrant->label = entrant->name;
        return PyArg_Parse(members, "y", &entrant->name);
    }
    Py_ssize_t count = members ? PyTuple_Size(members) : -1;
    if (count > MAX_TRAIN_SEEDS)
        PyErr_Format(PyExc_ValueError, "a policy has at most %d training seeds", MAX_TRAIN_SEEDS);
    if (count < 0 || count > MAX_TRAIN_SEEDS)
        return false;
    const Policy **policies = ARENA_NEW(&asking->arena, const Policy *, count + 1);
    const PolicyFile **files = ARENA_NEW(&asking->arena, const PolicyFile *, count + 1);
    if (!policies || !files)
        return PyErr_NoMemory();
    entrant->policies = policies;
    entrant->files = files;
    entrant->policy_count = (int)count;
    for (int i = 0; i < count; i++) {
        PyObject *member = PyTuple_GetItem(members, i);
        const skedge_policy *own = NULL;
        entrant->serial |= PyTuple_Check(member);
        if (PyTuple_Check(member))
            policies[i] = user_policy_new(member, entrant->name, &asking->scenario->model,
                                          &asking->call, asking->policy_runs, &asking->arena);
        else if (as_policy(member, &own))
            policies[i] = own->policy;
        if (!policies[i])
            return false;
        files[i] = own ? own->file : NULL;
    }
    return true;
}

static void release(void *comparison) {
    skedge_comparison_free(comparison);
}

/* `tasks` may be NULL. */
static PyObject *carry_out(Asking *asking, int threads, FILE *tasks) {
    skedge_comparison *made = calloc(1, sizeof *made);
    if (!made)
        return PyErr_NoMemory();
    TaskLog log = {0};
    if (tasks) {
        task_log_begin(&log, &asking->scenario->model, tasks);
        asking->options.observer = task_log_add;
        asking->options.observer_context = &log;
    }
    Call *call = &asking->call;
    Status status = compare(asking->scenario, &asking->options, call_begin(call, threads),
                            &made->comparison, &call->error);
    task_log_free(&log);
    if (call_end(call, status))
        return handle_new(KIND, made, release, asking->scenario_handle);
    skedge_comparison_free(made);
    return NULL;
}

static PyObject *with_tasks(Asking *asking, int threads) {
    char *text = NULL;
    size_t size = 0;
    FILE *tasks = open_memstream(&text, &size);
    PyObject *handle = tasks ? carry_out(asking, threads, tasks) : PyErr_NoMemory();
    if (tasks && fclose(tasks) != 0 && handle) {
        Py_CLEAR(handle);
        PyErr_NoMemory();
    }
    PyObject *result = handle ? Py_BuildValue("Ny#", handle, text, (Py_ssize_t)size) : NULL;
    free(text);
    return result;
}

/* Gives the comparison, and its tasks as CSV or None. */
FUNCTION(compare_policies) {
    Asking asking = {0};
    PyObject *options = NULL, *members = NULL, *result = NULL;
    int threads = 0, single_run = 0, logs_tasks = 0;
    if (!PyArg_ParseTuple(arguments, "OO!Oipp", &asking.scenario_handle, &PyTuple_Type, &options,
                          &members, &threads, &single_run, &logs_tasks))
        return NULL;
    bool read = as_scenario(asking.scenario_handle, &asking.scenario) &&
                (asking.policy_runs = PyDict_New()) &&
                read_compare_options(options, &asking.arena, &asking.options);
    for (int i = 0; read && i < asking.options.entrant_count; i++)
        read = read_members(&asking, PyTuple_GetItem(members, i),
                            (Entrant *)&asking.options.entrants[i]);
    asking.options.single_run = single_run;
    asking.options.profiles = !single_run;
    if (read)
        result = logs_tasks ? with_tasks(&asking, threads)
                            : Py_BuildValue("NO", carry_out(&asking, threads, NULL), Py_None);
    Py_XDECREF(asking.policy_runs);
    arena_free(&asking.arena);
    return result;
}

static int as_comparison(PyObject *handle, void *comparison) {
    return (*(skedge_comparison **)comparison = PyCapsule_GetPointer(handle, KIND)) != NULL;
}

FUNCTION(comparison_text) {
    const skedge_comparison *comparison = NULL;
    const char *format = NULL;
    char *text = NULL;
    skedge_error error;
    if (!PyArg_ParseTuple(arguments, "O&s", as_comparison, &comparison, &format))
        return NULL;
    if (skedge_comparison_text(comparison, format, &text, &error) != SKEDGE_OK)
        return raise_api_error(&error);
    PyObject *result = text_object(text);
    skedge_text_free(text);
    return result;
}

FUNCTION(write_comparison_report) {
    const skedge_comparison *comparison = NULL;
    const char *command = NULL, *path = NULL;
    if (!PyArg_ParseTuple(arguments, "O&sy", as_comparison, &comparison, &command, &path))
        return NULL;
    Call call;
    call_begin(&call, 0);
    Status status = comparison_report(comparison->comparison, command, path, &call.error);
    return call_end(&call, status) ? Py_NewRef(Py_None) : NULL;
}

bool add_comparisons(PyObject *module) {
    static PyMethodDef functions[] = {
        LISTED(compare_policies), LISTED(comparison_text), LISTED(write_comparison_report), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
