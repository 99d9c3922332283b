// The inputs of lookup.comp. This header compiles as both C and GLSL.
#ifndef GNOMON_VULKAN_CASCADES_LOOKUP_PUSH_H
#define GNOMON_VULKAN_CASCADES_LOOKUP_PUSH_H

#include "render/vulkan/shade/shade_push.h"

// The cascades are the four quadrants of one depth image.
#define CASCADES 4u
#define CASCADE_SIZE 2048u

// These are widths in texels at a cascade's edge. The filter may read the border, and within that the cascade
// fades into the next.
#define CASCADE_BORDER 4u
#define CASCADE_FADE 60u

STRUCT(cascade_record) {
    vec4 rows[3]; // The transform from camera-relative space to the cascade's texels and depth.
    vec3 to_sun;
    float texel_size; // It is in the world's units.
};
ASSERT_SIZE(cascade_record, 64)

STRUCT(shadow_map_record) {
    cascade_record cascades[CASCADES];
    supplied_light sun; // The lookup writes its visibility, and shading reads it.
};
ASSERT_SIZE(shadow_map_record, 272)
CONST_ARRAY(shadow_map_records, shadow_map_record, 16)

STRUCT(lookup_push) {
    layer_record layer;
    POINTER(shadow_map_records) map;
};
ASSERT_SIZE(lookup_push, 128)

#endif
