/* The policy files that are built into the program. Their names serve as paths. */
#pragma once

#include <stddef.h>

#include "base/text.h"

typedef struct {
    const char *name, *summary;
    const unsigned char *bytes;
    size_t size;
} ShippedPolicy;

Names shipped_names(void);
const ShippedPolicy *shipped_find(const char *name); /* NULL if there is none */
