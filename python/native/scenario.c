#include "native.h"

static const char KIND[] = "skedge.scenario";

/* A column is (name, bytes of doubles) or (name, a tuple of texts). */
static bool read_column(PyObject *tuple, int64_t rows, Arena *arena, TraceColumn *column) {
    PyObject *values = NULL;
    int count = 0;
    if (!PyArg_ParseTuple(tuple, "yO", &column->name, &values))
        return false;
    if (PyBytes_Check(values)) {
        column->numbers = (const double *)PyBytes_AsString(values);
        count = (int)(PyBytes_Size(values) / (Py_ssize_t)sizeof(double));
    } else if (!read_texts(values, arena, &column->texts, &count)) {
        return false;
    }
    if (count != rows)
        PyErr_Format(PyExc_ValueError, "the column '%s' has %d values, and the first has %lld",
                     column->name, count, (long long)rows);
    return count == rows;
}

static bool read_columns(PyObject *tuple, Arena *arena, ScenarioRequest *request) {
    request->column_count = (int)PyTuple_Size(tuple);
    if (request->column_count <= 0)
        return request->column_count == 0;
    TraceColumn *columns = ARENA_NEW(arena, TraceColumn, request->column_count);
    if (!(request->columns = columns))
        return PyErr_NoMemory();
    for (int i = 0; i < request->column_count; i++)
        if (!read_column(PyTuple_GetItem(tuple, i), request->row_count, arena, &columns[i]))
            return false;
    return true;
}

bool read_request(PyObject *tuple, Arena *arena, ScenarioRequest *request) {
    PyObject *overrides = NULL, *traces = NULL, *columns = NULL;
    long long rows = 0;
    int replay = 0;
    *request = (ScenarioRequest){0};
    if (!PyArg_ParseTuple(tuple, "yzOOzOLp", &request->name, &request->text, &overrides, &traces,
                          &request->trace_format, &columns, &rows, &replay))
        return false;
    request->row_count = rows;
    request->replay = replay;
    return read_texts(overrides, arena, &request->overrides, &request->override_count) &&
           read_texts(traces, arena, &request->traces, &request->trace_count) &&
           read_columns(columns, arena, request);
}

int as_scenario(PyObject *handle, void *scenario) {
    return (*(Scenario **)scenario = PyCapsule_GetPointer(handle, KIND)) != NULL;
}

static void release(void *scenario) {
    scenario_free(scenario);
}

static PyObject *load(PyObject *tuple, Arena *arena) {
    ScenarioRequest request;
    Scenario *scenario = NULL;
    Call call;
    if (!read_request(tuple, arena, &request))
        return NULL;
    Status status = scenario_load(&request, call_begin(&call, 0), &scenario, &call.error);
    if (call_end(&call, status))
        return handle_new(KIND, scenario, release, NULL);
    scenario_free(scenario);
    return NULL;
}

FUNCTION(load_scenario) {
    PyObject *request = NULL;
    if (!PyArg_ParseTuple(arguments, "O!", &PyTuple_Type, &request))
        return NULL;
    Arena arena = {0};
    PyObject *handle = load(request, &arena);
    arena_free(&arena);
    return handle;
}

/* Takes over both references. */
static PyObject *with_item(PyObject *list, PyObject *item) {
    if (!item || PyList_Append(list, item) != 0)
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

FUNCTION(scenario_candidates) {
    const Scenario *scenario = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_scenario, &scenario))
        return NULL;
    const Model *model = &scenario->model;
    PyObject *names = PyList_New(0);
    for (int i = 0; names && i < model->candidate_count; i++)
        names =
            with_item(names, text_object(i < model->node_count ? model->nodes[i].name : "local"));
    return names;
}

FUNCTION(scenario_devices) {
    const Scenario *scenario = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_scenario, &scenario))
        return NULL;
    const Device *devices = scenario->model.devices;
    PyObject *lanes = PyList_New(0);
    for (int i = 0; lanes && i < scenario->model.device_count; i++)
        lanes =
            with_item(lanes, Py_BuildValue("Ni", text_object(devices[i].name), devices[i].lanes));
    return lanes;
}

FUNCTION(scenario_json) {
    const Scenario *scenario = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", as_scenario, &scenario))
        return NULL;
    json_t *json = setting_to_json(scenario->root);
    char *text = json_dumps(json, JSON_COMPACT);
    PyObject *result = text ? text_object(text) : PyErr_NoMemory();
    json_decref(json);
    free(text);
    return result;
}

bool add_scenarios(PyObject *module) {
    static PyMethodDef functions[] = {LISTED(load_scenario),
                                      LISTED(scenario_candidates),
                                      LISTED(scenario_devices),
                                      LISTED(scenario_json),
                                      {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
