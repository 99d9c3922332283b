// Bakes the textures of glass into the one map that its shadow rays read.
#ifndef GNOMON_RENDER_GLASS_MAPS_H
#define GNOMON_RENDER_GLASS_MAPS_H

#include "scene/glass.h"

// A map's texels follow from this, and from the glass_map_inputs of its material.
typedef struct glass_map {
    uint32_t material;
    uint32_t filters;  // It has a bit for each glass_filter whose texture is baked. They share their UVs.
    float scale;       // That of thickness.
    bool is_halved;    // See glass_is_halved.
    bool has_coverage; // The base colour's texture has an alpha that counts.
    // A grey map has one byte a texel, which is the share of light that it stops once `gain` has multiplied
    // the filters. Any other has four: the filters' product in sRGB, and the coverage.
    bool is_grey;
    float gain[3];
} glass_map;

// A map must be written again when a pose changes these. Those that it does not use are 0.
typedef struct glass_map_inputs {
    float metallic, optical_depths[3], alpha, cutoff;
} glass_map_inputs;

glass_map_inputs glass_map_inputs_of(const scene *s, const glass_map *map);

// Returns the first of the textures, whose UVs and sampler the map takes.
const scene_texture *glass_map_texture(const scene *s, const glass_map *map);

// Returns the largest of the images, whose size the map takes.
const scene_image *glass_map_image(const scene *s, const glass_map *map);

size_t glass_map_bytes(const scene *s, const glass_map *map);

// Returns whether the channels of a share of light are within two steps of sRGB of each other.
bool is_nearly_grey(const float shares[3]);

// Returns whether that is so at every texel that is covered, once `gain` has multiplied the filters.
bool glass_map_may_be_grey(const scene *s, const glass_map *map);

void glass_map_write(const scene *s, const glass_map *map, uint32_t threads, uint8_t *texels);

#endif
