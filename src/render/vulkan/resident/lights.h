// The scene's lights, kept the same in the world and in the renderer's own records. An id is an index.
#ifndef GNOMON_VULKAN_RESIDENT_LIGHTS_H
#define GNOMON_VULKAN_RESIDENT_LIGHTS_H

#include "render/vulkan/device/workspace.h"
#include "shading/records.h"

// The one bit of a bulb's mask, which only suns share.
#define MASK_OF_BULBS 0x80

typedef struct lights {
    const scene *s;
    gn_world *world;
    bool shadows;
    uint32_t untraced;
    struct known_light {
        scene_light light; // as last sent
        gn_light handle;   // null until then
        bool moves;
    } * known;
    struct light_place {
        dvec3 position, back;
    } * places;
    source_record *records;
    uint32_t *changed;
    gpu_range *range;
} lights;

gn_result lights_create(backend *b, const scene *s, gn_world *world, lights *all);

// Sends those that have changed. Without `shadows` all stay in the world, so that the sums keep their order.
// No rays go to the light `untraced`, if there is such a light.
gn_result lights_update(backend *b, lights *all, bool shadows, uint32_t untraced);

// As last updated.
dvec3 lights_to_sun(const lights *all, uint32_t id);

#endif
