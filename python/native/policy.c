/* The library's own policies: rules, and those that are trained or loaded. */
#include "native.h"

static const char KIND[] = "skedge.policy", RUN_KIND[] = "skedge.policy_run";

int as_policy(PyObject *handle, void *policy) {
    return (*(skedge_policy **)policy = PyCapsule_GetPointer(handle, KIND)) != NULL;
}

static void release(void *policy) {
    skedge_policy_free(policy);
}

FUNCTION(train_policy) {
    const Scenario *scenario = NULL;
    const char *agent = NULL;
    Training training = {.scenarios = &scenario, .scenario_count = 1};
    PyObject *from = NULL;
    int threads = 0;
    if (!PyArg_ParseTuple(arguments, "O&zO&ddOi", as_scenario, &scenario, &agent, as_seed,
                          &training.seed, &training.holdout, &training.time_limit, &from,
                          &threads) ||
        (from != Py_None && !PyArg_Parse(from, "y", &training.from)))
        return NULL;
    skedge_policy *policy = calloc(1, sizeof *policy);
    if (!policy)
        return PyErr_NoMemory();
    Call call;
    training.control = call_begin(&call, threads);
    if (call_end(&call, train_into(policy, agent, &training, &call.error)))
        return handle_new(KIND, policy, release, NULL);
    skedge_policy_free(policy);
    return NULL;
}

FUNCTION(load_policy) {
    const char *path = NULL;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    skedge_policy *policy = NULL;
    skedge_error error;
    if (skedge_policy_load(path, &policy, &error) != SKEDGE_OK)
        return raise_api_error(&error);
    return handle_new(KIND, policy, release, NULL);
}

FUNCTION(find_rule) {
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return NULL;
    if (!rule_find(name)) {
        Error error;
        (void)error_input(&error, "there is no rule called '%s'", name);
        names_suggest(rule_names(), name, &error);
        return raise_error(&error);
    }
    skedge_policy *policy = calloc(1, sizeof *policy);
    if (!policy)
        return PyErr_NoMemory();
    policy->policy = rule_find(name);
    return handle_new(KIND, policy, release, NULL);
}

FUNCTION(save_policy) {
    const skedge_policy *policy = NULL;
    const char *path = NULL;
    skedge_error error;
    if (!PyArg_ParseTuple(arguments, "O&y", as_policy, &policy, &path))
        return NULL;
    return skedge_policy_save(policy, path, &error) ? raise_api_error(&error) : Py_NewRef(Py_None);
}

FUNCTION(policy_name) {
    const skedge_policy *policy = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_policy, &policy))
        return NULL;
    return text_object(policy->file ? policy->file->agent : policy->policy->name);
}

static void release_run(void *run) {
    policy_end(run);
    free(run);
}

static PyObject *begin_run(PyObject *handle, const Policy *policy, const Model *model,
                           Random random) {
    Error error;
    PolicyRun *run = malloc(sizeof *run);
    if (!run)
        return PyErr_NoMemory();
    if (policy_begin(run, policy, model, 0, &error) != STATUS_OK) {
        release_run(run);
        return raise_error(&error);
    }
    run->random = random;
    return handle_new(RUN_KIND, run, release_run, handle);
}

/* The policy's state for the decision's run, which begins when it is first asked. */
static PolicyRun *run_for(PyObject *handle, const Policy *policy, const Decision *decision,
                          const Viewer *viewer) {
    PyObject *kept = PyDict_GetItem(viewer->policy_runs, handle);
    if (kept)
        return PyCapsule_GetPointer(kept, RUN_KIND);
    kept = begin_run(handle, policy, decision->model, *viewer->random);
    bool stored = kept && PyDict_SetItem(viewer->policy_runs, handle, kept) == 0;
    PolicyRun *run = stored ? PyCapsule_GetPointer(kept, RUN_KIND) : NULL;
    Py_XDECREF(kept);
    return run;
}

FUNCTION(ask_policy) {
    PyObject *handle = NULL, *object = NULL;
    const skedge_policy *policy = NULL;
    const Viewer *viewer = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &handle, &object) || !as_policy(handle, &policy))
        return NULL;
    const Decision *open = decision_open(object, &viewer);
    PolicyRun *run = open ? run_for(handle, policy->policy, open, viewer) : NULL;
    if (!run)
        return NULL;
    /* The view's own decision, which the policy may turn to other tasks of the instant. */
    Decision *decision = (Decision *)open;
    const Task *task = decision->task;
    bool may_hold = decision->may_hold;
    decision->may_hold &= viewer->holds;
    int answer = policy->policy->choose(run, decision);
    decision->may_hold = may_hold;
    if (decision->task != task)
        decision_consider(decision, 0);
    if (answer == ANSWER_FAIL)
        return raise_error(&run->error);
    return PyLong_FromLong(answer == ANSWER_HOLD_REST ? ANSWER_HOLD : answer);
}

bool add_policies(PyObject *module) {
    static PyMethodDef functions[] = {LISTED(train_policy),
                                      LISTED(load_policy),
                                      LISTED(find_rule),
                                      LISTED(save_policy),
                                      LISTED(policy_name),
                                      LISTED(ask_policy),
                                      {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
