// Visibility by rasterising, with draws that the GPU culls.
#ifndef GNOMON_RENDER_RASTER_H
#define GNOMON_RENDER_RASTER_H

#include "render/draw.h"
#include "render/instances.h"
#include "render/target.h"

#define RASTER_FACINGS 3
#define RASTER_BATCHES (2 * RASTER_FACINGS) // opaque ones, then cut-outs

typedef struct raster {
    render_setup setup;
    target visibility, depth;
    const gpu_range *indices;
    gpu_range *draws;
    uint32_t batch_starts[RASTER_BATCHES + 1];
    uint32_t instance_count; // that are not translucent
    uint32_t level_count;
    draw_push push;
} raster;

// `pass` starts zeroed. Destroy it whether or not this succeeds. `counts` is the frame's frame_counts.
gn_result raster_create(backend *b, const render_setup *setup, const instances *placed,
                        VkDeviceAddress counts, raster *pass);
void raster_destroy(const backend *b, const raster *pass);

// Fills `visibility`, and leaves it ready to be read.
gn_result raster_record(backend *b, raster *pass, const camera_record *camera);

#endif
