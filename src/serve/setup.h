/* All that a reload replaces: a configuration with its scenario and policy. Constant once made. */
#pragma once

#include "serve/config.h"
#include "study/entrant.h"

typedef struct {
    const char *path;         /* of the configuration */
    ScenarioRequest scenario; /* the options that change the scenario; its name is not used */
    uint64_t seed;            /* of a training, and of the policy's ties */
    double time_limit;        /* seconds for a training; 0 for none */
} SetupRequest;

typedef struct {
    ServeConfig config; /* with `expire` worked out */
    Scenario *scenario;
    const Policy *policy;
    uint64_t seed;
    Lineup lineup;
    Arena arena;
} Setup;

/* Trains the policy if it is an agent's name, so it may take long. */
Status setup_load(const SetupRequest *request, const Control *control, Setup **setup, Error *error);
void setup_free(Setup *setup);
