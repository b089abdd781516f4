/* The names that there are: scenarios, policies, metrics and trace formats. */
#pragma once

#include <jansson.h>

#include "base/text.h"

Names catalogue_sections(void);

/* An object with a list for each section, or for just the one named. Each item has a "name" and a
 * "summary", and a policy has its "kind". NULL if memory runs out. */
json_t *catalogue_json(const char *section);
