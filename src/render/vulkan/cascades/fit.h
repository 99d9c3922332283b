// Places a sun's cascades around what a camera sees.
#ifndef GNOMON_VULKAN_CASCADES_FIT_H
#define GNOMON_VULKAN_CASCADES_FIT_H

#include "render/common/camera.h"
#include "render/vulkan/cascades/records.h"

typedef struct cascade_scene {
    dbox shadowed; // around the casters and where their shadows can be seen
    dbox all;
    dvec3 to_sun;
} cascade_scene;

typedef struct cascade {
    camera_record camera; // that draws it
    cascade_record record;
} cascade;

// Neither box may be empty. `aspect` is the picture's width over its height.
gn_result cascades_fit(const gpu *g, const render_frame *frame, double aspect, const cascade_scene *s,
                       cascade fitted[CASCADES]);

#endif
