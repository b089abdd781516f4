/* Degrees on a spherical Earth, in metres. */
#pragma once

#include "input/topology.h"

bool degrees_are_in_range(Place degrees);

/* Along the great circle. */
double degrees_distance(Place a, Place b);

/* The middle of some places, across the date line too. Starts as {0}. */
typedef struct {
    double x, y, z;
} Centre;

void centre_add(Centre *centre, Place degrees);
Place centre_degrees(const Centre *centre);

/* Metres east and north of `origin`, true in distance and direction from there. */
Place degrees_project(Place degrees, Place origin);
