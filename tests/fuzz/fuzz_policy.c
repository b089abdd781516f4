/* Policy files. Seed it with the samples under tests/learn. */
#include "fuzz.h"
#include "learn/agent.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    PolicyFile *file;
    if (policy_file_read(fuzz_file(data, size), &file, &error) != STATUS_OK)
        return 0;
    json_decref(policy_file_facts(file));
    Policy *policy;
    if (agent_load(file, NULL, NULL, &policy, &error) == STATUS_OK)
        policy_free(policy);
    policy_file_free(file);
    return 0;
}
