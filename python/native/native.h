/* skedge._native: what its files share. It uses the stable ABI, and reaches NumPy's arrays through
 * the buffer protocol. The package passes it text as bytes, and sequences as tuples, which cannot
 * change while the GIL is released. Functions that give false or NULL have set an exception. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <pthread.h>
#include <signal.h>

#include "api/handles.h"
#include "study/env/batch.h"

/* A METH_VARARGS function. */
#define FUNCTION(name)                                                                             \
    static PyObject *name(__attribute__((unused)) PyObject *module, PyObject *arguments)
#define LISTED(name)                                                                               \
    { #name, name, METH_VARARGS, NULL }

/* Each file adds its functions and types to the module. */
bool add_values(PyObject *module), add_scenarios(PyObject *module), add_decisions(PyObject *module),
    add_policies(PyObject *module), add_comparisons(PyObject *module), add_sweeps(PyObject *module),
    add_environments(PyObject *module), add_steps(PyObject *module);

/* values.c: between Python's values and C's. */

PyObject *raise_error(const Error *error); /* gives NULL */
PyObject *raise_api_error(const skedge_error *error);
PyObject *text_object(const char *text);

/* A capsule that frees `pointer` when it goes, or at once on failure, and until then keeps `kept`,
 * which may be NULL. */
typedef void Release(void *pointer);
PyObject *handle_new(const char *kind, void *pointer, Release *release, PyObject *kept);

/* A tuple of bytes or None, as pointers into them. */
bool read_texts(PyObject *tuple, Arena *arena, const char *const **texts, int *count);

/* A tuple of (name, unit). */
bool read_features(PyObject *tuple, Arena *arena, const FeatureChoice **choices, int *count);

typedef enum { OF_FLOAT, OF_DOUBLE, OF_INT8, OF_INT64, OF_BOOL, ITEM_KINDS } Item;
enum { FLAT = -1 };

/* A new NumPy array of `rows`, by `columns` unless that is FLAT. `data` is given the address of
 * its items, which are not cleared. */
PyObject *array_new(Item item, Py_ssize_t rows, Py_ssize_t columns, void *data);
PyObject *array_of_type(PyObject *type, Py_ssize_t rows, Py_ssize_t columns, void *data);
PyObject *array_copy(Item item, Py_ssize_t rows, Py_ssize_t columns, const void *data);
PyObject *array_type(PyObject *description); /* takes over the reference */

int as_seed(PyObject *object, void *seed); /* for "O&" */
bool read_action(PyObject *object, int64_t *action);

/* Bytes that hold `count` actions of 64 bits. */
const int64_t *read_actions(PyObject *bytes, int count);

/* call.c: a long call runs without the GIL, and stops on Ctrl-C. */

typedef struct Call {
    skedge_control control;
    Error error;
    pthread_t caller;
    PyThreadState *thread; /* NULL while it holds the GIL */
    uint64_t float_mode;   /* the caller's */
    struct Call *outer;    /* the call on the main thread whose policy made this one */
    bool watches_signals;
    char **warnings; /* [warning_count] */
    size_t warning_count, warning_capacity;
} Call;

const Control *call_begin(Call *call, int threads);

/* Raises what went wrong, and issues the warnings. */
bool call_end(Call *call, Status status);

/* Around Python code that runs inside the call, on its own thread. */
uint64_t call_enter_python(Call *call);
void call_leave_python(uint64_t entered);

/* scenario.c */

/* The tuple must outlive the request. */
bool read_request(PyObject *tuple, Arena *arena, ScenarioRequest *request);
int as_scenario(PyObject *handle, void *scenario); /* for "O&" */

/* decision.c */

/* What the decisions of one run share. */
typedef struct {
    const EnvFeatures *features;
    Random *random;
    PyObject *policy_runs; /* a dict: the state of each built-in policy that was asked */
    bool holds;
} Viewer;

/* It must be expired before the decision is answered or the viewer goes. */
PyObject *decision_new(const Decision *decision, const Viewer *viewer);
void decision_expire(PyObject *object); /* and drops the reference; takes NULL */
const Decision *decision_open(PyObject *object, const Viewer **viewer);

/* policy.c */

int as_policy(PyObject *handle, void *policy); /* for "O&"; a skedge_policy */

/* user_policy.c: a policy written in Python. */

/* From (kind, by_device, begin, choose, features), which must outlive it, as must `policy_runs`. */
const Policy *user_policy_new(PyObject *tuple, const char *name, const Model *model, Call *call,
                              PyObject *policy_runs, Arena *arena);

/* comparison.c */

/* Reads entrants by their names alone. The tuple must outlive the options. */
bool read_compare_options(PyObject *tuple, Arena *arena, CompareOptions *options);

/* environment.c */

typedef struct {
    EnvBatch *batch;
    Viewer viewer; /* these three are for the first environment */
    Random random;
    PyObject *decision; /* as last handed out, or NULL */
} Environments;

int as_environments(PyObject *handle, void *environments); /* for "O&" */
void environments_expire(Environments *environments);

/* Adds "objective" and "metrics" of an episode that has terminated. */
bool add_results(PyObject *info, const Env *env);

/* step.c */

/* (observations, masks, tasks), each with a row for each lane. */
PyObject *round_arrays(const Round *round);
