// The graphics pipelines of the raster pass. Viewport, scissor, cull mode, front face and depth bias are
// dynamic.
#ifndef GNOMON_VULKAN_RASTER_PIPELINES_H
#define GNOMON_VULKAN_RASTER_PIPELINES_H

#include "render/vulkan/device/workspace.h"

typedef struct raster_kind {
    uint32_t samples;
    bool is_cutout;
    bool is_depth_only; // It has no colour attachment, and applies the depth bias.
} raster_kind;

// Creates the pipeline if this is its first use.
gn_result raster_bind_pipeline(workspace *w, raster_kind kind);

#endif
