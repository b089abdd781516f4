/* What the targets for policy files and checkpoints share. */
#pragma once

#include "fuzz.h"
#include "learn/agent.h"

/* The scenario that the kept samples of `agent` were trained on. */
static inline const Scenario *fuzz_kept_scenario(const Agent *agent) {
    static Scenario *scenarios[2];
    bool is_q_learner = strstr(agent->name, "dqn") || strcmp(agent->name, "wolpertinger") == 0;
    ScenarioRequest request = {.name = is_q_learner
                                           ? SOURCE_DIR "/tests/learn/version-1/scenario.yaml"
                                           : SOURCE_DIR "/tests/learn/version-1/pool.yaml"};
    Error error;
    fuzz_require(scenarios[is_q_learner] ||
                 scenario_load(&request, NULL, &scenarios[is_q_learner], &error) == STATUS_OK);
    return scenarios[is_q_learner];
}

/* As fuzz_file, with the checksum put right: otherwise no changed file would get past it. */
static inline const char *fuzz_sealed_file(const uint8_t *data, size_t size) {
    static const char KEY[] = "\"checksum\":\"";
    enum { DIGITS = 8 };
    const char *path = fuzz_file(data, size);
    const uint8_t *key = memmem(data, size, KEY, strlen(KEY));
    size_t offset = key ? (size_t)(key - data) + strlen(KEY) : size;
    TensorFile tensors = {0};
    Error error;
    if (offset + DIGITS <= size && tensor_file_read(path, "file", &tensors, &error) == STATUS_OK) {
        char digits[DIGITS + 1];
        snprintf(digits, sizeof digits, "%08x", tensor_file_checksum(&tensors, "checksum"));
        uint8_t *sealed = malloc(size);
        fuzz_require(sealed != NULL);
        memcpy(sealed, data, size);
        memcpy(sealed + offset, digits, DIGITS);
        fuzz_file(sealed, size);
        free(sealed);
    }
    tensor_file_free(&tensors);
    return path;
}
