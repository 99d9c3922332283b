// A meter of bounce light. It follows a few hundred paths from the surfaces that a camera sees, and finds how
// bright the things are that hide the sky from them.
#ifndef GNOMON_STAGE_LOOK_BOUNCE_H
#define GNOMON_STAGE_LOOK_BOUNCE_H

#include "stage/sight/probe.h"

typedef enum light_source {
    SOURCE_SKY,
    SOURCE_SUNS,
    SOURCE_LAMPS,
    SOURCE_GLOW, // Emissive and unlit surfaces light others only through the fill.
    SOURCE_COUNT
} light_source;

// These are sums over the samples of one or more views, and start at 0. Each luminance is over the strength
// of its source, so that a reading still holds when the lights are dimmed or the sky darkens.
typedef struct bounce_meter {
    uint32_t samples, surfaces;
    uint32_t open,
        blocked; // The surfaces whose one ray escaped, and those whose ray ended beyond the contact reach.
    uint32_t glow_finds;
    double contact_reach;        // It is summed over the surfaces.
    dvec3 direct[SOURCE_COUNT];  // The luminance that a white surface would have with no bounce.
    dvec3 bounced[SOURCE_COUNT]; // The luminance where the blocked rays ended.
} bounce_meter;

// Gives the sky's mean luminance, the total intensity of the suns and of the lamps, and the luminance of an
// emission of 1, in each channel.
void source_strengths(const scene *s, const scene_sky *sky, dvec3 strengths[SOURCE_COUNT]);

// Reads a view as meter_read does.
bool bounce_read(bounce_meter *m, const scene *s, probe *p, scene_camera camera,
                 const affine *world_from_camera, double aspect, uint32_t views);

#endif
