#include "support/scenario.h"

#include "support/check.h"

static Scenario *load(const ScenarioRequest *request) {
    Error error;
    Scenario *scenario = NULL;
    assert_ok(scenario_load(request, NULL, &scenario, &error));
    return scenario;
}

Scenario *scenario_from_text(const char *yaml) {
    return load(&(ScenarioRequest){.name = "test.yaml", .text = yaml});
}

Scenario *scenario_named(const char *name, ...) {
    const char *overrides[64];
    int count = 0;
    va_list arguments;
    va_start(arguments, name);
    while (count < COUNT_OF(overrides) && (overrides[count] = va_arg(arguments, const char *)))
        count++;
    va_end(arguments);
    assert_true(count < COUNT_OF(overrides));
    return load(&(ScenarioRequest){.name = name, .overrides = overrides, .override_count = count});
}
