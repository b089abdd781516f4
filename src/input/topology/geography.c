#include "input/topology/geography.h"

#include <math.h>

static const double EARTH_RADIUS = 6371008.8; /* metres, the mean */
static const double RADIANS = M_PI / 180;

bool place_is_known(Place place) {
    return !isnan(place.x) && !isnan(place.y);
}

bool degrees_are_in_range(Place degrees) {
    return fabs(degrees.x) <= 180 && fabs(degrees.y) <= 90;
}

double degrees_distance(Place a, Place b) {
    double north = sin((b.y - a.y) * RADIANS / 2), east = sin((b.x - a.x) * RADIANS / 2);
    double haversine = north * north + cos(a.y * RADIANS) * cos(b.y * RADIANS) * east * east;
    return 2 * EARTH_RADIUS * asin(sqrt(fmin(haversine, 1)));
}

void centre_add(Centre *centre, Place degrees) {
    centre->x += cos(degrees.y * RADIANS) * cos(degrees.x * RADIANS);
    centre->y += cos(degrees.y * RADIANS) * sin(degrees.x * RADIANS);
    centre->z += sin(degrees.y * RADIANS);
}

Place centre_degrees(const Centre *centre) {
    return (Place){atan2(centre->y, centre->x) / RADIANS,
                   atan2(centre->z, hypot(centre->x, centre->y)) / RADIANS};
}

/* The azimuthal equidistant projection. */
Place degrees_project(Place degrees, Place origin) {
    double from = origin.y * RADIANS, to = degrees.y * RADIANS;
    double east = (degrees.x - origin.x) * RADIANS;
    double bearing =
        atan2(sin(east) * cos(to), cos(from) * sin(to) - sin(from) * cos(to) * cos(east));
    double distance = degrees_distance(origin, degrees);
    return (Place){distance * sin(bearing), distance * cos(bearing)};
}
