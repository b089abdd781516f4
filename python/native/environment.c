/* The life of environments, and what can be asked of them between steps. */
#include "native.h"

#include <math.h>

#include "study/env/state.h"

static const char KIND[] = "skedge.environments";

int as_environments(PyObject *handle, void *environments) {
    if (handle != Py_None)
        return (*(Environments **)environments = PyCapsule_GetPointer(handle, KIND)) != NULL;
    PyErr_SetString(PyExc_RuntimeError, "the environment is closed");
    return false;
}

void environments_expire(Environments *environments) {
    decision_expire(environments->decision);
    environments->decision = NULL;
}

static void release(void *pointer) {
    Environments *environments = pointer;
    environments_expire(environments);
    Py_XDECREF(environments->viewer.policy_runs);
    env_batch_free(environments->batch);
    free(environments);
}

static bool create(Environments *made, PyObject *arguments, Arena *arena) {
    const Scenario *scenario = NULL;
    EnvOptions options = {0};
    PyObject *features = NULL;
    long long tasks = 0, steps = 0;
    int count = 0, by_device = 0, keeps_use = 0;
    if (!PyArg_ParseTuple(arguments, "O&ippsdLLdO", as_scenario, &scenario, &count, &by_device,
                          &keeps_use, &options.split, &options.holdout, &tasks, &steps,
                          &options.reward_scale, &features) ||
        !read_features(features, arena, &options.features, &options.feature_count) ||
        !(made->viewer.policy_runs = PyDict_New()))
        return false;
    options.episode_tasks = tasks;
    options.max_steps = steps;
    options.by_device = by_device;
    options.needs = keeps_use ? NEED_USE : 0;
    Error error;
    if (env_batch_create(scenario, &options, count, &made->batch, &error) != STATUS_OK)
        return raise_error(&error);
    made->viewer.features = &made->batch->plan.features;
    made->viewer.random = &made->random;
    return true;
}

FUNCTION(create_environments) {
    Environments *made = calloc(1, sizeof *made);
    if (!made)
        return PyErr_NoMemory();
    Arena arena = {0};
    bool created = create(made, arguments, &arena);
    arena_free(&arena);
    if (created)
        return handle_new(KIND, made, release, arguments);
    release(made);
    return NULL;
}

/* Takes over the value's reference, and on failure the dict's. */
static PyObject *with_key(PyObject *dict, const char *key, PyObject *value) {
    if (dict && (!value || PyDict_SetItemString(dict, key, value) != 0))
        Py_CLEAR(dict);
    Py_XDECREF(value);
    return dict;
}

FUNCTION(describe_environments) {
    const Environments *environments = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_environments, &environments))
        return NULL;
    const EnvPlan *plan = &environments->batch->plan;
    PyObject *features = PyDict_New(), *state = PyDict_New();
    for (const EnvFeature *feature = plan->features.of;
         feature < plan->features.of + plan->features.count; feature++)
        features =
            with_key(features, feature->name,
                     Py_BuildValue("dN", feature->unit, PyBool_FromLong(feature->per_candidate)));
    StatePart parts[STATE_PARTS];
    env_state_parts(plan->model, parts);
    for (int i = 0; i < STATE_PARTS; i++)
        state = with_key(state, parts[i].name, PyLong_FromLong(parts[i].width));
    return Py_BuildValue("NNdsdd", features, state, (double)ENV_FEATURE_CAP,
                         plan->rules.objective.name, plan->tasks, plan->rules.drop_charge);
}

static Env *find(Environments *environments, int which) {
    if (which >= 0 && which < environments->batch->count)
        return &environments->batch->envs[which];
    PyErr_Format(PyExc_ValueError, "there is no environment %d", which);
    return NULL;
}

/* Built-in policies that are asked about the new episode start afresh, with a scored run's
 * stream of chance. */
static PyObject *after_reset(Environments *environments, Status status, const Error *error) {
    const EnvHistory *history = &environments->batch->envs->history;
    Episode episode = env_plan_episode(&environments->batch->plan, history->seed, history->index);
    environments->random = random_stream(episode.seed, STREAM_POLICY, 0);
    PyDict_Clear(environments->viewer.policy_runs);
    return status == STATUS_OK ? Py_NewRef(Py_None) : raise_error(error);
}

/* With a seed of None, begins the episode that follows. */
FUNCTION(reset_environment) {
    Environments *environments = NULL;
    PyObject *given = NULL;
    uint64_t seed = 0;
    int which = 0;
    if (!PyArg_ParseTuple(arguments, "O&iO", as_environments, &environments, &which, &given) ||
        !find(environments, which) || (given != Py_None && !as_seed(given, &seed)))
        return NULL;
    environments_expire(environments);
    Error error;
    EnvBatch *batch = environments->batch;
    Status status = given == Py_None ? env_batch_next_episode(batch, which, &error)
                                     : env_reset(&batch->envs[which], seed, 0, &error);
    return after_reset(environments, status, &error);
}

/* None if no episode has begun. */
FUNCTION(environment_history) {
    Environments *environments = NULL;
    int which = 0;
    if (!PyArg_ParseTuple(arguments, "O&i", as_environments, &environments, &which))
        return NULL;
    const Env *env = find(environments, which);
    if (!env || env->stage == ENV_UNSTARTED)
        return env ? Py_NewRef(Py_None) : NULL;
    const EnvHistory *history = &env->history;
    return Py_BuildValue(
        "KKLN", (unsigned long long)history->seed, (unsigned long long)history->index,
        (long long)history->steps,
        PyBytes_FromStringAndSize((const char *)history->actions, (Py_ssize_t)history->size));
}

FUNCTION(replay_environment) {
    Environments *environments = NULL;
    EnvHistory history = {0};
    unsigned long long index = 0;
    long long steps = 0;
    Py_ssize_t size = 0;
    int which = 0;
    if (!PyArg_ParseTuple(arguments, "O&i(O&KLy#)", as_environments, &environments, &which, as_seed,
                          &history.seed, &index, &steps, &history.actions, &size) ||
        !find(environments, which))
        return NULL;
    history.index = index;
    history.steps = steps;
    history.size = (size_t)size;
    environments_expire(environments);
    Error error;
    Status status = env_replay(find(environments, which), &history, &error);
    return PyErr_CheckSignals() == 0 ? after_reset(environments, status, &error) : NULL;
}

/* None if no task is waiting for one. */
FUNCTION(environment_decision) {
    Environments *environments = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_environments, &environments))
        return NULL;
    const Decision *decision = environments->batch->envs->decision;
    if (!decision)
        return Py_NewRef(Py_None);
    if (!environments->decision)
        environments->decision = decision_new(decision, &environments->viewer);
    return Py_XNewRef(environments->decision);
}

FUNCTION(environment_state) {
    const Environments *environments = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_environments, &environments))
        return NULL;
    StatePart parts[STATE_PARTS];
    float *values = NULL;
    const Env *env = environments->batch->envs;
    PyObject *array = array_new(OF_FLOAT, env_state_parts(env->plan->model, parts), FLAT, &values);
    if (array)
        env_state_read(env, values);
    return array;
}

bool add_results(PyObject *info, const Env *env) {
    Metrics metrics;
    Error error;
    if (!env->sim || sim_finish(env->sim, &metrics, &error) != STATUS_OK)
        return true;
    PyObject *figures = PyDict_New();
    for (int i = 0; i < METRIC_COUNT; i++)
        if (!isnan(metrics.value[i]))
            figures = with_key(figures, METRICS[i].name, PyFloat_FromDouble(metrics.value[i]));
    double objective = objective_value(&env->plan->rules.objective, &metrics);
    PyObject *result = with_key(Py_NewRef(info), "metrics", figures);
    if (!isnan(objective))
        result = with_key(result, "objective", PyFloat_FromDouble(objective));
    Py_XDECREF(result);
    return result;
}

FUNCTION(environment_results) {
    Environments *environments = NULL;
    int which = 0;
    if (!PyArg_ParseTuple(arguments, "O&i", as_environments, &environments, &which) ||
        !find(environments, which))
        return NULL;
    PyObject *info = PyDict_New();
    if (info && !add_results(info, find(environments, which)))
        Py_CLEAR(info);
    return info;
}

bool add_environments(PyObject *module) {
    static PyMethodDef functions[] = {
        LISTED(create_environments), LISTED(describe_environments), LISTED(reset_environment),
        LISTED(environment_history), LISTED(replay_environment),    LISTED(environment_decision),
        LISTED(environment_state),   LISTED(environment_results),   {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
