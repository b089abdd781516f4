/* Policy files. One that loads then places a few tasks. */
#include "fuzz_policy_file.h"

static void use(const PolicyFile *file, const Scenario *scenario) {
    Error error;
    Policy *policy;
    if (agent_load(file, scenario, NULL, &policy, &error) != STATUS_OK)
        return;
    RunOptions options = {.episode = {.length = scenario->model.has_devices ? 0.1 : 0.005}};
    (void)policy_simulate(policy, &scenario->model, &options, &(Metrics){0}, NULL, &error);
    policy_free(policy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    PolicyFile *file;
    if (policy_file_read(fuzz_sealed_file(data, size), &file, &error) != STATUS_OK)
        return 0;
    json_decref(policy_file_facts(file));
    const Agent *agent = agent_find(file->agent);
    if (agent)
        use(file, fuzz_kept_scenario(agent));
    policy_file_free(file);
    return 0;
}
