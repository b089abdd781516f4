/* What a policy was trained on. It holds no date or host, so equal trainings give equal files. */
#pragma once

#include "learn/agent.h"

/* Sets the file's "provenance" section. */
Status provenance_record(const Training *training, PolicyFile *file, Error *error);

/* Warns if the file was trained for another objective, view or nodes than `scenario` has. */
Status provenance_warn(const PolicyFile *file, const Scenario *scenario, const Control *control,
                       Error *error);
