// Prepares the alphas that rays read. A map is a byte for each texel and, if it has colours, a word,
// as it is in libgnomon.
#ifndef GNOMON_CPU_RESIDENT_ALPHAS_H
#define GNOMON_CPU_RESIDENT_ALPHAS_H

#include "render/common/opacity.h"
#include "render/cpu/kernels/records.h"
#include "render/cpu/resident/holdings.h"

// Each map is made when it is first needed.
typedef struct alpha_maps {
    uint32_t threads;
    uint8_t **of_images;
    struct held_glass_map *of_glass; // They are indexed by glass_shadow.map_number.
} alpha_maps;

// These return false and null if memory runs out.
bool alpha_maps_create(holdings *h, const scene *s, uint32_t threads, alpha_maps *maps);

// `attributes` are the instance's own, which a pose may change in place.
alpha_source *hold_alpha_source(holdings *h, const scene *s, const occluder *o, const mesh_record *attributes,
                                alpha_maps *maps);

// Brings the source of an animated occluder, and its map, to the current pose.
void follow_alpha_source(const scene *s, const scene_instance *instance, const occluder *o, alpha_maps *maps,
                         alpha_source *source);

#endif
