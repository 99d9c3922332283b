// The built-in studio: soft boxes and black flags around a light grey sweep. Its picture has only the sweep.
#ifndef GNOMON_SKY_STUDIO_H
#define GNOMON_SKY_STUDIO_H

#include "base/failure.h"
#include "scene/sky.h"

// The lights are arranged for a camera at this azimuth, in degrees.
#define STUDIO_CAMERA_AZIMUTH 150

// Returns a map with one holder, or null and the cause.
sky_map *sky_map_create_studio(uint32_t threads, failure *why);

#endif
