// An indirect draw for each instance that is not glass, which the GPU culls.
#ifndef GNOMON_VULKAN_RASTER_DRAW_LIST_H
#define GNOMON_VULKAN_RASTER_DRAW_LIST_H

#include "render/vulkan/raster/attachment.h"
#include "render/vulkan/raster/draw_push.h"
#include "render/vulkan/resident/instances.h"

#define DRAW_FACINGS 3
#define DRAW_BATCHES (2 * DRAW_FACINGS) // opaque ones, then cut-outs

typedef struct draws {
    const gpu_range *indices;
    gpu_range *range;
    uint32_t batch_starts[DRAW_BATCHES + 1];
    uint32_t instance_count;
    draw_push push; // its camera, phase, pyramid and counts are the caller's to set
} draws;

gn_result draws_create(backend *b, const instances *placed, bool only_casters, draws *list);

// Where they go. With no `visibility` they are a shadow map's: both sides are drawn, with a slope-scaled
// bias.
typedef struct draw_targets {
    const target *visibility, *depth;
    VkOffset2D corner; // of the camera's view
    bool clears;       // that view
    bool is_first;     // nothing in the targets is kept
    float slope_bias;
} draw_targets;

// Culls and draws, and leaves the targets ready to be read.
gn_result draws_record(backend *b, const draws *list, const draw_targets *to);

// Runs a kernel on the list's push constants, and a barrier.
gn_result draws_run(backend *b, const draws *list, gpu_shader shader, uint32_t invocations);

#endif
