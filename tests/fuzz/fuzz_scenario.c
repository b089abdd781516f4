/* A scenario, then an override after each '|'. Whatever loads must load again from its JSON. */
#include <ctype.h>

#include "fuzz.h"
#include "input/scenario.h"

/* A scenario names files. Letting "bit/s" through, this keeps them inside the working folder. */
static bool could_leave_folder(const char *text) {
    for (const char *slash = text; (slash = strchr(slash, '/')); slash++)
        if (slash == text || !isalpha((unsigned char)slash[-1]))
            return true;
    return strstr(text, "..") || strchr(text, '\\');
}

/* Routes among thousands of nodes take minutes under the sanitizers, and test no parser. */
static bool is_large(const char *text) {
    for (const char *at = text; (at = strstr(at, "count"));) {
        at += strcspn(at, "0123456789");
        char digits[32];
        snprintf(digits, sizeof digits, "%.*s", (int)strspn(at, "0123456789._e+"), at);
        double count = 0;
        if (quantity_parse(QUANTITY_PLAIN, digits, &count) && count > 200 && count <= MAX_MACHINES)
            return true;
    }
    return false;
}

static void load_again(const Scenario *first) {
    json_t *json = setting_to_json(first->root);
    char *text = json ? json_dumps(json, 0) : NULL;
    Scenario *second = NULL;
    Error error;
    /* YAML reads a few characters as line ends, or refuses them, where JSON does not. */
    bool is_ascii = text != NULL;
    for (const char *c = text; is_ascii && *c; c++)
        is_ascii = isprint((unsigned char)*c);
    if (is_ascii) {
        Status status = scenario_load(&(ScenarioRequest){.text = text}, NULL, &second, &error);
        if (status != STATUS_OK)
            fprintf(stderr, "%s\n%s\n", text, error.message);
        fuzz_require(status == STATUS_OK && second->model.capacity == first->model.capacity &&
                     second->model.mean_run_time == first->model.mean_run_time);
    }
    scenario_free(second);
    free(text);
    json_decref(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size), *rest = text;
    if (!could_leave_folder(text) && !is_large(text)) {
        const char *overrides[8];
        ScenarioRequest request = {.text = strsep(&rest, "|"), .overrides = overrides};
        while (rest && request.override_count < COUNT_OF(overrides))
            overrides[request.override_count++] = strsep(&rest, "|");
        Scenario *scenario = NULL;
        Error error;
        Status status = scenario_load(&request, NULL, &scenario, &error);
        fuzz_require(status != STATUS_FAILED);
        if (status == STATUS_OK)
            load_again(scenario);
        scenario_free(scenario);
    }
    free(text);
    return 0;
}
