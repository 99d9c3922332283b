// Places a sun's cascades around what a camera sees.
#ifndef GNOMON_VULKAN_CASCADES_FIT_H
#define GNOMON_VULKAN_CASCADES_FIT_H

#include "render/common/camera.h"
#include "render/vulkan/cascades/lookup_push.h"

typedef struct cascade_scene {
    dbox shadowed; // It holds the casters, and the places where their shadows can be seen.
    dbox all;      // It holds the whole scene.
    dvec3 to_sun;
} cascade_scene;

typedef struct cascade {
    fitted_camera camera; // The orthographic camera that draws it.
    cascade_record record;
} cascade;

// Neither box may be empty. `aspect` is the picture's width over its height.
void cascades_fit(const render_frame *frame, double aspect, const cascade_scene *s, cascade fitted[CASCADES]);

#endif
