/* The whole system at a glance, for a critic that sees more than any one device. */
#pragma once

#include "study/env/env.h"

enum { STATE_PARTS = 7 };

typedef struct {
    const char *name;
    int width;
} StatePart;

/* Returns their total width. */
int env_state_parts(const Model *model, StatePart parts[STATE_PARTS]);

/* Of an environment that is stepped by device and has NEED_USE; zeros if no task is shown. */
void env_state_read(const Env *env, float *values);
