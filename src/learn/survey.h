/* What is learned by watching the decisions of one run. */
#pragma once

#include "learn/course.h"

/* Fits the table to the sizes, as believed, of the tasks that the subject may learn from. */
Status survey_sizes(const Course *course, const Control *control, SizeTable *table, Error *error);

/* Sets the file's section on how the policy's choices differ from earliest-finish's. */
Status survey_departures(const Course *course, const Policy *policy, const Control *control,
                         PolicyFile *file, Error *error);
