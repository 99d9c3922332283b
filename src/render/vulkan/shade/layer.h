// Runs the kernels that include layer.glsl.
#ifndef GNOMON_VULKAN_SHADE_LAYER_H
#define GNOMON_VULKAN_SHADE_LAYER_H

#include "render/vulkan/device/workspace.h"
#include "render/vulkan/shade/shade_push.h"

// What one layer of a frame shows, and its shadows.
typedef struct visible_layer {
    shade_push push;
    rectangle region;
    uvec2 first_texel; // The region starts here in `image`.
    gn_image image;    // The rasteriser's visibility. Its view is null if `push` has a visibility buffer.
    uint32_t samples;
    uint32_t outputs; // Those that are written from this layer.
} visible_layer;

// The builds of one shader that CMake's gnomon_layer_shader makes.
typedef struct layer_shader {
    gpu_shader buffer, image_1, image_4;
} layer_shader;

// Gathers the arrays NAME_buffer, NAME_image_1 and NAME_image_4.
#define LAYER_SHADER(name) \
    ((layer_shader){GPU_SHADER(name##_buffer), GPU_SHADER(name##_image_1), GPU_SHADER(name##_image_4)})

// Picks the build of `shader` that can read the layer, and sets the constants that follow from the layer.
// `roles` has a bit for each role of texture that the kernel may sample.
gpu_kernel layer_kernel(const visible_layer *layer, layer_shader shader, uint32_t roles);

// Binds the layer's visibility image, if it has one, and `second` at binding 1 unless its view is null.
gn_result layer_bind_images(workspace *w, const visible_layer *layer, gn_image second);

// Dispatches a workgroup for each square of `side` pixels in an area of `size`, and records a barrier.
gn_result layer_dispatch(workspace *w, const gpu_kernel *kernel, const void *push, uint32_t push_size,
                         uvec2 size, uint32_t side);

#endif
