#include "native.h"

static PyObject *numpy_empty, *numpy_dtype, *item_types[ITEM_KINDS];

static const struct {
    const char *name;
    size_t size;
} ITEMS[ITEM_KINDS] = {[OF_FLOAT] = {"float32", sizeof(float)},
                       [OF_DOUBLE] = {"float64", sizeof(double)},
                       [OF_INT8] = {"int8", sizeof(int8_t)},
                       [OF_INT64] = {"int64", sizeof(int64_t)},
                       [OF_BOOL] = {"bool", sizeof(bool)}};

PyObject *text_object(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

PyObject *raise_error(const Error *error) {
    PyObject *type = error->status == STATUS_BAD_INPUT         ? PyExc_ValueError
                     : error->status == STATUS_INTERRUPTED     ? PyExc_KeyboardInterrupt
                     : strstr(error->message, "out of memory") ? PyExc_MemoryError
                                                               : PyExc_RuntimeError;
    PyObject *message = text_object(error->message);
    if (message)
        PyErr_SetObject(type, message);
    Py_XDECREF(message);
    return NULL;
}

PyObject *raise_api_error(const skedge_error *error) {
    Error cause;
    error_write(&cause, (Status)error->status, NULL, 0, "%s", error->message);
    return raise_error(&cause);
}

typedef struct {
    Release *release;
    PyObject *kept;
} Ownership;

static void handle_free(PyObject *capsule) {
    Ownership *ownership = PyCapsule_GetContext(capsule);
    ownership->release(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)));
    Py_XDECREF(ownership->kept);
    free(ownership);
}

PyObject *handle_new(const char *kind, void *pointer, Release *release, PyObject *kept) {
    Ownership *ownership = malloc(sizeof *ownership);
    PyObject *capsule = ownership ? PyCapsule_New(pointer, kind, handle_free) : PyErr_NoMemory();
    if (!ownership || !capsule) {
        free(ownership);
        release(pointer);
        return NULL;
    }
    *ownership = (Ownership){release, Py_XNewRef(kept)};
    PyCapsule_SetContext(capsule, ownership);
    return capsule;
}

/* Room for as many items as the tuple has. */
static void *room_for(PyObject *tuple, size_t size, Arena *arena, int *count) {
    Py_ssize_t length = PyTuple_Size(tuple);
    if (length < 0)
        return NULL;
    void *room = length <= INT_MAX ? arena_allocate(arena, (size_t)length + 1, size) : NULL;
    *count = (int)length;
    return room ? room : PyErr_NoMemory();
}

bool read_texts(PyObject *tuple, Arena *arena, const char *const **texts, int *count) {
    const char **read = room_for(tuple, sizeof *read, arena, count);
    for (int i = 0; read && i < *count; i++) {
        PyObject *item = PyTuple_GetItem(tuple, i);
        if (item != Py_None && PyBytes_AsStringAndSize(item, (char **)&read[i], NULL) != 0)
            return false;
    }
    *texts = read;
    return read;
}

bool read_features(PyObject *tuple, Arena *arena, const FeatureChoice **choices, int *count) {
    FeatureChoice *read = room_for(tuple, sizeof *read, arena, count);
    for (int i = 0; read && i < *count; i++)
        if (!PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "sd", &read[i].name, &read[i].unit))
            return false;
    *choices = read;
    return read;
}

PyObject *array_of_type(PyObject *type, Py_ssize_t rows, Py_ssize_t columns, void *data) {
    PyObject *shape =
        columns == FLAT ? PyLong_FromSsize_t(rows) : Py_BuildValue("nn", rows, columns);
    PyObject *array = shape ? PyObject_CallFunctionObjArgs(numpy_empty, shape, type, NULL) : NULL;
    Py_XDECREF(shape);
    Py_buffer view;
    if (!array || PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) != 0) {
        Py_XDECREF(array);
        return NULL;
    }
    /* Nobody else has the array yet, so its items stay where they are. */
    memcpy(data, &view.buf, sizeof view.buf);
    PyBuffer_Release(&view);
    return array;
}

PyObject *array_new(Item item, Py_ssize_t rows, Py_ssize_t columns, void *data) {
    return array_of_type(item_types[item], rows, columns, data);
}

PyObject *array_copy(Item item, Py_ssize_t rows, Py_ssize_t columns, const void *data) {
    void *items = NULL;
    PyObject *array = array_new(item, rows, columns, &items);
    if (array)
        memcpy(items, data, ITEMS[item].size * rows * (columns == FLAT ? 1 : columns));
    return array;
}

PyObject *array_type(PyObject *description) {
    return PyObject_CallFunction(numpy_dtype, "(N)", description);
}

int as_seed(PyObject *object, void *seed) {
    int overflow = 0;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (value < 0 || (uint64_t)value > MAX_SEED) {
        PyErr_Clear();
        PyErr_Format(PyExc_ValueError, "a seed is a whole number from 0 to %llu, not %.200R",
                     (unsigned long long)MAX_SEED, object);
        return false;
    }
    *(uint64_t *)seed = (uint64_t)value;
    return true;
}

bool read_action(PyObject *object, int64_t *action) {
    *action = PyLong_AsLongLong(object);
    if (*action != -1 || !PyErr_Occurred())
        return true;
    if (PyErr_ExceptionMatches(PyExc_TypeError) || PyErr_ExceptionMatches(PyExc_OverflowError)) {
        PyErr_Clear();
        PyErr_Format(PyExc_ValueError, "an action is the index of one candidate, not %.200R",
                     object);
    }
    return false;
}

const int64_t *read_actions(PyObject *bytes, int count) {
    char *data = NULL;
    Py_ssize_t size = 0;
    if (PyBytes_AsStringAndSize(bytes, &data, &size) != 0)
        return NULL;
    if ((size_t)size == count * sizeof(int64_t))
        return (const int64_t *)data;
    PyErr_Format(PyExc_ValueError, "%d actions are needed", count);
    return NULL;
}

bool add_values(PyObject *module) {
    (void)module;
    PyObject *numpy = PyImport_ImportModule("numpy");
    bool found = numpy && (numpy_empty = PyObject_GetAttrString(numpy, "empty")) &&
                 (numpy_dtype = PyObject_GetAttrString(numpy, "dtype"));
    Py_XDECREF(numpy);
    for (int i = 0; found && i < ITEM_KINDS; i++)
        found = (item_types[i] = array_type(PyUnicode_FromString(ITEMS[i].name)));
    return found;
}
