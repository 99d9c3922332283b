// Finds the regions of a mesh that its alpha makes invisible, so that the bounds can leave them out.
#ifndef GNOMON_STAGE_BOUNDS_TRANSPARENCY_H
#define GNOMON_STAGE_BOUNDS_TRANSPARENCY_H

#include "stage/sight/material_sample.h"

static inline bool is_framed_by_alpha(const scene *s, const scene_instance *instance) {
    return s->materials[instance->material].alpha != SCENE_ALPHA_OPAQUE && !instance->is_framed_whole;
}

// Each image that has been asked about gets a mipmap pyramid, whose cells hold the greatest alpha under them.
typedef struct alpha_pyramids {
    const scene *scene;
    double faintest; // This is the least coverage that counts as visible.
    uint8_t **of_image;
} alpha_pyramids;

// Returns false when memory runs out. Call alpha_pyramids_end either way.
bool alpha_pyramids_begin(alpha_pyramids *pyramids, const scene *s, double faintest);
void alpha_pyramids_end(alpha_pyramids *pyramids);

// Returns whether the point is too faint to see.
bool is_point_transparent(const alpha_pyramids *pyramids, const scene_instance *instance,
                          triangle_point point);

// Returns true only if everything between three points of one triangle is certainly too faint to see.
bool is_region_transparent(alpha_pyramids *pyramids, const scene_instance *instance,
                           const triangle_point corners[3]);

#endif
