/* The sizes of things in a scenario, from one training episode under earliest-finish: they set the
 * scaling of inputs and rewards, so that the same settings serve whatever the units. */
#pragma once

#include "learn/curriculum.h"
#include "policy/brain.h"

/* Fills `scaling` for the brain's features, and gives the power of ten that brings a task's mean
 * share of the objective nearest to 1. */
Status calibrate_brain(const Curriculum *curriculum, const Brain *brain, const Control *control,
                       Scale scaling[FEATURE_COUNT], double *reward_scale, Error *error);

/* Minus a task's share of the objective, scaled. `worst` keeps the greatest cost of a completed
 * task: a drop that the objective does not count is charged more than that, so it never pays. */
double task_reward(const Curriculum *curriculum, double reward_scale, const Outcome *outcome,
                   double *worst);
