// Keeps the scene's lights up to date in libgnomon's world and in the array that shading reads. A light's id
// is its index in the scene.
#ifndef GNOMON_VULKAN_RESIDENT_LIGHTS_H
#define GNOMON_VULKAN_RESIDENT_LIGHTS_H

#include "render/common/punctual.h"
#include "render/vulkan/device/workspace.h"

#define NO_LIGHT UINT32_MAX

typedef struct lights {
    const scene *s;
    gn_world *world;
    bool shadows; // This and `untraced` are from the last update.
    uint32_t untraced;
    struct known_light {
        scene_light light; // The light as it was last sent.
        gn_light handle;   // It is null until the first update.
        bool moves;
    } * known;
    light_pose *poses;
    punctual_light *records;
    uint32_t *changed; // Scratch space for an update.
    gpu_range *range;  // The device's copy of `records`.
    uint32_t capacity;
} lights;

gn_result lights_create(workspace *w, const scene *s, gn_world *world, lights *all);

// Makes room for the lights that the scene has now. It may replace `range`.
gn_result lights_reserve(workspace *w, lights *all);

// Sends the lights that have changed. Without `shadows` they stay in the world, so that shading sums them in
// the same order. No rays are traced to the light `untraced`, which may be NO_LIGHT.
gn_result lights_update(workspace *w, lights *all, bool shadows, uint32_t untraced);

#endif
