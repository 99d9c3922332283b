// The shading pass, which turns visibility and the shadow mask into the picture.
#ifndef GNOMON_VULKAN_SHADE_SHADING_H
#define GNOMON_VULKAN_SHADE_SHADING_H

#include "render/common/look.h"
#include "render/vulkan/resident/instances.h"
#include "render/vulkan/resident/sky.h"
#include "render/vulkan/shade/layer.h"
#include "render/vulkan/shade/plane.h"

// What the kernels read on the device. Shares and counts have their own outputs and sums in each batch.
typedef struct shading_records {
    picture_record picture, measures;
    plane_record planes[PLANE_COUNT];
} shading_records;

typedef struct shading {
    const instances *placed;
    picture_record picture; // It describes the current frame.
    gpu_range *record;      // It holds shading_records.
    gpu_range *counts;
    uvec2 size;
    plane planes[PLANE_COUNT];
    plane_set kept;                    // The others take no memory.
    gpu_range *glass, *sums, *far_sky; // These cover a region, and are allocated when one first needs them.
    gn_sky_desc sky, shown_sky;        // The picture's, and that of GNR_OUTPUT_SKY.
    sky_brightness brightness;
    sky_copies sky_copies;
} shading;

gn_result shading_create(workspace *w, const instances *placed, const gpu_range *lights, shading *pass);
void shading_destroy(workspace *w, shading *pass);

// Planes that do not fit `budget` are spilled.
gn_result shading_resize(workspace *w, shading *pass, uvec2 size, uint64_t budget);
gn_result shading_begin_frame(workspace *w, shading *pass, const render_frame *frame,
                              const camera_record *camera, uint64_t budget);

// Gives back the memory that follows the size of a region.
void shading_release_regions(workspace *w, shading *pass);

// These start a region, and each batch of lights of each of its layers. They record transfers, so a barrier
// must come before anything reads the layer.
gn_result shading_begin_region(workspace *w, shading *pass, rectangle region, uint32_t samples,
                               bool has_glass);
gn_result shading_begin_batch(workspace *w, shading *pass, const visible_layer *layer, uint32_t first_light,
                              bool is_last);

// Returns the bytes that a sample's sums take between batches.
uint32_t shading_sum_bytes(const shading *pass);

// Returns whether sheets need the sky on their far sides. It is traced before the near sides', and kept.
bool shading_needs_far_sky(const shading *pass);
gn_result shading_keep_far_sky(workspace *w, const visible_layer *layer);

// Shade the layers of glass first, from front to back, and then the opaque layer, which completes the region.
gn_result shading_record_glass(workspace *w, const shading *pass, const visible_layer *layer);
gn_result shading_record_picture(workspace *w, const shading *pass, const visible_layer *layer);

#endif
