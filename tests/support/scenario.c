#include "support/scenario.h"

#include "support/check.h"

enum { MAX_OVERRIDES = 64 };

static const char *warnings = "";

static void keep_warning(void *context, const char *message) {
    (void)context;
    warnings = text_of("%s%s\n", warnings, message);
}

const char *scenario_warnings(void) {
    return warnings;
}

static Status load(ScenarioRequest request, va_list arguments, Scenario **scenario, Error *error) {
    const char *overrides[MAX_OVERRIDES];
    request.overrides = overrides;
    while ((overrides[request.override_count] = va_arg(arguments, const char *)))
        assert_true(++request.override_count < MAX_OVERRIDES);
    warnings = "";
    return scenario_load(&request, &(Control){.warn = keep_warning}, scenario, error);
}

Status scenario_try(Scenario **scenario, Error *error, const char *yaml, ...) {
    Scenario *loaded = NULL;
    va_list arguments;
    va_start(arguments, yaml);
    Status status =
        load((ScenarioRequest){.name = "test.yaml", .text = yaml}, arguments, &loaded, error);
    va_end(arguments);
    if (scenario)
        *scenario = loaded;
    else
        scenario_free(loaded);
    return status;
}

Scenario *scenario_from_text(const char *yaml) {
    Error error;
    Scenario *scenario = NULL;
    assert_ok(scenario_try(&scenario, &error, yaml, NULL));
    return scenario;
}

Scenario *scenario_named(const char *name, ...) {
    Error error;
    Scenario *scenario = NULL;
    va_list arguments;
    va_start(arguments, name);
    Status status = load((ScenarioRequest){.name = name}, arguments, &scenario, &error);
    va_end(arguments);
    assert_ok(status);
    return scenario;
}
