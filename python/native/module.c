#include "native.h"

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "skedge._native",
                                     .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && add_values(module) && add_scenarios(module) && add_decisions(module) &&
        add_policies(module) && add_comparisons(module) && add_sweeps(module) &&
        add_environments(module) && add_steps(module) &&
        PyModule_AddStringConstant(module, "VERSION", skedge_version()) == 0 &&
        PyModule_AddIntConstant(module, "HOLD", ANSWER_HOLD) == 0)
        return module;
    Py_XDECREF(module);
    return NULL;
}
