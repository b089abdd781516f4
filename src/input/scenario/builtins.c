/* The scenarios that are built in from scenarios/. */
#include <string.h>

#include "input/scenario/reader.h"

static const unsigned char CLOUD[] = {
#include "cloud.yaml.inc"
};
static const unsigned char POOL[] = {
#include "pool.yaml.inc"
};
static const unsigned char POISSON[] = {
#include "poisson.yaml.inc"
};
static const unsigned char EDGE[] = {
#include "edge.yaml.inc"
};
static const unsigned char EDGE_SINGLE[] = {
#include "edge-single.yaml.inc"
};
static const unsigned char EDGE_DIRECT[] = {
#include "edge-direct.yaml.inc"
};

static const struct {
    const char *name, *summary;
    const unsigned char *text;
} BUILTINS[] = {
    {"cloud", "ten unequal virtual machines, as in the cloud paper", CLOUD},
    {"pool", "a busy pool of unequal servers with heavy-tailed work, or your own trace", POOL},
    {"poisson", "M/M/1 servers, with a known answer", POISSON},
    {"edge", "80 devices of four lanes and ten linked edges, as in the edge paper", EDGE},
    {"edge-single", "edge, with one task per device at a time", EDGE_SINGLE},
    {"edge-direct", "50 devices that reach five edges in one hop, as in Tang and Wong",
     EDGE_DIRECT},
};

Names scenario_builtins(void) {
    return NAMES_OF(BUILTINS);
}

const char *builtin_text(const char *name) {
    for (int i = 0; i < COUNT_OF(BUILTINS); i++)
        if (strcmp(BUILTINS[i].name, name) == 0)
            return (const char *)BUILTINS[i].text;
    return NULL;
}
