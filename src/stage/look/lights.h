// The lights that the stage adds, and how it rates any light.
#ifndef GNOMON_STAGE_LOOK_LIGHTS_H
#define GNOMON_STAGE_LOOK_LIGHTS_H

#include "scene/material.h"
#include "scene/sky.h"

#define STAGE_SUN_LUX 100000

// These limits are in lux. Between them, the sky and the exposure fit in floats.
#define STAGE_LEAST_KEY 1e-30
#define STAGE_GREATEST_KEY 1e30

static inline double key_within_limits(double lux) {
    return fmin(fmax(lux, STAGE_LEAST_KEY), STAGE_GREATEST_KEY);
}

// A bearing is a direction in degrees: clockwise from north (-Z), and above the horizon.
typedef struct bearing {
    double azimuth, elevation;
} bearing;

// The default sun is over the left shoulder of the framing camera, so that the front is lit, the side is in
// shade and the shadow falls to the right, in full view.
#define DEFAULT_SUN ((bearing){222, 46})

// It shines through a haze, which widens it to this many degrees and leaves it this share of the key. The sky
// gets the rest, so shadows are soft and open, and a model's contact with the ground shows on its lit side
// too.
#define DEFAULT_SUN_RADIUS 4.0
#define DEFAULT_SUN_SHARE 0.625

dvec3 bearing_direction(bearing b);
bearing bearing_of(dvec3 toward);

// Rates a light by its strongest channel, so that a coloured light does not clip. A dark light rates 0.
static inline double light_strength(const scene_light *light) {
    return scene_light_intensity(light) * strongest_channel(light->color);
}

static inline bool light_is_shining_sun(const scene_light *light) {
    return light->kind == SCENE_LIGHT_SUN && light_strength(light) > 0;
}

// Returns the key of a day under this sun. A map's sun or a hazy one may be only a part of its daylight.
static inline double light_daylight(const scene *s, const scene_light *sun) {
    const sky_map *map = s->sky_map;
    if (sun->is_hazy)
        return light_strength(sun) / DEFAULT_SUN_SHARE;
    return light_strength(sun) * (sun->is_of_map ? map->key / strongest_of(map->sun.illuminance) : 1);
}

// Returns the first light that is not dark, or SCENE_NONE.
uint32_t lights_first_shining(const scene *s);

void lights_remove_suns(scene *s);

// Removes the lights that the scene was loaded with.
void lights_remove_own(scene *s);

// Each of these returns false when memory runs out, and needs scene_place afterwards. A lamp with a `range`
// of INFINITY is never cut off.
bool lights_add_sun(scene *s, bearing b);
bool lights_add_lamp(scene *s, dvec3 position, double candela, double range);

#endif
