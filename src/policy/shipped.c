#include "policy/shipped.h"

static const unsigned char RANKER_GENERAL[] = {
#include "ranker-general.inc"
};

static const ShippedPolicy SHIPPED[] = {
    {"ranker-general", "a ranker already trained on many clusters and workloads", RANKER_GENERAL,
     sizeof RANKER_GENERAL},
};

Names shipped_names(void) {
    return NAMES_OF(SHIPPED);
}

const ShippedPolicy *shipped_find(const char *name) {
    int index = names_find(shipped_names(), name);
    return index < 0 ? NULL : &SHIPPED[index];
}
