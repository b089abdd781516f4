/* skedge.Decision: each attribute is read from the view when it is asked for. */
#include "native.h"

typedef struct {
    PyObject head;
    const Decision *decision; /* NULL once it has expired */
    const Viewer *viewer;
} DecisionObject;

static PyTypeObject *decision_type;

PyObject *decision_new(const Decision *decision, const Viewer *viewer) {
    DecisionObject *object = PyObject_New(DecisionObject, decision_type);
    if (object) {
        object->decision = decision;
        object->viewer = viewer;
    }
    return (PyObject *)object;
}

void decision_expire(PyObject *object) {
    if (object)
        ((DecisionObject *)object)->decision = NULL;
    Py_XDECREF(object);
}

const Decision *decision_open(PyObject *object, const Viewer **viewer) {
    if (Py_TYPE(object) != decision_type) {
        PyErr_Format(PyExc_TypeError,
                     "a policy is called with a skedge.Decision, such as env.decision, not a %R",
                     Py_TYPE(object));
        return NULL;
    }
    const DecisionObject *own = (const DecisionObject *)object;
    if (!own->decision)
        PyErr_SetString(PyExc_RuntimeError,
                        "this decision has been answered; read what is needed from it before then");
    *viewer = own->viewer;
    return own->decision;
}

typedef enum {
    TASK,
    CORES,
    CLASS_INDEX,
    SOURCE,
    LANE,
    HOME,
    COUNT,
    NODE_COUNT,
    MAY_HOLD,
    NOW,
    ARRIVAL,
    WORK,
    CPU_SHARE,
    DATA,
    DEADLINE,
    HINT,
    FINISH, /* from here on, arrays */
    WAIT,
    RUN,
    TRANSFER,
    COST,
    ENERGY,
    SPEED,
    BACKLOG,
    HELD,
    FREE_CORES,
    ALLOWED,
    OBSERVATION,
    ATTRIBUTE_COUNT
} Attribute;

static const char *const ATTRIBUTES[ATTRIBUTE_COUNT] = {
    [TASK] = "task",
    [CORES] = "cores",
    [CLASS_INDEX] = "class_index",
    [SOURCE] = "source",
    [LANE] = "lane",
    [HOME] = "home",
    [COUNT] = "count",
    [NODE_COUNT] = "node_count",
    [MAY_HOLD] = "may_hold",
    [NOW] = "now",
    [ARRIVAL] = "arrival",
    [WORK] = "work",
    [CPU_SHARE] = "cpu_share",
    [DATA] = "data",
    [DEADLINE] = "deadline",
    [HINT] = "hint",
    [FINISH] = "predicted_finish",
    [WAIT] = "predicted_wait",
    [RUN] = "predicted_run",
    [TRANSFER] = "predicted_transfer",
    [COST] = "predicted_cost",
    [ENERGY] = "predicted_energy",
    [SPEED] = "speed",
    [BACKLOG] = "backlog",
    [HELD] = "held",
    [FREE_CORES] = "free_cores",
    [ALLOWED] = "allowed",
    [OBSERVATION] = "observation",
};

static PyObject *number_of(Attribute attribute, const Decision *decision, const Viewer *viewer) {
    const Model *model = decision->model;
    const Task *task = decision->task;
    const int64_t integers[] = {[TASK] = task->id,
                                [CORES] = task->cores,
                                [CLASS_INDEX] = task->class_id,
                                [SOURCE] = decision->source,
                                [LANE] = task->lane - model->devices[decision->source].first_lane,
                                [HOME] = decision->home,
                                [COUNT] = decision->count,
                                [NODE_COUNT] = model->node_count};
    const double reals[] = {[NOW] = decision->now, [ARRIVAL] = task->arrival,
                            [WORK] = task->work,   [CPU_SHARE] = task->cpu_share,
                            [DATA] = task->data,   [DEADLINE] = task->deadline,
                            [HINT] = task->hint};
    if (attribute == MAY_HOLD)
        return PyBool_FromLong(viewer->holds && decision->may_hold);
    return attribute < MAY_HOLD ? PyLong_FromLongLong(integers[attribute])
                                : PyFloat_FromDouble(reals[attribute]);
}

static double real_of(Attribute attribute, const Decision *decision, int candidate) {
    switch (attribute) {
    case COST:
        return decision_expense(decision, candidate).cost;
    case ENERGY:
        return decision_expense(decision, candidate).energy;
    case SPEED:
        return decision_speed(decision, candidate);
    default:
        return decision_backlog(decision, candidate);
    }
}

static void fill(Attribute attribute, const Decision *decision, const Viewer *viewer, void *items) {
    if (attribute == OBSERVATION) {
        env_features_read(viewer->features, decision, items);
    } else if (attribute == ALLOWED) {
        env_mask_read(decision->model, decision, items);
    } else if (attribute >= HELD) {
        for (int i = 0; i < decision->count; i++)
            ((int64_t *)items)[i] =
                attribute == HELD ? decision_held(decision, i) : decision_free_cores(decision, i);
    } else if (attribute >= COST) {
        for (int i = 0; i < decision->count; i++)
            ((double *)items)[i] = real_of(attribute, decision, i);
    } else {
        const Forecasts *all = decision_forecasts(decision);
        const double *const forecasts[] = {all->finish, all->wait, all->run, all->transfer};
        memcpy(items, forecasts[attribute - FINISH], decision->count * sizeof(double));
    }
}

static PyObject *get_attribute(PyObject *self, void *row) {
    Attribute attribute = (const char *const *)row - ATTRIBUTES;
    const Viewer *viewer = NULL;
    const Decision *decision = decision_open(self, &viewer);
    if (!decision || attribute < FINISH)
        return decision ? number_of(attribute, decision, viewer) : NULL;
    Item item = attribute == OBSERVATION ? OF_FLOAT
                : attribute == ALLOWED   ? OF_BOOL
                : attribute >= HELD      ? OF_INT64
                                         : OF_DOUBLE;
    void *items = NULL;
    PyObject *array = array_new(
        item, attribute == OBSERVATION ? viewer->features->width : decision->count, FLAT, &items);
    /* Making it may have run the collector, and so any Python code. */
    if (array && !decision_open(self, &viewer))
        Py_CLEAR(array);
    if (array)
        fill(attribute, decision, viewer, items);
    return array;
}

static PyObject *draw(PyObject *self, PyObject *nothing) {
    (void)nothing;
    const Viewer *viewer = NULL;
    return decision_open(self, &viewer) ? PyFloat_FromDouble(random_uniform(viewer->random)) : NULL;
}

bool add_decisions(PyObject *module) {
    static PyGetSetDef attributes[ATTRIBUTE_COUNT + 1];
    static PyMethodDef methods[] = {
        {"random", draw, METH_NOARGS, "A number in [0, 1) that repeats with the run's seed."}, {0}};
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        attributes[i] =
            (PyGetSetDef){ATTRIBUTES[i], get_attribute, .closure = (void *)&ATTRIBUTES[i]};
    PyType_Slot slots[] = {
        {Py_tp_doc, "One task, and what is known of its candidates. Valid until it is answered."},
        {Py_tp_getset, attributes},
        {Py_tp_methods, methods},
        {0}};
    PyType_Spec spec = {"skedge.Decision", sizeof(DecisionObject),
                        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                        .slots = slots};
    decision_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return decision_type && PyModule_AddType(module, decision_type) == 0;
}
