// An indirect draw for each instance that has solid parts. The GPU culls them, and then draws them in a few
// batches.
#ifndef GNOMON_VULKAN_RASTER_DRAW_LIST_H
#define GNOMON_VULKAN_RASTER_DRAW_LIST_H

#include "render/vulkan/raster/attachment.h"
#include "render/vulkan/raster/draw_push.h"
#include "render/vulkan/resident/instances.h"

// A batch's draws share their pipeline state. Opaque batches come first, then those of cut-outs, and then
// those that draw the solid parts of translucent meshes.
#define DRAW_FACINGS 3
#define DRAW_BATCHES (3 * DRAW_FACINGS)

typedef struct draw_list {
    const gpu_range *indices;
    gpu_range *range; // The array of draw_record.
    uint32_t batch_starts[DRAW_BATCHES + 1];
    uint32_t instance_count, draw_count;
    draw_push push; // The caller sets its camera, depth, pyramid and drawn_count.
} draw_list;

// `list` starts zeroed. It may be filled again once the instances have changed.
gn_result draw_list_fill(workspace *w, const instances *placed, bool only_casters, draw_list *list);

// Where a list is drawn. With no `visibility`, it draws only depth, of both sides and with a slope-scaled
// bias.
typedef struct draw_targets {
    const attachment *visibility, *depth;
    VkOffset2D corner; // The viewport's top left corner. What lies outside the attachments is not drawn.
    bool clears;       // The viewport is cleared first.
    bool is_first;     // The attachments' earlier contents are discarded.
    float slope_bias;
} draw_targets;

// Culls and draws, and leaves the attachments ready to be sampled.
gn_result draw_list_record(workspace *w, draw_list *list, uint32_t phase, const draw_targets *to);

// Dispatches a kernel with the list's push constants, and records a barrier.
gn_result draw_list_run(workspace *w, const draw_list *list, gpu_shader shader, uint32_t invocations);

#endif
