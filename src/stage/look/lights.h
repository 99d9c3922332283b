// The lights that the stage adds, and how it rates any light.
#ifndef GNOMON_STAGE_LOOK_LIGHTS_H
#define GNOMON_STAGE_LOOK_LIGHTS_H

#include "scene/material.h"

#define STAGE_SUN_LUX 100000

// In lux. Between these, floats hold the sky and the exposure.
#define STAGE_LEAST_KEY 1e-30
#define STAGE_GREATEST_KEY 1e30

static inline double key_within_limits(double lux) {
    return fmin(fmax(lux, STAGE_LEAST_KEY), STAGE_GREATEST_KEY);
}

// In degrees, clockwise from north (-Z) and above the horizon.
typedef struct bearing {
    double azimuth, elevation;
} bearing;

// Over the left shoulder of the framing camera, so that the front is lit, the side is in shade and the shadow
// falls to the right, in full view.
#define DEFAULT_SUN ((bearing){222, 46})

dvec3 bearing_direction(bearing b);
bearing bearing_of(dvec3 toward);

// By the strongest channel, so that a coloured light does not clip. 0 for a light that is dark.
static inline double light_strength(const scene_light *light) {
    return (double)light->intensity * strongest_channel(light->color);
}

// The first light that is not dark, or SCENE_NONE.
uint32_t lights_first_shining(const scene *s);

void lights_remove_suns(scene *s);

// Each is false when memory runs out, and needs scene_place afterwards. A `range` of INFINITY is no end.
bool lights_add_sun(scene *s, bearing b);
bool lights_add_lamp(scene *s, dvec3 position, double candela, double range);

#endif
