/* The steps of model_build. */
#pragma once

#include "model/model.h"

/* Generates and sorts the links, and finds the routes. */
Status network_build(Model *model, const Control *control, Arena *arena, Error *error);

/* Arranges the nodes for model_nearest_node, if there are positions. */
Status nearest_build(Model *model, Arena *arena, Error *error);

/* Needs the model's capacity and mean speed. */
Status workload_build(Model *model, Arena *arena, Error *error);

/* Refuses a run that would be spent on far more bursts, failures or waypoints than tasks. */
Status pace_check(const Model *model, Error *error);
