// Adds the alpha maps of the shadow casters to libgnomon's world, each when it is first needed.
#ifndef GNOMON_VULKAN_RESIDENT_CASTER_MAPS_H
#define GNOMON_VULKAN_RESIDENT_CASTER_MAPS_H

#include "render/common/opacity.h"
#include "render/vulkan/device/workspace.h"

typedef struct caster_maps {
    gpu *g;
    const scene *s;
    gn_world *world;
    struct image_maps *of_images;
    struct added_glass_map *of_glass; // They are indexed by glass_shadow.map_number.
} caster_maps;

gn_result caster_maps_create(workspace *w, const scene *s, gn_world *world, caster_maps *maps);

// The occluder must be mapped.
gn_result caster_maps_find(const caster_maps *maps, const occluder *o, gn_alpha_map *found);

// If the occluder's factors have outdated its map, this forgets the map and returns it, for the caller to
// remove once no mesh uses it. Otherwise it returns null.
gn_alpha_map caster_maps_take_outdated(const caster_maps *maps, const occluder *o);

#endif
