// A kernel whose loops grow with the scene ends with report_cut_off, so that a frame fails rather than come out wrong.
#ifndef GNOMON_VULKAN_SHADE_LAVAPIPE_CUT_OFF_GLSL
#define GNOMON_VULKAN_SHADE_LAVAPIPE_CUT_OFF_GLSL

#include "render/vulkan/shade/shade_push.h"

#include "gpu/jobs.glsl"

void report_cut_off(layer_record layer) {
    if (are_loops_cut_off(layer.camera.size.x))
        atomicAdd(layer.picture.at[0].counts.at[0].cut_off_pixels, 1u);
}

#endif
