// Adds up many skies on a coarse grid of elevations and azimuths. A Perez sky is smooth, so any number of
// directions can then be read between the nodes.
#ifndef GNOMON_STUDY_WEATHER_SKY_DOME_H
#define GNOMON_STUDY_WEATHER_SKY_DOME_H

#include "base/linear.h"
#include "study/weather/perez.h"

typedef struct sky_dome sky_dome;

// Returns a dark dome for the caller to free, or null when memory runs out.
sky_dome *sky_dome_create(void);

// Adds a sky that gives level ground `diffuse`. `sun` has unit length.
void sky_dome_add(sky_dome *dome, const perez_sky *sky, dvec3 sun, double diffuse);

// The sum of the radiances toward a unit vector, in the unit of `diffuse` per steradian.
double sky_dome_read(const sky_dome *dome, dvec3 toward);

#endif
