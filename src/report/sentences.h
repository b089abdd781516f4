/* A comparison in words. Each gives "" and marks the arena as failed if memory runs out. */
#pragma once

#include "report/readable.h"
#include "study/compare.h"

/* What was scored, on what, and what the policies knew. */
const char *describe_scoring(const Comparison *comparison, Arena *arena);

/* Which policy is best, by how much, and whether that could be chance. */
const char *describe_verdict(const Comparison *comparison, Arena *arena);

/* "mean response", or "objective" for a weighted sum. */
Readable objective_label(const Objective *objective);
MetricUnit objective_unit(const Objective *objective);

/* The best policy other than the reference, an agent before any other; NULL if there is none. */
const Result *challenger(const Comparison *comparison);
