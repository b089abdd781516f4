/* Steps of one environment, of a batch, and of the devices of one. With actions of None, the
 * last two only show where things stand. Every array is a new one. */
#include "native.h"

#include <math.h>

static PyTypeObject *ended_type;
static PyObject *record_type, *mask_key, *task_key, *ended_key, *endings[ENDING_OUTAGE + 1];

/* Takes over the references, any of which may be NULL. */
static PyObject *tuple_of(PyObject *tuple, PyObject *const *items, int count) {
    for (int i = 0; i < count; i++) {
        if (!items[i])
            Py_CLEAR(tuple);
        if (!tuple)
            Py_XDECREF(items[i]);
        else if (Py_TYPE(tuple) == ended_type)
            PyStructSequence_SetItem(tuple, i, items[i]);
        else
            PyTuple_SetItem(tuple, i, items[i]);
    }
    return tuple;
}

static PyObject *ended_object(EndedTask task) {
    PyObject *const fields[] = {PyLong_FromLongLong(task.id),
                                PyLong_FromLong(task.device),
                                PyLong_FromLong(task.candidate),
                                isnan(task.response) ? Py_NewRef(Py_None)
                                                     : PyFloat_FromDouble(task.response),
                                PyFloat_FromDouble(task.reward),
                                PyBool_FromLong(task.ending != ENDING_COMPLETED),
                                Py_NewRef(endings[task.ending])};
    return tuple_of(PyStructSequence_New(ended_type), fields, COUNT_OF(fields));
}

static size_t ended_count(const Env *env) {
    return env->rewards.settled ? env->rewards.ended.count : 0;
}

static PyObject *ended_list(const Env *env) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < ended_count(env); i++) {
        PyObject *ended = ended_object(env->rewards.ended.of[i]);
        if (!ended || PyList_Append(list, ended) != 0)
            Py_CLEAR(list);
        Py_XDECREF(ended);
    }
    return list;
}

/* Takes over the value's reference. */
static bool put(PyObject *dict, PyObject *key, PyObject *value) {
    bool done = value && PyDict_SetItem(dict, key, value) == 0;
    Py_XDECREF(value);
    return done;
}

static PyObject *info_of(const Env *env) {
    int8_t *mask = NULL;
    PyObject *info = PyDict_New();
    if (!info ||
        !put(info, mask_key, array_new(OF_INT8, env->plan->model->candidate_count, FLAT, &mask)) ||
        !put(info, task_key, PyLong_FromLongLong(env->decision ? env->decision->task->id : -1)) ||
        !put(info, ended_key, ended_list(env)) ||
        (env->stage == ENV_TERMINATED && !add_results(info, env))) {
        Py_XDECREF(info);
        return NULL;
    }
    env_mask_read(env->plan->model, env->decision, mask);
    return info;
}

static bool step(Environments *environments, const int64_t *actions) {
    Error error;
    environments_expire(environments);
    return env_step(environments->batch->envs, actions, &error) == STATUS_OK || raise_error(&error);
}

static PyObject *outcome_of(const Env *env) {
    float *values = NULL;
    PyObject *info = info_of(env);
    PyObject *observation =
        info ? array_new(OF_FLOAT, env->plan->features.width, FLAT, &values) : NULL;
    if (observation)
        env_features_read(&env->plan->features, env->decision, values);
    PyObject *const items[] = {observation,
                               PyFloat_FromDouble(env->rewards.paid ? *env->rewards.paid : 0),
                               PyBool_FromLong(env->stage == ENV_TERMINATED),
                               PyBool_FromLong(env->stage == ENV_TRUNCATED), info};
    return tuple_of(PyTuple_New(COUNT_OF(items)), items, COUNT_OF(items));
}

static PyObject *step_one(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    (void)module;
    Environments *environments = NULL;
    int64_t action = 0;
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "a step takes an environment and an action");
    if (!as_environments(arguments[0], &environments) || !read_action(arguments[1], &action) ||
        !step(environments, &action))
        return NULL;
    return outcome_of(environments->batch->envs);
}

FUNCTION(show_one) {
    const Environments *environments = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_environments, &environments))
        return NULL;
    return outcome_of(environments->batch->envs);
}

PyObject *round_arrays(const Round *round) {
    const Model *model = round->model;
    return Py_BuildValue(
        "NNN", array_copy(OF_FLOAT, model->lane_count, round->width, round->observations),
        array_copy(OF_INT8, model->lane_count, model->candidate_count, round->masks),
        array_copy(OF_INT64, model->lane_count, FLAT, round->task));
}

/* Gives (the round's arrays, rewards, terminated, truncated, ended tasks). */
FUNCTION(step_devices) {
    Environments *environments = NULL;
    PyObject *given = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O", as_environments, &environments, &given))
        return NULL;
    const Env *env = environments->batch->envs;
    const Model *model = env->plan->model;
    const int64_t *actions = given == Py_None ? NULL : read_actions(given, model->lane_count);
    if (given != Py_None && !(actions && step(environments, actions)))
        return NULL;
    double *rewards = NULL;
    PyObject *paid = array_new(OF_DOUBLE, model->device_count, FLAT, &rewards);
    for (int i = 0; paid && i < model->device_count; i++)
        rewards[i] = env->rewards.paid ? env->rewards.paid[i] : 0;
    return Py_BuildValue("NNNNN", round_arrays(&env->round), paid,
                         PyBool_FromLong(env->stage == ENV_TERMINATED),
                         PyBool_FromLong(env->stage == ENV_TRUNCATED), ended_list(env));
}

/* An item of `record_type`. */
typedef struct {
    int64_t task;
    double response, reward;
    int32_t source, candidate;
    bool dropped, padding[7];
} Record;

static PyObject *describe_record(void) {
    return Py_BuildValue("{s[ssssss] s[ssssss] s[nnnnnn] sn}", "names", "task", "source",
                         "candidate", "response", "reward", "dropped", "formats", "i8", "i4", "i4",
                         "f8", "f8", "?", "offsets", offsetof(Record, task),
                         offsetof(Record, source), offsetof(Record, candidate),
                         offsetof(Record, response), offsetof(Record, reward),
                         offsetof(Record, dropped), "itemsize", sizeof(Record));
}

/* A row for each environment, filled up with tasks numbered -1. */
static PyObject *ended_records(const EnvBatch *batch) {
    enum { AHEAD = 8 };
    size_t most = 0;
    for (int i = 0; i < batch->count; i++)
        most = ended_count(&batch->envs[i]) > most ? ended_count(&batch->envs[i]) : most;
    Record *record = NULL;
    PyObject *array = array_of_type(record_type, batch->count, (Py_ssize_t)most, &record);
    for (const Env *env = batch->envs; array && env < batch->envs + batch->count; env++) {
        if (env + AHEAD < batch->envs + batch->count)
            __builtin_prefetch(env[AHEAD].rewards.ended.of);
        size_t count = ended_count(env) < most ? ended_count(env) : most;
        for (size_t i = 0; i < count; i++) {
            const EndedTask *task = &env->rewards.ended.of[i];
            *record++ = (Record){task->id,     task->response,  task->reward,
                                 task->device, task->candidate, task->ending != ENDING_COMPLETED,
                                 {0}};
        }
        for (; count < most; count++)
            *record++ = (Record){.task = -1};
    }
    return array;
}

/* Gives ((observations, rewards, terminated, truncated, masks, tasks), ended tasks). */
FUNCTION(step_batch) {
    const Environments *environments = NULL;
    PyObject *given = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O", as_environments, &environments, &given))
        return NULL;
    EnvBatch *batch = environments->batch;
    const int count = batch->count;
    const int64_t *actions = given == Py_None ? NULL : read_actions(given, count);
    if (given != Py_None && !actions)
        return NULL;
    BatchOutput output = {0};
    PyObject *arrays = Py_BuildValue(
        "NNNNNN", array_new(OF_FLOAT, count, batch->plan.features.width, &output.observations),
        array_new(OF_DOUBLE, count, FLAT, &output.rewards),
        array_new(OF_BOOL, count, FLAT, &output.terminated),
        array_new(OF_BOOL, count, FLAT, &output.truncated),
        array_new(OF_INT8, count, batch->plan.model->candidate_count, &output.masks),
        array_new(OF_INT64, count, FLAT, &output.tasks));
    if (!arrays)
        return NULL;
    if (!actions)
        env_batch_show(batch, &output);
    Error error;
    if (actions && env_batch_step(batch, actions, &output, &error) != STATUS_OK) {
        Py_DECREF(arrays);
        return raise_error(&error);
    }
    return Py_BuildValue("NN", arrays, ended_records(batch));
}

bool add_steps(PyObject *module) {
    static PyMethodDef functions[] = {
        {"step_one", (PyCFunction)(void (*)(void))step_one, METH_FASTCALL, NULL},
        LISTED(show_one),
        LISTED(step_devices),
        LISTED(step_batch),
        {0}};
    static PyStructSequence_Field fields[] = {
        {"task", "its place in the arrival order, from 0"},
        {"source", "its device"},
        {"candidate", "where it was sent, or -1"},
        {"response", "seconds; None if it was lost without a deadline"},
        {"reward", "all that it came to, over this and earlier steps"},
        {"dropped", "whether it did not complete"},
        {"outcome", "'completed', or why it was dropped"},
        {0}};
    static PyStructSequence_Desc ended = {"skedge.Ended", "What became of a task.", fields,
                                          COUNT_OF(fields) - 1};
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (!(endings[i] = PyUnicode_InternFromString(ending_name(i))))
            return false;
    return (mask_key = PyUnicode_InternFromString("action_mask")) &&
           (task_key = PyUnicode_InternFromString("task")) &&
           (ended_key = PyUnicode_InternFromString("ended")) &&
           (record_type = array_type(describe_record())) &&
           (ended_type = PyStructSequence_NewType(&ended)) &&
           PyModule_AddType(module, ended_type) == 0 &&
           PyModule_AddFunctions(module, functions) == 0;
}
