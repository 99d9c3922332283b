// A sky's map as plain data, and what a scene's sky shows in each direction.
#ifndef GNOMON_SCENE_SKY_H
#define GNOMON_SCENE_SKY_H

#include "base/srgb.h"
#include "scene/scene.h"
#include "shading/records.h"

#include <stdatomic.h>

#define SKY_MOST_PICTURES 4

// Its texels are as unpack_rgbe in shading/sky_map.glsl reads them.
typedef struct sky_picture {
    uint32_t width, height;
    uint32_t *texels;
} sky_picture;

// The sun that was split out of a map. All of it is 0 if there was none.
typedef struct sky_sun {
    dvec3 direction, illuminance;
    double radius; // It is an angle, in radians.
} sky_sun;

// An equirectangular map, ready to be looked up. Its units are its own. It never changes, so scenes on any
// threads may share it.
struct sky_map {
    atomic_uint holders;

    // The map without its sun, filtered by ever rougher lobes, as sky_map_record describes.
    uint32_t width, texel_count;
    vec3 *levels;

    // The map with its sun, at ever smaller sizes, for the background. A map that only lights has none.
    uint32_t picture_count;
    sky_picture pictures[SKY_MOST_PICTURES];
    float picture_scale; // It brings them to the units of the levels.

    sky_sun sun;
    double key, sunless_key; // The illuminances that should show as white, with the sun and without it.
};

static inline double strongest_of(dvec3 color) {
    return fmax(color.x, fmax(color.y, color.z));
}

static inline bool sky_map_has_sun(const sky_map *map) {
    return map && map->sun.radius > 0;
}

static inline bool sky_map_is_shown(const sky_map *map) {
    return map && map->picture_count > 0;
}

// A map is freed when its last holder releases it. Null is ignored.
sky_map *sky_map_hold(sky_map *map);
void sky_map_release(sky_map *map);

// The record points to the levels in host memory, and has no picture and no fill.
sky_record describe_sky(const scene_sky *sky);

// Returns the linear RGB luminance in cd/m^2 toward a unit direction, without a sun that is a light of its
// own. A map is blurred by a few degrees, so that few samples miss none of its light.
dvec3 sky_luminance_toward(const scene_sky *sky, dvec3 direction);

#endif
