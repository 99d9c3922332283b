// Runs the shaders that include seen.glsl, over what one layer of a frame shows.
#ifndef GNOMON_VULKAN_SHADE_LAYER_H
#define GNOMON_VULKAN_SHADE_LAYER_H

#include "render/vulkan/device/workspace.h"
#include "render/vulkan/shade/shade_push.h"

typedef struct seen {
    shade_push push;
    gn_image image; // the visibility, unless `push` has it
    uint32_t samples;
} seen;

typedef enum seen_shader {
    SEEN_SHADE,
    SEEN_SHOW,
    SEEN_CASCADES,
} seen_shader;

// Binds the images, with `more` second, and picks the build of `shader` that reads them. `roles` are those of
// the textures that it may sample.
gn_result seen_prepare(backend *b, const seen *layer, seen_shader shader, gn_image more, uint32_t roles,
                       gpu_kernel *kernel);

// Runs a kernel that has an invocation for each pixel, and a barrier.
gn_result seen_run_pixels(backend *b, const seen *layer, const gpu_kernel *kernel);

#endif
