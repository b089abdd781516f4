#include "native.h"

typedef struct {
    Policy policy;
    Call *call;
    PyObject *begin, *choose, *policy_runs;
    EnvFeatures features;
} UserPolicy;

typedef struct {
    Viewer viewer;
    Round round; /* if it decides by device */
} UserRun;

static Status begin_alone(PolicyRun *run, const Model *model, Error *error) {
    (void)model;
    const UserPolicy *user = run->policy->data;
    UserRun *own = run->state = ARENA_NEW(&run->arena, UserRun, 1);
    if (!own)
        return error_memory(error);
    own->viewer = (Viewer){&user->features, &run->random, user->policy_runs,
                           user->policy.kind == POLICY_LATE_BINDING};
    uint64_t entered = call_enter_python(user->call);
    PyDict_Clear(user->policy_runs);
    PyObject *result =
        PyObject_CallFunction(user->begin, "K", (unsigned long long)seed_for_caller(run));
    Py_XDECREF(result);
    call_leave_python(entered);
    return result ? STATUS_OK : error_failed(error, "the policy could not begin a run");
}

static Status begin_together(PolicyRun *run, const Model *model, Error *error) {
    const UserPolicy *user = run->policy->data;
    TRY(begin_alone(run, model, error));
    return round_create(&((UserRun *)run->state)->round, model, &user->features, &run->arena,
                        error);
}

/* A failure is an exception, which stays set until the call ends. */
static int refuse(const Decision *decision, const Error *cause) {
    PyErr_Format(PyExc_ValueError, "at task %lld, %s", (long long)decision->task->id,
                 cause->message);
    return ANSWER_FAIL;
}

static int checked(int64_t action, const Decision *decision, const Viewer *viewer) {
    Error cause;
    if (action == ANSWER_HOLD && viewer->holds)
        return ANSWER_HOLD;
    const int8_t *mask = decision->all_allowed ? NULL : (const int8_t *)decision_allowed(decision);
    if (action_check(decision->model, mask, action, &cause) == STATUS_OK)
        return (int)action;
    if (action == ANSWER_HOLD)
        error_append(&cause, "; only a policy of kind 'late-binding' may hold a task");
    return refuse(decision, &cause);
}

static int choose_alone(PolicyRun *run, const Decision *decision) {
    const UserPolicy *user = run->policy->data;
    const UserRun *own = run->state;
    uint64_t entered = call_enter_python(user->call);
    PyObject *shown = decision_new(decision, &own->viewer);
    PyObject *result = shown ? PyObject_CallFunctionObjArgs(user->choose, shown, NULL) : NULL;
    decision_expire(shown);
    int64_t action = 0;
    int answer = result && read_action(result, &action) ? checked(action, decision, &own->viewer)
                                                        : ANSWER_FAIL;
    Py_XDECREF(result);
    call_leave_python(entered);
    return answer;
}

static int choose_together(PolicyRun *run, const Decision *decision) {
    const UserPolicy *user = run->policy->data;
    Round *round = &((UserRun *)run->state)->round;
    int answer = round_answer(round, decision);
    if (answer >= 0)
        return answer;
    round_open(round, decision);
    uint64_t entered = call_enter_python(user->call);
    PyObject *shown = round_arrays(round);
    PyObject *result = shown ? PyObject_CallObject(user->choose, shown) : NULL;
    const int64_t *actions = result ? read_actions(result, decision->model->lane_count) : NULL;
    Error cause;
    answer = !actions                             ? ANSWER_FAIL
             : round_plan(round, actions, &cause) ? refuse(decision, &cause)
                                                  : round_answer(round, decision);
    Py_XDECREF(result);
    Py_XDECREF(shown);
    call_leave_python(entered);
    return answer;
}

static bool read_kind(const char *name, PolicyKind *kind) {
    for (*kind = POLICY_RULE; *kind <= POLICY_AGENT; ++*kind)
        if (strcmp(name, policy_kind_name(*kind)) == 0)
            return true;
    PyErr_Format(PyExc_ValueError, "a policy's kind is 'rule', 'late-binding' or 'agent', not '%s'",
                 name);
    return false;
}

const Policy *user_policy_new(PyObject *tuple, const char *name, const Model *model, Call *call,
                              PyObject *policy_runs, Arena *arena) {
    UserPolicy *user = ARENA_NEW(arena, UserPolicy, 1);
    if (!user) {
        PyErr_NoMemory();
        return NULL;
    }
    const char *kind_name = NULL;
    PolicyKind kind = POLICY_RULE;
    PyObject *features = NULL;
    const FeatureChoice *choices = NULL;
    int together = 0, count = 0;
    Error error;
    if (!PyArg_ParseTuple(tuple, "spOOO", &kind_name, &together, &user->begin, &user->choose,
                          &features) ||
        !read_kind(kind_name, &kind) || !read_features(features, arena, &choices, &count))
        return NULL;
    if (env_features_choose(&user->features, model, choices, count, &error) != STATUS_OK) {
        raise_error(&error);
        return NULL;
    }
    user->call = call;
    user->policy_runs = policy_runs;
    /* A function may pass its decision on to any trained policy, so all is kept. */
    user->policy = (Policy){.name = name,
                            .kind = kind,
                            .needs = together ? NEED_TIMES : NEED_ALL,
                            .begin = together ? begin_together : begin_alone,
                            .choose = together ? choose_together : choose_alone,
                            .data = user};
    return &user->policy;
}
