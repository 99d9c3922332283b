// An image with all its levels of detail, laid out as shading/records.h says.
#ifndef GNOMON_RENDER_MIPS_H
#define GNOMON_RENDER_MIPS_H

#include "scene/scene.h"

#define MIP_ENCODE_STEPS 16384

// How texels are averaged.
typedef enum mip_filter {
    MIP_LINEAR,
    MIP_SRGB,
    MIP_SRGB_COVERAGE, // and weighted by alpha, so that what is cut away does not tint what stays
    MIP_FILTER_COUNT,
} mip_filter;

typedef struct mip_tables {
    float linear[256], from_srgb[256];
    uint8_t to_srgb[MIP_ENCODE_STEPS + 1];
} mip_tables;

void mips_fill_tables(mip_tables *tables);

uint32_t mips_last_level(const scene_image *image);
size_t mips_size(const scene_image *image);

// Writes mips_size bytes, and never reads them: staging memory may be uncached. False when memory runs out.
bool mips_build(const scene_image *image, mip_filter filter, const mip_tables *tables, void *to);

#endif
