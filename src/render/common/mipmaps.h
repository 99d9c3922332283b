// Builds an image's mip chain with a box filter, in the layout that shading/records.h describes.
#ifndef GNOMON_RENDER_MIPMAPS_H
#define GNOMON_RENDER_MIPMAPS_H

#include "scene/scene.h"

#define MIP_ENCODE_STEPS 16384

// The filter says in what space texels are averaged.
typedef enum mip_filter {
    MIP_LINEAR,
    MIP_SRGB,
    MIP_SRGB_COVERAGE, // It also weights by alpha, so that texels that are cut away do not tint the rest.
    MIP_FILTER_COUNT,
} mip_filter;

// Lookup tables for the sRGB curve, which any number of threads can share.
typedef struct mip_tables {
    float linear[256], from_srgb[256];
    uint8_t to_srgb[MIP_ENCODE_STEPS + 1];
} mip_tables;

void mipmaps_fill_tables(mip_tables *tables);

uint32_t mipmaps_last_level(const scene_image *image);

// Levels 1 and up, each right after the one before. Each side is half the last one's, rounded down, and at
// least
// 1. `to` is ordinary memory of mipmaps_size_of_levels bytes, which is 0 for a single texel.
size_t mipmaps_size_of_levels(const scene_image *image);
void mipmaps_build_levels(const scene_image *image, mip_filter filter, const mip_tables *tables, void *to);

// Fills in an image's table of levels, from the addresses of level 0 and of those that follow it.
void mipmaps_list_levels(const scene_image *image, uint64_t top, uint64_t rest, uint64_t *levels);

size_t mipmaps_size(const scene_image *image);

// Writes the table and all the levels to `to`, for a device that will hold those mipmaps_size bytes at
// `address`. It never reads them back, because staging memory may be uncached. Returns false if memory runs
// out.
bool mipmaps_build(const scene_image *image, mip_filter filter, const mip_tables *tables, uint64_t address,
                   void *to);

#endif
