// The graphics pipelines of the raster pass. Viewport, scissor, cull mode, front face and depth bias are
// dynamic.
#ifndef GNOMON_VULKAN_RASTER_PIPELINES_H
#define GNOMON_VULKAN_RASTER_PIPELINES_H

#include "render/vulkan/device/workspace.h"

typedef struct raster_kind {
    uint32_t samples;
    bool is_cutout;
    bool is_shadow_map; // writes only depth, with a bias
} raster_kind;

gn_result raster_bind_pipeline(backend *b, raster_kind kind);

#endif
