#include "support/serve.h"

const char TWO_NODES[] =
    "nodes: {slow: {speed: 10}, fast: {speed: 40}}\n"
    "workload: {tasks: 100, load: 0.5, arrivals: {process: poisson}, work: 10}\n";

Status setup_try(const char *scenario, const char *config, Setup **setup, Error *error) {
    scratch_file("served.yaml", scenario);
    const char *path =
        scratch_file("dispatcher.yaml", text_of("scenario: served.yaml\n%s", config));
    return setup_load(&(SetupRequest){.path = path, .seed = 1}, NULL, setup, error);
}

Setup *setup_of(const char *scenario, const char *config) {
    Error error;
    Setup *setup = NULL;
    assert_ok(setup_try(scenario, config, &setup, &error));
    return setup;
}

Dispatcher *dispatcher_of(const char *scenario, const char *config) {
    Error error;
    Dispatcher *dispatcher = NULL;
    assert_ok(dispatcher_create(setup_of(scenario, config), NULL, &dispatcher, &error));
    return dispatcher;
}

Reply ask(Dispatcher *dispatcher, double now, uint64_t task, const char *class_name, double hint) {
    Question question = {task + 1, dispatcher->cluster->pattern, class_name, false};
    question.task.hint = hint;
    return dispatcher_decide(dispatcher, now, &question);
}

EndKind tell_end(Dispatcher *dispatcher, double now, uint64_t task, bool completed) {
    EndReport report = {task + 1, completed, .response = NAN, .duration = NAN};
    return dispatcher_end(dispatcher, now, &report);
}

int held_on(Dispatcher *dispatcher, double now, int node) {
    const Task *task = &dispatcher->cluster->pattern;
    const Decision *decision = view_open(dispatcher->cluster->view, now, task, task, 1, false);
    assert_non_null(decision);
    return decision_held(decision, node);
}
