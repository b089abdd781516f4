/* A brain and its weights in a policy file. */
#pragma once

#include "policy/brain.h"
#include "policy/policy_file.h"

/* The sections "design", "cluster" and "scaling". `get` builds the brain too. */
Status brain_put(PolicyFile *file, const Brain *brain, Error *error);
Status brain_get(const PolicyFile *file, Brain *brain, Error *error);

/* `weights` is [weight_sets][layout.size]. Each block of the layout is a tensor [weight_sets][rows]
 * [columns], named with `prefix` before it. `get` refuses a value that is not finite; given NULL,
 * it only checks, so that no size is trusted before the file has shown that it holds that much. */
Status weights_put(PolicyFile *file, const char *prefix, const Brain *brain, const float *weights,
                   Error *error);
Status weights_get(const PolicyFile *file, const char *prefix, const Brain *brain, float *weights,
                   Error *error);
