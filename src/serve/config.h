/* The dispatcher's configuration file. */
#pragma once

#include "input/settings.h"
#include "serve/address.h"

typedef enum { MODE_LIVE, MODE_SHADOW, MODE_OFF, MODE_TRIAL } Mode;
extern const char *const MODE_NAMES[];

typedef enum {
    HINTS_LEARNED,      /* what a hint means is learned for each class */
    HINTS_PROPORTIONAL, /* a hint is the task's work, in some unit */
} HintUse;

typedef struct {
    Address listen;
    const char *token; /* or NULL */
} ApiConfig;

typedef struct {
    const char *backend; /* NULL without HAProxy */
    Address spoe, log, socket;
    AllowList allow;
    double poll; /* seconds between looks at the servers' state */
} HaproxyConfig;

typedef struct {
    int connections; /* on each port */
    int classes, in_flight;
    double request_time; /* seconds from the first byte of a request or frame to its last */
} Limits;

typedef struct {
    const char *scenario; /* a built-in one's name, or a path */
    const char *policy;   /* a rule, an agent to train, or a path */
    const char *record;   /* a path, or NULL */
    Mode mode;
    HintUse hints;
    bool learn_speeds;
    double expire;      /* seconds after which an end is given up on; 0 to suit the scenario */
    double trial_block; /* seconds */
    ApiConfig api;
    HaproxyConfig haproxy;
    Limits limits;
} ServeConfig;

/* What `config` points to lives in `arena`. */
Status serve_config_read(const char *path, Arena *arena, ServeConfig *config, Error *error);
