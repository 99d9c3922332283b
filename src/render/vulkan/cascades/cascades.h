// A cascaded shadow map for one sun: the usual method, to compare rays with. Glass casts nothing into it.
#ifndef GNOMON_VULKAN_CASCADES_CASCADES_H
#define GNOMON_VULKAN_CASCADES_CASCADES_H

#include "render/vulkan/raster/draw_list.h"
#include "render/vulkan/shade/layer.h"

// It starts zeroed, and takes no memory until it is first drawn.
typedef struct cascades {
    draws list;
    target depths;
    gpu_range *records, *mapped;
} cascades;

void cascades_destroy(backend *b, cascades *pass);

// The first sun that casts shadows, or NO_LIGHT.
uint32_t cascades_choose_light(const scene *s);

// Draws the map, once the instances' update is visible, and points `look` at it.
gn_result cascades_record_map(backend *b, cascades *pass, const instances *placed, const render_setup *setup,
                              const render_frame *frame, dvec3 to_sun, look_record *look);

// Finds the sun's visibility at each of a layer's surfaces.
gn_result cascades_record_lookup(backend *b, const cascades *pass, const seen *layer);

#endif
