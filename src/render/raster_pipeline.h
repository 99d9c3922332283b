// The graphics pipelines of the raster pass. Viewport, scissor, cull mode and front face are dynamic.
#ifndef GNOMON_RENDER_RASTER_PIPELINE_H
#define GNOMON_RENDER_RASTER_PIPELINE_H

#include "render/backend.h"

gn_result raster_bind_pipeline(backend *b, uint32_t samples, bool is_cutout);

#endif
